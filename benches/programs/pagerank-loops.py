"""The catalogue's PageRank in other words: loops in place of `sum` and `send_to_neighbors`, and a helper."""
DAMPING = 0.85

def init(v):
    return 1 / v.num_vertices

def new_rank(v, inbox):
    total = 0
    for share in inbox:
        total += share
    return (1 - DAMPING) / v.num_vertices + DAMPING * total

def compute(v, inbox):
    if v.superstep >= 1:
        v.value = new_rank(v, inbox)
    if v.superstep < 30:
        for e in v.edges:
            v.send(e.target, v.value / len(v.edges))
    else:
        v.vote_to_halt()

def combine(x, y):
    return x + y
