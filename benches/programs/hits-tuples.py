"""HITS with tuples for messages and dicts for values."""
AGGREGATORS = {"hub": "sum", "authority": "sum"}

def init(vertex):
    return {"hub": 1.0, "authority": 1.0}

def compute(vertex, messages):
    scores = vertex.value
    if vertex.superstep > 0:
        hub = authority = 0.0
        for kind, score in messages:
            if kind == "hub":
                authority += score
            else:
                hub += score
        scores["hub"] = hub / vertex.aggregated("authority")
        scores["authority"] = authority / vertex.aggregated("hub")
    if vertex.superstep == 5:
        vertex.vote_to_halt()
        return
    vertex.aggregate("hub", scores["hub"])
    vertex.aggregate("authority", scores["authority"])
    vertex.send_to_neighbors(("hub", scores["hub"]))
    for edge in vertex.in_edges:
        vertex.send(edge.source, ("authority", scores["authority"]))
