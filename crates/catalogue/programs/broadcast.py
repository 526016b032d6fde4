"""Broadcast a value down a tree, on vertices numbered without gaps."""
PARAMS = {"fanout": 2, "source": None}
AGGREGATORS = {"first": "persistent min"}

def init(vertex):
    if not isinstance(vertex.id, int):
        fail("broadcast needs vertices that are numbered")
    if vertex.id == PARAMS["source"]:
        return 1 if vertex.value is None else vertex.value
    return None

def compute(vertex, messages):
    root, k, n = PARAMS["source"], PARAMS["fanout"], vertex.num_vertices
    vertex.aggregate("first", vertex.id)
    if messages:
        vertex.value = messages[0]
    if vertex.value is not None:
        # Places count from the root, and wrap round at the end.
        place = (vertex.id - root) % n
        children = range(place * k + 1, min(place * k + k + 1, n))
        if vertex.superstep == 0 and root not in range(n - len(children)):
            return  # Wait to learn where the line starts.
        first = vertex.aggregated("first") if vertex.superstep > 0 else 0
        for child in children:
            vertex.send(first + (root + child - first) % n, vertex.value)
    vertex.vote_to_halt()
