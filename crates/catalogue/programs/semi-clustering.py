"""Semi-clustering as in the Pregel paper: small groups that overlap."""
from collections import namedtuple

PARAMS = {"iterations": 8, "clusters": 3, "size": 4, "boundary": 0.2}
UNDIRECTED = True
# With the weight of the edges inside it, and across its boundary.
Cluster = namedtuple("Cluster", "score members inside across")

def init(vertex):
    return []

def compute(vertex, messages):
    heard = [cluster for clusters in messages for cluster in clusters]
    if vertex.superstep == 0:
        heard = [Cluster(0, (), 0, 0)]
    grown = [joined(vertex, c) for c in heard
             if vertex.id not in c.members
             and len(c.members) < PARAMS["size"]]
    known = [c for c in heard + grown if c.members]
    had = [Cluster(*c) for c in vertex.value]
    mine = best(c for c in known + had if vertex.id in c.members)
    if mine != had and vertex.superstep < PARAMS["iterations"]:
        vertex.send_to_neighbors(best(known))
    vertex.value = [tuple(c) for c in mine]
    vertex.vote_to_halt()

def joined(vertex, cluster):
    _, members, inside, across = cluster
    for edge in vertex.edges:
        if edge.target in members:
            inside, across = inside + edge.value, across - edge.value
        elif edge.target != vertex.id:
            across += edge.value
    members = tuple(sorted([*members, vertex.id]))
    pairs = len(members) * (len(members) - 1) / 2
    gain = inside - PARAMS["boundary"] * across
    score = gain / pairs if pairs else 1.0
    return Cluster(score, members, inside, across)

def best(clusters):
    distinct = {c.members: c for c in clusters}.values()
    return sorted(distinct, key=rank)[:PARAMS["clusters"]]

def rank(cluster):
    # A lone vertex scores 1, but only serves to start larger clusters.
    return len(cluster.members) == 1, -cluster.score, cluster.members
