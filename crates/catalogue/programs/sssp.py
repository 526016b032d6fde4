"""Shortest paths from one source."""
PARAMS = {"source": None}

def init(vertex):
    return inf

def compute(vertex, messages):
    best = min(messages, default=inf)
    if vertex.id == PARAMS["source"]:
        best = min(best, 0.0)
    if best < vertex.value:
        if vertex.superstep >= 2 * vertex.num_vertices:
            fail("negative cycle")
        vertex.value = best
        for edge in vertex.edges:
            vertex.send(edge.target, add(best, edge.value))
    vertex.vote_to_halt()

def combine(a, b):
    return min(a, b)

def add(a, b):
    # Floats make 0.1 + 0.7 - 0.8 negative. This gives 0.
    if min(a, b) >= 0 or a == inf:
        return a + b
    size = math.floor(math.log10(max(abs(a), abs(b))))
    return round(a + b, max(12 - size, 0)) + 0.0
