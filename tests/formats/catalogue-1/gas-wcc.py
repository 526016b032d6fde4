"""Components: adopt the smallest label next door."""
GATHER_EDGES = "all"
SCATTER_EDGES = "all"

def init(vertex):
    return vertex.id

def gather(vertex, edge):
    return edge.other_value

def merge(a, b):
    return min(a, b)

def apply(vertex, total):
    if total != None and total < vertex.value:
        vertex.value = total

def scatter(vertex, edge, old):
    return vertex.value < edge.other_value
