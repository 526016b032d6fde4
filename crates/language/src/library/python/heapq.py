def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


class _Descending:
    def __init__(self, key):
        self.key = key

    def __eq__(self, other):
        return self.key == other.key

    def __lt__(self, other):
        return other.key < self.key


def merge(*iterables, key=None, reverse=False):
    heads = []

    def advance(order, source):
        for item in source:
            rank = item if key is None else key(item)
            return heappush(heads, (_Descending(rank) if reverse else rank, order, item, source))

    for order, iterable in enumerate(iterables):
        advance(order, iter(iterable))
    while heads:
        _, order, item, source = heappop(heads)
        yield item
        advance(order, source)
