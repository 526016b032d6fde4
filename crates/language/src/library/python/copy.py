class Error(Exception):
    pass


_MUTABLE = (list, dict, set, _deque)


def _rebuild(original, copy_part, remember):
    """A copy whose parts come from `copy_part`. `remember` gets it before them if it can be part of itself."""
    cls, (plain, fields) = type(original), _parts(original)
    kind = type(plain)
    if kind in _MUTABLE:
        inner = _deque((), plain.maxlen) if kind is _deque else kind()
    elif kind in (tuple, frozenset):
        parts = [copy_part(part) for part in plain]
        inner = plain if kind is tuple and all([a is b for a, b in zip(parts, plain)]) else kind(parts)
    else:
        inner = plain
    made = remember(inner if fields is None else _wrap(cls) if plain is original else _wrap(cls, inner))
    if kind is dict:
        for key, value in plain.items():
            inner[copy_part(key)] = copy_part(value)
    elif kind in _MUTABLE:
        (inner.update if kind is set else inner.extend)([copy_part(part) for part in plain])
    for name, value in fields or ():
        object.__setattr__(made, name, copy_part(value))
    return made


def copy(x):
    if type(x) in _MUTABLE:
        return x.copy()
    if hasattr(type(x), "__copy__"):
        return type(x).__copy__(x)
    return _rebuild(x, lambda part: part, lambda made: made)


def deepcopy(x, memo=None):
    if x is None or type(x) in (int, float, str, bool):
        return x
    memo = {} if memo is None else memo
    key = (type(x), _identity(x))
    if key in memo:
        return memo[key][0]

    def remember(made):
        # The original is kept too, so that no other object takes its identity.
        return memo.setdefault(key, (made, x))[0]

    if hasattr(type(x), "__deepcopy__"):
        return remember(x.__deepcopy__(memo))
    if type(x).__name__ == "generator":
        raise TypeError("cannot pickle 'generator' object")
    return _rebuild(x, lambda part: deepcopy(part, memo), remember)
