"""PageRank that goes on only where ranks still move."""
PARAMS = {"damping": 0.85, "tolerance": 1e-9}

def init(vertex):
    return 1 / vertex.num_vertices

def gather(vertex, edge):
    return edge.source_value / edge.source_degree

def merge(a, b):
    return a + b

def apply(vertex, total):
    d = PARAMS["damping"]
    vertex.value = (1 - d) / vertex.num_vertices + d * (total or 0)

def scatter(vertex, edge, old):
    return abs(vertex.value - old) > PARAMS["tolerance"]
