"""Uses all that a Pregel program can, at random, and keeps a digest of all that it has seen."""
PARAMS = {"text": False}
AGGREGATORS = {"sum": "sum", "ever": "persistent sum", "least": "min", "order": ((), lambda a, b: a + b)}
MISSING = "create"

def some_id(vertex):
    n = int(vertex.random() * 400) - 50
    return f"v{n}" if PARAMS["text"] else n

def init(vertex):
    return [vertex.value, vertex.num_vertices, vertex.num_edges, vertex.in_degree, vertex.data, vertex.label]

def compute(vertex, messages):
    edges = [(edge.target, edge.value, edge.weight, edge.data) for edge in vertex.edges]
    in_edges = [(edge.source, edge.weight, edge.data) for edge in vertex.in_edges]
    seen = [messages, edges, in_edges, vertex.num_vertices, vertex.num_edges, vertex.aggregated("sum")]
    vertex.value = [sum(ord(c) * i for i, c in enumerate(repr([vertex.value, seen]))), messages[:2]]
    vertex.aggregate("sum", vertex.random() * 10 ** int(vertex.random() * 9))
    vertex.aggregate("ever", vertex.random())
    vertex.aggregate("least", vertex.id)
    vertex.aggregate("order", (vertex.id,))
    draw = vertex.random()
    if draw < 0.3:
        vertex.send_to_neighbors(vertex.random())
    elif draw < 0.5:
        vertex.send(some_id(vertex), vertex.random())
    elif draw < 0.55:
        vertex.add_edge(some_id(vertex), draw)
    elif draw < 0.6 and edges:
        vertex.remove_edges(edges[0][0])
    elif draw < 0.65 and edges:
        vertex.edges[-1].value = (draw,)
    elif draw < 0.7:
        vertex.request_add_vertex(some_id(vertex), vertex.id)
    elif draw < 0.75:
        vertex.request_remove_vertex(some_id(vertex))
    elif draw < 0.8:
        vertex.request_add_edge(some_id(vertex), some_id(vertex), draw)
    elif draw < 0.85 and in_edges:
        vertex.request_remove_edges(in_edges[0][0], vertex.id)
    if vertex.random() < 0.5:
        vertex.vote_to_halt()

def combine(a, b):
    return a / 3 + b

def master(master):
    master.set("ever", master.aggregated("ever") / 3 + master.random() + master.num_vertices)
    if master.superstep == 4:
        master.halt()

def output(vertex):
    return repr((vertex.value, vertex.in_degree, vertex.neighbors, vertex.num_edges, vertex.aggregated("ever")))
