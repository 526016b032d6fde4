"""Builds a graph from Python's own lists and dicts, which every other kind of input can be turned into."""

from __future__ import annotations

import array
import dataclasses
import itertools
import numbers
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from . import _engine
from ._errors import InputError
from ._ids import Naming
from ._reading import Reading, named
from ._values import plain

Attributes = dict[Any, Any]


@dataclasses.dataclass
class Built:
    graph: _engine.Graph
    naming: Naming


def is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell) or type(cell).__name__ in ("NAType", "NaTType")


def frame_columns(frame: Any) -> dict[Any, list[Any]] | None:
    """`None` unless it is a frame of pandas, Polars or Arrow."""
    if hasattr(frame, "iloc"):
        return {name: column.tolist() for name, column in frame.items()} if frame.ndim == 2 else None
    if hasattr(frame, "iter_columns"):
        return {column.name: column.to_list() for column in frame.iter_columns()}
    return dict(frame.to_pydict()) if hasattr(frame, "to_pydict") else None


def rows_of(columns: Mapping[Any, list[Any]]) -> list[Attributes]:
    rows = zip(*columns.values(), strict=True)
    return [{name: cell for name, cell in zip(columns, row, strict=True) if not is_missing(cell)} for row in rows]


def listed_vertices(vertices: Any) -> list[tuple[Any, Attributes]]:
    """The keyword `vertices`: a frame, a dict of first values or of attributes, or just ids."""
    if vertices is None:
        return []
    if isinstance(vertices, str | PathLike) or not isinstance(vertices, Iterable):
        raise InputError("beside a graph in memory, vertices= is a frame, a dict or a list of ids")
    if (columns := frame_columns(vertices)) is not None:
        has_id = any(str(name).lower() == "id" for name in columns)
        if not has_id and hasattr(vertices, "index") and type(vertices.index).__name__ != "RangeIndex":
            ids = vertices.index.tolist()
        else:
            ids = columns.pop(named(list(columns), "id") if has_id or not columns else next(iter(columns)))
        return list(zip(ids, rows_of(columns) or [{}] * len(ids), strict=True))
    if hasattr(vertices, "items"):
        return [(id, dict(it) if isinstance(it, Mapping) else {"value": it}) for id, it in vertices.items()]
    return [(id, {}) for id in vertices]


def weight_of(source: Any, target: Any, cell: Any) -> float:
    if is_missing(cell):
        return 1.0
    if isinstance(cell, numbers.Number) and not isinstance(cell, complex):
        return float(cell)  # type: ignore[arg-type]
    message = f"the weight of the edge from {source!r} to {target!r} is {cell!r}, which is no number"
    raise InputError(f"{message}\n  To read no weights, add unweighted=True")


def from_edges(
    edges: list[tuple[Any, Any, Attributes]],
    reading: Reading,
    vertices: Iterable[tuple[Any, Attributes]] = (),
    directed: bool = True,
) -> Built:
    if reading.bipartite:
        edges = [(f"L{source}", f"R{target}", data) for source, target, data in edges]
    sources, targets, data = ([edge[place] for edge in edges] for place in range(3))
    listed = [*vertices, *listed_vertices(reading.vertices)]
    ids = [id for id, _ in listed]
    naming = Naming.of(itertools.chain(ids, sources, targets))
    weight, weights = reading.weight_among(dict.fromkeys(itertools.chain.from_iterable(data))) if edges else None, None
    if weight is not None:
        weights = array.array("d", (weight_of(source, target, own.get(weight)) for source, target, own in edges))
        data = [{name: cell for name, cell in own.items() if name != weight} for own in data]

    builder = _engine.GraphBuilder(len(ids) + 2 * len(edges), naming.is_text)
    builder.vertices(naming.column(ids), [own for _, own in listed], plain)
    builder.edges([naming.column(sources), naming.column(targets)], weights.tobytes() if weights else None)
    builder.edge_rows(data, plain)
    return Built(builder.build(reading.is_directed(directed), reading.simple), naming)
