"""The commands of ./x."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from . import bench, build, build_times, checks, install, tools
from .process import ROOT, run


def trunk(args: list[str]) -> None:
    """Trunk takes this process over, so that a signal to ./x stops the server."""
    program, env = build.trunk_command()
    os.chdir(ROOT)
    os.execve(program, [str(program), *args], os.environ | env)


def site(folders: list[str]) -> None:
    if folders:
        install.build_site_in(Path(folders[0]))
    else:
        build.site(release=True)


def package(_: list[str]) -> None:
    build.everything(release=True)
    print(install.archive())


def screenshot(_: list[str]) -> None:
    build.site(release=False)
    run("node", "scripts/screenshot.js", env=tools.browser())


COMMANDS: dict[str, Callable[[list[str]], None]] = {
    "serve": lambda args: trunk(["serve", *args]),
    "test": checks.test,
    "build": lambda _: build.everything(release=True),
    "site": site,
    "trunk": trunk,
    "package": package,
    "try-install": lambda _: install.try_cargo(),
    "bench": lambda args: build_times.measure(args[1:]) if args[:1] == ["build"] else bench.bench(),
    "screenshot": screenshot,
}
