"""Values on their way between Python and the engine."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import numbers
from collections.abc import Hashable, Mapping
from typing import Any

CONTAINERS: dict[str, Any] = {
    kind.__name__: kind for kind in [frozenset, collections.deque, collections.Counter, collections.OrderedDict]
}


def plain(value: Any) -> Any:
    """What a program sees of an object that is none of Python's basic types. As a last resort that is its text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range | collections.deque):
        return list(value)
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


@functools.cache
def stand_in(name: str, fields: tuple[str, ...], is_tuple: bool) -> Any:
    """A class for instances of one that only the program's text defines."""
    if is_tuple:
        return collections.namedtuple(name, fields, rename=True)
    return dataclasses.make_dataclass(name, fields, unsafe_hash=True)


@dataclasses.dataclass
class Decoder:
    #: The ids that are neither integers nor plain text, by the names that the program sees.
    ids: dict[str, Hashable] = dataclasses.field(default_factory=dict)
    #: The caller's own classes, where the program was made from its functions.
    classes: Mapping[str, type] = dataclasses.field(default_factory=dict)

    def with_class(self, name: str, form: str, content: Any, fields: dict[str, Any]) -> Any:
        own: Any = self.classes.get(name)
        if form == "Member":
            return own[content] if own and issubclass(own, enum.Enum) else content
        if form == "Wrapper":
            return CONTAINERS[name](content) if name in CONTAINERS else content
        if form == "NamedTuple":
            return (own or stand_in(name, tuple(fields), True))(*fields.values())
        if form == "Opaque":
            return None
        if name in ("range", "slice"):
            return (range if name == "range" else slice)(*fields.values())
        kind = own or stand_in(name, tuple(fields), False)
        instance = object.__new__(kind)
        for field, value in fields.items():
            object.__setattr__(instance, field, value)
        return instance
