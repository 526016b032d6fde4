"""Each dead end grows a new vertex, which points back."""

def init(vertex):
    return "old"

def compute(vertex, messages):
    if vertex.superstep == 0 and not vertex.edges:
        is_text = isinstance(vertex.id, str)
        bud = f"{vertex.id}'" if is_text else -1 - vertex.id
        vertex.request_add_vertex(bud, "new")
        vertex.request_add_edge(vertex.id, bud)
        vertex.request_add_edge(bud, vertex.id)
    vertex.vote_to_halt()
