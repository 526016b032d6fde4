"""Broadcast the first vertex's value down a tree with a given fanout."""
PARAMS = {"fanout": 2, "source": None}
MISSING = "drop"

def init(vertex):
    if type(vertex.id) != "int":
        fail("broadcast needs vertices that are numbered")
    if vertex.id == PARAMS["source"]:
        return 1 if vertex.value == None else vertex.value
    return None

def compute(vertex, messages):
    root, k = PARAMS["source"], PARAMS["fanout"]
    if messages:
        vertex.value = messages[0]
    if vertex.value != None:
        first = (vertex.id - root) * k + 1
        for child in range(first, min(first + k, vertex.num_vertices)):
            vertex.send(root + child, vertex.value)
    vertex.vote_to_halt()
