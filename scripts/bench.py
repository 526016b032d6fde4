"""Runs the engine and its peers side by side, and prints the tables of docs/benchmarks.md."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import build, site, threaded
from .process import ROOT, run, together
from .tools import browser, from_pip

FOLDER = ROOT / "target" / "bench"
RELEASE = ROOT / "target" / "release"
SHAPES = ["power-law", "grid"]
PATHS = ["bfs", "sssp", "wcc"]
# Each with its Pregel form.
OTHER_MODELS = {
    "gas-pagerank": "pagerank",
    "gas-sssp": "sssp",
    "gas-wcc": "wcc",
    "graphx-sssp": "sssp",
    "graphx-wcc": "wcc",
}
GRID_SIDE = 1415

Row = list[str]
# What a benchmark left as JSON.
Figures = dict[str, Any]


def prepare() -> None:
    build.everything(release=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    native = ["--release", "--package", "superstep-bench", "--bin", "bench", "--bin", "debugger", "--bin", "python"]
    together(lambda: threaded.build("bench", "host", FOLDER), lambda: build.cargo("build", *native))
    for name in ["signals", "channel", "decoders"]:
        shutil.copy(ROOT / "www" / "js" / f"{name}.js", FOLDER)
    site.bundle("benches/worker.js", "--format=esm", "--external:./bench.js", f"--outdir={FOLDER}")
    site.bundle("benches/peers.js", "--format=esm", f"--outdir={FOLDER}")


def write_large_grid() -> None:
    """Four million edges."""
    with (FOLDER / "large-grid.txt").open("w") as lines:
        for v in range(GRID_SIDE**2):
            lines.write(f"{v} {v + 1}\n" * ((v + 1) % GRID_SIDE > 0))
            lines.write(f"{v} {v + GRID_SIDE}\n" * (v + GRID_SIDE < GRID_SIDE**2))


def peak_bytes_an_edge(program: str, shape: str) -> float:
    """The whole command's peak resident memory, from reading the unweighted edge list to printing the summary."""
    graph = FOLDER / f"{shape}.txt"
    command: list[str | Path] = [RELEASE / "superstep", "run", program, graph, "--threads=2", "--max-supersteps=40"]
    command += ["--undirected"] * (shape == "large-grid")
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"x: {program} failed on {graph}")
    with graph.open("rb") as lines:
        return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / sum(1 for _ in lines)


def number(x: float) -> str:
    return f"{x:,.0f}" if x >= 100 else f"{x:.1f}" if x >= 10 else f"{x:.2f}"


def ms(seconds: float | None) -> str:
    return "" if seconds is None else number(seconds * 1000)


def target(what: str, figure: float, at_most: float) -> Row:
    return [what, number(figure), f"≤ {at_most}", "yes" if figure <= at_most else "**no**"]


def targets(native: Figures, chromium: Figures, memory: dict[tuple[str, str], float]) -> Iterator[Row]:
    seconds = {name: case["seconds"] for name, case in native.items()}

    def over_loop(program: str, shape: str, threads: str, limit: float) -> Row:
        own = seconds[f"{shape}.{program}"]
        return target(f"`{program}`, {shape}, {in_words(threads)}, over the loop", own[threads] / own["loop"], limit)

    def over_program(program: str, other: str, limit: float) -> Row:
        ours, theirs = (native[f"power-law.{name}"] for name in [program, other])
        unit = "triplets" if program.startswith("graphx") else "messages"
        ratio = ours["seconds"]["one"] / ours[unit] / (theirs["seconds"]["one"] / theirs["messages"])
        return target(f"`{program}`, time for each of its {unit}, over `{other}`", ratio, limit)

    for program in ["pagerank", "pagerank-loops"]:
        yield over_loop(program, "power-law", "one", 1.3)
        yield over_loop(program, "power-law", "two", 0.8)
        yield over_loop(program, "grid", "one", 2.5)
    yield from (over_loop(program, shape, "one", 3) for program in PATHS for shape in SHAPES)
    yield over_loop("label-propagation", "power-law", "one", 4)
    yield from (over_program(program, pregel, 2) for program, pregel in OTHER_MODELS.items())
    yield over_program("hits-tuples", "pagerank", 8)
    for shape in SHAPES:
        for threads in ["one", "two"]:
            ratio = chromium[f"{shape}.pagerank"][threads] / seconds[f"{shape}.pagerank"][threads]
            yield target(f"`pagerank`, {shape}, {in_words(threads)}, Chromium over native", ratio, 1.6)
    for place, own in [("native", seconds["general.pagerank"]), ("Chromium", chromium["general.pagerank"])]:
        yield target(f"`pagerank`, general interpreter, {place}, two threads over one", own["two"] / own["one"], 0.6)
    for mail, own in cases(seconds, "sparse"):
        ratio = own["million"] / own["thousand"]
        yield target(f"10 active vertices, {mail} mail, among a million over among a thousand", ratio, 3)
    for (program, shape), peak in memory.items():
        yield target(f"`{program}`, {shape}, peak bytes an edge", peak, 50)


def in_words(threads: str) -> str:
    return {"one": "one thread", "two": "two threads"}[threads]


def cases(figures: Figures, kind: str) -> Iterator[tuple[str, Figures]]:
    return ((name.removeprefix(f"{kind}."), case) for name, case in figures.items() if name.startswith(f"{kind}."))


def in_batches(native: Figures, peers: Figures) -> Iterator[Row]:
    for shape in SHAPES:
        for program, case in cases(native, shape):
            times = [case["seconds"].get(name) for name in ["one", "two", "loop", "petgraph"]]
            times += [peers[peer].get(f"{shape}.{program}") for peer in ["igraph", "networkx"]]
            counts = [f"{case[name]:,}" for name in ["supersteps", "messages"]]
            yield [f"`{program}`, {shape}", *counts, *map(ms, times)]


def general(native: Figures, chromium: Figures) -> Iterator[Row]:
    rows = [(f"`{program}`, native", case["seconds"]) for program, case in cases(native, "general")]
    for what, own in [*rows, ("`pagerank`, Chromium", chromium["general.pagerank"])]:
        yield [what, ms(own["batches"]), ms(own["one"]), ms(own["two"])]


def of_page(page: Figures) -> Iterator[Row]:
    frames = page["panning"]
    for peer, name, limit in [("cytoscape", "Cytoscape.js", 1), ("sigma", "sigma.js", 1)]:
        what = f"A frame while panning, {number(frames['ours'])} ms, over {name}'s {number(frames[peer])} ms"
        yield target(what, frames["ours"] / frames[peer], limit)
    yield ["A frame that only moves a canvas, ms", number(frames["floor"]), "", ""]
    visits = {
        "million": "A million edges on 125,000 vertices",
        "sparseMillion": "A million edges on 500,000 vertices",
        "tenMillion": "Ten million edges",
        "long": "100,000 supersteps",
    }
    for name, what in visits.items():
        yield target(f"{what}, longest task in ms (0: all under 50)", page[name]["longest"], 50)
    for part, what in [("page", "until the first screen is drawn"), ("all", "with the engine")]:
        for kind, size in page["download"][part].items():
            yield target(f"Download {what}, {kind}, MB", size / 1e6, 2.5)


def table(title: str, header: Row, rows: Iterable[Row]) -> None:
    rows = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"\n{title}\n")
    for first, *rest in rows:
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|", flush=True)


def bench() -> None:
    prepare()
    run(RELEASE / "bench", FOLDER)
    paths = [from_pip(*peer)["PYTHONPATH"] for peer in [("igraph", "1.0"), ("networkx", "3.4")]]
    run(sys.executable, "benches/python_peers.py", FOLDER, env={"PYTHONPATH": os.pathsep.join(paths)})
    run("node", "benches/browser.js", FOLDER, env=browser())
    write_large_grid()
    measured = [(program, shape) for shape in ["power-law", "large-grid"] for program in ["pagerank", *PATHS]]
    memory = {case: peak_bytes_an_edge(*case) for case in measured}
    native, peers, chromium = (
        json.loads((FOLDER / f"{name}.json").read_text()) for name in ["native", "peers", "browser"]
    )

    table("Targets", ["What", "Measured", "Target", "Met"], targets(native, chromium, memory))
    header = ["", "Supersteps", "Messages", "1 thread", "2 threads", "Loop", "petgraph", "igraph", "NetworkX"]
    table("Native, in milliseconds", header, in_batches(native, peers))
    graphs = {shape: chromium[f"{shape}.pagerank"] for shape in SHAPES} | {"a million edges": chromium["million"]}
    rows = [
        [f"`pagerank`, {name}", *map(ms, map(own.get, ["one", "two", "graphology"]))] for name, own in graphs.items()
    ]
    table(f"Chromium {chromium['version']}, in milliseconds", ["", "1 thread", "2 threads", "graphology"], rows)
    header = ["", "In batches", "General, 1 thread", "General, 2 threads"]
    table("The general interpreter, in milliseconds", header, general(native, chromium))
    rows = [
        [mail, *(number(case["seconds"][n] * 1e6) for n in ["thousand", "million"])]
        for mail, case in cases(native, "sparse")
    ]
    table("Microseconds a superstep with 10 active vertices", ["Mail", "Among a thousand", "Among a million"], rows)
    print(flush=True)
    run(RELEASE / "debugger")
    run(RELEASE / "python")
    run("node", "benches/page.js", FOLDER, env=browser())
    table("The page", ["What", "Measured", "Target", "Met"], of_page(json.loads((FOLDER / "page.json").read_text())))
