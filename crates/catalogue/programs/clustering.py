"""Local clustering: how many links join a vertex's neighbours?"""

def compute(vertex, messages):
    me = {vertex.id}
    targets = set(vertex.neighbors) - me
    near = (targets | {edge.source for edge in vertex.in_edges}) - me
    k = len(near)
    if vertex.superstep == 0:
        for neighbor in near:
            vertex.send(neighbor, (k, vertex.id))
    elif vertex.superstep == 1:
        # The end of an edge with fewer neighbours sends them.
        mine = (vertex.id, tuple(near), tuple(targets))
        for degree, neighbor in messages:
            if (degree, neighbor) > (k, vertex.id):
                vertex.send(neighbor, mine)
    elif vertex.superstep == 2:
        links = 0
        for neighbor, its_near, its_targets in messages:
            links += len(near.intersection(its_targets))
            vertex.send(neighbor, len(targets.intersection(its_near)))
        vertex.value = links
    else:
        links = vertex.value + sum(messages)
        vertex.value = links / (k * (k - 1)) if k > 1 else 0.0
        vertex.vote_to_halt()
