"""Triangles: count the neighbours that you share with each neighbour."""
UNDIRECTED = True

def init(vertex):
    return 0

def compute(vertex, messages):
    near = set(vertex.neighbors) - {vertex.id}
    rank = (len(near), vertex.id)
    if vertex.superstep == 0:
        for neighbor in near:
            vertex.send(neighbor, rank)
    elif vertex.superstep == 1:
        # The end of an edge with fewer neighbours sends them.
        mine = (vertex.id, tuple(near))
        for degree, neighbor in messages:
            if (degree, neighbor) > rank:
                vertex.send(neighbor, mine)
    elif vertex.superstep == 2:
        count = 0
        for neighbor, theirs in messages:
            shared = len(near.intersection(theirs))
            count += shared
            vertex.send(neighbor, shared)
        vertex.value = count
    else:
        # Both its edges have counted each triangle.
        vertex.value = (vertex.value + sum(messages)) // 2
        vertex.vote_to_halt()
