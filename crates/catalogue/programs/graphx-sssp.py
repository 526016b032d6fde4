"""Shortest paths on triplets: an edge speaks up if it is a better way."""
PARAMS = {"source": None}
INITIAL_MESSAGE = inf
ACTIVE_DIRECTION = "out"

def init(vertex):
    return 0.0 if vertex.id == PARAMS["source"] else inf

def vprog(id, value, message):
    return min(value, message)

def send_msg(triplet):
    distance = add(triplet.src_value, triplet.value)
    if distance < triplet.dst_value:
        return [(triplet.dst, distance)]
    return []

def merge_msg(a, b):
    return min(a, b)

def add(a, b):
    # Floats make 0.1 + 0.7 - 0.8 negative. This gives 0.
    if min(a, b) >= 0 or a == inf:
        return a + b
    size = math.floor(math.log10(max(abs(a), abs(b))))
    return round(a + b, max(12 - size, 0)) + 0.0
