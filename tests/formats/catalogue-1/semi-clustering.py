"""Semi-clustering as in the Pregel paper: small groups that may overlap.

A cluster is (score, members, weight inside, weight across its boundary).
"""
PARAMS = {"iterations": 8, "clusters": 3, "size": 4, "boundary": 0.2}
UNDIRECTED = True

def init(vertex):
    return []

def compute(vertex, messages):
    heard = [cluster for clusters in messages for cluster in clusters]
    if vertex.superstep == 0:
        heard = [(0, (), 0, 0)]
    grown = [joined(vertex, c) for c in heard
             if vertex.id not in c[1] and len(c[1]) < PARAMS["size"]]
    known = [c for c in heard + grown if c[1]]
    mine = best([c for c in known + vertex.value if vertex.id in c[1]])
    if mine != vertex.value and vertex.superstep < PARAMS["iterations"]:
        vertex.send_to_neighbors(best(known))
    vertex.value = mine
    vertex.vote_to_halt()

def joined(vertex, cluster):
    _, members, inside, across = cluster
    for edge in vertex.edges:
        if edge.target in members:
            inside, across = inside + edge.value, across - edge.value
        elif edge.target != vertex.id:
            across += edge.value
    members = tuple(sorted(members + (vertex.id,)))
    pairs = len(members) * (len(members) - 1) / 2
    score = (inside - PARAMS["boundary"] * across) / pairs if pairs else 1.0
    return (score, members, inside, across)

def best(clusters):
    # A lone vertex scores 1, but only serves to start larger clusters.
    distinct = {c[1]: c for c in clusters}.values()
    ranked = sorted(distinct, key=lambda c: (len(c[1]) == 1, -c[0], c[1]))
    return ranked[:PARAMS["clusters"]]
