"""The k-core: vertices with fewer than k neighbours leave."""
PARAMS = {"k": 2}
UNDIRECTED = True
MISSING = "drop"

def init(vertex):
    return len(neighbors(vertex))

def compute(vertex, messages):
    for gone in messages:
        vertex.remove_edges(gone)
    vertex.value -= len(messages)
    if vertex.value < PARAMS["k"]:
        for neighbor in neighbors(vertex):
            vertex.send(neighbor, vertex.id)
        vertex.request_remove_vertex(vertex.id)
    vertex.vote_to_halt()

def neighbors(vertex):
    targets = set([edge.target for edge in vertex.edges])
    return targets - set([vertex.id])
