"""Heat on an n × n grid whose edges wrap round. For p > 1:

blocks=True costs iterations·(5n²/p + (4n/√p)g + L) + L
blocks=False, by strips, costs iterations·(5n²/p + 2ng + L) + L
"""
from random import randrange
PARAMS = {"n": 8, "iterations": 3, "blocks": True}

def main(bsp):
    p, n = bsp.nprocs, PARAMS["n"]
    N = math.isqrt(p) if PARAMS["blocks"] else 1
    assert N * N == p or not PARAMS["blocks"], "blocks need a square p"
    M = p // N
    assert n % M == 0, f"n must be a multiple of {M}"
    (s, t), rows, cols = divmod(bsp.pid, N), range(n // M), range(n // N)
    u = bsp.register("u", [[randrange(100) for _ in cols] for _ in rows])
    north, south = (bsp.register(name, [None for _ in cols]) for name in "NS")
    west, east = (bsp.register(name, [None for _ in rows]) for name in "WE")
    for _ in range(PARAMS["iterations"]):
        bsp.put((s + 1) % M * N + t, "N", u[-1])
        bsp.put((s - 1) % M * N + t, "S", u[0])
        bsp.put(s * N + (t + 1) % N, "W", [row[-1] for row in u])
        bsp.put(s * N + (t - 1) % N, "E", [row[0] for row in u])
        bsp.sync()
        old = [north] + u + [south]
        for i in rows:
            row = [west[i]] + u[i] + [east[i]]
            u[i] = [(old[i][j] + old[i + 2][j] + sum(row[j:j + 3])) / 5 for j in cols]
        bsp.work(5 * len(rows) * len(cols))
    return u
