"""Shortest paths on triplets: an edge speaks up if it is a better way."""
PARAMS = {"source": None}
INITIAL_MESSAGE = inf
ACTIVE_DIRECTION = "out"

def init(vertex):
    return 0.0 if vertex.id == PARAMS["source"] else inf

def vprog(id, value, message):
    return min(value, message)

def send_msg(triplet):
    distance = triplet.src_value + triplet.value
    if distance < triplet.dst_value:
        return [(triplet.dst, distance)]
    return []

def merge_msg(a, b):
    return min(a, b)
