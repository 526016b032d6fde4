"""Core number: the largest k whose k-core has the vertex.

An estimate starts at the degree, and drops until at least
that many neighbours have an estimate as high.
"""
UNDIRECTED = True

def init(vertex):
    others = set(vertex.neighbors) - {vertex.id}
    heard = {other: inf for other in others}
    return {"core": len(others), "heard": heard}

def compute(vertex, messages):
    me = vertex.value
    me["heard"].update(messages)
    high = sorted(me["heard"].values(), reverse=True)
    core = sum(k > i for i, k in enumerate(high))
    if core < me["core"] or vertex.superstep == 0:
        me["core"] = core
        for other in me["heard"]:
            vertex.send(other, (vertex.id, core))
    vertex.vote_to_halt()

def output(vertex):
    return vertex.value["core"]
