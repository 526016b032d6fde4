deque = _deque
_KEYWORDS = """False None True and as assert async await break class continue def del elif else except finally for from
global if import in is lambda nonlocal not or pass raise return try while with yield"""


def _merged(cls, first, second):
    if not isinstance(first, dict) or not isinstance(second, dict):
        return NotImplemented
    made = cls(first)
    made.update(second)
    return made


class defaultdict(dict):
    def __init__(self, default_factory=None, /, *args, **kwargs):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if args or kwargs:
            dict.update(self, *args, **kwargs)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def __repr__(self):
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"

    def _like(self, source):
        return type(self)(self.default_factory, source)

    def copy(self):
        return self._like(self)

    def __or__(self, other):
        return _merged(self._like, self, other)

    def __ror__(self, other):
        return _merged(self._like, other, self)


class OrderedDict(dict):
    def update(self, source=(), /, **kwargs):
        for key, value in dict(source, **kwargs).items():
            self[key] = value

    __init__ = update

    def move_to_end(self, key, last=True):
        value = dict.pop(self, key)
        rest = {} if last else dict.copy(self)
        if rest:
            dict.clear(self)
        dict.update(self, {key: value} | rest)

    def popitem(self, last=True):
        if not self:
            raise KeyError("dictionary is empty")
        key = next(reversed(self) if last else iter(self))
        return key, dict.pop(self, key)

    def copy(self):
        return type(self)(self)

    def __eq__(self, other):
        equal = dict.__eq__(self, other)
        return equal and list(self) == list(other) if isinstance(other, OrderedDict) else equal

    __ne__ = object.__ne__

    def __repr__(self):
        return _once(self, lambda: f"{type(self).__name__}({list(self.items()) or ''})")

    def __or__(self, other):
        return _merged(type(self), self, other)

    def __ror__(self, other):
        return _merged(type(self), other, self)


def _counter_operator(join):
    def operator(self, other):
        if not isinstance(other, Counter):
            return NotImplemented
        counts = {key: join(self[key], other[key]) for key in dict.__or__(self, other)}
        return Counter({key: count for key, count in counts.items() if count > 0})

    def in_place(self, other):
        counts = operator(self, Counter(other))
        self.clear()
        self.update(counts)
        return self

    return operator, in_place


def _counter_relation(holds, strictly=False):
    def relation(self, other):
        if not isinstance(other, Counter):
            return NotImplemented
        return all([holds(self[key], other[key]) for key in [*self, *other]]) and not (strictly and self == other)

    return relation


def _second(pair):
    return pair[1]


class Counter(dict):
    def __init__(self, iterable=None, /, **kwargs):
        if type(iterable) is list and type(self) is Counter and not kwargs:
            _count(self, iterable)
        else:
            self.update(iterable, **kwargs)

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def update(self, iterable=None, /, **kwargs):
        if isinstance(iterable, dict):
            for key, count in list(iterable.items()):
                self[key] = count + self[key] if key in self else count
        elif iterable is not None:
            _count(self, iterable)
        if kwargs:
            self.update(kwargs)

    def subtract(self, iterable=None, /, **kwargs):
        for key, count in Counter(iterable, **kwargs).items():
            self[key] -= count

    def most_common(self, n=None):
        if n == 1 and self:
            return [max(self.items(), key=_second)]
        pairs = sorted(self.items(), key=_second, reverse=True)
        return pairs if n is None else pairs[: max(n, 0)]

    def elements(self):
        return (key for key, count in self.items() for _ in range(count))

    def total(self):
        return sum(self.values())

    def copy(self):
        return type(self)(self)

    @classmethod
    def fromkeys(cls, iterable, v=None):
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def __repr__(self):
        try:
            counts = dict(self.most_common())
        except TypeError:
            counts = dict(self)
        return f"{type(self).__name__}({counts or ''})"

    def __pos__(self):
        return self + Counter()

    def __neg__(self):
        return Counter() - self

    __add__, __iadd__ = _counter_operator(lambda a, b: a + b)
    __sub__, __isub__ = _counter_operator(lambda a, b: a - b)
    __or__, __ior__ = _counter_operator(max)
    __and__, __iand__ = _counter_operator(lambda a, b: min(b, a))
    __eq__ = _counter_relation(lambda a, b: a == b)
    __ne__ = object.__ne__
    __le__, __lt__ = _counter_relation(lambda a, b: a <= b), _counter_relation(lambda a, b: a <= b, True)
    __ge__, __gt__ = _counter_relation(lambda a, b: a >= b), _counter_relation(lambda a, b: a >= b, True)


class _Item:
    def __init__(self, index):
        self._item_index_ = index

    def __get__(self, row, owner=None):
        return self if row is None else tuple.__getitem__(row, self._item_index_)

    def __set__(self, row, value):
        raise AttributeError("can't set attribute")

    def __delete__(self, row):
        raise AttributeError("can't delete attribute")


class _Row:
    @classmethod
    def _make(cls, iterable):
        row = tuple.__new__(cls, iterable)
        if len(row) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(row)}")
        return row

    def _replace(self, /, **changes):
        row = self._make([changes.pop(name, item) for name, item in zip(self._fields, self)])
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return row

    def _asdict(self):
        return dict(zip(self._fields, self))

    def __repr__(self):
        return f"{type(self).__name__}({', '.join([f'{name}={item!r}' for name, item in zip(self._fields, self)])})"


def _check_name(name):
    if not name.isidentifier():
        raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
    if name in _KEYWORDS.split():
        raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")


def _row_members(typename, names, defaults, rename=False):
    fields = []
    _check_name(typename)
    for index, name in enumerate(map(str, names)):
        try:
            _check_name(name)
            if name.startswith("_"):
                raise ValueError(f"Field names cannot start with an underscore: {name!r}")
            if name in fields:
                raise ValueError(f"Encountered duplicate field name: {name!r}")
        except ValueError:
            if not rename:
                raise
            name = f"_{index}"
        fields.append(name)
    if len(defaults) > len(fields):
        raise TypeError("Got more default values than field names")
    defaults = dict(zip(fields[len(fields) - len(defaults) :], defaults))
    parameters = "".join([f"{name}=_defaults['{name}'], " if name in defaults else f"{name}, " for name in fields])
    items = "".join([f"{name}, " for name in fields])
    new = _define(f"{typename}.__new__", f"lambda _defaults: lambda _cls, {parameters}: _wrap(_cls, ({items}))")
    members = {name: member for name, member in vars(_Row).items() if name not in ("__module__", "__doc__")}
    members |= {name: _Item(index) for index, name in enumerate(fields)}
    members |= {"_fields": tuple(fields), "__match_args__": tuple(fields), "_field_defaults": defaults}
    return members | {"__slots__": (), "__new__": new(defaults), "__doc__": f"{typename}({', '.join(fields)})"}


def namedtuple(typename, field_names, *, rename=False, defaults=None, module=None):
    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names
    return type(typename, (tuple,), _row_members(typename, names, tuple(defaults or ()), rename))
