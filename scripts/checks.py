"""The parts of `./x test`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from . import build, install, threaded, tools, wheel
from .build import cargo
from .process import ROOT, run

NATIVE_CRATES = ["--workspace", "--exclude", "superstep-app"]
# The extension module is tested from Python.
TESTED_CRATES = [*NATIVE_CRATES, "--exclude", "superstep-python"]
DENY_WARNINGS = ["--all-targets", "--", "--deny", "warnings"]
BROWSER_TESTS = ROOT / "tests" / "browser"


def rustfmt() -> None:
    run("cargo", "fmt", "--all", "--check", env=tools.native_rust())


def python() -> None:
    ruff = tools.from_pip("ruff", "0.14")
    run("ruff", "check", ".", "x", env=ruff)
    run(
        "ruff",
        "format",
        "--check",
        "scripts",
        "benches",
        "--exclude=benches/programs",
        "python",
        "tests/interop",
        "tests/python",
        "x",
        env=ruff,
    )
    mypy = tools.from_pip("mypy", "1.18")
    run(sys.executable, "-m", "mypy", env=mypy)
    run(sys.executable, "-m", "mypy", "--python-version=3.10", "python/superstep", "benches/package.py", env=mypy)


def js() -> None:
    run("biome", "ci", "--error-on-warnings", env=tools.node())
    for project in [".", "www/service"]:
        run("tsc", "--project", project, env=tools.node())


def clippy() -> None:
    cargo("clippy", *NATIVE_CRATES, *DENY_WARNINGS)
    # Under the profiles of the quick build, clippy finds the macros compiled.
    page = ["--package", "superstep-app", "--target", tools.WASM, "--profile", "page-dev"]
    run("cargo", "clippy", "--locked", *page, *DENY_WARNINGS, env=tools.wasm_rust())
    threaded.cargo("clippy", "host", "host-dev", *DENY_WARNINGS)


def rust() -> None:
    cargo("test", *TESTED_CRATES)


def interop() -> None:
    """Loads the exports in igraph, NetworkX and Graphviz, and reads what those write."""
    env = tools.graphviz()
    libraries = [tools.from_pip("igraph", "1.0"), tools.from_pip("networkx", "3.4")]
    env["PYTHONPATH"] = os.pathsep.join(library["PYTHONPATH"] for library in libraries)
    if "SUPERSTEP" not in os.environ:
        # Building a test leaves the command too, and shares the libraries that `rust` has built.
        cargo("test", *TESTED_CRATES, "--test", "files", "--no-run")
        env["SUPERSTEP"] = str(ROOT / "target" / "debug" / "superstep")
    run(sys.executable, "-B", "-m", "unittest", "discover", "--start-directory", "tests/interop", env=env)


def package() -> None:
    """Tests the wheel: alone, then with its libraries and Spark, and in JupyterLab. The site must have been built."""
    packed = wheel.pack()
    wheel.try_alone(packed)
    env = wheel.with_libraries(packed)
    run("python", "-B", "-m", "unittest", "discover", "--start-directory", "tests/python", env=env)
    browser = tools.browser()
    env["PATH"] += os.pathsep + browser["PATH"]
    run("node", "--test", "--test-reporter=spec", "tests/python/notebook.test.js", env=browser | env)


LINTS = [rustfmt, python, js, clippy]
CHECKS: dict[str, list[Callable[[], None]]] = {check.__name__: [check] for check in [*LINTS, rust, interop]} | {
    "lint": LINTS
}


def browser_tests(part: str) -> list[Path]:
    """All of them for `browser`. One is named by its path, or as `hosting` is for tests/browser/hosting.test.js."""
    tests = sorted(BROWSER_TESTS.glob("*.test.js"))
    named = [test for test in tests if part == "browser" or Path(part).name in [test.name, test.name.split(".")[0]]]
    if not named:
        names = [*CHECKS, "browser", "wheel", "archive", *(test.name.split(".")[0] for test in tests)]
        sys.exit(f"x: there is no part `{part}`. The parts are: {', '.join(names)}")
    return named


def uses_command(test: Path) -> bool:
    return re.search(r"\b(native|serveCommand)\(", test.read_text()) is not None


def test(args: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="./x test")
    parser.add_argument(
        "parts", nargs="*", default=["lint", "rust", "interop", "browser", "wheel", "archive"], metavar="PART"
    )
    parser.add_argument("--release", action="store_true", help="test the optimised site")
    parser.add_argument("--name", default=".", help="run only the browser tests whose names match this pattern")
    options = parser.parse_intermixed_args(args)
    parts: list[str] = options.parts
    tests = [test for part in parts if part not in [*CHECKS, "wheel", "archive"] for test in browser_tests(part)]

    for part in parts:
        for check in CHECKS.get(part, []):
            check()
    if "archive" in parts or ("SUPERSTEP" not in os.environ and any(map(uses_command, tests))):
        build.everything(release=options.release)
    elif tests or "wheel" in parts:
        build.site(release=options.release)
    if tests:
        flags = ["--test-concurrency=1", "--test-reporter=spec", f"--test-name-pattern={options.name}"]
        run("node", "--test", *flags, *tests, env=tools.browser() | tools.firefox())
    if "wheel" in parts:
        package()
    if "archive" in parts:
        install.try_archive()
