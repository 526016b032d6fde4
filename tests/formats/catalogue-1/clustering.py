"""Local clustering: how many links join a vertex's neighbours?"""

def compute(vertex, messages):
    me = set([vertex.id])
    targets = set([edge.target for edge in vertex.edges]) - me
    if vertex.superstep == 0:
        # A vertex cannot see its in-edges, so it has to be told.
        vertex.send_to_neighbors(vertex.id)
    elif vertex.superstep == 1:
        vertex.value = (targets | set(messages)) - me
        links = tuple(targets)
        for neighbor in vertex.value:
            vertex.send(neighbor, links)
    else:
        near, k = vertex.value, len(vertex.value)
        found = sum([len(near.intersection(m)) for m in messages])
        vertex.value = found / (k * (k - 1)) if k > 1 else 0.0
        vertex.vote_to_halt()
