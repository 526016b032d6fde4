"""Strong components: the smallest id that you both reach and hear from.

Each round spreads the smallest id along the edges ("ahead") and against
them ("back"). A vertex whose two labels agree is done. The others go on
in groups with equal labels, for no component spans two groups.
"""
AGGREGATORS = {"new round": "or", "moved": "or"}

def init(vertex):
    return {"ahead": None, "back": None}

def master(master):
    master.set("new round", not master.aggregated("moved"))

def compute(vertex, messages):
    me = vertex.value
    if type(me) != "dict":
        vertex.vote_to_halt()
    elif not vertex.aggregated("new round"):
        spread(vertex, me, messages)
    elif vertex.superstep > 0 and me["ahead"] == me["back"]:
        vertex.value = me["ahead"]
        vertex.vote_to_halt()
    else:
        group = (me["ahead"], me["back"])
        me.update(ahead=vertex.id, back=vertex.id)
        me.update(group=group, sources=[], told=None)
        vertex.send_to_neighbors((group, "hello", vertex.id))
        vertex.aggregate("moved", True)

def spread(vertex, me, messages):
    for group, kind, label in messages:
        if group == me["group"] and kind == "hello":
            me["sources"].append(label)
        elif group == me["group"]:
            me[kind] = min(me[kind], label)
    if me["told"] != (me["ahead"], me["back"]):
        me["told"] = (me["ahead"], me["back"])
        vertex.send_to_neighbors((me["group"], "ahead", me["ahead"]))
        for source in me["sources"]:
            vertex.send(source, (me["group"], "back", me["back"]))
        vertex.aggregate("moved", True)
