# Every function draws from `random`, which the embedder gives.
from bisect import bisect as _bisect


def getrandbits(k, /):
    if k < 0:
        raise ValueError("number of bits must be non-negative")
    bits = 0
    for done in range(0, k, 32):
        size = min(32, k - done)
        bits = bits << size | int(random() * (1 << size))
    return bits


def _below(n):
    if n <= 1 << 32:
        return int(random() * n)
    return getrandbits(n.bit_length() + 32) % n


def randrange(start, stop=None, step=1):
    start, stop = (0, _index(start)) if stop is None else (_index(start), _index(stop))
    if step == 0:
        raise ValueError("zero step for randrange()")
    count = -((start - stop) // _index(step))
    if count <= 0:
        raise ValueError("empty range for randrange()")
    return start + step * _below(count)


def randint(a, b):
    return randrange(a, b + 1)


def choice(seq):
    if len(seq) == 0:
        raise IndexError("Cannot choose from an empty sequence")
    return seq[_below(len(seq))]


def choices(population, weights=None, *, cum_weights=None, k=1):
    if weights is not None:
        if cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        total = 0
        cum_weights = [total := total + weight for weight in weights]
    if cum_weights is None:
        return [choice(population) for _ in range(k)]
    if len(cum_weights) != len(population):
        raise ValueError("The number of weights does not match the population")
    if not 0 < cum_weights[-1] < inf:
        raise ValueError("Total of weights must be greater than zero")
    return [population[_bisect(cum_weights, random() * cum_weights[-1], 0, len(population) - 1)] for _ in range(k)]


def shuffle(x):
    for last in range(len(x) - 1, 0, -1):
        other = _below(last + 1)
        x[last], x[other] = x[other], x[last]


def sample(population, k, *, counts=None):
    if isinstance(population, (dict, set, frozenset)):
        raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
    if counts is not None:
        population = [item for item, count in zip(population, counts, strict=True) for _ in range(count)]
    if not 0 <= k <= len(population):
        raise ValueError("Sample larger than population or is negative")
    # A shuffle that stops early, and notes only the places that it has changed.
    moved, chosen = {}, []
    for first in range(k):
        other = first + _below(len(population) - first)
        chosen.append(population[moved.get(other, other)])
        moved[other] = moved.get(first, first)
    return chosen


def uniform(a, b):
    return a + (b - a) * random()


def triangular(low=0.0, high=1.0, mode=None):
    draw, peak = random(), 0.5 if mode is None or low == high else (mode - low) / (high - low)
    if draw > peak:
        return high - (high - low) * math.sqrt((1 - draw) * (1 - peak))
    return low + (high - low) * math.sqrt(draw * peak)


def expovariate(lambd):
    return -math.log(1.0 - random()) / lambd


def gauss(mu=0.0, sigma=1.0):
    return mu + sigma * math.cos(random() * math.tau) * math.sqrt(2 * expovariate(1.0))


normalvariate = gauss


def lognormvariate(mu, sigma):
    return math.exp(gauss(mu, sigma))


def paretovariate(alpha):
    return (1.0 - random()) ** (-1.0 / alpha)


def weibullvariate(alpha, beta):
    return alpha * expovariate(1.0) ** (1.0 / beta)
