"""The two ways to install, as an archive and by cargo, and a trial of each outside the checkout."""

from __future__ import annotations

import json
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path

from .build import BINARY, DIST
from .process import ROOT, run
from .tools import native_rust


def archive() -> Path:
    """Packs the binary and the site that have been built."""
    version = subprocess.check_output([BINARY, "--version"], text=True).split()[-1]
    name = f"superstep-{version}-{platform.machine()}-{platform.system()}".lower()
    path = ROOT / "target" / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as tar:
        tar.add(BINARY, f"{name}/superstep")
        tar.add(DIST, f"{name}/site")
        for part in ["README.md", "LICENSE", "docs"]:
            tar.add(ROOT / part, f"{name}/{part}")
    return path


def expect(holds: bool, claim: str) -> None:
    print("ok:" if holds else "FAILED:", claim, flush=True)
    if not holds:
        sys.exit(1)


def try_run(binary: Path) -> None:
    report = subprocess.check_output([binary, "run", "sssp", "detour", "--json"], cwd=binary.parent)
    expect(json.loads(report)["values"]["F"] == 8, "the installed command runs a program")


def try_serve(binary: Path) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([binary, "serve", "--port", "0"], cwd=binary.parent, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            [url] = re.findall(r"http:\S+", server.stdout.readline().decode())
            [folder] = set(re.findall(r"v-\w{12}", opener.open(url).read().decode()))
            modules = [opener.open(f"{url}{folder}/{name}_bg.wasm").read() for name in ["app", "host"]]
        finally:
            server.kill()
    expect(all(module.startswith(b"\0asm") for module in modules), "it serves the page and the engine")


def try_archive() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run("tar", "-xzf", archive(), "-C", folder)
        [binary] = Path(folder).glob("*/superstep")
        expect((binary.parent / "site" / "index.html").is_file(), "the archive has the static site")
        try_run(binary)
        try_serve(binary)


def try_cargo() -> None:
    """Installs the last commit, first without the page and then with it."""
    target = ROOT / "target" / "install"
    # The libraries are kept between trials. Cargo would keep our own crates too, even those of another commit.
    for fingerprint in target.glob("release/.fingerprint/superstep-*"):
        shutil.rmtree(fingerprint)
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder) / "bin" / "superstep"
        install = ["cargo", "install", "--locked", "--git", ROOT.as_uri(), "superstep", "--root", folder, "--force"]
        install += ["--target-dir", str(target)]
        run(*install, env=native_rust())
        try_run(binary)
        refusal = subprocess.run([binary, "serve", "--port", "0"], capture_output=True, text=True, timeout=30)
        expect("--features site" in refusal.stderr, "without the page, serve says how to get it")
        run(*install, "--features", "site", env=native_rust())
        try_run(binary)
        try_serve(binary)


def build_site_in(folder: Path) -> None:
    """Builds the site in a copy of the source. Cargo's build script may write nowhere else."""
    outputs = shutil.ignore_patterns("target", "dist", "node_modules", ".git", "__pycache__")
    shutil.copytree(ROOT, folder, ignore=outputs, dirs_exist_ok=True)
    run(sys.executable, folder / "x", "site")
