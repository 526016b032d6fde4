# The getters are bound methods, so that a class can hold one without its becoming a method of that class.
inv = invert


def countOf(a, b, /):
    return list(a).count(b)


def indexOf(a, b, /):
    return list(a).index(b)


def call(obj, /, *args, **kwargs):
    return obj(*args, **kwargs)


def itemgetter(item, /, *items):
    if items:
        return _bind(lambda keys, obj: tuple([obj[key] for key in keys]), (item, *items))
    return _bind(lambda key, obj: obj[key], item)


def _follow(path, obj):
    for name in path:
        obj = getattr(obj, name)
    return obj


def attrgetter(attr, /, *attrs):
    if not all([isinstance(name, str) for name in (attr, *attrs)]):
        raise TypeError("attribute name must be a string")
    paths = [name.split(".") for name in (attr, *attrs)]
    if attrs:
        return _bind(lambda paths, obj: tuple([_follow(path, obj) for path in paths]), paths)
    return _bind(_follow, paths[0])


def methodcaller(name, /, *args, **kwargs):
    return _bind(lambda name, obj: getattr(obj, name)(*args, **kwargs), name)
