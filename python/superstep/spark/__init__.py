"""Runs a Pregel program on a Spark session, with the engine on the executors. They need this package and PyArrow."""

from .._errors import optional

optional("pyspark", "pyspark pyarrow pandas")
optional("pyarrow", "pyarrow")

from ._driver import SparkRun, run  # noqa: E402

__all__ = ["SparkRun", "run"]
