"""Shortest paths from one source."""
PARAMS = {"source": None}

def init(vertex):
    return inf

def compute(vertex, messages):
    best = min(messages + [inf])
    if vertex.id == PARAMS["source"]:
        best = min(best, 0.0)
    if best < vertex.value:
        if vertex.superstep >= vertex.num_vertices:
            fail("negative cycle")
        vertex.value = best
        for edge in vertex.edges:
            vertex.send(edge.target, best + edge.value)
    vertex.vote_to_halt()

def combine(a, b):
    return min(a, b)
