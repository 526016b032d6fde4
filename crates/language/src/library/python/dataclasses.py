from copy import deepcopy as _deepcopy


class FrozenInstanceError(AttributeError):
    pass


class _Marker:
    def __class_getitem__(cls, hint):
        return cls


class InitVar(_Marker):
    pass


MISSING, KW_ONLY, _FROM_FACTORY = _Marker(), _Marker(), _Marker()


class Field:
    def __init__(self, default, default_factory, init, repr, hash, compare, metadata, kw_only):
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, self.metadata, self.kw_only = hash, compare, metadata or {}, kw_only
        self.name = self._kind = None

    @property
    def type(self):
        _stop("`Field.type` is not available, because annotations are not evaluated")


def field(
    *,
    default=MISSING,
    default_factory=MISSING,
    init=True,
    repr=True,
    hash=None,
    compare=True,
    metadata=None,
    kw_only=MISSING,
):
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def _collect(cls, kw_only):
    found, own = {}, vars(cls)
    for base in reversed(cls.__mro__[1:]):
        found |= vars(base).get("__dataclass_fields__", {})
    for name, annotation in own.get("__annotations__", {}).items():
        kind = str(annotation).strip("'\"").partition("[")[0].rpartition(".")[2]
        if kind == "KW_ONLY":
            kw_only = True
            continue
        one = getattr(cls, name, MISSING)
        if not isinstance(one, Field):
            one = field(default=one)
        elif one.default is MISSING:
            delattr(cls, name)
        else:
            setattr(cls, name, one.default)
        one.name, one._kind = name, kind if kind in ("ClassVar", "InitVar") else None
        one.kw_only = kw_only if one.kw_only is MISSING else one.kw_only
        if one._kind is None and type(one.default).__hash__ is None:
            raise ValueError(
                f"mutable default {type(one.default)} for field {name} is not allowed: use default_factory"
            )
        found[name] = one
    for name, member in vars(cls).items():
        if isinstance(member, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found


def _initializer(cls, all_fields, frozen):
    positional, named, lines = [], [], []
    for one in all_fields.values():
        name, value = one.name, one.name
        if one._kind == "ClassVar":
            continue
        default = None if one.default is MISSING else f"_fields['{name}'].default"
        if one.default_factory is not MISSING:
            default, value = "_factory", f"_fields['{name}'].default_factory()"
            value += f" if {name} is _factory else {name}" if one.init else ""
        elif not one.init:
            value = None
        if one.init and not one.kw_only and not default and positional and "=" in positional[-1]:
            raise TypeError(f"non-default argument {name!r} follows default argument")
        if one.init:
            (named if one.kw_only else positional).append(f"{name}={default}" if default else name)
        if one._kind is None and value:
            lines.append(f"_set(_self, '{name}', {value})" if frozen else f"_self.{name} = {value}")
    if hasattr(cls, "__post_init__"):
        lines.append(f"_self.__post_init__({', '.join([f.name for f in all_fields.values() if f._kind == 'InitVar'])})")
    parameters = ", ".join(["_self", *positional, *(["*", *named] if named else [])])
    text = f"def make(_fields, _factory, _set):\n def made({parameters}):\n  {'; '.join(lines) or 'pass'}\n return made"
    return _define(f"{cls.__qualname__}.__init__", text)(all_fields, _FROM_FACTORY, object.__setattr__)


def _row(owner, chosen):
    return "(" + "".join([f"{owner}.{one.name}, " for one in chosen]) + ")"


def _comparison(symbol, chosen):
    compared = f"{_row('a', chosen)} {symbol} {_row('b', chosen)}"
    return _define("compare", f"lambda a, b: {compared} if type(a) is type(b) else NotImplemented")


def _refuse_changes(cls, names):
    def __setattr__(self, name, value):
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self, name):
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    return {"__setattr__": __setattr__, "__delattr__": __delattr__}


def _text(self, names):
    return f"{type(self).__qualname__}({', '.join([f'{name}={getattr(self, name)!r}' for name in names])})"


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    unsafe_hash=False,
    frozen=False,
    match_args=True,
    kw_only=False,
    slots=False,
    weakref_slot=False,
):
    def decorate(cls):
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        if getattr(cls, "__dataclass_frozen__", frozen) != frozen:
            own, inherited = ("frozen", "non-frozen") if frozen else ("non-frozen", "frozen")
            raise TypeError(f"cannot inherit {own} dataclass from a {inherited} one")
        cls.__dataclass_fields__, cls.__dataclass_frozen__ = _collect(cls, kw_only), frozen
        if slots and "__slots__" in vars(cls):
            raise TypeError(f"{cls.__name__} already specifies __slots__")
        if unsafe_hash and vars(cls).get("__hash__") is not None:
            raise TypeError(f"Cannot overwrite attribute __hash__ in class {cls.__name__}")
        own, real, usual, required = vars(cls), fields(cls), {}, {}
        compared = [one for one in real if one.compare]
        if init:
            usual["__init__"] = _initializer(cls, cls.__dataclass_fields__, frozen)
        if repr:
            usual["__repr__"] = lambda self: _once(self, lambda: _text(self, [one.name for one in real if one.repr]))
        if eq:
            usual["__eq__"] = _comparison("==", compared)
        if match_args:
            given = [one for one in cls.__dataclass_fields__.values() if one._kind != "ClassVar"]
            usual["__match_args__"] = tuple([one.name for one in given if one.init and not one.kw_only])
        if order:
            symbols = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}
            required |= {name: _comparison(symbol, compared) for name, symbol in symbols.items()}
        if frozen:
            required |= _refuse_changes(cls, [one.name for one in real])
        if own.get("__hash__") is None and (unsafe_hash or eq):
            hashed = [one for one in real if (one.compare if one.hash is None else one.hash)]
            cls.__hash__ = _define("hash", f"lambda a: hash({_row('a', hashed)})") if unsafe_hash or frozen else None
        for name, member in (usual | required).items():
            if name not in own:
                setattr(cls, name, member)
            elif name in required:
                raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}")
        if slots:
            cls.__slots__ = tuple([one.name for one in real])
            _apply_slots(cls)
        return cls

    return decorate if cls is None else decorate(cls)


def is_dataclass(obj):
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance):
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([one for one in class_or_instance.__dataclass_fields__.values() if one._kind is None])


def _is_instance(obj):
    return is_dataclass(obj) and not isinstance(obj, type)


def _check_instance(obj, name):
    if not _is_instance(obj):
        raise TypeError(f"{name}() should be called on dataclass instances")


def _convert(obj, build):
    if _is_instance(obj):
        return build([(one.name, _convert(getattr(obj, one.name), build)) for one in fields(obj)])
    if isinstance(obj, (list, tuple)):
        items = [_convert(item, build) for item in obj]
        return type(obj)(*items) if hasattr(obj, "_fields") else type(obj)(items)
    if isinstance(obj, dict):
        return type(obj)([(_convert(key, build), _convert(value, build)) for key, value in obj.items()])
    return _deepcopy(obj)


def asdict(obj, *, dict_factory=dict):
    _check_instance(obj, "asdict")
    return _convert(obj, dict_factory)


def astuple(obj, *, tuple_factory=tuple):
    _check_instance(obj, "astuple")
    return _convert(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj, /, **changes):
    _check_instance(obj, "replace")
    for one in fields(obj):
        if one.init:
            changes.setdefault(one.name, getattr(obj, one.name))
        elif one.name in changes:
            raise ValueError(f"field {one.name} is declared with init=False, it cannot be specified with replace()")
    return type(obj)(**changes)
