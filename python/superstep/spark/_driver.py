"""The driver's side of a run: one Spark job for each superstep, the master, and recovery.

A job ends the last superstep's barrier and computes the next. Only a barrier that can change the size of the graph, or
drop mail, is a job of its own, since the master must know its outcome.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import os
import pickle
import time
from collections.abc import Mapping
from typing import Any

from pyspark import StorageLevel
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import LongType, StringType, StructType

from .._answers import Record
from .._errors import Error, InputError, ProgramError
from .._ids import Naming
from .._program import Program
from .._reading import Reading
from .._values import Decoder
from .._watch import Watch
from . import _input, _partition, _types
from ._input import Input
from ._partition import SCHEMA, Globals, Job, Kind, Plan
from ._storage import Storage, is_loss

EDGES_FOR_EACH_PARTITION = 2_000_000
#: So many losses in a row, with no checkpoint between them, end the run.
MOST_LOSSES = 10

Report = dict[str, Any]


@dataclasses.dataclass(repr=False)
class SparkRun:
    """A run on Spark that has ended."""

    #: A DataFrame of `id` and `value`.
    values: Any
    #: `halted`, or `limit` if it was cut off.
    status: str
    aggregators: dict[str, Any]
    #: For each superstep: `ran`, `halted`, `sent`, `remote`, `w`, `h`, `seconds`, and the partitions as `workers`.
    steps: list[Record]
    #: For each loss of an executor: the `superstep` that it struck, and the `checkpoint` that the run went back to.
    recoveries: list[Record]

    @property
    def supersteps(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<SparkRun: {'halted' if self.status == 'halted' else 'cut off'} after {self.supersteps:,} supersteps>"


@dataclasses.dataclass(frozen=True)
class Barrier:
    """Where a run stands between two supersteps."""

    rows: Any
    globals: Globals
    #: Whether the last superstep's mail is still to be delivered.
    has_mail: bool = False
    is_idle: bool = False


class Driver:
    def __init__(self, job: Job, graph: Input, partitions: int, storage: Storage, watch: Watch) -> None:
        self.engine, self.graph, self.storage, self.watch = job.engine(), graph, storage, watch
        self.bounds = graph.bounds(partitions)
        self.job = dataclasses.replace(job, keys=_input.keys(storage.session, len(self.bounds) + 1))
        self.traits = self.engine.traits
        self.first_positions: list[int] = []
        self.steps: list[Record] = []
        self.recoveries: list[Record] = []

    def execute(self, rows: Any, task: Any, folding: Globals | None = None) -> tuple[Any, list[Report], Any]:
        """Runs `task` on each partition. Gives the new rows, the reports, and the aggregates or their error."""
        rows = self.storage.keep(rows.repartition(len(self.job.keys), "key").mapInArrow(task, SCHEMA))
        wanted = rows.where(f"kind >= {Kind.PARTIALS if folding else Kind.REPORT:d}")
        if folding:
            wanted = wanted.repartition(1).mapInArrow(functools.partial(_partition.fold, self.job, folding), SCHEMA)
        found = sorted(wanted.collect(), key=lambda row: (row.kind, row.partition))
        self.storage.release(but_last=2)
        reports = [pickle.loads(row.payload) for row in found]
        aggregates = reports.pop() if folding else None
        if len(reports) != len(self.job.keys):
            raise InputError("a partition is missing: checkpoint_dir= must be a folder that all executors share")
        self.watch([line for report in reports for line in report.get("lines", [])])
        if failures := [report["failure"] for report in reports if "failure" in report]:
            raise self.first_of(failures)
        return rows.where(f"kind < {Kind.PARTIALS:d}"), reports, aggregates

    def first_of(self, failures: list[tuple[int, Error, Report | None]]) -> Error:
        """The one that a local run would report."""
        naming = Naming(self.job.text_ids)
        for _, error, replay in failures:
            vars(error).update(replay or {}, vertex=naming.id(getattr(error, "vertex", None)))
            if replay and isinstance(error, ProgramError):
                error._scenario = functools.partial(str, vars(error).pop("scenario"))
        # The limit on mail names no vertex.
        named = [failure for failure in failures if vars(failure[1])["vertex"] is not None]
        first = min(named, key=lambda failure: (failure[0], vars(failure[1])["vertex"]), default=failures[0])
        return first[1]

    def follow(self, rows: Any, plan: Plan) -> tuple[Any, list[Report], Any]:
        task = functools.partial(_partition.advance, self.job, plan, self.first_positions)
        return self.execute(rows, task, plan.globals if plan.compute and "aggregators" in self.traits else None)

    def load(self) -> Barrier:
        rows, loading = self.graph.routed(self.job, self.bounds, self.traits)
        rows, reports, _ = self.execute(rows, functools.partial(_partition.load, self.job, loading))
        self.first_positions = [0, *itertools.accumulate(report["census"][0] for report in reports)]
        vertices, arcs, _, _ = census(reports)
        return Barrier(rows, Globals(0, vertices, arcs, self.engine.first_aggregates()))

    def call_master(self, at: Barrier, is_idle: bool) -> tuple[Barrier, bool]:
        try:
            aggregates, goes_on = self.engine.master(at.globals, is_idle, self.watch)
        except ProgramError:
            # A failure of `init` or of the last barrier comes first.
            self.follow(at.rows, Plan(at.globals, barrier=at.has_mail))
            raise
        return dataclasses.replace(at, globals=at.globals._replace(aggregates=aggregates)), goes_on

    def superstep(self, at: Barrier) -> Barrier:
        started = time.perf_counter()
        plan = Plan(at.globals, barrier=at.has_mail, wake=at.is_idle, compute=True)
        rows, computed, aggregates = self.follow(at.rows, plan)
        _, _, sent, requests, rewired = zip(*(report["counts"] for report in computed), strict=True)
        has_mail, after = any(map(any, sent)), computed
        rewire = "in_edges" in self.traits and (any(rewired) or any(requests))
        may_drop = has_mail and "missing_fails" not in self.traits
        if any(requests) or rewire or may_drop or isinstance(aggregates, Error):
            rows, after, _ = self.follow(rows, Plan(at.globals, barrier=True, rewire=rewire))
            has_mail = False
        if isinstance(aggregates, Error):
            raise aggregates
        vertices, arcs, active, due = census(after)
        number = at.globals.superstep
        self.steps.append(step(number, computed, vertices - active, time.perf_counter() - started))
        self.watch([], f"superstep {number}: {self.steps[-1].ran:,} ran")
        globals = Globals(number + 1, vertices, arcs, aggregates or at.globals.aggregates)
        return Barrier(rows, globals, has_mail, is_idle=due == 0 and not has_mail)

    def next_barrier(self, at: Barrier, limit: int) -> tuple[Barrier, str | None]:
        """With the status, if the run ends in place of another superstep."""
        if at.is_idle:
            at, woke = self.call_master(at, is_idle=True)
            if not woke or at.globals.num_vertices == 0:
                return at, "halted"
        if at.globals.superstep == limit:
            return at, "limit"
        at, goes_on = self.call_master(at, is_idle=False)
        return (self.superstep(at), None) if goes_on else (at, "halted")

    def finish(self, at: Barrier, status: str) -> SparkRun:
        rows, reports, _ = self.follow(at.rows, Plan(at.globals, barrier=at.has_mail, finish=True))
        if self.storage.folder:
            rows = self.storage.write(rows)
        else:
            rows = rows.localCheckpoint(storageLevel=StorageLevel.MEMORY_AND_DISK_2)
        self.storage.release(but_last=0)
        kind, text_ids = _types.merge_all(report["type"] for report in reports), self.job.text_ids
        schema = StructType().add("id", StringType() if text_ids else LongType())
        schema = schema.add("value", from_arrow_type(_types.to_arrow(kind)))
        values = rows.mapInArrow(functools.partial(_partition.values, text_ids, kind), schema)
        aggregators = self.engine.aggregates(at.globals.aggregates, Decoder())
        return SparkRun(values, status, aggregators, self.steps, self.recoveries)

    def run(self, limit: int, checkpoint_every: int) -> SparkRun:
        at: Barrier | None = None
        checkpoint: Barrier | None = None
        losses = 0
        while True:
            try:
                at, status = self.next_barrier(at or self.load(), limit)
                if status:
                    return self.finish(at, status)
                if self.storage.folder and at.globals.superstep % checkpoint_every == 0:
                    checkpoint, losses = dataclasses.replace(at, rows=self.storage.write(at.rows)), 0
            except Exception as error:
                if isinstance(error, Error) or not is_loss(error) or losses == MOST_LOSSES:
                    raise
                at, losses, back = checkpoint, losses + 1, checkpoint.globals.superstep if checkpoint else 0
                self.recoveries.append(Record(superstep=len(self.steps), checkpoint=back))
                self.watch(
                    [f"warning: an executor was lost in superstep {len(self.steps)}, so the run went back to {back}"]
                )
                del self.steps[back:]


def census(reports: list[Report]) -> list[int]:
    """Vertices, arcs, active vertices, and those that run next."""
    return [sum(counts) for counts in zip(*(report["census"] for report in reports), strict=True)]


def step(number: int, reports: list[Report], halted: int, seconds: float) -> Record:
    ran, work, sent, _, _ = zip(*(report["counts"] for report in reports), strict=True)
    workers = [
        Record(
            vertices=report["census"][0],
            ran=ran[own],
            w=work[own],
            sent=sum(sent[own]) - sent[own][own],
            received=sum(row[own] for row in sent) - sent[own][own],
            seconds=report["seconds"],
        )
        for own, report in enumerate(reports)
    ]
    counts = {"sent": sum(map(sum, sent)), "remote": sum(worker.sent for worker in workers), "w": max(work)}
    h = max(max(worker.sent, worker.received) for worker in workers)
    return Record(superstep=number, ran=sum(ran), halted=halted, **counts, h=h, seconds=seconds, workers=workers)


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value < 2**63:
        raise InputError(f"{name}= takes a whole number from {least}, not {value!r}")
    return int(value)


def named_vertices(program: Program, params: Mapping[str, Any], graph: Input) -> list[Any]:
    """Only the parameters `source` and `sources` are looked up in the graph."""
    defaults = [program._source.default_text(name) for name in ("source", "sources")]
    if defaults == [None, None]:
        return []
    sources = params.get("sources", [])
    names = [params.get("source"), defaults[0], *(sources.split(",") if isinstance(sources, str) else sources)]
    return graph.first_and_found([Naming().name(name).strip() for name in names])


def run(
    program: Any,
    edges: Any,
    params: Mapping[str, Any] | None = None,
    *,
    partitions: int | None = None,
    max_supersteps: int = 10_000,
    seed: int = 0,
    combiner: bool = True,
    checkpoint_every: int = 25,
    checkpoint_dir: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **options: Any,
) -> SparkRun:
    """Runs a Pregel program on a DataFrame of `src`, `dst`, and perhaps `weight` and other attributes.

    The other keywords say how to read the graph, as for a local run. `vertices` is a DataFrame with a column `id`.
    """
    partitions, no_combiner = options.pop("workers", partitions), options.pop("no_combiner", False)
    reading, program = Reading.take_from(options), Program(program)
    if options:
        raise InputError(f"superstep.spark.run has no keyword {next(iter(options))}=")
    if not program._source.is_pregel:
        raise InputError(f"{program.file} has no `compute`: only a Pregel program runs on Spark")
    limit, every = (
        whole_number("max_supersteps", max_supersteps, 0),
        whole_number("checkpoint_every", checkpoint_every, 1),
    )
    graph, typed = Input(edges, reading), program._typed(params, Naming())
    named = named_vertices(program, params or {}, graph)
    combines = bool(combiner) and not no_combiner
    job = Job((program.file, program.text), typed, named, graph.text_ids, whole_number("seed", seed, 0), combines)
    if partitions is None:
        partitions = max(edges.sparkSession.sparkContext.defaultParallelism, edges.count() // EDGES_FOR_EACH_PARTITION)

    storage = Storage(edges.sparkSession, checkpoint_dir)
    with Watch(progress) as watch:
        try:
            result = Driver(job, graph, whole_number("partitions", partitions, 1), storage, watch).run(limit, every)
        except BaseException:
            storage.discard()
            raise
        if result.status == "limit":
            watch([f"warning: the run was stopped at the limit of {limit:,} supersteps (max_supersteps=)"])
    return result
