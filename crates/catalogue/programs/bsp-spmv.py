"""y = Ax. Row i of A holds the weights of vertex i's out-edges.

Cost: 2z + hg + 2L, where z is the most edges on one processor,
and h the most items of x that one fetches or serves.
"""
from random import randrange

def main(bsp):
    rows = bsp.graph
    assert rows is not None, "the matrix is a graph: name one"
    x = {i: randrange(10) for i in rows}
    for i in rows:
        bsp.register(f"x_{i}", [x[i]])

    # Each is fetched once, however many edges lead to it.
    needed = {edge.target for edges in rows.values() for edge in edges}
    replies = {j: bsp.get(bsp.owner(j), f"x_{j}") for j in needed if j not in x}
    bsp.sync()

    x |= {j: reply.value[0] for j, reply in replies.items()}
    y = {}
    for i, edges in rows.items():
        y[i] = sum(edge.weight * x[edge.target] for edge in edges)
        bsp.work(2 * len(edges))
    return y
