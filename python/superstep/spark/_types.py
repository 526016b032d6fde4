"""Finds one Spark type for the results of all vertices.

A type is a tuple of its name and its parts. Values that share none become the text of their `repr`.
"""

from __future__ import annotations

import collections
import dataclasses
import functools
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

Type = tuple[Any, ...]
UNKNOWN: Type = ("unknown",)
TEXT_OF_REPR: Type = ("repr",)
#: `wide` is an integer that a double cannot hold.
SCALARS = {"boolean": pa.bool_(), "long": pa.int64(), "wide": pa.int64(), "double": pa.float64()}
MOST_FIELDS = 64


def fields(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return value._asdict()
    return vars(value) if dataclasses.is_dataclass(value) else value


def of(value: Any) -> Type:
    value = fields(value)
    if value is None:
        return UNKNOWN
    if isinstance(value, bool | float | str):
        return ({bool: "boolean", float: "double", str: "string"}[type(value)],)
    if isinstance(value, int):
        return ("long",) if abs(value) <= 2**53 else ("wide",) if -(2**63) <= value < 2**63 else TEXT_OF_REPR
    if isinstance(value, tuple) and len(value) <= MOST_FIELDS:
        return ("tuple", *map(of, value))
    if isinstance(value, dict):
        if 0 < len(value) <= MOST_FIELDS and all(isinstance(key, str) for key in value):
            return ("struct", tuple(value), *map(of, value.values()))
        return TEXT_OF_REPR if None in value else ("map", of_all(value), of_all(value.values()))
    is_array = isinstance(value, list | tuple | set | frozenset | collections.deque)
    return ("array", of_all(value)) if is_array else TEXT_OF_REPR


def of_all(values: Iterable[Any]) -> Type:
    return merge_all(dict.fromkeys(map(of, values)))


def merge_all(types: Iterable[Type]) -> Type:
    return functools.reduce(merge, types, UNKNOWN)


def widened(kind: Type) -> Type:
    if kind[0] == "tuple":
        return ("array", merge_all(kind[1:]))
    return ("map", ("string",), merge_all(kind[2:])) if kind[0] == "struct" else kind


def merge(a: Type, b: Type) -> Type:
    if a == b or UNKNOWN in (a, b):
        return b if a == UNKNOWN else a
    if {a[0], b[0]} in ({"long", "double"}, {"long", "wide"}):
        return b if a[0] == "long" else a
    if a[0] == b[0] == "struct" and a[1] == b[1]:
        return (*a[:2], *map(merge, a[2:], b[2:]))
    if not (a[0] == b[0] == "tuple" and len(a) == len(b)):
        a, b = widened(a), widened(b)
    return (a[0], *map(merge, a[1:], b[1:])) if a[0] == b[0] else TEXT_OF_REPR


def settled(kind: Type) -> Type:
    """A tuple of one type is an array, and any other is a struct of `_1`, `_2` and so on."""
    if kind[0] != "tuple":
        return kind
    if len(set(kind[1:])) <= 1:
        return widened(kind)
    return ("struct", tuple(f"_{place}" for place in range(1, len(kind))), *kind[1:])


def to_arrow(kind: Type) -> Any:
    name, *parts = settled(kind)
    if name == "array":
        return pa.list_(to_arrow(parts[0]))
    if name == "map":
        return pa.map_(*map(to_arrow, parts))
    if name == "struct":
        return pa.struct(zip(parts[0], map(to_arrow, parts[1:]), strict=True))
    return SCALARS.get(name, pa.string())


def convert(value: Any, kind: Type) -> Any:
    name, *parts = settled(kind)
    if value is None or name == "repr":
        return None if value is None else repr(value)
    value = fields(value)
    if name == "array":
        items = [convert(item, parts[0]) for item in value]
        is_sortable = isinstance(value, set | frozenset) and len(parts[0]) == 1 and None not in value
        return sorted(items) if is_sortable else items
    if name == "map":
        return [(convert(key, parts[0]), convert(item, parts[1])) for key, item in value.items()]
    if name == "struct":
        cells = value.values() if isinstance(value, dict) else value
        return dict(zip(parts[0], map(convert, cells, parts[1:]), strict=True))
    return float(value) if name == "double" else value


def array(values: Iterable[Any], kind: Type) -> Any:
    return pa.array([convert(value, kind) for value in values], to_arrow(kind))
