"""Builds the Python package, and tests it in environments of its own."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import install, tools
from .build import DIST
from .process import ROOT, Env, on_path, run

WHEELS = ROOT / "target" / "wheels"
SITE = ROOT / "python" / "superstep" / "site"
LIBRARIES = ["anywidget==0.11.*", "igraph==1.0.*", "jupyterlab==4.*", "networkx==3.*", "pandas>=2.2", "pyarrow>=20"]
LIBRARIES += ["polars", "pyspark==4.*", "scipy"]


def copy_site() -> None:
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(DIST, SITE)


def pack() -> Path:
    """Makes the wheel, with the site that is in dist/."""
    copy_site()
    shutil.rmtree(WHEELS, ignore_errors=True)
    maturin = tools.from_pip("maturin", "1.17")
    folders = [Path(maturin["PYTHONPATH"]) / "bin", *([tools.wasm_cargo().parent] if tools.native_rust() else [])]
    run("maturin", "build", "--release", "--out", WHEELS, env=on_path(*folders))
    [wheel] = WHEELS.glob("*.whl")
    return wheel


def new_environment(folder: Path, *packages: str | Path) -> Path:
    """The path of its Python."""
    if not folder.exists():
        run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", "--quiet", *packages)
    return folder / "bin" / "python"


def with_libraries(wheel: Path) -> Env:
    """An environment with the wheel and all that is optional for it. The libraries are kept between runs."""
    python = new_environment(tools.CACHE / "python-tests", *LIBRARIES)
    run(python, "-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps", wheel)
    return {**on_path(python.parent, tools.java()), "PYSPARK_PYTHON": str(python)}


def try_alone(package: str | Path) -> None:
    """Installs it outside the checkout with no other package, and runs the README's example and the command."""
    example = (ROOT / "README.md").read_text().split("```python\nimport superstep\n")[1].split("```")[0]
    with tempfile.TemporaryDirectory() as folder:
        python = new_environment(Path(folder) / "environment", package)
        printed = subprocess.check_output([python, "-c", f"import superstep\n{example}"], cwd=folder, text=True)
        expected = [line.split("  # ")[1] for line in example.splitlines() if line.startswith("print(")]
        install.expect(printed.splitlines() == expected, "the README's example prints what its comments say")
        install.try_run(python.parent / "superstep")
        install.try_serve(python.parent / "superstep")
