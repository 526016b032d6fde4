# Each function checks its arguments at once, and leaves the rest to a generator.
_NOTHING = object()


def _natural(number, name):
    if _index(number) < 0:
        raise ValueError(f"{name} must be non-negative")
    return _index(number)


def count(start=0, step=1):
    def numbers(number):
        while True:
            yield number
            number = number + step

    if not isinstance(start, (int, float)) or not isinstance(step, (int, float)):
        raise TypeError("a number is required")
    return numbers(start + 0 if type(start) is bool else start)


def cycle(iterable, /):
    def items(source):
        seen = []
        for item in source:
            seen.append(item)
            yield item
        while seen:
            for item in seen:
                yield item

    return items(iter(iterable))


def repeat(object, times=_NOTHING):
    return (object for _ in (count() if times is _NOTHING else range(times)))


def accumulate(iterable, func=None, *, initial=None):
    def totals(source):
        total = next(source, _NOTHING) if initial is None else initial
        if total is not _NOTHING:
            yield total
            for item in source:
                total = total + item if func is None else func(total, item)
                yield total

    return totals(iter(iterable))


def chain(*iterables):
    return (item for iterable in iterables for item in iterable)


chain.from_iterable = lambda iterables, /: (item for iterable in iterables for item in iterable)


def compress(data, selectors):
    return (item for item, selected in zip(data, selectors) if selected)


def filterfalse(predicate, iterable, /):
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def starmap(function, iterable, /):
    return (function(*arguments) for arguments in iterable)


def takewhile(predicate, iterable, /):
    def items(source):
        for item in source:
            if not predicate(item):
                return
            yield item

    return items(iter(iterable))


def dropwhile(predicate, iterable, /):
    def items(source):
        for item in source:
            if not predicate(item):
                yield item
                yield from source

    return items(iter(iterable))


def pairwise(iterable, /):
    def pairs(source):
        earlier = next(source, None)
        for item in source:
            yield earlier, item
            earlier = item

    return pairs(iter(iterable))


def islice(iterable, /, *bounds):
    def items(source):
        for index in count() if chosen.stop is None else range(max(start, chosen.stop)):
            item = next(source, _NOTHING)
            if item is _NOTHING:
                return
            if index >= start and (index - start) % step == 0:
                yield item

    chosen = slice(*bounds)
    start, step = chosen.start or 0, 1 if chosen.step is None else chosen.step
    for bound, name in ((chosen.stop, "Stop argument"), (start, "Indices")):
        if bound is not None and not (isinstance(bound, int) and bound >= 0):
            raise ValueError(f"{name} for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if not isinstance(step, int) or step < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")
    return items(iter(iterable))


def zip_longest(*iterables, fillvalue=None):
    def rows(sources):
        while True:
            row = [next(source, _NOTHING) for source in sources]
            if all([item is _NOTHING for item in row]):
                return
            yield tuple([fillvalue if item is _NOTHING else item for item in row])

    return rows([iter(iterable) for iterable in iterables])


def tee(iterable, n=2, /):
    def items(link):
        while True:
            if not link:
                item = next(source, _NOTHING)
                if item is _NOTHING:
                    return
                link += item, []
            item, link = link
            yield item

    if n < 0:
        raise ValueError("n must be >= 0")
    source, first = iter(iterable), []
    return tuple([items(first) for _ in range(n)])


class groupby:
    def __init__(self, iterable, key=None):
        self._source, self._key_of = iter(iterable), key
        self._item = self._key = self._wanted = self._group = _NOTHING

    def __iter__(self):
        return self

    def _fetch(self):
        if self._item is _NOTHING:
            self._item = item = next(self._source, _NOTHING)
            if item is not _NOTHING:
                self._key = item if self._key_of is None else self._key_of(item)
        return self._item is not _NOTHING

    def _has_more(self):
        return self._fetch() and self._wanted is not _NOTHING and (self._wanted,) == (self._key,)

    def _members(self, group):
        while self._group is group and self._has_more():
            item, self._item = self._item, _NOTHING
            yield item

    def __next__(self):
        while self._has_more():
            self._item = _NOTHING
        if self._item is _NOTHING:
            raise StopIteration
        self._wanted, self._group = self._key, object()
        return self._key, self._members(self._group)


def _rows(pools):
    if len(pools) < 2:
        return zip(*pools) if pools else iter([()])
    return (row + (item,) for row in _rows(pools[:-1]) for item in pools[-1])


def product(*iterables, repeat=1):
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    pools = [tuple(iterable) for iterable in iterables] * repeat
    return _rows(pools if all(pools) else [()])


def _choices(pool, size, first, gap, row):
    if size == 0:
        yield row
    elif size == 1:
        for index in range(first, len(pool)):
            yield row + (pool[index],)
    else:
        for index in range(first, len(pool) - gap * (size - 1)):
            yield from _choices(pool, size - 1, index + gap, gap, row + (pool[index],))


def combinations(iterable, r):
    return _choices(tuple(iterable), _natural(r, "r"), 0, 1, ())


def combinations_with_replacement(iterable, r):
    return _choices(tuple(iterable), _natural(r, "r"), 0, 0, ())


def _orders(pool, size, row):
    if size == 0:
        yield row
    elif size == 1:
        for item in pool:
            yield row + (item,)
    elif size <= len(pool):
        for index, item in enumerate(pool):
            yield from _orders(pool[:index] + pool[index + 1 :], size - 1, row + (item,))


def permutations(iterable, r=None):
    pool = tuple(iterable)
    return _orders(pool, len(pool) if r is None else _natural(r, "r"), ())
