"""Betweenness: the share of shortest paths through you.

Brandes's method, for a batch of sources at a time. Going
out, a vertex stacks a layer for each distance: the sources
that far away, with the number of paths from each. Going
back, it pops the layers, and passes credit towards them.
"""
from collections import Counter

PARAMS = {"sources": []}  # An empty list means all.
AGGREGATORS = {
    "out": "persistent or",
    "busy": "or",
    "batch": ([], lambda a, b: (a + b)[:256]),
}
SOURCES = set(PARAMS["sources"])

def init(vertex):
    waits = not SOURCES or vertex.id in SOURCES
    return {"score": 0.0, "layers": [{}], "waits": waits}

def master(master):
    if master.superstep and not master.aggregated("busy"):
        out = not master.aggregated("out")
        master.set("out", out)
        if out and not master.aggregated("batch"):
            master.halt()

def compute(vertex, messages):
    heard = Counter()
    for message in messages:
        heard.update(message)
    go = go_out if vertex.aggregated("out") else go_back
    go(vertex, vertex.value, heard)

def go_out(vertex, me, heard):
    if vertex.id in vertex.aggregated("batch"):
        heard[vertex.id], me["waits"] = 1, False
    known = set().union(*me["layers"])
    new = {s: heard[s] for s in heard if s not in known}
    me["layers"].append(new)
    if new:
        vertex.aggregate("busy", True)
        for other in set(vertex.neighbors):
            vertex.send(other, new)

def go_back(vertex, me, heard):
    layer = me["layers"].pop()
    if not me["layers"]:
        if me["waits"]:
            vertex.aggregate("batch", [vertex.id])
        return
    vertex.aggregate("busy", True)
    credit = {}
    for source, paths in layer.items():
        me["score"] += paths * heard[source]
        credit[source] = 1 / paths + heard[source]
    if credit:
        for other in {e.source for e in vertex.in_edges}:
            vertex.send(other, credit)

def output(vertex):
    n = vertex.num_vertices
    pairs = (n - 1) * (n - 2)
    return vertex.value["score"] / max(pairs, 1)
