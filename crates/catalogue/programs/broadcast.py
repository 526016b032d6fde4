"""Broadcast a value down a tree, on vertices numbered without gaps."""
PARAMS = {"fanout": 2, "source": None}
MISSING = "drop"
AGGREGATORS = {"first": "persistent min", "last": "persistent max"}
GAPS = "broadcast needs vertices numbered without gaps"

def init(vertex):
    root, n = PARAMS["source"], vertex.num_vertices
    if not isinstance(vertex.id, int) or vertex.id - root >= n:
        fail(GAPS)
    if vertex.id == root:
        return 1 if vertex.value is None else vertex.value
    return None

def compute(vertex, messages):
    root, k, n = PARAMS["source"], PARAMS["fanout"], vertex.num_vertices
    first = min(vertex.aggregated("first"), root)
    # Places count from the root, and wrap round at the end.
    place = (vertex.id - root) % n
    vertex.aggregate("first", vertex.id)
    vertex.aggregate("last", vertex.id)
    if vertex.superstep == 0 and vertex.id < root:
        if place <= k:
            vertex.send(root, None)  # Its first sends miss this child.
        return
    if messages and place > 0:
        vertex.value = messages[0]
    if vertex.value is not None:
        for child in range(place * k + 1, min(place * k + k + 1, n)):
            target = first + (root + child - first) % n
            if place > 0 or vertex.superstep == 0 or target < root:
                vertex.send(target, vertex.value)
    vertex.vote_to_halt()

def master(master):
    span = master.aggregated("last") - master.aggregated("first")
    if span >= master.num_vertices:
        fail(GAPS)
