"""What the tests of the Python package share."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).parent / "superstep"


def command(*arguments):
    return json.loads(
        subprocess.run([COMMAND, *map(str, arguments), "--json"], capture_output=True, check=False).stdout
    )


@functools.cache
def spark_session():
    """A local cluster, whose two executors are processes of their own."""
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    quiet = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"}
    return SparkSession.builder.master("local-cluster[2,1,1024]").config(map=quiet).getOrCreate()


def report(expression):
    """A program whose result is this expression."""
    return f"def compute(vertex, messages):\n    vertex.value = {expression}\n    vertex.vote_to_halt()\n"
