"""Hands Arrow's columns to the engine, with no Python object for each cell."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from . import _engine
from ._edges import rows_of
from ._errors import InputError
from ._values import plain


def whole(column: Any) -> Any:
    """As one array, and without the dictionary of a categorical column."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if not pa.types.is_dictionary(array.type):
        return array
    # Arrow cannot pick from string views, which Polars gives.
    values = array.dictionary.cast(pa.large_string()) if is_text(array.dictionary) else array.dictionary
    return values.take(array.indices)


def is_text(column: Any) -> bool:
    return str(column.type) in ("string", "large_string", "string_view")


def is_number(column: Any) -> bool:
    return any(test(column.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal))


def range_of(column: Any) -> list[float] | None:
    if not is_number(column) or column.null_count == len(column):
        return None
    return [float(end) for end in pc.min_max(column).as_py().values()]


def words(array: Any, count: int) -> bytes:
    """The first buffer after the nulls: 64-bit numbers, or the offsets of texts."""
    return bytes(array.buffers()[1].slice(8 * array.offset, 8 * count).to_pybytes()) if len(array) else b""


def texts(column: Any) -> tuple[bytes, bytes]:
    array = column.cast(pa.large_string()).fill_null("")
    data = array.buffers()[2]
    return words(array, len(array) + 1), data.to_pybytes() if data else b""


def names(column: Any) -> bytes | tuple[bytes, bytes] | None:
    """`None` if the ids are not their own names."""
    if column.null_count:
        return None
    if pa.types.is_integer(column.type):
        fits = column.type != pa.uint64() or (pc.max(column).as_py() or 0) < 2**63
        return words(column.cast(pa.int64()), len(column)) if fits else None
    if not is_text(column):
        return None
    column = column.cast(pa.large_string())
    is_plain = pc.and_(pc.equal(pc.utf8_trim_whitespace(column), column), pc.not_equal(column, ""))
    return texts(column) if pc.all(is_plain, min_count=0).as_py() else None


def weights(column: Any, name: object) -> bytes:
    """An empty cell is 1, as in a file."""
    if not is_number(column) and column.null_count < len(column):
        message = f"the column {name!r} has the weights, but it holds {column.type}, not numbers"
        raise InputError(f"{message}\n  To read no weights, add unweighted=True")
    floats = column.cast(pa.float64(), safe=False)
    return words(pc.if_else(pc.is_null(floats, nan_is_null=True), 1.0, floats), len(floats))


def add_edge_data(builder: _engine.GraphBuilder, columns: Mapping[Any, Any]) -> None:
    """Each column is an Arrow array or a list."""
    others = {}
    for name, column in columns.items():
        if isinstance(column, list):
            others[name] = column
        elif is_text(column):
            builder.edge_column(str(name), "text", texts(column))
        elif pa.types.is_integer(column.type):
            builder.edge_column(str(name), "integer", texts(column))
        elif pa.types.is_boolean(column.type):
            builder.edge_column(str(name), "boolean", texts(column))
        elif is_number(column):
            floats = column.cast(pa.float64(), safe=False)
            builder.edge_column(str(name), "float", texts(pc.if_else(pc.is_nan(floats), None, floats)))
        else:
            others[name] = column.to_pylist(maps_as_pydicts="lossy")
    builder.edge_rows(rows_of(others), plain)
