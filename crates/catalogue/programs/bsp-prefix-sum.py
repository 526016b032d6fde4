"""Running sums of n digits, in blocks. If p divides n:

doubling=True costs 2n/p + ⌈log p⌉(1 + g + L) + L
doubling=False costs 2n/p + (p - 1)(1 + g) + 2L
"""
from itertools import accumulate
from random import randrange
PARAMS = {"n": 16, "doubling": True}

def main(bsp):
    s, p, n = bsp.pid, bsp.nprocs, PARAMS["n"]
    mine = range(s * n // p, (s + 1) * n // p)
    x = bsp.register("x", [randrange(10) for _ in mine])
    sums = bsp.register("sums", list(accumulate(x)))
    bsp.work(len(x))
    total, before = sum(x), 0
    rounds = [range(s + 1, p)]
    if PARAMS["doubling"]:
        rounds = [[s + 2**k] for k in range((p - 1).bit_length())]
    for targets in rounds:
        for t in targets:
            if t < p:
                bsp.send(t, before + total)
        mail = bsp.sync()
        before += sum(mail)
        bsp.work(len(mail))
    sums[:] = [before + own for own in sums]
    bsp.work(len(x))
    return sums
