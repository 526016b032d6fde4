"""Luby's maximal independent set: the lowest ticket around joins."""
UNDIRECTED = True

def compute(vertex, messages):
    if type(vertex.value) == "bool" and vertex.superstep > 0:
        vertex.vote_to_halt()
    elif vertex.superstep % 2 == 1:
        ticket = (vertex.value, vertex.id)
        if ticket == min(messages + [ticket]):
            vertex.value = True
            vertex.send_to_neighbors("joined")
            vertex.vote_to_halt()
    elif messages:
        # A neighbour has joined.
        vertex.value = False
        vertex.vote_to_halt()
    else:
        vertex.value = vertex.random()
        vertex.send_to_neighbors((vertex.value, vertex.id))
