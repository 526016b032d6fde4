"""Spark's static PageRank: start at 1, and rescale at the end."""
PARAMS = {"iterations": 30, "damping": 0.85}
AGGREGATORS = {"total": "sum"}

def init(vertex):
    return 1.0

def compute(vertex, messages):
    d = PARAMS["damping"]
    if vertex.superstep > PARAMS["iterations"]:
        vertex.value *= vertex.num_vertices / vertex.aggregated("total")
        vertex.vote_to_halt()
        return
    if vertex.superstep > 0:
        vertex.value = (1 - d) + d * sum(messages)
    vertex.aggregate("total", vertex.value)
    if vertex.superstep < PARAMS["iterations"] and vertex.edges:
        share = vertex.value / len(vertex.edges)
        vertex.send_to_neighbors(share)

def combine(a, b):
    return a + b
