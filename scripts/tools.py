"""Finds the tools that the build needs, and installs the missing ones in the user's cache folder."""

from __future__ import annotations

import functools
import os
import re
import shutil
import sys
from pathlib import Path

from .process import ROOT, Env, on_path, output, run

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = USER_CACHE / "superstep"
NPM_BIN = ROOT / "node_modules" / ".bin"
# Rebuilding std for wasm threads leans on unstable flags, so that compiler is pinned.
WASM_RUST = "1.96.0"
WASM = "wasm32-unknown-unknown"
TRUNK = "0.21.14"
# The tool's version must be that of the crate.
[WASM_BINDGEN] = re.findall(r'name = "wasm-bindgen"\nversion = "(.*)"', (ROOT / "Cargo.lock").read_text())


def at_least(version: str, wanted: tuple[int, int]) -> bool:
    found = re.search(r"(\d+)\.(\d+)", version)
    return found is not None and (int(found[1]), int(found[2])) >= wanted


def conda() -> str | None:
    return next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)


def from_conda(name: str, program: str, packages: list[str], otherwise: str) -> Path:
    """The path of `program`, in a conda-forge environment of its own."""
    folder = CACHE / name
    if not (folder / "bin" / program).exists():
        manager = conda() or sys.exit(f"x: install {otherwise}, or else micromamba, mamba or conda, and run this again")
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(manager, "create", "--yes", "--quiet", "--prefix", folder, *channel, *packages)
    return folder / "bin" / program


def from_crates(crate: str, version: str, program: str, *options: str) -> Path:
    """The path of `program`: its makers' build if cargo-binstall is there to fetch it, and otherwise a quick one."""
    folder = CACHE / f"{program}-{version}"
    if not (folder / "bin" / program).exists():
        install = ["install", "--debug", "--config=profile.dev.debug=false", "--bin", program, *options]
        if shutil.which("cargo-binstall"):
            install = ["binstall", "--no-confirm"]
        run("cargo", *install, "--root", folder, f"{crate}@{version}", env=native_rust())
    return folder / "bin" / program


def from_pip(package: str, version: str) -> Env:
    """An environment in which Python can import the package, and its commands can be run."""
    folder = CACHE / f"{package}-{version}"
    if not folder.exists():
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, f"{package}=={version}.*")
    return {**on_path(folder / "bin"), "PYTHONPATH": str(folder)}


def from_system(package: str, names: list[str]) -> str | None:
    """The path of the first of these programs, after installing Debian's package if that is possible and needed."""
    if not any(map(shutil.which, names)) and shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "--quiet")
        run("apt-get", "install", "--yes", "--quiet", package, env={"DEBIAN_FRONTEND": "noninteractive"})
    return next(filter(None, map(shutil.which, names)), None)


def from_rustup() -> str:
    """The path of cargo, if rustup has or can get all that a wasm build needs."""
    components = ["rust-src", "clippy", "rustfmt"]
    has_toolchain = WASM_RUST in output("rustup", "toolchain", "list")
    installed = output("rustup", "component", "list", "--installed", "--toolchain", WASM_RUST) if has_toolchain else ""
    if not all(name in installed for name in [*components, WASM]):
        print(f"x: looking for Rust {WASM_RUST} with the wasm target", file=sys.stderr, flush=True)
        parts = ["--profile", "minimal", "--component", ",".join(components), "--target", WASM, "--no-self-update"]
        # It prints a summary if it succeeds.
        if not output("rustup", "toolchain", "install", WASM_RUST, *parts):
            return ""
    return output("rustup", "which", "--toolchain", WASM_RUST, "cargo")


def already_installed(program: str, version: str) -> Path | None:
    found = shutil.which(program)
    return Path(found) if found and version in output(found, "--version").split() else None


@functools.cache
def wasm_cargo() -> Path:
    if not (CACHE / f"rust-{WASM_RUST}").exists() and (cargo := from_rustup()):
        return Path(cargo)
    packages = [f"{package}={WASM_RUST}" for package in ["rust", "rust-src", f"rust-std-{WASM}"]]
    return from_conda(f"rust-{WASM_RUST}", "cargo", packages, "rustup")


def wasm_rust() -> Env:
    """An environment whose cargo can build for wasm."""
    return on_path(wasm_cargo().parent)


@functools.cache
def native_rust() -> Env:
    """The system's Rust if it is new enough, and otherwise the one for wasm."""
    is_enough = output("cargo", "clippy", "--version") and at_least(output("cargo", "--version"), (1, 95))
    return {} if is_enough else wasm_rust()


def trunk() -> Path:
    if found := already_installed("trunk", TRUNK):
        return found
    if conda():
        return from_conda(f"trunk-{TRUNK}", "trunk", [f"trunk={TRUNK}"], "Trunk")
    return from_crates("trunk", TRUNK, "trunk", "--locked")


def wasm_bindgen() -> Path:
    # It runs after every edit of the page, and spends its time in these crates.
    hot = ["walrus", "wasm-bindgen-cli-support", "wasm-encoder", "wasmparser"]
    options = ["--no-default-features", "--config=profile.dev.debug-assertions=false"]
    options += [f"--config=profile.dev.package.{crate}.opt-level=1" for crate in hot]
    found = already_installed("wasm-bindgen", WASM_BINDGEN)
    return found or from_crates("wasm-bindgen-cli", WASM_BINDGEN, "wasm-bindgen", *options)


@functools.cache
def node() -> Env:
    """An environment with Node.js and the commands of the project's npm packages."""
    folders = [NPM_BIN]
    if not at_least(output("node", "--version"), (20, 0)):
        folders.append(from_conda("node", "node", ["nodejs>=20"], "Node.js 20 or later").parent)
    installed = ROOT / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (ROOT / "package-lock.json").stat().st_mtime:
        run("npm", "ci", "--ignore-scripts", env=on_path(*folders))
    return on_path(*folders)


def graphviz() -> Env:
    found = from_system("graphviz", ["gvpr"]) or from_conda("graphviz", "gvpr", ["graphviz"], "Graphviz")
    return on_path(Path(found).parent)


def java() -> Path:
    """The folder of a Java for Spark."""
    found = from_system("default-jre-headless", ["java"]) or from_conda("java", "java", ["openjdk=17"], "Java 17")
    return Path(found).parent


def firefox() -> Env:
    found = from_system("firefox-esr", [os.environ.get("FIREFOX", "firefox"), "firefox-esr"])
    return {"FIREFOX": found or str(from_conda("firefox", "firefox", ["firefox"], "Firefox"))}


def browser() -> Env:
    """An environment for the browser tests. Without CHROMIUM in it, they use Playwright's own download."""
    if found := from_system("chromium", [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]):
        return {**node(), "CHROMIUM": found}
    run("playwright-core", "install", "chromium", env=node())
    return node()
