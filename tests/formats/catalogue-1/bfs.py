"""Breadth-first search: hops from one source."""
PARAMS = {"source": None}

def init(vertex):
    return inf

def compute(vertex, messages):
    hops = min(messages + [inf])
    if vertex.id == PARAMS["source"]:
        hops = 0
    if hops < vertex.value:
        vertex.value = hops
        vertex.send_to_neighbors(hops + 1)
    vertex.vote_to_halt()

def combine(a, b):
    return min(a, b)
