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
LOOPS = {"pagerank": "the serial loop", "bfs": "queue BFS", "sssp": "Dijkstra", "wcc": "the min-label loop"}

Row = list[str]
# What a benchmark left as JSON.
Figures = dict[str, Any]


def prepare() -> None:
    build.everything(release=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    native = ["--release", "--package", "superstep-bench", "--bin", "bench", "--bin", "debugger", "--bin", "python"]
    together(lambda: threaded.build("bench", "host", FOLDER), lambda: build.cargo("build", *native))
    shutil.copy(ROOT / "www" / "js" / "signals.js", FOLDER)
    site.bundle("benches/worker.js", "--format=esm", "--external:./bench.js", f"--outdir={FOLDER}")
    site.bundle("benches/peers.js", "--format=esm", f"--outdir={FOLDER}")


def peak_bytes_an_edge(program: str, shape: str) -> float:
    """The whole command's peak resident memory, from reading the unweighted edge list to printing the summary."""
    graph = FOLDER / f"{shape}.txt"
    command: list[str | Path] = [RELEASE / "superstep", "run", program, graph, "--threads", "2"]
    child = subprocess.Popen(command + ["--undirected"] * (shape == "grid"), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"x: {program} failed on {graph}")
    with graph.open("rb") as lines:
        return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / sum(1 for _ in lines)


def number(x: float) -> str:
    return f"{x:,.0f}" if x >= 100 else f"{x:.1f}" if x >= 10 else f"{x:.2f}"


def ms(seconds: float | None) -> str:
    return "" if seconds is None else number(seconds * 1000)


def target(what: str, figure: float, at_most: float | None = None, at_least: float = 0) -> Row:
    reach, met = (f"≤ {at_most}", figure <= at_most) if at_most else (f"≥ {at_least}", figure >= at_least)
    return [what, number(figure), reach, "yes" if met else "**no**"]


def targets(native: Figures, chromium: Figures, memory: dict[tuple[str, str], float]) -> Iterator[Row]:
    seconds = {name: case["seconds"] for name, case in native.items()}
    for program, loop in LOOPS.items():
        for shape in SHAPES:
            own, what = seconds[f"{shape}.{program}"], f"`{program}`, {shape}"
            limits = {"one": 1.5, "two": 0.9} if program == "pagerank" else {"one": 4}
            for threads, limit in limits.items():
                yield target(f"{what}, {in_words(threads)}, over {loop}", own[threads] / own["loop"], limit)
    for shape in SHAPES:
        for threads in ["one", "two"]:
            ratio = chromium[f"{shape}.pagerank"][threads] / seconds[f"{shape}.pagerank"][threads]
            yield target(f"`pagerank`, {shape}, {in_words(threads)}, Chromium over native", ratio, 2)
    for threads in ["one", "two"]:
        ratio = chromium["million"]["graphology"] / chromium["million"][threads]
        yield target(f"`pagerank`, a million edges, Chromium, graphology over {in_words(threads)}", ratio, at_least=25)
    for name, what in [("power-law", "power-law"), ("grid", "grid"), ("script", "scripted")]:
        own = chromium[f"{name}.pagerank"]
        yield target(f"`pagerank`, {what}, Chromium, one thread over two", own["one"] / own["two"], at_least=1.6)
    for program, own in cases(seconds, "script"):
        yield target(f"`{program}`, scripted over its twin", own["one"] / own["twin"], 100)
    for mail, own in cases(seconds, "sparse"):
        ratio = own["million"] / own["thousand"]
        yield target(f"10 active vertices, {mail} mail, among a million over among a thousand", ratio, 3)
    for (program, shape), peak in memory.items():
        yield target(f"`{program}`, {shape}, peak bytes an edge", peak, 40)


def in_words(threads: str) -> str:
    return {"one": "one thread", "two": "two threads"}[threads]


def cases(figures: Figures, kind: str) -> Iterator[tuple[str, Figures]]:
    return ((name.removeprefix(f"{kind}."), case) for name, case in figures.items() if name.startswith(f"{kind}."))


def compiled(native: Figures, peer: Figures) -> Iterator[Row]:
    for shape in SHAPES:
        for program in LOOPS:
            case = native[f"{shape}.{program}"]
            times = [case["seconds"].get(name) for name in ["one", "two", "loop", "rounds", "petgraph"]]
            counts = [f"{case[name]:,}" for name in ["supersteps", "messages"]]
            yield [f"`{program}`, {shape}", *counts, *map(ms, [*times, peer.get(f"{shape}.{program}")])]


def scripted(native: Figures, chromium: Figures) -> Iterator[Row]:
    rows = [(f"`{program}`, native", case["calls"], case["seconds"]) for program, case in cases(native, "script")]
    rows.append(("`pagerank`, Chromium", native["script.pagerank"]["calls"], chromium["script.pagerank"]))
    for what, calls, own in rows:
        rates = [f"{round(calls / own[threads], -3):,.0f}" for threads in ["one", "two"]]
        yield [what, ms(own["twin"]), ms(own["one"]), ms(own["two"]), *rates]


def of_page(page: Figures) -> Iterator[Row]:
    frames = page["panning"]
    for peer, name, limit in [("cytoscape", "Cytoscape.js", 0.2), ("sigma", "sigma.js", 1)]:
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
        yield target(f"{what}, longest task in ms (0: all under 50)", page[name]["longest"], 100)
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
    run(sys.executable, "benches/with_igraph.py", FOLDER, env=from_pip("igraph", "1.0"))
    run("node", "benches/browser.js", FOLDER, env=browser())
    memory = {(program, shape): peak_bytes_an_edge(program, shape) for shape in SHAPES for program in LOOPS}
    native, peer, chromium = (
        json.loads((FOLDER / f"{name}.json").read_text()) for name in ["native", "igraph", "browser"]
    )

    table("Targets", ["What", "Measured", "Target", "Met"], targets(native, chromium, memory))
    header = ["", "Supersteps", "Messages", "1 thread", "2 threads", "Loop", "Loop in rounds", "petgraph", "igraph"]
    table("Native, in milliseconds", header, compiled(native, peer))
    graphs = {shape: chromium[f"{shape}.pagerank"] for shape in SHAPES} | {"a million edges": chromium["million"]}
    rows = [
        [f"`pagerank`, {name}", *map(ms, map(own.get, ["one", "two", "graphology"]))] for name, own in graphs.items()
    ]
    table(f"Chromium {chromium['version']}, in milliseconds", ["", "1 thread", "2 threads", "graphology"], rows)
    header = ["", "Twin, ms", "1 thread, ms", "2 threads, ms", "Calls a second, 1 thread", "2 threads"]
    table("Scripts", header, scripted(native, chromium))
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
