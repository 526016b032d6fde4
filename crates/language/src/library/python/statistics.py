# Sums are exact: the data become integers over one common denominator, and only the result is rounded.
from collections import Counter as _Counter
from collections import namedtuple as _namedtuple


class StatisticsError(ValueError):
    pass


def _at_least(count, data, message):
    data = list(data)
    if len(data) < count:
        raise StatisticsError(message)
    return data


def _scaled(data):
    for x in data:
        if not isinstance(x, (int, float)):
            raise TypeError(f"can't convert type '{type(x).__name__}' to numerator/denominator")
    ratios = [x.as_integer_ratio() for x in data]
    common = max([below for _, below in ratios])
    return [above * (common // below) for above, below in ratios], common


def _not_finite(data):
    return [x for x in data if isinstance(x, float) and not math.isfinite(x)]


def _quotient(above, below, data):
    is_whole = above % below == 0 and not any([isinstance(x, float) for x in data])
    return above // below if is_whole else above / below


def mean(data):
    data = _at_least(1, data, "mean requires at least one data point")
    if special := _not_finite(data):
        return sum(special)
    numbers, common = _scaled(data)
    return _quotient(sum(numbers), common * len(data), data)


def fmean(data, weights=None):
    data = _at_least(1, data, "fmean requires at least one data point")
    if weights is None:
        return math.fsum(data) / len(data)
    weights = list(weights)
    if len(weights) != len(data):
        raise StatisticsError("data and weights must be the same length")
    if not math.fsum(weights):
        raise StatisticsError("sum of weights must be non-zero")
    return math.fsum([x * weight for x, weight in zip(data, weights)]) / math.fsum(weights)


def geometric_mean(data):
    try:
        return math.exp(fmean(map(math.log, data)))
    except ValueError:
        raise StatisticsError("geometric mean requires a non-empty dataset containing positive numbers") from None


def harmonic_mean(data, weights=None):
    data = _at_least(1, data, "harmonic_mean requires at least one data point")
    if len(data) == 1 and weights is None and data[0] >= 0:
        return data[0]
    weights = [1] * len(data) if weights is None else list(weights)
    if len(weights) != len(data):
        raise StatisticsError("Number of weights does not match data size")
    if min(data + weights) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    if any([weight and not x for x, weight in zip(data, weights)]):
        return 0
    inverses, below = _scaled([weight / x if weight else 0 for x, weight in zip(data, weights)])
    weights, common = _scaled(weights)
    return sum(weights) * below / (sum(inverses) * common)


def _middle(data):
    data = _at_least(1, sorted(data), "no median for empty data")
    return data[(len(data) - 1) // 2 : len(data) // 2 + 1]


def median(data):
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data):
    return _middle(data)[0]


def median_high(data):
    return _middle(data)[-1]


def multimode(data):
    counts = _Counter(iter(data))
    most = max(counts.values(), default=0)
    return [item for item, count in counts.items() if count == most]


def mode(data):
    return _at_least(1, multimode(data), "no mode for empty data")[0]


def quantiles(data, *, n=4, method="exclusive"):
    if n < 1:
        raise StatisticsError("n must be at least 1")
    data = _at_least(2, sorted(data), "must have at least two data points")
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # The cut's place in the data, in n-ths.
        place = cut * (len(data) - 1) if method == "inclusive" else cut * (len(data) + 1) - n
        left = min(max(place // n, 0), len(data) - 2)
        cuts.append((data[left] * ((left + 1) * n - place) + data[left + 1] * (place - left * n)) / n)
    return cuts


def _spread(data, center, lost, name):
    """The variance as two integers, and the data. `lost` is the degrees of freedom that the mean takes."""
    data = _at_least(1 + lost, data, f"{name} requires at least {'two data points' if lost else 'one data point'}")
    if center is not None:
        squares, common = _scaled([(x - center) * (x - center) for x in data])
        return sum(squares), common * (len(data) - lost), [*data, center]
    if special := _not_finite(data):
        return sum(special), 1, data
    numbers, common = _scaled(data)
    above = len(data) * sum([x * x for x in numbers]) - sum(numbers) ** 2
    return above, common * common * len(data) * (len(data) - lost), data


def _root(above, below, _):
    # An odd last bit stands for all that the integer root drops, so the one rounding is right.
    shift = max(0, (below.bit_length() - above.bit_length()) // 2 + 60)
    root = math.isqrt((above << 2 * shift) // below)
    return (root | (root * root * below != above << 2 * shift)) / (1 << shift)


def variance(data, xbar=None):
    return _quotient(*_spread(data, xbar, 1, "variance"))


def pvariance(data, mu=None):
    return _quotient(*_spread(data, mu, 0, "pvariance"))


def stdev(data, xbar=None):
    return _root(*_spread(data, xbar, 1, "stdev"))


def pstdev(data, mu=None):
    return _root(*_spread(data, mu, 0, "pstdev"))


def _comoment(x, y, name):
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    _at_least(2, x, f"{name} requires at least two data points")
    x_mean, y_mean = fmean(x), fmean(y)
    return math.fsum([(a - x_mean) * (b - y_mean) for a, b in zip(x, y)])


def covariance(x, y, /):
    return _comoment(x, y, "covariance") / (len(x) - 1)


def correlation(x, y, /):
    joint, xx, yy = [_comoment(a, b, "correlation") for a, b in ((x, y), (x, x), (y, y))]
    if not xx * yy:
        raise StatisticsError("at least one of the inputs is constant")
    return joint / math.sqrt(xx * yy)


LinearRegression = _namedtuple("LinearRegression", "slope intercept")


def linear_regression(x, y, /, *, proportional=False):
    joint, xx = _comoment(x, y, "linear regression"), _comoment(x, x, "linear regression")
    if proportional:
        joint, xx = math.fsum([a * b for a, b in zip(x, y)]), math.fsum([a * a for a in x])
    if not xx:
        raise StatisticsError("x is constant")
    return LinearRegression(joint / xx, 0.0 if proportional else fmean(y) - joint / xx * fmean(x))
