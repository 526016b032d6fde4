"""The hooks of Trunk.toml. They add the engine's host, the scripts, the styles and the service worker to the page."""

from __future__ import annotations

import hashlib
import json
import os
import re
import secrets
import shutil
import sys
from pathlib import Path

from . import threaded, tools
from .process import ROOT, output, run

SCRIPTS = ["main", "bridge", "worker", "signals", "decoders", "painter"]
# The page and its threads must share one copy of each.
SHARED_MODULES = ["app", "host", "signals", "decoders", "workbook", "raster"]


def bundle(*arguments: str | Path) -> None:
    run("esbuild", "--bundle", "--minify", "--entry-names=[name]", "--log-level=warning", *arguments, env=tools.node())


def files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def prepare(_: Path) -> None:
    """Installs what the build lacks, also when Trunk was not started by ./x."""
    if not Path(output("rustc", "--print", "target-libdir", "--target", tools.WASM)).is_dir():
        run("rustup", "target", "add", tools.WASM)
    tools.wasm_rust()
    tools.node()
    if not tools.already_installed("wasm-bindgen", tools.WASM_BINDGEN):
        # Trunk looks here before it tries to download a second copy.
        mac = Path.home() / "Library" / "Caches" / "dev.trunkrs.trunk"
        cache = mac if sys.platform == "darwin" else tools.USER_CACHE / "trunk"
        folder = cache / f"wasm-bindgen-{tools.WASM_BINDGEN}"
        if not (folder / "wasm-bindgen").exists():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(tools.wasm_bindgen(), folder)


def host(stage: Path) -> None:
    is_release = os.environ["TRUNK_PROFILE"] == "release"
    threaded.build("host", "host" if is_release else "host-dev", stage)
    [pool_helper] = stage.glob("snippets/wasm-bindgen-rayon-*/src/workerHelpers.no-bundler.js")
    shutil.copy(ROOT / "www" / "js" / "pool.js", pool_helper)
    profile = "page" if is_release else "page-dev"
    threaded.build("workbook", profile, stage, threads=False)
    threaded.build("raster", profile, stage, "--features=worker", threads=False)


def assets(stage: Path) -> None:
    entries = [*(f"www/js/{name}.js" for name in SCRIPTS), "www/styles/style.css"]
    external = [f"--external:./{name}.js" for name in SHARED_MODULES]
    bundle(*entries, *external, "--format=esm", "--loader:.woff2=file", f"--outdir={stage}")


def version(stage: Path) -> None:
    """Moves all but the page into a folder that is named for the contents, so that no cache can mix two builds."""
    index = stage / "index.html"
    # Trunk leaves its own tag behind when it adds no script in its place.
    page = re.sub(r"\s*<link data-trunk[^>]*>\s*(?=\n)", "", index.read_text())
    headers = dict(line.split(": ", 1) for line in (ROOT / "www" / "headers.txt").read_text().splitlines())
    policy = headers.pop("Content-Security-Policy")
    if "__TRUNK_ADDRESS__" in page:
        # `trunk serve` has added a script that reloads the page after an edit.
        nonce = secrets.token_hex(16)
        page = page.replace("<script>", f'<script nonce="{nonce}">')
        policy = policy.replace("script-src", f"script-src 'nonce-{nonce}'")
    index.write_text(page.replace("{policy}", policy))

    digest = hashlib.sha256(b"".join(name.encode() + (stage / name).read_bytes() for name in files(stage)))
    folder = f"v-{digest.hexdigest()[:12]}"
    parts = [path for path in stage.iterdir() if path != index]
    (stage / folder).mkdir()
    for path in parts:
        path.rename(stage / folder / path.name)
    index.write_text(index.read_text().replace("{folder}", folder))

    site = {"folder": folder, "files": [f"{folder}/{name}" for name in files(stage / folder)], "headers": headers}
    bundle("www/service/service.js", f"--define:SITE={json.dumps(site)}", f"--outdir={stage}")


if __name__ == "__main__":
    hooks = {hook.__name__: hook for hook in [prepare, host, assets, version]}
    hooks[sys.argv[1]](Path(os.environ["TRUNK_STAGING_DIR"]))
