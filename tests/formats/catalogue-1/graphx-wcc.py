"""Components on triplets: the smaller label crosses, either way."""
INITIAL_MESSAGE = None

def init(vertex):
    return vertex.id

def vprog(id, value, message):
    return value if message == None else min(value, message)

def send_msg(triplet):
    if triplet.src_value < triplet.dst_value:
        return [(triplet.dst, triplet.src_value)]
    if triplet.dst_value < triplet.src_value:
        return [(triplet.src, triplet.dst_value)]
    return []

def merge_msg(a, b):
    return min(a, b)
