"""Processor 0 gives n words to all.

phases=1 costs (p - 1)ng + 2L
phases=2 costs (n + (p - 2)⌈n/p⌉)g + 3L
phases=0, a tree, costs ⌈log p⌉(ng + L) + L
"""
from random import randrange
PARAMS = {"n": 12, "phases": 2}

def main(bsp):
    s, p, n = bsp.pid, bsp.nprocs, PARAMS["n"]
    x = bsp.register("x", [None] * n)
    if s == 0:
        x[:] = [randrange(100) for _ in x]
    bsp.work(0)
    if PARAMS["phases"] == 0:
        for k in range((p - 1).bit_length()):
            if s < 2**k < p - s:
                bsp.put(s + 2**k, "x", x)
            bsp.sync()
        return x
    b = n  # The length of a piece.
    if PARAMS["phases"] == 2:
        b = math.ceil(n / p)
        for i in range(b, n, b) if s == 0 else []:
            bsp.put(i // b, "x", x[i:i + b], i)
        bsp.sync()
    piece = x[s * b:s * b + b]
    for t in range(1, p):
        if piece and t != s:
            bsp.put(t, "x", piece, s * b)
    bsp.sync()
    return x
