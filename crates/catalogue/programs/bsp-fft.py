"""The Fourier transform of n points [re, im], cyclic in and out.

Cost: (5 log n + 6)n/p + 2(n/p - n/p²)g + 2L
"""
from random import randrange
PARAMS = {"n": 16}

def turned(z, turns):
    c, s = math.cos(math.tau * turns), math.sin(math.tau * turns)
    return [z[0] * c + z[1] * s, z[1] * c - z[0] * s]

def fft(bsp, x):
    if len(x) == 1:
        return x
    odd = [turned(z, k / len(x)) for k, z in enumerate(fft(bsp, x[1::2]))]
    pairs = list(zip(fft(bsp, x[::2]), odd))
    bsp.work(5 * len(x))
    return [[a + sign * c, b + sign * d] for sign in (1, -1) for (a, b), (c, d) in pairs]

def main(bsp):
    s, p, n = bsp.pid, bsp.nprocs, PARAMS["n"]
    assert n & (n - 1) == 0 == n % p**2, "n must be a power of 2 that p² divides"
    m, b = n // p, n // p**2
    x = bsp.register("x", [[randrange(10), 0] for _ in range(m)])
    x[:] = [turned(z, s * k / n) for k, z in enumerate(fft(bsp, x))]
    bsp.work(6 * m)
    for t in range(p):
        bsp.put(t, "x", x[t::p], offset=s * b)
    bsp.sync()
    for k in range(b):
        x[k::b] = fft(bsp, x[k::b])
    return x
