from collections import _row_members


class _Form(_Hint):
    def __init__(self, name, test=None, base=None):
        self.name, self.test, self.base = name, test, base

    def __repr__(self):
        return f"typing.{self.name}"

    def __getitem__(self, parts):
        return _Alias(self, parts)

    def __mro_entries__(self, bases):
        if self.base is None and self.test is not None:
            _stop(f"inheriting from `typing.{self.name}` is not available")
        return () if self.base is None else (self.base,)

    def __instancecheck__(self, instance):
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls):
        if self.test is None and self.base is None:
            raise TypeError(f"{self!r} cannot be used with isinstance()")
        if isinstance(self.test, str):
            return all([getattr(cls, f"__{method}__", None) is not None for method in self.test.split()])
        return issubclass(cls, self.test or self.base)

    __iter__ = None


class _Either(_Form):
    def __getitem__(self, parts):
        parts = parts if type(parts) is tuple else (parts,)
        return _Union(tuple(type(None) if part is None else part for part in parts + (None,) * (self is Optional)))


def _forms(names):
    return map(_Form, names.split())


Union, Optional = _Either("Union"), _Either("Optional")
Any, ClassVar, Final, Literal, Annotated = _forms("Any ClassVar Final Literal Annotated")
NoReturn, Never, Self, TypeAlias, TypeGuard = _forms("NoReturn Never Self TypeAlias TypeGuard")
AnyStr, LiteralString, Required, NotRequired = _forms("AnyStr LiteralString Required NotRequired")
Counter, DefaultDict, OrderedDict, Concatenate = _forms("Counter DefaultDict OrderedDict Concatenate")
List = _Form("List", base=list)
Dict = _Form("Dict", base=dict)
Set = _Form("Set", base=set)
FrozenSet = _Form("FrozenSet", base=frozenset)
Tuple = _Form("Tuple", base=tuple)
Deque = _Form("Deque", base=_deque)
Type = _Form("Type", type)
Sequence = _Form("Sequence", (list, tuple, str, range, _deque))
MutableSequence = _Form("MutableSequence", (list, _deque))
Mapping, MutableMapping = _Form("Mapping", dict), _Form("MutableMapping", dict)
AbstractSet, MutableSet = _Form("AbstractSet", (set, frozenset)), _Form("MutableSet", set)
Generator = _Form("Generator", "iter next")
Callable, Hashable, Sized = _Form("Callable", "call"), _Form("Hashable", "hash"), _Form("Sized", "len")
Container, Collection = _Form("Container", "contains"), _Form("Collection", "len iter contains")
SupportsInt, SupportsFloat = _Form("SupportsInt", "int"), _Form("SupportsFloat", "float")
TYPE_CHECKING = False


class Generic:
    __slots__ = ()
    __class_getitem__ = classmethod(_Alias)


class Protocol(Generic):
    __slots__ = ()


class _Iterator:
    def __iter__(self):
        return self


Iterable = _Form("Iterable", "iter", type("Iterable", (), {}))
Iterator = _Form("Iterator", "iter next", _Iterator)


class TypeVar(_Hint):
    def __init__(self, name, *constraints, bound=None, covariant=False, contravariant=False):
        self.__name__ = name

    def __repr__(self):
        return f"~{self.__name__}"


ParamSpec = TypeVar


class NewType(_Hint):
    def __init__(self, name, base):
        self.__name__, self.__supertype__ = name, base

    def __call__(self, value):
        return value


def cast(hint, value):
    return value


def final(definition):
    return definition


overload = final


class _NamedTupleType(type):
    def __build__(meta, name, bases, members, keywords):
        if not bases:
            return _new_class(meta, name, bases, members, keywords)
        fields = list(members.get("__annotations__", ()))
        for earlier, field in zip(fields, fields[1:]):
            if earlier in members and field not in members:
                raise TypeError(f"Non-default namedtuple field {field} cannot follow default field {earlier}")
        defaults = [members.pop(field) for field in fields if field in members]
        return _new_class(None, name, (tuple,), _row_members(name, fields, defaults) | members, keywords)

    def __call__(cls, name, fields=(), /, **more):
        return type(name, (tuple,), _row_members(name, [*dict(fields), *more], ()))


class NamedTuple(metaclass=_NamedTupleType):
    pass


class _TypedDictType(type):
    def __build__(meta, name, bases, members, keywords):
        return _new_class(meta, name, (), members, None)

    def __call__(cls, /, *args, **kwargs):
        return _new_class(type(cls), args[0], (), {}, None) if cls is TypedDict else dict(*args, **kwargs)


class TypedDict(metaclass=_TypedDictType):
    pass
