"""The keywords on reading a graph, and the choice of a frame's columns."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _engine
from ._errors import InputError, warn

END_NAMES = [("src", "dst"), ("source", "target"), ("from", "to")]


@dataclasses.dataclass
class Reading:
    directed: bool | None = None
    undirected: bool = False
    weight: str | None = None
    unweighted: bool = False
    source_column: str | None = None
    target_column: str | None = None
    bipartite: bool = False
    simple: bool = False
    vertices: Any = None

    @classmethod
    def take_from(cls, options: dict[str, Any]) -> Reading:
        reading = cls(**{it.name: options.pop(it.name) for it in dataclasses.fields(cls) if it.name in options})
        if reading.directed and reading.undirected:
            raise InputError("a graph cannot be both directed and undirected")
        return reading

    def is_directed(self, usual: bool) -> bool:
        return not self.undirected and (usual if self.directed is None else self.directed)

    def weight_among(self, names: Iterable[Any]) -> Any:
        """The name that holds the weights, or `None`."""
        names = list(names)
        if self.unweighted:
            return None
        if self.weight is not None:
            return named(names, self.weight)
        return next((name for usual in _engine.weight_names() for name in names if str(name).lower() == usual), None)

    def columns(self, names: Sequence[Any], range_of: Callable[[Any], Sequence[float] | None]) -> tuple[Any, Any, Any]:
        """Those of the sources, the targets and the weights. `range_of` gives `None` unless a column is numbers."""
        if len(set(names)) < len(names):
            raise InputError("two columns of the frame have one name")
        lower = {str(name).lower(): name for name in names}
        usual = next(([lower[a], lower[b]] for a, b in END_NAMES if a in lower and b in lower), None)
        ends = [None if name is None else named(names, name) for name in (self.source_column, self.target_column)]
        others = (name for name in usual or names if name not in ends)
        source, target = (next(others, None) if end is None else end for end in ends)
        if target is None or source is None:
            raise InputError("a frame of edges needs a column of sources and one of targets")
        rest = [name for name in names if name not in (source, target)]
        weight = self.weight_among(rest)
        if weight is None and len(rest) == 1 and not self.unweighted and (numbers := range_of(rest[0])):
            if _engine.is_time(str(rest[0]), numbers):
                warn(f"the column {rest[0]!r} holds points in time, so no weights were taken. weight= takes it")
            else:
                weight = rest[0]
        return source, target, weight


def named(names: Sequence[Any], wanted: Any) -> Any:
    alike = [name for name in names if name == wanted] or [n for n in names if str(n).lower() == str(wanted).lower()]
    if not alike:
        known = ", ".join(map(repr, names[:20])) or "none"
        raise InputError(f"there is no column or attribute called {wanted!r}. Those there are: {known}")
    return alike[0]
