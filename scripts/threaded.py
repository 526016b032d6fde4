"""Builds the wasm modules that run in workers. One with threads needs std rebuilt with atomics."""

from __future__ import annotations

import shutil
from pathlib import Path

from .process import ROOT, Env, run
from .tools import WASM, wasm_bindgen, wasm_rust

EXPORTS = ["__heap_base", "__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"]
LINK_ARGS = ["--shared-memory", "--import-memory", "--max-memory=2147483648", "-zstack-size=8388608"]
LINK_ARGS += [f"--export={name}" for name in EXPORTS]
# The places of panics would be 2% of the download.
FLAGS = ["-Ctarget-feature=+atomics,+bulk-memory,+simd128", "-Zlocation-detail=none"]
# Threads need a std with atomics, which must be rebuilt. A stable compiler does that under RUSTC_BOOTSTRAP.
THREADS: Env = {
    "RUSTC_BOOTSTRAP": "1",
    "CARGO_UNSTABLE_BUILD_STD": "std,panic_abort",
    "RUSTFLAGS": " ".join([*FLAGS, *(f"-Clink-arg={arg}" for arg in LINK_ARGS)]),
}


def cargo(command: str, name: str, profile: str, *args: str, threads: bool = True) -> None:
    which = ["--package", f"superstep-{name}", "--target", WASM, "--profile", profile]
    env = wasm_rust() | (THREADS if threads else {})
    run("cargo", command, "--locked", *which, "--target-dir", "target", *args, env=env)


def build(name: str, profile: str, into: Path, *args: str, threads: bool = True) -> None:
    """Leaves NAME.js and NAME_bg.wasm, and with threads the pool's worker, in the folder."""
    # Cargo would skip link-time optimisation for a crate that its manifest made an rlib too.
    cargo("rustc", name, profile, "--lib", "--crate-type=cdylib", *args, threads=threads)
    built = ROOT / "target" / WASM / profile / f"superstep_{name}.wasm"
    bound = built.with_suffix(".bound")
    script = bound / f"{name}.js"
    if not script.exists() or script.stat().st_mtime < built.stat().st_mtime:
        shutil.rmtree(bound, ignore_errors=True)
        flags = ["--target", "web", "--no-typescript", "--remove-name-section", "--out-name", name]
        run(wasm_bindgen(), built, *flags, "--out-dir", bound)
    shutil.copytree(bound, into, dirs_exist_ok=True)
