"""Bipartite matching as in the Pregel paper: ask, grant, accept, confirm.

A file does not say who is on which side, so the vertices find out first:
the smallest id of a component is on the left, and sides alternate.
"""
UNDIRECTED = True
AGGREGATORS = {"moved": "or", "phase": "persistent max"}
NEXT = {"sides": "ask", "ask": "grant", "grant": "accept",
        "accept": "confirm", "confirm": "ask"}
OTHER = {"left": "right", "right": "left"}

def init(vertex):
    return {"side": "left", "partner": None, "root": vertex.id}

def master(master):
    if master.superstep == 0:
        master.set("phase", "sides")
    elif not master.aggregated("moved"):
        master.set("phase", NEXT[master.aggregated("phase")])

def compute(vertex, messages):
    me, phase = vertex.value, vertex.aggregated("phase")
    if phase == "sides":
        take_side(vertex, me, messages)
        return
    me.pop("root", None)
    offers = [m for m in messages if m != None]
    if me["partner"] != None:
        pass
    elif phase == "ask" and me["side"] == "left":
        vertex.send_to_neighbors(vertex.id)
    elif phase == "grant" and offers:
        chosen = pick(vertex, offers)
        for asker in offers:
            vertex.send(asker, vertex.id if asker == chosen else None)
    elif phase == "accept" and offers:
        me["partner"] = pick(vertex, offers)
        vertex.send(me["partner"], vertex.id)
    elif phase == "confirm" and offers:
        me["partner"] = offers[0]
    elif phase in ("accept", "confirm"):
        return  # Refused by all: stay awake, to ask again.
    vertex.vote_to_halt()

def pick(vertex, offers):
    return offers[int(vertex.random() * len(offers))]

def take_side(vertex, me, messages):
    root, side = min(messages + [(me["root"], OTHER[me["side"]])])
    if (me["root"], me["side"]) in messages:
        fail("the graph is not bipartite: it has an odd cycle")
    if vertex.superstep == 0 or root < me["root"]:
        me.update(root=root, side=OTHER[side])
        vertex.send_to_neighbors((root, me["side"]))
        vertex.aggregate("moved", True)
