"""Shortest paths: take the best way in, and tell those it helps."""
PARAMS = {"source": None}

def init(vertex):
    return 0.0 if vertex.id == PARAMS["source"] else inf

def gather(vertex, edge):
    return edge.source_value + edge.value

def merge(a, b):
    return min(a, b)

def apply(vertex, total):
    if total != None and total < vertex.value:
        vertex.value = total

def scatter(vertex, edge, old):
    return vertex.value + edge.value < edge.target_value
