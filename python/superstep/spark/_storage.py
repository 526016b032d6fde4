"""Where a run's rows are kept.

Each job's rows stay on the executors with no lineage, so a late superstep is as quick as an early one. Now and then
they are also written to a folder, from which a run goes on when an executor has been lost.
"""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
import uuid
from pathlib import Path
from typing import Any

from ._partition import SCHEMA


class Storage:
    def __init__(self, session: Any, folder: str | os.PathLike[str] | None) -> None:
        context = session.sparkContext
        folder = folder or context.getCheckpointDir()
        if folder is None and context.master.startswith("local"):
            temporary = tempfile.mkdtemp(prefix="superstep-")
            atexit.register(shutil.rmtree, temporary, ignore_errors=True)
            folder = f"file:{Path(temporary).as_posix()}"
        self.session = session
        #: `None` if no folder is known that all executors can reach.
        self.folder = folder and f"{os.fspath(folder)}/superstep-{uuid.uuid4().hex}"
        self.kept: list[Any] = []
        self.written: list[str] = []

    def keep(self, rows: Any) -> Any:
        """The rows are computed by the first action on them."""
        self.kept.append(rows.localCheckpoint(eager=False))
        return self.kept[-1]

    def release(self, but_last: int) -> None:
        while len(self.kept) > but_last:
            # `unpersist` does nothing on the frame, and on its RDD it logs a warning each time.
            rdd = self.kept.pop(0)._jdf.queryExecution().analyzed().rdd()
            self.session._jsc.sc().unpersistRDD(rdd.id(), False)

    def write(self, rows: Any) -> Any:
        """Rows that outlive any executor, in place of the last such."""
        path = f"{self.folder}/{uuid.uuid4().hex}"
        rows.write.parquet(path)
        for old in self.written:
            self.delete(old)
        self.written = [path]
        return self.session.read.schema(SCHEMA).parquet(path)

    def delete(self, name: str) -> None:
        path = self.session._jvm.org.apache.hadoop.fs.Path(name)
        path.getFileSystem(self.session._jsc.hadoopConfiguration()).delete(path, True)

    def discard(self) -> None:
        self.release(0)
        if self.folder:
            self.delete(self.folder)


def is_loss(error: Exception) -> bool:
    """Whether a job has failed because an executor was lost. Spark says that only in words."""
    return any(
        sign in str(error) for sign in ("Checkpoint block", "ExecutorLostFailure", "FetchFailed", "indeterminate")
    )
