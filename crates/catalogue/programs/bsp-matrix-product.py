"""Cannon's product C = AB of n × n matrices, on a √p × √p grid.

Cost, for p > 1: 2n³/p + (2n²/√p)g + (√p + 1)L
"""
from random import randrange
PARAMS = {"n": 4}

def matrix(b, entry):
    return [[entry() for _ in range(b)] for _ in range(b)]

def main(bsp):
    q, n = math.isqrt(bsp.nprocs), PARAMS["n"]
    assert q * q == bsp.nprocs, "p must be a square: 1, 4, 9, ..."
    assert n % q == 0, f"n must be a multiple of √p = {q}"
    (i, j), b = divmod(bsp.pid, q), n // q
    A = bsp.register("A", matrix(b, lambda: randrange(10)))
    B = bsp.register("B", matrix(b, lambda: randrange(10)))
    C = bsp.register("C", matrix(b, lambda: 0))

    # The first move skews the blocks, and the others go one step.
    for left, up in [(i, j)] + [(1, 1)] * (q - 1):
        bsp.put(i * q + (j - left) % q, "A", A)
        bsp.put((i - up) % q * q + j, "B", B)
        bsp.sync()
        for row, out in zip(A, C):
            for k, column in enumerate(zip(*B)):
                out[k] += sum(x * y for x, y in zip(row, column))
        bsp.work(2 * b**3)
    return C
