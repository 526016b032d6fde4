"""Triangles: count the neighbours that you share with each neighbour."""
UNDIRECTED = True

def init(vertex):
    return 0

def compute(vertex, messages):
    near = set([edge.target for edge in vertex.edges])
    near.discard(vertex.id)
    if vertex.superstep == 0:
        names = tuple(near)
        for neighbor in near:
            vertex.send(neighbor, names)
    else:
        # Both other corners report each triangle.
        shared = [len(near.intersection(m)) for m in messages]
        vertex.value = sum(shared) // 2
    vertex.vote_to_halt()
