"""Shows what long work says: the program's printed lines, its progress and its warnings."""

from __future__ import annotations

import sys
import time

from ._errors import warn
from ._magic import running_shell

QUIET_SECONDS = 1.0
#: Where a line cannot be written over, as in a log.
LOG_INTERVAL_SECONDS = 10.0


class Watch:
    def __init__(self, shows_progress: bool) -> None:
        self.shows_progress = shows_progress
        self.started = time.monotonic()
        self.next_at = self.started + QUIET_SECONDS
        self.progress = "working"
        self.width = 0
        self.warnings: list[str] = []

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
        for text in self.warnings:
            warn(text)

    def __call__(self, lines: list[str], progress: str | None = None) -> None:
        for line in lines:
            if line.startswith(("warning: ", "error: ")):
                self.warnings.append(line.removeprefix("warning: "))
            else:
                self.clear()
                print(line)
        self.progress, now = progress or self.progress, time.monotonic()
        if not self.shows_progress or now < self.next_at or sys.stderr is None:
            return
        text = f"{self.progress} ({now - self.started:.0f} s)"
        if sys.stderr.isatty() or running_shell():
            print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width, self.next_at = len(text), now + 0.25
        else:
            print(text, file=sys.stderr, flush=True)
            self.next_at = now + LOG_INTERVAL_SECONDS

    def clear(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)
            self.width = 0
