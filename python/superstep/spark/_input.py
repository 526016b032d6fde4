"""Sends each edge and vertex of the input to the partition that owns it. A partition owns a range of ids."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyspark.sql import functions as F
from pyspark.sql import types as T

from .._errors import InputError
from .._reading import Reading, named
from ._partition import Job, Loading

SAMPLES_FOR_EACH_PARTITION = 100


def column(name: str) -> Any:
    """Also for a name with a point in it."""
    return F.col(f"`{name.replace('`', '``')}`")


def owner(id: Any, bounds: Sequence[Any], first: int = 0) -> Any:
    """A binary search, as an expression. Spark and the engine both order text by code point."""
    if not bounds:
        return F.lit(first)
    middle = len(bounds) // 2
    above = owner(id, bounds[middle + 1 :], first + middle + 1)
    return F.when(id >= F.lit(bounds[middle]), above).otherwise(owner(id, bounds[:middle], first))


def keys(session: Any, partitions: int) -> list[int]:
    """For each partition, a number that `repartition` sends there."""
    place = F.pmod(F.hash("id"), F.lit(partitions))
    found = dict(session.range(0, 40 * partitions, 1, 1).groupBy(place).agg(F.min("id")).collect())
    return [found.get(partition, partition) for partition in range(partitions)]


class Input:
    def __init__(self, edges: Any, reading: Reading) -> None:
        for frame in (edges, reading.vertices):
            if not hasattr(frame, "sparkSession") and (frame is not None or frame is edges):
                raise InputError(f"on Spark, edges and vertices are Spark DataFrames, not {type(frame).__name__}")
        self.edges, self.reading, self.vertices = edges, reading, reading.vertices
        source, target, self.weight = reading.columns(edges.columns, self.range_of)
        if self.weight is not None and not self.is_number(self.weight):
            message = f"the column {self.weight!r} has the weights, but it does not hold numbers"
            raise InputError(f"{message}\n  Cast it, or to read no weights, add unweighted=True")
        self.edge_data = [name for name in edges.columns if name not in (source, target, self.weight)]
        self.id_name = None if self.vertices is None else named(self.vertices.columns, "id")
        kinds = [edges.schema[source].dataType, edges.schema[target].dataType]
        kinds += [self.vertices.schema[self.id_name].dataType] if self.id_name else []
        self.text_ids = reading.bipartite or all(isinstance(kind, T.StringType) for kind in kinds)
        if not self.text_ids and not all(isinstance(kind, T.IntegralType) for kind in kinds):
            found = " and ".join(dict.fromkeys(kind.simpleString() for kind in kinds))
            raise InputError(f"on Spark, ids are all integers or all text, and these are {found}. Cast them first")
        self.id_type = "string" if self.text_ids else "long"
        self.ends = [column(name).cast(self.id_type) for name in (source, target)]
        if reading.bipartite:
            self.ends = [F.concat(F.lit(side), end) for side, end in zip("LR", self.ends, strict=True)]

    def is_number(self, name: str) -> bool:
        return isinstance(self.edges.schema[name].dataType, T.NumericType)

    def range_of(self, name: str) -> list[float] | None:
        ends = self.edges.agg(F.min(column(name)), F.max(column(name))).first() if self.is_number(name) else [None]
        return None if ends[0] is None else [float(end) for end in ends]

    def ids(self) -> Any:
        """Each as often as it is mentioned, so that ranges of equal size have about equal work."""
        ids = self.edges.select(F.explode(F.array(*self.ends)).alias("id"))
        if self.id_name:
            ids = ids.union(self.vertices.select(column(self.id_name).cast(self.id_type)))
        return ids.where(F.col("id").isNotNull())

    def bounds(self, partitions: int) -> list[Any]:
        sample = self.ids().orderBy(F.rand(0)).limit(SAMPLES_FOR_EACH_PARTITION * partitions)
        ids = sorted(row.id for row in sample.collect()) if partitions > 1 else []
        return [ids[len(ids) * place // partitions] for place in range(1, partitions) if ids]

    def first_and_found(self, names: list[str]) -> list[Any]:
        """The first vertex, and those of these names that exist."""
        found = F.collect_set(F.when(F.col("id").cast("string").isin(names), F.col("id")))
        first, others = self.ids().agg(F.min("id"), found).first()
        return [] if first is None else [first, *others]

    def routed(self, job: Job, bounds: list[Any], traits: list[str]) -> tuple[Any, Loading]:
        """A row's `role` is `edge`, `vertex`, or `target` where only the edge's target matters to the partition."""
        directed, reads_data = self.reading.is_directed(True), "data" in traits
        edge_data = {f"edge{i}": name for i, name in enumerate(self.edge_data) if reads_data}
        rows = self.edges.select(
            self.ends[0].alias("src"),
            self.ends[1].alias("dst"),
            (F.lit(None) if self.weight is None else column(self.weight)).cast("double").alias("weight"),
            F.monotonically_increasing_id().alias("row"),
            *(column(name).alias(alias) for alias, name in edge_data.items()),
        )
        owners = [owner(F.col(end), bounds) for end in ("src", "dst")]
        rows = rows.withColumn("partition", F.explode(F.array_distinct(F.array(*owners))))
        sees_in_edges = not directed or "undirected" in traits or "in_edges" in traits
        is_edge = F.lit(True) if sees_in_edges else F.col("partition") == owners[0]
        rows = rows.withColumn("role", F.when(is_edge, "edge").otherwise("target"))

        vertex_data = {}
        if self.id_name:
            names = (name for name in self.vertices.columns if name != self.id_name)
            vertex_data = {f"vertex{i}": name for i, name in enumerate(names)}
            id = column(self.id_name).cast(self.id_type)
            listed = self.vertices.select(
                id.alias("dst"),
                owner(id, bounds).alias("partition"),
                F.lit("vertex").alias("role"),
                F.monotonically_increasing_id().alias("row"),
                *(column(name).alias(alias) for alias, name in vertex_data.items()),
            )
            rows = rows.unionByName(listed, allowMissingColumns=True)
        # A partition with no edge can still get a vertex that the program adds.
        every = self.edges.sparkSession.range(0, len(job.keys), 1, 1).select(F.col("id").cast("int").alias("partition"))
        rows = rows.unionByName(every, allowMissingColumns=True)
        rows = rows.withColumn("key", F.array(*map(F.lit, job.keys))[F.col("partition")].cast("long"))
        return rows, Loading(bounds, directed, self.reading.simple, self.weight is not None, edge_data, vertex_data)
