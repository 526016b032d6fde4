"""What the executors do. A partition is a few rows, each with one of the engine's byte strings."""

from __future__ import annotations

import dataclasses
import enum
import pickle
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .. import _arrow, _engine
from .._edges import rows_of
from .._errors import Error, InputError
from .._ids import Naming
from .._values import Decoder, plain
from . import _types

SCHEMA = "key long, partition int, kind int, origin int, payload binary"
ARROW_SCHEMA = pa.schema(
    {"key": pa.int64(), "partition": pa.int32(), "kind": pa.int32(), "origin": pa.int32(), "payload": pa.binary()}
)


class Kind(enum.IntEnum):
    """Rows before `PARTIALS` go on to the next job. `origin` is the partition that made a row."""

    GRAPH = 0
    STATE = 1
    PARCEL = 2
    REWIRING = 3
    RESULTS = 4
    PARTIALS = 5
    REPORT = 6
    AGGREGATES = 7


class Globals(NamedTuple):
    superstep: int
    num_vertices: int
    num_edges: int
    aggregates: bytes


@dataclasses.dataclass(frozen=True)
class Plan:
    """What one job does to each partition, in this order."""

    globals: Globals
    barrier: bool = False
    #: Whether to tell the other partitions of changed edges.
    rewire: bool = False
    wake: bool = False
    compute: bool = False
    finish: bool = False


@dataclasses.dataclass
class Partition:
    graph: bytes
    state: bytes | None
    first_position: int
    parcels: list[bytes]
    rewirings: list[bytes]


@dataclasses.dataclass(frozen=True)
class Job:
    """All that an executor needs to know of a run."""

    program: tuple[str, str]
    params: list[tuple[str, str]]
    #: The first vertex, and those that the parameters name.
    named: list[Any]
    text_ids: bool
    seed: int
    combiner: bool
    #: For each partition, a key that Spark hashes to a task of its own.
    keys: list[int] = dataclasses.field(default_factory=list)

    def engine(self) -> _engine.Pregel:
        named = _engine.GraphBuilder(len(self.named), self.text_ids)
        named.vertices(Naming(self.text_ids).column(self.named), [], plain)
        return _engine.Pregel(self.program, self.params, named.build(True, False), self.seed, self.combiner)

    def row(self, partition: int, kind: Kind, origin: int, payload: bytes) -> Any:
        cells = [self.keys[partition], partition, int(kind), origin, payload]
        return pa.record_batch([[cell] for cell in cells], schema=ARROW_SCHEMA)

    def report(self, partition: int, **report: Any) -> Any:
        return self.row(partition, Kind.REPORT, partition, pickle.dumps(report))


def payloads(batches: Iterable[Any]) -> dict[int, dict[int, list[bytes]]]:
    """By partition and kind, in the order of their origins."""
    rows = [row for batch in batches for row in batch.to_pylist()]
    grouped: dict[int, dict[int, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: row["origin"]):
        grouped[row["partition"]][row["kind"]].append(row["payload"])
    return grouped


@dataclasses.dataclass(frozen=True)
class Loading:
    """How to read the rows of `_input.routed`."""

    bounds: list[Any]
    directed: bool
    simple: bool
    is_weighted: bool
    #: The attributes' names, by the columns that hold them.
    edge_data: dict[str, str]
    vertex_data: dict[str, str]


def graph_of(job: Job, loading: Loading, rows: Any) -> _engine.Graph:
    def names(column: Any) -> Any:
        if (found := _arrow.names(_arrow.whole(column))) is None:
            what = "is null" if column.null_count else "is empty, or has a space at its start or its end"
            raise InputError(f"an id {what}. Filter or trim the column first")
        return found

    edges = rows.filter(pc.equal(rows["role"], "edge")).sort_by("row")
    listed = rows.filter(pc.equal(rows["role"], "vertex")).sort_by("row")
    data = rows_of({name: listed[it].to_pylist(maps_as_pydicts="lossy") for it, name in loading.vertex_data.items()})
    builder = _engine.GraphBuilder(2 * len(rows), job.text_ids)
    builder.vertices(names(listed["dst"]), data, plain)
    builder.vertices(names(rows.filter(pc.equal(rows["role"], "target"))["dst"].unique()), [], plain)
    weights = _arrow.weights(_arrow.whole(edges["weight"]), "weight") if loading.is_weighted else None
    builder.edges([names(edges["src"]), names(edges["dst"])], weights)
    _arrow.add_edge_data(builder, {name: _arrow.whole(edges[column]) for column, name in loading.edge_data.items()})
    return builder.build(loading.directed, loading.simple)


def load(job: Job, loading: Loading, batches: Iterable[Any]) -> Iterator[Any]:
    tables = [pa.Table.from_batches([batch]) for batch in batches]
    table = pa.concat_tables(tables) if tables else None
    for partition in table["partition"].unique().to_pylist() if table else []:
        try:
            graph = graph_of(job, loading, table.filter(pc.field("partition") == partition))  # type: ignore[union-attr]
            packed, vertices, arcs = job.engine().load(graph, partition, loading.bounds)
        except Error as error:
            yield job.report(partition, failure=(0, error, None))
        else:
            yield job.row(partition, Kind.GRAPH, partition, packed)
            yield job.report(partition, census=[vertices, arcs, vertices, vertices])


def advance(job: Job, plan: Plan, first_positions: list[int], batches: Iterable[Any]) -> Iterator[Any]:
    for own, rows in payloads(batches).items():
        started, [graph], state = time.perf_counter(), rows[Kind.GRAPH], next(iter(rows[Kind.STATE]), None)
        partition = Partition(graph, state, first_positions[own], rows[Kind.PARCEL], rows[Kind.REWIRING])
        done = job.engine().advance(partition, plan, Decoder())
        if results := done.pop("results", None):
            done["type"] = _types.of_all(_engine.Pregel.results(results, Decoder()).values())
            yield job.row(own, Kind.RESULTS, own, results)
        elif "failure" not in done:
            yield job.row(own, Kind.GRAPH, own, graph)
            yield job.row(own, Kind.STATE, own, done.pop("state"))
        for kind, key in ((Kind.PARCEL, "parcels"), (Kind.REWIRING, "rewirings")):
            yield from (job.row(other, kind, own, sent) for other, sent in enumerate(done.pop(key, [])) if sent)
        if partials := done.pop("partials", None):
            yield job.row(0, Kind.PARTIALS, own, partials)
        yield job.report(own, **done, seconds=time.perf_counter() - started)


def fold(job: Job, globals: Globals, batches: Iterable[Any]) -> Iterator[Any]:
    """The partial aggregates are a 64th of the graph's size, so one executor folds them. The reports pass through."""
    rows = payloads(batches)
    for partition, own in rows.items():
        yield from (job.row(partition, Kind.REPORT, partition, report) for report in own[Kind.REPORT])
    try:
        folded: bytes | Error = job.engine().fold(globals, rows[0][Kind.PARTIALS])
    except Error as error:
        folded = error
    yield job.row(0, Kind.AGGREGATES, 0, pickle.dumps(folded))


def values(text_ids: bool, kind: _types.Type, batches: Iterable[Any]) -> Iterator[Any]:
    for rows in payloads(batches).values():
        results = _engine.Pregel.results(rows[Kind.RESULTS][0], Decoder())
        ids = pa.array(list(results), pa.string() if text_ids else pa.int64())
        yield pa.record_batch([ids, _types.array(results.values(), kind)], names=["id", "value"])
