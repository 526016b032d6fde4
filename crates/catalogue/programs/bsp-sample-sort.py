"""Sorts n keys by regular sampling, in three supersteps.

If p² divides n and the keys differ, it costs at most
(n/p)⌈log(n/p)⌉ + (p² + 2n/p)⌈log p⌉ + (p² - p + 2n/p)g + 3L
"""
from bisect import bisect
from random import randrange
PARAMS = {"n": 32}

def log(x):
    return (x - 1).bit_length()

def main(bsp):
    s, p, n = bsp.pid, bsp.nprocs, PARAMS["n"]
    assert n >= p, "each processor needs a key: raise n"
    keys = sorted(randrange(3 * n) for _ in range(s, n, p))
    b = len(bsp.register("keys", keys))
    bsp.work(b * log(b))
    samples = bsp.register("samples", [None] * p * p)
    own = [keys[i * b // p] for i in range(p)]
    for t in range(p):
        bsp.put(t, "samples", own, offset=s * p)
    bsp.sync()

    # All see the same samples, so all pick the same splitters.
    splitters = sorted(samples)[p + p // 2::p]
    bsp.work(p * p * log(p))  # A merge of p runs.
    cuts = [0] + [bisect(keys, x) for x in splitters] + [b]
    for t in range(p):
        bsp.send(t, keys[cuts[t]:cuts[t + 1]])
    runs = bsp.sync()

    keys[:] = sorted(key for run in runs for key in run)
    bsp.work(len(keys) * log(p))
    return keys
