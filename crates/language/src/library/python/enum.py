class auto:
    def __init__(self, join=None, *parts):
        self.join, self.parts, self.value = join, parts, None

    def __or__(self, other):
        return auto(lambda a, b: a | b, self, other)

    __ror__ = __or__


def _resolve(cls, value, name, earlier):
    if type(value) is tuple:
        return tuple([_resolve(cls, part, name, earlier) for part in value])
    if not isinstance(value, auto):
        return value
    if value.join:
        return value.join(*[_resolve(cls, part, name, earlier) for part in value.parts])
    if value.value is None:
        value.value = cls._generate_next_value_(name, 1, len(earlier), list(earlier))
    return value.value


def _is_member(name, value):
    is_reserved = len(name) > 2 and name[0] == name[-1] == "_" or name.startswith("_") and "__" in name
    return not is_reserved and not hasattr(type(value), "__get__")


def _make_member(cls, name, value, new):
    arguments = value if type(value) is tuple else (value,)
    if new is not None:
        member = new(cls, *arguments)
    elif cls._member_type_ is object:
        member = object.__new__(cls)
    else:
        member = object.__new__(cls, *((value,) if cls._member_type_ is tuple else arguments))
        value = _parts(member)[0]
    member._name_, member._value_ = name, getattr(member, "_value_", value)
    member.__init__(*arguments)
    return member


class EnumType(type):
    def __build__(meta, name, bases, members, keywords):
        values = {key: members.pop(key) for key, value in list(members.items()) if _is_member(key, value)}
        for base in bases:
            if getattr(base, "_members_", None):
                raise TypeError(f"{name} cannot extend {base!r}")
        if "__new__" in members:
            members["_new_member_"] = staticmethod(members.pop("__new__"))
        cls = _new_class(meta, name, bases, members, keywords)
        mixed = [base for base in cls.__mro__ if base in (int, float, str, tuple, frozenset)]
        cls._member_type_ = mixed[0] if mixed else object
        if mixed:
            for method in ("__repr__", "__str__", "__format__"):
                owner = next(base for base in cls.__mro__ if method in vars(base))
                if owner in mixed:
                    setattr(cls, method, getattr(next(base for base in cls.__mro__[1:] if type(base) is meta), method))
        cls._members_, cls._by_name_, cls._by_value_, earlier = [], {}, {}, []
        for key, value in values.items():
            earlier.append(_resolve(cls, value, key, earlier))
            member = _make_member(cls, key, earlier[-1], getattr(cls, "_new_member_", None))
            known = cls._find_(member._value_)
            if known is None:
                cls._members_.append(member)
                if type(member._value_) in (int, str):
                    cls._by_value_[member._value_] = member
            if key not in ("name", "value"):
                setattr(cls, key, member if known is None else known)
            cls._by_name_[key] = member if known is None else known
        return cls

    def _find_(cls, value):
        if type(value) in (int, str) and value in cls._by_value_:
            return cls._by_value_[value]
        for member in cls._members_:
            if member is value or member._value_ == value:
                return member

    def __call__(cls, value, names=None, *, module=None, qualname=None, type=None, start=1):
        if names is not None:
            return _from_names(cls, value, names, type, start)
        member = cls._find_(value)
        member = cls._missing_(value) if member is None else member
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

    def __getitem__(cls, name):
        return cls._by_name_[name]

    def __iter__(cls):
        return iter([member for member in cls._members_ if member._is_listed_()])

    def __reversed__(cls):
        return reversed(list(cls))

    def __len__(cls):
        return len(list(cls))

    def __contains__(cls, member):
        if not isinstance(member, Enum):
            raise TypeError(f"unsupported operand type(s) for 'in': '{type(member).__qualname__}' and 'EnumType'")
        return isinstance(member, cls)

    def __repr__(cls):
        return f"<{'flag' if hasattr(cls, '_bits_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name, value):
        if name in vars(cls).get("_by_name_", ()):
            raise AttributeError(f"cannot reassign member {name!r}")
        object.__setattr__(cls, name, value)

    @property
    def __members__(cls):
        return dict(cls._by_name_)


EnumMeta = EnumType


def _from_names(base, name, names, mixed, start):
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    if not isinstance(names, dict) and all([isinstance(key, str) for key in names]):
        values = []
        for key in names:
            values.append(base._generate_next_value_(key, start, len(values), list(values)))
        names = zip(names, values)
    return type(name, (base,) if mixed is None else (mixed, base), dict(names))


class Enum(metaclass=EnumType):
    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)

    def __init__(self, *args):
        pass

    def _is_listed_(self):
        return True

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value):
        return None

    def __repr__(self):
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec):
        return format(str(self), spec)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


class _ShownAsValue:
    def __str__(self):
        return str(self._value_)

    def __format__(self, spec):
        return format(self._value_, spec)


class IntEnum(_ShownAsValue, int, Enum):
    pass


class StrEnum(_ShownAsValue, str, Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


def _flag_operator(join):
    def operator(self, other):
        if not isinstance(other, (type(self), int) if isinstance(self, int) else type(self)):
            return NotImplemented
        return type(self)(join(self._value_, getattr(other, "_value_", other)))

    return operator


class Flag(Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    @classmethod
    def _bits_(cls):
        return sum([member._value_ for member in cls])

    @classmethod
    def _missing_(cls, value):
        if not isinstance(value, int):
            return None
        value = int(getattr(value, "_value_", value))
        value = value & cls._bits_() if value < 0 else value
        unknown = value & ~cls._bits_()
        if unknown and not issubclass(cls, int):
            return None
        # A union is made once, so that `is` and `==` hold for it.
        unions = _scratch(cls)
        unions = cls._by_value_ if unions is None else unions
        if value not in cls._by_value_ and value not in unions:
            names = [member._name_ for member in cls if member._value_ & value]
            unions[value] = _make_member(cls, "|".join(names + [str(unknown)] * bool(unknown and names)), value, None)
        return cls._by_value_[value] if value in cls._by_value_ else unions[value]

    name = property(lambda self: self._name_ or None)

    def _is_listed_(self):
        return self._value_.bit_count() == 1

    def __iter__(self):
        return iter([member for member in type(self) if member._value_ & self._value_])

    def __len__(self):
        return self._value_.bit_count()

    def __bool__(self):
        return bool(self._value_)

    def __contains__(self, other):
        return other._value_ & self._value_ == other._value_

    def __invert__(self):
        return type(self)(self._bits_() & ~self._value_)

    def __repr__(self):
        return Enum.__repr__(self) if self._name_ else f"<{type(self).__name__}: {self._value_!r}>"

    def __str__(self):
        return Enum.__str__(self) if self._name_ else f"{type(self).__name__}({self._value_!r})"

    __or__ = __ror__ = _flag_operator(lambda a, b: a | b)
    __and__ = __rand__ = _flag_operator(lambda a, b: a & b)
    __xor__ = __rxor__ = _flag_operator(lambda a, b: a ^ b)


class IntFlag(_ShownAsValue, int, Flag):
    __or__ = __ror__ = Flag.__or__
    __and__ = __rand__ = Flag.__and__
    __xor__ = __rxor__ = Flag.__xor__
    __invert__ = Flag.__invert__


def unique(cls):
    aliases = [f"{name} -> {member.name}" for name, member in cls._by_name_.items() if name != member.name]
    if aliases:
        raise ValueError(f"duplicate values found in {cls!r}: {', '.join(aliases)}")
    return cls
