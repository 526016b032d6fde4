"""HITS: good hubs point at good authorities.

Hub scores travel along the edges, and authority scores
against them, in turns. Each kind sums to 1.
"""
PARAMS = {"tolerance": 1e-10}
AGGREGATORS = {"sent": "sum", "change": "sum"}

def init(vertex):
    even = 1 / vertex.num_vertices
    return {"authority": even, "hub": even}

def compute(vertex, messages):
    me = vertex.value
    role = "authority" if vertex.superstep % 2 else "hub"
    if vertex.superstep > 0:
        total = vertex.aggregated("sent") or 1
        score = sum(messages) / total
        vertex.aggregate("change", abs(score - me[role]))
        me[role] = score
    for other, weight in links(vertex, role):
        vertex.send(other, me[role] * weight)
        vertex.aggregate("sent", me[role] * weight)

def links(vertex, role):
    if role == "hub":
        return [(e.target, e.weight) for e in vertex.edges]
    return [(e.source, e.weight) for e in vertex.in_edges]

def combine(a, b):
    return a + b

def master(master):
    change = master.aggregated("change")
    if master.superstep > 2:
        if change < PARAMS["tolerance"]:
            master.halt()
