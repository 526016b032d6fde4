"""The commands of ./x."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from . import bench, build, build_times, checks, install, tools, wheel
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


def build_wheel(_: list[str]) -> None:
    build.site(release=True)
    print(wheel.pack())


def try_install(installers: list[str]) -> None:
    if installers != ["pip"]:
        install.try_cargo()
    if installers != ["cargo"]:
        wheel.try_alone(f"git+{ROOT.as_uri()}")


def benchmark(args: list[str]) -> None:
    if args[:1] == ["build"]:
        build_times.measure(args[1:])
    elif args == ["python"]:
        build.site(release=True)
        run("python", "benches/package.py", env=wheel.with_libraries(wheel.pack()))
    else:
        bench.bench()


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
    "wheel": build_wheel,
    "try-install": try_install,
    "bench": benchmark,
    "screenshot": screenshot,
}
