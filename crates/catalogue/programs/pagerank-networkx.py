"""PageRank as in NetworkX: by weight, until it settles."""
PARAMS = {"damping": 0.85, "tolerance": 1e-6,
          "iterations": 100, "sources": []}
AGGREGATORS = {"change": "sum", "sinks": "sum"}
SOURCES = set(PARAMS["sources"])

def init(vertex):
    return 1 / vertex.num_vertices

def compute(vertex, messages):
    d, n = PARAMS["damping"], vertex.num_vertices
    if vertex.superstep > 0:
        jumps = 1 - d + d * vertex.aggregated("sinks")
        rank = d * sum(messages) + jumps * landing(vertex)
        change = abs(rank - vertex.value)
        vertex.aggregate("change", change / n)
        vertex.value = rank
    total = sum(edge.weight for edge in vertex.edges)
    if vertex.superstep == PARAMS["iterations"]:
        vertex.vote_to_halt()
    elif total == 0:
        vertex.aggregate("sinks", vertex.value)
    else:
        share = vertex.value / total
        for edge in vertex.edges:
            vertex.send(edge.target, share * edge.weight)

def landing(vertex):
    """The chance that a random jump lands here."""
    if SOURCES:
        return (vertex.id in SOURCES) / len(SOURCES)
    return 1 / vertex.num_vertices

def combine(a, b):
    return a + b

def master(master):
    change = master.aggregated("change")
    if master.superstep > 1:
        if change < PARAMS["tolerance"]:
            master.halt()
