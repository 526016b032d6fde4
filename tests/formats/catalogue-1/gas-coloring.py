"""Greedy colouring: take the smallest colour that no neighbour has."""
UNDIRECTED = True

def init(vertex):
    return 0

def gather(vertex, edge):
    return set([] if edge.other == vertex.id else [edge.other_value])

def merge(a, b):
    return a | b

def apply(vertex, total):
    taken = total or set()
    vertex.value = min([c for c in range(len(taken) + 1) if c not in taken])

def scatter(vertex, edge, old):
    return vertex.value != old
