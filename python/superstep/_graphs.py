"""Takes a graph from NetworkX, igraph, SciPy, a data frame or a list of tuples. It imports none of those."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from . import _engine
from ._edges import Attributes, Built, from_edges, listed_vertices
from ._errors import InputError
from ._frames import from_frame, is_frame
from ._ids import Naming
from ._reading import Reading
from ._values import plain

KINDS = "a path, a NetworkX or igraph graph, a data frame of edges, a SciPy sparse matrix or a list of tuples"


def build(graph: Any, reading: Reading) -> Built:
    if is_frame(graph):
        return from_frame(graph, reading)
    if hasattr(graph, "sparkSession"):
        raise InputError("this is a Spark DataFrame: give it to superstep.spark.run, or call toPandas() on it")
    if reading.source_column is not None or reading.target_column is not None:
        raise InputError("only a data frame or a table has columns of ends to choose")
    if hasattr(graph, "tocoo"):
        return from_matrix(graph, reading)
    if hasattr(graph, "is_multigraph"):
        return with_own_vertices(list(graph.edges(data=True)), graph.nodes(data=True), graph.is_directed(), reading)
    if hasattr(graph, "get_edgelist"):
        return from_igraph(graph, reading)
    if hasattr(graph, "ndim"):
        advice = "scipy.sparse.csr_array(it) for a matrix, or it.tolist() for rows of edges"
        raise InputError(f"an array could be an adjacency matrix or a list of edges: pass {advice}")
    if isinstance(graph, dict | bytes) or not isinstance(graph, Iterable):
        raise InputError(f"a graph is {KINDS}, not {type(graph).__name__}")
    return from_edges([edge_of(place, edge) for place, edge in enumerate(graph)], reading)


def edge_of(place: int, edge: Any) -> tuple[Any, Any, Attributes]:
    if not isinstance(edge, tuple | list) or len(edge) not in (2, 3):
        raise InputError(f"edge {place} is {edge!r:.80}, not (source, target) with perhaps a weight or a dict")
    if len(edge) == 2:
        return edge[0], edge[1], {}
    return edge[0], edge[1], dict(edge[2]) if isinstance(edge[2], Mapping) else {"weight": edge[2]}


def with_own_vertices(
    edges: list[tuple[Any, Any, Attributes]],
    vertices: Iterable[tuple[Any, Attributes]],
    directed: bool,
    reading: Reading,
) -> Built:
    if reading.bipartite:
        raise InputError("this graph gives each vertex an id of its own, so it has no sides to number apart")
    return from_edges(edges, reading, vertices, directed)


def from_igraph(graph: Any, reading: Reading) -> Built:
    """A vertex's id is its `name` if each has its own, and otherwise its index."""
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    are_ids = None not in names and len(set(names)) == graph.vcount()
    ids = names if are_ids else range(graph.vcount())
    edges = [(ids[edge.source], ids[edge.target], edge.attributes()) for edge in graph.es]
    vertices = [(ids[vertex.index], vertex.attributes()) for vertex in graph.vs]
    return with_own_vertices(edges, vertices, graph.is_directed(), reading)


def from_matrix(matrix: Any, reading: Reading) -> Built:
    """As in a file, a square matrix is undirected if it is symmetric, and any other has two sides."""
    if matrix.ndim != 2 or matrix.dtype.kind == "c":
        raise InputError("an adjacency matrix has two dimensions and real numbers")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    cells, (height, width) = rows.tocoo(), rows.shape
    if height != width or reading.bipartite:
        edges = zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True)
        sides: list[tuple[str, Attributes]] = [
            (f"{side}{i}", {}) for side, count in (("L", height), ("R", width)) for i in range(count)
        ]
        return from_edges([edge_of(0, edge) for edge in edges], dataclasses.replace(reading, bipartite=True), sides)

    is_symmetric = (rows != rows.T).nnz == 0
    directed = reading.is_directed(not is_symmetric)
    kept = cells.row <= cells.col if is_symmetric and not directed else slice(None)
    naming, listed = Naming(), listed_vertices(reading.vertices)
    if any(id not in range(height) for id, _ in listed):
        raise InputError(f"the vertices of this matrix are the integers from 0 to {height - 1}")
    builder = _engine.GraphBuilder(height, False)
    builder.vertices(naming.column(list(range(height))), [], plain)
    builder.vertices(naming.column([id for id, _ in listed]), [data for _, data in listed], plain)
    ends = [end[kept].astype("int64").tobytes() for end in (cells.row, cells.col)]
    builder.edges(ends, None if reading.unweighted else cells.data[kept].astype("float64").tobytes())
    return Built(builder.build(directed, reading.simple), naming)
