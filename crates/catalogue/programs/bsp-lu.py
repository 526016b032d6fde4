"""PA = LU with partial pivoting. A is cyclic over a √p × √p grid.

Cost, for n ≫ p > 1, about:
2n³/(3p) + 2n²/√p + (n² + 2np)(1 - 1/p)g + (3n + 1)L
"""
PARAMS = {"n": 6}

def main(bsp):
    q, n = math.isqrt(bsp.nprocs), PARAMS["n"]
    assert q * q == bsp.nprocs, "p must be a square: 1, 4, 9, ..."
    s, t = divmod(bsp.pid, q)
    rows, cols, order = range(s, n, q), range(t, n, q), list(range(n))
    A = bsp.register("A", [[bsp.random() for _ in cols] for _ in rows])
    for k in range(n):
        column = [(A[i // q][k // q], i) for i in rows if i >= k and t == k % q]
        bsp.work(len(column))
        for other in range(q * q) if column else []:
            bsp.send(other, max(column, key=lambda it: abs(it[0])))
        pivot, r = max(bsp.sync(), key=lambda it: abs(it[0]))
        order[k], order[r] = order[r], order[k]
        for i, to in [(k, r), (r, k)]:
            if i % q == s and r != k:
                bsp.put(to % q * q + t, "A", [A[i // q]], to // q)
        bsp.sync()
        below, right = [i // q for i in rows if i > k], [j // q for j in cols if j > k]
        for i in below if t == k % q else []:
            A[i][k // q] /= pivot
            bsp.work(1)
        bsp.register("l", [A[i][k // q] for i in below if t == k % q])
        bsp.register("u", [A[k // q][j] for j in right if s == k % q])
        lower = bsp.get(s * q + k % q, "l", count=len(below))
        upper = bsp.get(k % q * q + t, "u", count=len(right))
        bsp.sync()
        for i, factor in zip(below, lower.value):
            for j, x in zip(right, upper.value):
                A[i][j] -= factor * x
        bsp.work(2 * len(below) * len(right))
    return {"order": order, "lu": A}
