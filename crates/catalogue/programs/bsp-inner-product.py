"""The inner product of two vectors of n digits.

Cost: 2⌈n/p⌉ + p + (p - 1)g + 2L
"""
from random import randrange
PARAMS = {"n": 16}

def main(bsp):
    s, p = bsp.pid, bsp.nprocs
    # Cyclic: s has items s, s + p, s + 2p, ...
    mine = range(s, PARAMS["n"], p)
    x = bsp.register("x", [randrange(10) for _ in mine])
    y = bsp.register("y", [randrange(10) for _ in mine])
    parts = bsp.register("parts", [None] * p)

    part = sum(a * b for a, b in zip(x, y))
    bsp.work(2 * len(mine))
    for t in range(p):
        bsp.put(t, "parts", part, offset=s)
    bsp.sync()

    bsp.work(p)
    return sum(parts)
