"""Components: adopt the smallest id you hear of."""
UNDIRECTED = True

def init(vertex):
    return vertex.id

def compute(vertex, messages):
    best = min(messages + [vertex.value])
    if vertex.superstep == 0 or best < vertex.value:
        vertex.value = best
        vertex.send_to_neighbors(best)
    vertex.vote_to_halt()

def combine(a, b):
    return min(a, b)
