"""Shortest paths: take the best way in, and tell those it helps."""
PARAMS = {"source": None}

def init(vertex):
    return 0.0 if vertex.id == PARAMS["source"] else inf

def gather(vertex, edge):
    return add(edge.source_value, edge.value)

def merge(a, b):
    return min(a, b)

def apply(vertex, total):
    if total is not None and total < vertex.value:
        vertex.value = total

def scatter(vertex, edge, old):
    return add(vertex.value, edge.value) < edge.target_value

def add(a, b):
    # Floats make 0.1 + 0.7 - 0.8 negative. This gives 0.
    if min(a, b) >= 0 or a == inf:
        return a + b
    size = math.floor(math.log10(max(abs(a), abs(b))))
    return round(a + b, max(12 - size, 0)) + 0.0
