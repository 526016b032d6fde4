"""Prefix sums in log N supersteps, on vertices numbered without gaps."""
MISSING = "drop"
AGGREGATORS = {"first": "min", "last": "max"}

def init(vertex):
    if type(vertex.id) != "int":
        fail("prefix-sum needs vertices numbered without gaps")
    return 1 if vertex.value == None else vertex.value

def compute(vertex, messages):
    vertex.aggregate("first", vertex.id)
    vertex.aggregate("last", vertex.id)
    vertex.value += sum(messages)
    reach = 1 << vertex.superstep
    if reach < vertex.num_vertices:
        # Mail past the end of the line is dropped.
        vertex.send(vertex.id + reach, vertex.value)
    else:
        vertex.vote_to_halt()

def master(master):
    span = master.aggregated("last") - master.aggregated("first")
    if span >= master.num_vertices:
        fail("prefix-sum needs vertices numbered without gaps")
