pi = 3.141592653589793
e = 2.718281828459045
tau = 2 * pi
inf = float("inf")
nan = float("nan")


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    a, b = _real(a), _real(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    return a == b or isfinite(a) and isfinite(b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)


def ulp(x, /):
    x = fabs(x)
    if not isfinite(x):
        return x
    above = nextafter(x, inf)
    return x - nextafter(x, 0) if above == inf else above - x


def dist(p, q, /):
    p, q = tuple(p), tuple(q)
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    return hypot(*[_real(a) - _real(b) for a, b in zip(p, q)])


def prod(iterable, /, *, start=1):
    for factor in iterable:
        start = start * factor
    return start


def fsum(iterable, /):
    numbers = [_real(x) for x in iterable]
    special = [x for x in numbers if not isfinite(x)]
    if inf in special and -inf in special:
        raise ValueError("-inf + inf in fsum")
    if special:
        return sum(special)
    # Each denominator is a power of two, so the largest is common to all, and the sum is exact.
    ratios = [x.as_integer_ratio() for x in numbers]
    common = max([below for _, below in ratios], default=1)
    return sum([above * (common // below) for above, below in ratios]) / common


def _product(low, high):
    if high - low < 16:
        return prod(range(low, high))
    middle = (low + high) // 2
    return _product(low, middle) * _product(middle, high)


def _natural(number, name):
    if _index(number) < 0:
        raise ValueError(f"{name} must be a non-negative integer")
    return _index(number)


def factorial(n, /):
    if _index(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    return _product(1, _index(n) + 1)


def perm(n, k=None, /):
    if k is None:
        return factorial(n)
    n, k = _natural(n, "n"), _natural(k, "k")
    return prod([n - taken for taken in range(k)]) if k <= n else 0


def comb(n, k, /):
    n, k = _natural(n, "n"), _natural(k, "k")
    return perm(n, min(k, n - k)) // factorial(min(k, n - k)) if k <= n else 0
