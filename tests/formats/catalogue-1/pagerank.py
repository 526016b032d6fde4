"""PageRank as in the Pregel paper: a sink's rank is lost."""
PARAMS = {"iterations": 30, "damping": 0.85, "tolerance": 0}
AGGREGATORS = {"change": "sum"}

def init(vertex):
    return 1 / vertex.num_vertices

def compute(vertex, messages):
    d, n = PARAMS["damping"], vertex.num_vertices
    if vertex.superstep > 0:
        rank = (1 - d) / n + d * sum(messages)
        vertex.aggregate("change", abs(rank - vertex.value))
        vertex.value = rank
    if vertex.superstep == PARAMS["iterations"]:
        vertex.vote_to_halt()
    elif vertex.edges:
        share = vertex.value / len(vertex.edges)
        vertex.send_to_neighbors(share)

def combine(a, b):
    return a + b

def master(master):
    change = master.aggregated("change")
    if master.superstep > 1 and change < PARAMS["tolerance"]:
        master.halt()
