"""Times the Python package: a frame beside the command's reading of its file, and Spark beside a loop of joins."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import superstep
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from superstep import spark

VERTICES, EDGES, ROUNDS = 125_000, 1_000_000, 10


def skewed_edges() -> Any:
    draw = np.random.default_rng(0)
    targets = (VERTICES * draw.random(EDGES) ** 3).astype("int64")
    return pd.DataFrame({"src": draw.integers(VERTICES, size=EDGES), "dst": targets})


def crossing(name: str, frame: Any) -> None:
    """Both sides end with the adjacency built. The frame's side also makes a dict of the values."""

    def from_frame() -> float:
        started = time.perf_counter()
        superstep.run("def compute(vertex, messages): pass", frame, max_supersteps=0)
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "edges.csv", index=False)
        command = [
            str(Path(sys.executable).parent / "superstep"),
            "run",
            "bfs",
            str(path),
            "--max-supersteps=0",
            "--json",
        ]
        outputs = (subprocess.run(command, capture_output=True, check=True).stdout for _ in range(5))
        read = min(json.loads(output)["seconds"]["load"] for output in outputs)
    crossed = min(from_frame() for _ in range(5))
    print(
        f"A million edges, {name}: frame {crossed * 1e3:.0f} ms, file {read * 1e3:.0f} ms, ratio {crossed / read:.2f}"
    )


def joins(edges: Any) -> Any:
    """PageRank as one would write it: the edges are cached by source, and each round's lineage is cut."""
    vertices = edges.select(F.col("src").alias("id")).union(edges.select("dst")).distinct().localCheckpoint()
    count = vertices.count()
    shares = edges.join(edges.groupBy("src").count(), "src").repartition("src").cache()
    ranks = vertices.withColumn("value", F.lit(1 / count))
    for _ in range(ROUNDS):
        sent = shares.join(ranks.withColumnRenamed("id", "src"), "src")
        sums = sent.groupBy(F.col("dst").alias("id")).agg(F.sum(F.col("value") / F.col("count")).alias("sum"))
        rank = 0.15 / count + 0.85 * F.coalesce("sum", F.lit(0.0))
        ranks = vertices.join(sums, "id", "left").select("id", rank.alias("value")).localCheckpoint()
    shares.unpersist()
    return ranks


def on_spark(frame: Any) -> None:
    builder = SparkSession.builder.master("local-cluster[2,1,2048]").config("spark.executor.memory", "2g")
    builder = builder.config("spark.sql.shuffle.partitions", "2").config("spark.ui.showConsoleProgress", "false")
    session = builder.config("spark.ui.enabled", "false").getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    edges = session.createDataFrame(frame).repartition(2).localCheckpoint()
    ways: dict[str, Any] = {
        "joins": joins,
        "ours": lambda it: spark.run("pagerank", it, {"iterations": ROUNDS}, progress=False).values,
    }
    seconds, tops = {}, {}
    # The first of each warms the JVM up.
    for name, way in [*ways.items()] * 2:
        started = time.perf_counter()
        tops[name] = way(edges).agg(F.max("value")).first()[0]
        seconds[name] = time.perf_counter() - started
    assert abs(tops["ours"] / tops["joins"] - 1) < 1e-9, tops
    ours, theirs = seconds["ours"], seconds["joins"]
    print(
        f"PageRank on Spark, {ROUNDS} rounds: {ours:.1f} s, joins {theirs:.1f} s, ratio {ours / theirs:.2f}", flush=True
    )

    small = session.createDataFrame(frame.head(10_000))
    steps = spark.run("pagerank", small, {"iterations": 205}, progress=False).steps
    early, late = (statistics.median(step.seconds for step in steps[at - 4 : at + 5]) for at in (5, 200))
    print(f"A superstep on Spark: {early:.2f} s near number 5, {late:.2f} s near 200, ratio {late / early:.2f}")
    session.stop()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    integers = skewed_edges()
    crossing("integer ids", integers)
    crossing("text ids and weights", ("v" + integers.astype(str)).assign(weight=integers["src"] % 97 / 8))
    on_spark(integers)
