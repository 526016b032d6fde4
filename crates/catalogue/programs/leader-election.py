"""Chang and Roberts's election, on a ring.

Each id sets out round the ring, and is swallowed by the
first larger one. Only the largest comes home. Then the
news goes round.
"""

def init(vertex):
    ahead = set(vertex.neighbors)
    behind = {edge.source for edge in vertex.in_edges}
    one_way = len(ahead) == len(behind) == 1
    two_way = len(ahead) == 2 and ahead == behind
    if not (one_way or two_way):
        fail("the graph is not a ring")
    return None

def compute(vertex, messages):
    if vertex.superstep == 0:
        pass_on(vertex, None, "vote", vertex.id)
    for sender, kind, who in messages:
        if kind == "vote" and who > vertex.id:
            pass_on(vertex, sender, "vote", who)
        elif kind == "vote" and who == vertex.id:
            vertex.value = who
            pass_on(vertex, sender, "won", who)
        elif kind == "won" and who != vertex.id:
            vertex.value = who
            pass_on(vertex, sender, "won", who)
    vertex.vote_to_halt()

def pass_on(vertex, sender, kind, who):
    # On a two-way ring, a message must not turn back.
    first, last = vertex.neighbors[0], vertex.neighbors[-1]
    onward = last if first == sender else first
    vertex.send(onward, (vertex.id, kind, who))
