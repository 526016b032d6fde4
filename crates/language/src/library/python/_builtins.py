# The built-in names and methods that are shortest in Python. Names that start with an underscore are for the library.


def _add_to(*targets):
    def add(body):
        for name, member in vars(body).items():
            if name not in ("__module__", "__doc__"):
                for target in targets:
                    setattr(target, name, member)

    return add


@_add_to(staticmethod, classmethod)
class _:
    def __init__(self, function):
        self.__func__ = self.__wrapped__ = function

    def __getattr__(self, name):
        if name in ("__name__", "__qualname__"):
            return getattr(self.__func__, name)
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")


staticmethod.__get__ = lambda self, instance, owner=None: self.__func__
staticmethod.__call__ = lambda self, /, *args, **kwargs: self.__func__(*args, **kwargs)
classmethod.__get__ = lambda self, instance, owner=None: _bind(self.__func__, owner or type(instance))


@_add_to(property)
class _:
    def __init__(self, fget=None, fset=None, fdel=None, doc=None):
        self.fget, self.fset, self.fdel, self._name = fget, fset, fdel, ""
        self.__doc__ = getattr(fget, "__doc__", None) if doc is None else doc

    def __set_name__(self, owner, name):
        self._name = f" '{name}'"

    def _call(self, function, role, instance, *args):
        if function is None:
            raise AttributeError(f"property{self._name} of '{type(instance).__qualname__}' object has no {role}")
        return function(instance, *args)

    def __get__(self, instance, owner=None):
        return self if instance is None else self._call(self.fget, "getter", instance)

    def __set__(self, instance, value):
        self._call(self.fset, "setter", instance, value)

    def __delete__(self, instance):
        self._call(self.fdel, "deleter", instance)

    def getter(self, function):
        return type(self)(function, self.fset, self.fdel, self.__doc__)

    def setter(self, function):
        return type(self)(self.fget, function, self.fdel, self.__doc__)

    def deleter(self, function):
        return type(self)(self.fget, self.fset, function, self.__doc__)


object.__doc__ = None
_function = type(_add_to)
_function.__get__ = lambda self, instance, owner=None: self if instance is None else _bind(self, instance)
_deque.__module__ = "collections"
type.mro = lambda cls: list(cls.__mro__)


@_add_to(_function, type(len), type(_bind(len, 0)))
class _:
    def __call__(self, /, *args, **kwargs):
        return self(*args, **kwargs)


@_add_to(BaseException)
class _:
    __cause__ = __context__ = None
    __suppress_context__ = False

    def __init__(self, /, *args, **kwargs):
        if kwargs:
            raise TypeError(f"{type(self).__name__}() takes no keyword arguments")
        self.args = args

    def __str__(self):
        return str(self.args[0]) if len(self.args) == 1 else str(self.args or "")

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(map(repr, self.args))})"

    def with_traceback(self, traceback):
        return self

    def add_note(self, note):
        if not isinstance(note, str):
            raise TypeError(f"note must be a str, not '{type(note).__name__}'")
        self.__notes__ = [*getattr(self, "__notes__", ()), note]


class _FirstArgument:
    def __get__(self, error, owner=None):
        return self if error is None else error.args[0] if error.args else None


StopIteration.value = _FirstArgument()
KeyError.__str__ = lambda self: repr(self.args[0]) if len(self.args) == 1 else BaseException.__str__(self)


class SystemExit(BaseException):
    code = _FirstArgument()


class OSError(Exception):
    errno = property(lambda self: self.args[0] if 2 <= len(self.args) <= 5 else None)
    strerror = property(lambda self: self.args[1] if 2 <= len(self.args) <= 5 else None)

    def __str__(self):
        return BaseException.__str__(self) if self.errno is None else f"[Errno {self.errno}] {self.strerror}"


def _errors(base, names):
    return [type(name, (base,), {"__module__": "builtins"}) for name in names.split()]


IOError = EnvironmentError = OSError
[KeyboardInterrupt] = _errors(BaseException, "KeyboardInterrupt")
BufferError, EOFError, ImportError, MemoryError = _errors(Exception, "BufferError EOFError ImportError MemoryError")
ReferenceError, StopAsyncIteration = _errors(Exception, "ReferenceError StopAsyncIteration")
SyntaxError, SystemError, Warning = _errors(Exception, "SyntaxError SystemError Warning")
[FloatingPointError] = _errors(ArithmeticError, "FloatingPointError")
[ModuleNotFoundError] = _errors(ImportError, "ModuleNotFoundError")
NotImplementedError, RecursionError = _errors(RuntimeError, "NotImplementedError RecursionError")
[IndentationError] = _errors(SyntaxError, "IndentationError")
[TabError] = _errors(IndentationError, "TabError")
[UnicodeError] = _errors(ValueError, "UnicodeError")
UnicodeDecodeError, UnicodeEncodeError = _errors(UnicodeError, "UnicodeDecodeError UnicodeEncodeError")
ConnectionError, FileExistsError = _errors(OSError, "ConnectionError FileExistsError")
FileNotFoundError, PermissionError, TimeoutError = _errors(OSError, "FileNotFoundError PermissionError TimeoutError")
IsADirectoryError, NotADirectoryError = _errors(OSError, "IsADirectoryError NotADirectoryError")
DeprecationWarning, FutureWarning = _errors(Warning, "DeprecationWarning FutureWarning")
RuntimeWarning, SyntaxWarning, UserWarning = _errors(Warning, "RuntimeWarning SyntaxWarning UserWarning")


@_add_to(dict)
class _:
    @classmethod
    def fromkeys(cls, iterable, value=None, /):
        made = cls()
        for key in iterable:
            made[key] = value
        return made


@_add_to(str)
class _:
    def zfill(self, width, /):
        sign = self[:1] if self[:1] in ("+", "-") else ""
        return sign + self[len(sign) :].rjust(_index(width) - len(sign), "0")

    def expandtabs(self, tabsize=8):
        parts, column, tabsize = [], 0, _index(tabsize)
        for char in self:
            if char == "\t":
                char = " " * (tabsize - column % tabsize) if tabsize > 0 else ""
            column = 0 if char in ("\n", "\r") else column + len(char)
            parts.append(char)
        return "".join(parts)

    def translate(self, table, /):
        parts = []
        for char in self:
            try:
                char = table[ord(char)]
            except LookupError:
                pass
            if char is not None:
                parts.append(chr(char) if isinstance(char, int) else char)
        return "".join(parts)

    @staticmethod
    def maketrans(old, new=None, deleted="", /):
        if new is None:
            if not isinstance(old, dict):
                raise TypeError("if you give only one argument to maketrans it must be a dict")
            if any(isinstance(key, str) and len(key) != 1 for key in old):
                raise ValueError("string keys in translate table must be of length 1")
            return {ord(key) if isinstance(key, str) else _index(key): value for key, value in old.items()}
        if len(old) != len(new):
            raise ValueError("the first two maketrans arguments must have equal length")
        return dict(zip(map(ord, old), map(ord, new))) | dict.fromkeys(map(ord, deleted))


@_add_to(float)
class _:
    @classmethod
    def fromhex(cls, text, /):
        text = str.strip(text).lower()
        sign, body = (-1.0, text[1:]) if text.startswith("-") else (1.0, text.removeprefix("+"))
        if body in ("inf", "infinity", "nan"):
            return cls(text)
        digits, mark, power = body.removeprefix("0x").partition("p")
        whole, _, fraction = digits.partition(".")
        exponent = power[1:] if power.startswith(("+", "-")) else power
        if not whole + fraction or (whole + fraction).strip("0123456789abcdef") or mark and not exponent.isdigit():
            raise ValueError("invalid hexadecimal floating-point string")
        number = int(whole + fraction, 16)
        shift = max(-1100 - number.bit_length(), min(1100, int(power or 0) - 4 * len(fraction)))
        return cls(sign * (number << shift if shift >= 0 else number / (1 << -shift)))


# In a call that can be suspended, these run a generator in place of the built-in function that is their first argument.
def _reply_class():
    class reply:
        """Has a `value` once the embedder has answered. Until then, the embedder's object is asked for it."""

        def __getattr__(self, name):
            if name == "value":
                return self.asked.value
            raise AttributeError(f"'reply' object has no attribute '{name}'")

    return reply


_Reply = _reply_class()


def _drained(consume, generator, /, *args, **kwargs):
    return consume([item for item in generator], *args, **kwargs)


def _drained_second(consume, receiver, generator, /):
    return consume(receiver, [item for item in generator])


def _next_or(_, generator, default, /):
    for item in generator:
        return item
    return default


def _first_deciding(consume, generator, /):
    for item in generator:
        if bool(item) is (consume is any):
            return consume is any
    return consume is all


def _type_text(hint):
    if isinstance(hint, type):
        return "None" if hint is type(None) else repr(hint).split("'")[1]
    return "..." if hint is ... else repr(hint)


class _Hint:
    def __or__(self, other):
        if other is not None and not isinstance(other, (type, _Hint)):
            return NotImplemented
        parts = [part for side in (self, other) for part in (side.__args__ if type(side) is _Union else [side])]
        parts = tuple(dict.fromkeys(type(None) if part is None else part for part in parts))
        return parts[0] if len(parts) == 1 else _Union(parts)

    def __ror__(self, other):
        return _Hint.__or__(other, self) if other is None else NotImplemented


class _Union(_Hint):
    def __init__(self, parts):
        self.__args__ = parts

    def __repr__(self):
        return " | ".join(map(_type_text, self.__args__))

    def __eq__(self, other):
        return type(other) is _Union and set(self.__args__) == set(other.__args__)

    def __hash__(self):
        return hash(frozenset(self.__args__))

    def __instancecheck__(self, instance):
        return isinstance(instance, self.__args__)

    def __subclasscheck__(self, cls):
        return issubclass(cls, self.__args__)


class _Alias(_Hint):
    def __init__(self, origin, parts):
        self.__origin__, self.__args__ = origin, parts if type(parts) is tuple else (parts,)

    def __repr__(self):
        return f"{_type_text(self.__origin__)}[{', '.join(map(_type_text, self.__args__))}]"

    def __eq__(self, other):
        return type(other) is _Alias and (self.__origin__, self.__args__) == (other.__origin__, other.__args__)

    def __hash__(self):
        return hash(self.__origin__)

    def __getitem__(self, parts):
        return _Alias(self.__origin__, parts)

    def __call__(self, /, *args, **kwargs):
        return self.__origin__(*args, **kwargs)

    def __mro_entries__(self, bases):
        return (self.__origin__,) if isinstance(self.__origin__, type) else self.__origin__.__mro_entries__(bases)

    __iter__ = None


type.__or__, type.__ror__ = _Hint.__or__, _Hint.__ror__
for _ in (list, tuple, dict, set, frozenset, type, _deque):
    _.__class_getitem__ = classmethod(_Alias)
