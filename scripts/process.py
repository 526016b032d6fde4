"""Runs other programs."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Env = dict[str, str]


def run(*command: str | Path, env: Env | None = None) -> None:
    """Runs a command in the project's folder, and ends the script if it fails."""
    env = {**os.environ, **(env or {})}
    program = shutil.which(str(command[0]), path=env["PATH"]) or sys.exit(f"x: install {command[0]} first")
    print("x:", *command, file=sys.stderr, flush=True)
    if status := subprocess.run([program, *command[1:]], cwd=ROOT, env=env, check=False).returncode:
        sys.exit(status)


def output(*command: str | Path) -> str:
    """What a command prints, or nothing if it is missing or fails."""
    if not shutil.which(str(command[0])):
        return ""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else ""


def together(*jobs: Callable[[], object]) -> None:
    """Much of a Rust build keeps only one core busy, so builds run side by side."""
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def on_path(*folders: Path) -> Env:
    return {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}
