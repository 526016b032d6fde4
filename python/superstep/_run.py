"""The result of `superstep.run`."""

from __future__ import annotations

import html
import itertools
import json
import reprlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

from . import _engine
from ._answers import Chain, Picture, Record
from ._errors import InputError, ProgramError, optional, widget_module
from ._request import Request

SHOWN = 10


@contextmanager
def replayable(request: Request, loaded: _engine.LoadedRun) -> Iterator[None]:
    """Gives a failure its vertex as the caller knows it, and a scenario that stands there."""
    try:
        yield
    except ProgramError as error:
        name, superstep = None if error.vertex is None else str(error.vertex), error.superstep
        error.vertex, error._scenario = request.naming.id(name), lambda: loaded.scenario(superstep, name)
        raise error.with_traceback(None) from None


def chain(request: Request, loaded: _engine.LoadedRun, vertex: Hashable, superstep: int | None) -> Chain:
    if not (superstep is None or (isinstance(superstep, int) and 0 <= superstep < 2**32)):
        raise InputError(f"a superstep is a whole number from 0, not {superstep!r}")
    with request.watch() as watch, replayable(request, loaded):
        links = loaded.why(request.naming.name(vertex), superstep, request.decoder(), watch)

    def record(item: dict[str, Any], **more: Any) -> Record:
        return Record(item, vertex=request.naming.id(item["vertex"]), **more)

    return Chain(record(link, causes=[record(cause) for cause in link["causes"]]) for link in links)


class Run:
    """A run that has ended."""

    #: Each vertex's result by its id, in vertex order. For a processor program, each processor's.
    values: dict[Any, Any]
    aggregators: dict[str, Any]
    params: dict[str, Any]
    #: `halted`, or `limit` if it was cut off.
    status: str
    #: For each superstep: `ran`, `halted`, `sent`, `remote`, `w`, `h`, `cost` and `workers`.
    steps: list[Record]
    #: These two are `None` under the async schedule, which has no supersteps.
    supersteps: int | None
    cost: float | None
    updates: int
    graph: Record
    recoveries: list[Record]
    warnings: list[str]
    notes: list[str]

    def __init__(self, request: Request, loaded: _engine.LoadedRun) -> None:
        with request.watch() as watch, replayable(request, loaded):
            finished = loaded.run(watch)
        self._request, self._loaded, self._finished = request, loaded, finished
        self.program = request.program
        vars(self).update(json.loads(finished.json, object_hook=Record))
        self.values, self.aggregators, self.params = finished.results(request.decoder())

    def to_pandas(self) -> Any:
        """A row for each vertex: `id`, and `value` or else the columns that the results name."""
        pandas, columns, results = optional("pandas", "pandas"), self._finished.columns, list(self.values.values())
        if columns and "id" not in columns:
            rows = [it if isinstance(it, dict) else vars(it) for it in results]
            return pandas.DataFrame({"id": list(self.values), **{name: [it[name] for it in rows] for name in columns}})
        return pandas.DataFrame({"id": list(self.values), "value": results})

    def why(self, vertex: Hashable, superstep: int | None = None) -> Chain:
        """Traces the vertex's value, after that superstep or else at the end, back to its first cause."""
        return chain(self._request, self._loaded, vertex, superstep)

    def chart(self) -> Picture:
        """The cost of each superstep."""
        if self.supersteps is None:
            raise InputError("an async run has no barriers, so it has no costs to chart")
        return Picture(self._finished.chart())

    def scenario(self, superstep: int | None = None, vertex: Hashable = None) -> str:
        """The text of a scenario file, which opens at that superstep with that vertex selected."""
        return self._loaded.scenario(superstep, None if vertex is None else self._request.naming.name(vertex))

    def save(self, path: str | PathLike[str], superstep: int | None = None, vertex: Hashable = None) -> None:
        """Writes a scenario that the page and the command open."""
        _engine.write_file(path, self.scenario(superstep, vertex))

    def show(self, superstep: int | None = None, vertex: Hashable = None, height: int = 620) -> Any:
        """Puts the page in the notebook. An export of the notebook has the cost chart in its place."""
        chart = self._finished.chart() if self.steps else None
        return widget_module().show(self.scenario(superstep, vertex), chart, height)

    def _summary(self) -> str:
        ended = "halted" if self.status == "halted" else "was cut off"
        if self.supersteps is None:
            return f"{ended} after {self.updates:,} updates"
        return f"{ended} after {self.supersteps:,} superstep{'s' * (self.supersteps != 1)}, at a cost of {self.cost:,}"

    def __repr__(self) -> str:
        return f"<Run of {self.program and self.program.file}: {self._summary()}>"

    def _repr_html_(self) -> str:
        def cell(value: Any) -> str:
            return f"<td>{html.escape(value[:60] if isinstance(value, str) else reprlib.repr(value))}</td>"

        rows = [f"<tr>{cell(id)}{cell(value)}</tr>" for id, value in itertools.islice(self.values.items(), SHOWN)]
        rest = [f"And {len(self.values) - SHOWN:,} more in <code>values</code>."] if len(self.values) > SHOWN else []
        table = f"<table><thead><tr><th>id</th><th>value</th></tr></thead><tbody>{''.join(rows)}</tbody></table>"
        notes = "".join(f"<p>{note}</p>" for note in [*rest, *map(html.escape, self.notes)])
        return f"<p>The run {self._summary()}.</p>{table}{notes}"
