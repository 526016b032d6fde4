"""What `why`, `check`, `partition` and `sweep` return. Each has the keys of the command's JSON."""

from __future__ import annotations

from collections.abc import Hashable
from os import PathLike
from typing import Any

from . import _engine
from ._errors import optional


class Record(dict[str, Any]):
    """A dict whose keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Picture:
    """SVG, which a notebook shows and keeps in its exports."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def save(self, path: str | PathLike[str]) -> None:
        _engine.write_file(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __str__(self) -> str:
        return self.svg


class Shown:
    """IPython would print these as the containers that they are."""

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))


class Chain(Shown, list[Record]):
    """From the first cause to the vertex that was asked about."""

    def __repr__(self) -> str:
        texts = [link.text for link in self]
        return "\n".join(texts if len(texts) <= 40 else [*texts[:20], f"… {len(texts) - 40} more", *texts[-20:]])


class Diagnosis(Shown, Record):
    findings: list[Record]
    notes: list[str]

    @property
    def ok(self) -> bool:
        return not self.findings

    def __repr__(self) -> str:
        lines = [f"{finding.kind}: {finding.text}" for finding in self.findings] or ["Nothing was found."]
        smallest = [f"The smallest graph that shows it: {self['smallest'].edges}"] if "smallest" in self else []
        return "\n".join([*lines, *self.notes, *smallest])


class Partition(Shown, Record):
    assignment: dict[Hashable, int]
    cut: int
    imbalance: float

    def __repr__(self) -> str:
        return f"<Partition: {self.cut:,} of {self['graph'].edges:,} edges cut, imbalance {self.imbalance:.3f}>"


class Sweep(Record):
    rows: list[Record]
    verdicts: list[str]
    _svg = ""

    def to_pandas(self) -> Any:
        return optional("pandas", "pandas").DataFrame(self.rows)

    def chart(self) -> Picture:
        """The plots of cost, speed-up and efficiency."""
        return Picture(self._svg)

    def _repr_svg_(self) -> str:
        return self._svg
