"""Borůvka's minimum spanning forest.

In each round every tree takes a name, looks for edges that
leave it, agrees on the lightest, and joins along that one.
A phase starts without mail, and lasts until all is quiet.
"""
UNDIRECTED = True
AGGREGATORS = {"phase": "persistent sum",
               "grew": "persistent or"}
NO_EDGE = (inf,)

def init(vertex):
    return {"tree": vertex.id, "best": NO_EDGE,
            "joined": set()}

def compute(vertex, messages):
    me = vertex.value
    match vertex.aggregated("phase"):
        case 0: spread(vertex, me, "tree", messages)
        case 1: look(vertex, me, dict(messages))
        case 2: spread(vertex, me, "best", messages)
        case 3: join(vertex, me, messages)
    vertex.vote_to_halt()

def idle(master):
    phase = master.aggregated("phase")
    if phase < 3 or master.aggregated("grew"):
        master.set("phase", (phase + 1) % 4)
        master.set("grew", False)
        master.wake()

def spread(vertex, me, key, messages):
    """Floods the tree with its least me[key]."""
    least = min([me[key], *messages])
    if least < me[key] or not messages:
        me[key] = least
        for other in me["joined"]:
            vertex.send(other, least)

def look(vertex, me, tree_of):
    me["best"] = NO_EDGE
    if not tree_of:
        vertex.send_to_neighbors((vertex.id, me["tree"]))
        return
    for edge in vertex.edges:
        if tree_of[edge.target] != me["tree"]:
            # The ends break ties, so that no cycle forms.
            ends = sorted([vertex.id, edge.target])
            way_out = (edge.weight, *ends)
            me["best"] = min(me["best"], way_out)

def join(vertex, me, messages):
    me["joined"].update(messages)
    ends = set(me["best"][1:])
    if vertex.id in ends and not messages:
        (other,) = ends - {vertex.id}
        me["joined"].add(other)
        vertex.send(other, vertex.id)
        vertex.aggregate("grew", True)

def output(vertex):
    return sorted(vertex.value["joined"])
