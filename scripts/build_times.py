"""Times the builds that people wait for, in fresh clones of the last commit, for docs/building.md."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from . import build, tools
from .bench import table
from .process import ROOT

# What was timed, the seconds that it took, and the seconds that are aimed for.
Timing = tuple[str, float, int]


@contextlib.contextmanager
def fresh_clone() -> Iterator[Path]:
    """It lies beside this checkout, so that `.ci/run` finds what it would find from here."""
    with tempfile.TemporaryDirectory(prefix="superstep-timing-", dir=ROOT.parent) as folder:
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        yield Path(folder)


def seconds(clone: Path, *command: str, env: dict[str, str] | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=clone, env=env, stdout=sys.stderr, check=True)
    return time.perf_counter() - started


def edit(folder: Path) -> None:
    """Moves every line of the largest source file, which changes the code that is made from it."""
    path = max(folder.rglob("*.rs"), key=lambda path: path.stat().st_size)
    path.write_text("\n" + path.read_text())


def next_page(server: subprocess.Popen[bytes], port: int, last: bytes) -> tuple[bytes, float]:
    """Waits until another page than `last` is served."""
    opener, started = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.perf_counter()
    while server.poll() is None:
        with contextlib.suppress(OSError):
            if (page := opener.open(f"http://127.0.0.1:{port}/").read()) != last:
                return page, time.perf_counter() - started
        time.sleep(0.25)
    sys.exit("x: the server ended")


def serve() -> Iterator[Timing]:
    build.trunk_command()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with fresh_clone() as clone, subprocess.Popen(["./x", "serve", f"--port={port}"], cwd=clone, stdout=2) as server:
        try:
            page, cold = next_page(server, port, b"")
            yield "`./x serve` with nothing built, until the page is served", cold, 8 * 60
            edit(clone / "www" / "app" / "src")
            yield "An edit in the page, until the new page is served", next_page(server, port, page)[1], 60
        finally:
            server.terminate()


def engine() -> Iterator[Timing]:
    test, env = ["cargo", "test", "--package", "superstep-engine"], os.environ | tools.native_rust()
    with fresh_clone() as clone:
        seconds(clone, *test, "--no-run", env=env)
        edit(clone / "crates" / "engine" / "src")
        yield "An edit in the engine, until its tests have run", seconds(clone, *test, env=env), 30


def ci() -> Iterator[Timing]:
    """Uses this checkout's target folder, so `./x test` must have run here."""
    if not build.BINARY.exists():
        sys.exit("x: run `./x test` first, to build the libraries")
    with fresh_clone() as clone:
        (clone / "target").symlink_to((ROOT / "target").resolve())
        yield "`.ci/run` in a fresh clone, with a kept target folder", seconds(clone, ".ci/run"), 15 * 60


def measure(names: list[str]) -> None:
    kinds = {kind.__name__: kind for kind in [serve, engine, ci]}
    if not set(names) <= set(kinds):
        sys.exit(f"x: the builds to time are: {', '.join(kinds)}")
    rows = [[what, f"{took:.0f}", str(aim)] for name in names or kinds for what, took, aim in kinds[name]()]
    table("Build times", ["What", "Seconds", "Aim"], rows)
