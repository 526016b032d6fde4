"""Gives each id a name. A program's ids are all integers or all text, and the caller's can be anything hashable."""

from __future__ import annotations

import array
import numbers
import re
from collections.abc import Hashable, Iterable
from typing import Any

from ._errors import InputError

SURROGATE = re.compile("[\\ud800-\\udfff]")


def is_integer(id: Any) -> bool:
    is_whole = isinstance(id, numbers.Integral) or (isinstance(id, float) and id.is_integer())
    return is_whole and not isinstance(id, bool) and -(2**63) <= id < 2**63


def is_plain_text(id: Any) -> bool:
    return isinstance(id, str) and id != "" and id == id.strip() and not SURROGATE.search(id)


def describe(id: Any) -> str:
    """An address in memory would make the order of the vertices differ from run to run."""
    if isinstance(id, tuple):
        return f"({', '.join(map(describe, id))}{',' if len(id) == 1 else ''})"
    if isinstance(id, frozenset):
        return f"{{{', '.join(sorted(map(describe, id)))}}}"
    text = repr(id.item() if isinstance(id, numbers.Number) and hasattr(id, "item") else id)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text).strip() or "vertex"


class Naming:
    def __init__(self, is_text: bool = False) -> None:
        self.is_text = is_text
        #: Only for the ids that are not their own names.
        self.names: dict[Hashable, str] = {}
        self.ids: dict[str, Hashable] = {}

    @classmethod
    def of(cls, ids: Iterable[Any]) -> Naming:
        try:
            distinct = dict.fromkeys(ids)
        except TypeError as error:
            raise InputError(f"an id must be hashable: {error}") from None
        naming = cls(is_text=not all(map(is_integer, distinct)))
        if not naming.is_text:
            return naming
        taken = {id for id in distinct if is_plain_text(id)}
        repeats: dict[str, int] = {}
        for id in (id for id in distinct if not is_plain_text(id)):
            if id is None or (isinstance(id, float) and id != id):
                raise InputError(f"{id} is no id: an edge or a vertex lacks one")
            name = first = describe(id)
            while name in taken:
                repeats[first] = repeats.get(first, 1) + 1
                name = f"{first} #{repeats[first]}"
            taken.add(name)
            naming.names[id], naming.ids[name] = name, id
        return naming

    def column(self, ids: list[Any]) -> bytes | list[str]:
        """In a form that `GraphBuilder` takes."""
        if not self.is_text:
            return array.array("q", map(int, ids)).tobytes()
        return [self.names.get(id, id) for id in ids] if self.names else ids

    def name(self, id: Any) -> str:
        if isinstance(id, Hashable) and id in self.names:
            return self.names[id]
        return str(int(id) if is_integer(id) else id)

    def id(self, name: str | None) -> Any:
        if name is None or self.is_text:
            return self.ids.get(name or "", name)
        return int(name)

    def in_param(self, name: str, value: Any) -> Any:
        """The value with its ids renamed. A number is taken for an id only where the parameter's name says so."""
        is_number = isinstance(value, numbers.Number) and name not in ("source", "sources", "target", "targets")
        try:
            if value in self.names and not is_number:
                return self.names[value]
        except TypeError:
            pass
        if isinstance(value, dict):
            return {self.in_param("target", key): self.in_param(name, item) for key, item in value.items()}
        if type(value) in (list, tuple, set, frozenset):
            return type(value)(self.in_param(name, item) for item in value)
        return value
