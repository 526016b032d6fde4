"""Calls Trunk and cargo, with their tools in place."""

from __future__ import annotations

import os
from pathlib import Path

from . import tools
from .process import ROOT, Env, on_path, run, together

DIST = ROOT / "dist"
BINARY = ROOT / "target" / "release" / "superstep"


def trunk_command() -> tuple[Path, Env]:
    # Trunk refuses NO_COLOR=1, which is how everyone else spells it.
    colour = {"NO_COLOR": "true"} if os.environ.get("NO_COLOR") else {}
    path = on_path(tools.wasm_cargo().parent, tools.wasm_bindgen().parent)
    return tools.trunk(), path | colour | {"TRUNK_SKIP_VERSION_CHECK": "true"}


def trunk(*args: str) -> None:
    program, env = trunk_command()
    run(program, *args, env=env)


def cargo(command: str, *args: str, env: Env | None = None) -> None:
    run("cargo", command, "--locked", *args, env=tools.native_rust() | (env or {}))


def site(*, release: bool) -> None:
    trunk("build", *(["--release"] if release else []))


def binary() -> None:
    """Builds the command with the site that is in dist/. A new site costs only the last step."""
    cargo("rustc", "--release", "--bin", "superstep", "--", "--cfg", "site", env={"SUPERSTEP_SITE": str(DIST)})


def everything(*, release: bool) -> None:
    """The binary is optimised either way."""
    # The last step of a wasm build keeps only one core busy.
    together(lambda: site(release=release), lambda: cargo("build", "--release", "--lib"))
    binary()
