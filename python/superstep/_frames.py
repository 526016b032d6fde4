"""Builds a graph from a data frame of edges."""

from __future__ import annotations

import dataclasses
import importlib.util
import numbers
from collections.abc import Sequence
from typing import Any

from . import _engine
from ._edges import Built, frame_columns, from_edges, is_missing, listed_vertices, rows_of
from ._errors import InputError
from ._ids import Naming
from ._reading import Reading
from ._values import plain


def is_frame(graph: Any) -> bool:
    return any(hasattr(graph, it) for it in ("iloc", "iter_columns", "to_pydict")) and hasattr(graph, "columns")


def from_frame(frame: Any, reading: Reading) -> Built:
    names = list(getattr(frame, "column_names", frame.columns))
    has_arrow = importlib.util.find_spec("pyarrow") is not None
    columns = arrow_columns(frame, names) if has_arrow else frame_columns(frame) or {}
    source, target, weight = reading.columns(names, lambda name: range_of(columns[name]))
    if has_arrow and not reading.bipartite and (built := through_arrow(columns, source, target, weight, reading)):
        return built

    # Ids such as tuples have no form in Arrow.
    cells = frame_columns(frame) or {}
    sources, targets = cells.pop(source), cells.pop(target)
    for name, column in ((source, sources), (target, targets)):
        if (row := next((row for row, cell in enumerate(column) if is_missing(cell)), None)) is not None:
            raise InputError(f"row {row} of the frame has no {name!r}")
    edges = list(zip(sources, targets, rows_of(cells) or [{}] * len(sources), strict=True))
    has_weights = weight is not None and any(weight in data for *_, data in edges)
    return from_edges(edges, dataclasses.replace(reading, weight=weight, unweighted=not has_weights))


def arrow_columns(frame: Any, names: list[Any]) -> dict[Any, Any]:
    """A column of Python objects stays a list."""
    import pyarrow as pa

    from . import _arrow

    def converted(series: Any) -> Any:
        try:
            array = _arrow.whole(pa.array(series, from_pandas=True))
        except (pa.ArrowException, OverflowError, ValueError):
            return series.tolist()
        return series.tolist() if series.dtype == object and not _arrow.is_text(array) else array

    if hasattr(frame, "iloc"):
        return {name: converted(series) for name, series in frame.items()}
    return dict(zip(names, map(_arrow.whole, pa.table(frame).columns), strict=True))


def range_of(column: Any) -> Sequence[float] | None:
    if isinstance(column, list):
        filled = [cell for cell in column if not is_missing(cell)]
        are_numbers = filled and all(isinstance(cell, numbers.Real) and not isinstance(cell, bool) for cell in filled)
        return [float(min(filled)), float(max(filled))] if are_numbers else None
    from . import _arrow

    return _arrow.range_of(column)


def through_arrow(columns: dict[Any, Any], source: Any, target: Any, weight: Any, reading: Reading) -> Built | None:
    from . import _arrow

    if any(isinstance(columns.get(name), list) for name in (source, target, weight)):
        return None
    sources, targets = _arrow.names(columns[source]), _arrow.names(columns[target])
    listed = listed_vertices(reading.vertices)
    naming = Naming.of(id for id, _ in listed) if listed else Naming(is_text=isinstance(sources, tuple))
    if sources is None or targets is None or naming.names:
        return None
    if not naming.is_text == isinstance(sources, tuple) == isinstance(targets, tuple):
        return None

    builder = _engine.GraphBuilder(2 * len(columns[source]), naming.is_text)
    builder.vertices(naming.column([id for id, _ in listed]), [data for _, data in listed], plain)
    builder.edges([sources, targets], None if weight is None else _arrow.weights(columns[weight], weight))
    _arrow.add_edge_data(builder, {name: it for name, it in columns.items() if name not in (source, target, weight)})
    return Built(builder.build(reading.is_directed(True), reading.simple), naming)
