from collections import namedtuple as _namedtuple

_NOTHING = object()
_CacheInfo = _namedtuple("CacheInfo", "hits misses maxsize currsize")


def reduce(function, iterable, initial=_NOTHING, /):
    for item in iterable:
        initial = item if initial is _NOTHING else function(initial, item)
    if initial is _NOTHING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return initial


class partial:
    def __init__(self, func, /, *args, **keywords):
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **(self.keywords | keywords))

    def __repr__(self):
        parts = [*map(repr, (self.func, *self.args)), *[f"{key}={value!r}" for key, value in self.keywords.items()]]
        return f"functools.partial({', '.join(parts)})"


def update_wrapper(wrapper, wrapped):
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    if not isinstance(wrapped, type):
        for name, value in getattr(wrapped, "__dict__", {}).items():
            setattr(wrapper, name, value)
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped):
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def _cached(function, maxsize, typed):
    own = {}

    def state():
        # Once the file has loaded `own` is frozen, and each call has a state of its own.
        found = _scratch(own)
        found = own if found is None else found
        if not found:
            found.update(results={}, hits=0, misses=0)
        return found

    def wrapper(*args, **kwargs):
        key, now = (*args, _NOTHING, *kwargs.items()) if kwargs else args, state()
        if typed:
            key += tuple(map(type, [*args, *kwargs.values()]))
        elif len(key) == 1 and type(key[0]) in (int, str):
            key = key[0]
        results = now["results"]
        result = results.get(key, _NOTHING) if maxsize is None else results.pop(key, _NOTHING)
        if result is _NOTHING:
            now["misses"] += 1
            result = function(*args, **kwargs)
        else:
            now["hits"] += 1
        results[key] = result
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    update_wrapper(wrapper, function)
    wrapper.cache_info = lambda: _CacheInfo(state()["hits"], state()["misses"], maxsize, len(state()["results"]))
    wrapper.cache_clear = lambda: state().clear()
    wrapper.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    return wrapper


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    return lambda function: _cached(function, None if maxsize is None else max(maxsize, 0), typed)


def cache(function, /):
    return _cached(function, None, False)


class cached_property:
    def __init__(self, func):
        self.func, self.__doc__ = func, func.__doc__

    def __set_name__(self, owner, name):
        self.attrname = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        instance.__dict__[self.attrname] = value = self.func(instance)
        return value


class _Key:
    def __init__(self, compare, obj):
        self.compare, self.obj = compare, obj

    def __lt__(self, other):
        return self.compare(self.obj, other.obj) < 0

    def __le__(self, other):
        return self.compare(self.obj, other.obj) <= 0

    def __eq__(self, other):
        return self.compare(self.obj, other.obj) == 0

    def __ge__(self, other):
        return self.compare(self.obj, other.obj) >= 0

    def __gt__(self, other):
        return self.compare(self.obj, other.obj) > 0


def cmp_to_key(mycmp):
    return lambda obj: _Key(mycmp, obj)


def _derived(root, name):
    flips, keeps_strictness = root[2] != name[2], root[3] == name[3]

    def method(self, other):
        answer = getattr(type(self), root)(self, other)
        if answer is NotImplemented:
            return answer
        answer = not answer if flips else answer
        if flips and not keeps_strictness:
            return answer
        return answer or self == other if name[3] == "e" else answer and self != other

    return method


def total_ordering(cls):
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    roots = [name for name in names if getattr(cls, name) is not getattr(object, name)]
    if not roots:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in roots:
            setattr(cls, name, _derived(roots[0], name))
    return cls
