"""Times igraph and NetworkX on the graphs that the native benchmark left in a folder, and leaves peers.json there."""

import json
import math
import sys
import time
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import igraph
import networkx

ROUNDS = 3


def floats(path: Path) -> list[float]:
    return array("d", path.read_bytes()).tolist()


def smallest_ids(membership: list[int]) -> list[int]:
    smallest: dict[int, int] = {}
    return [smallest.setdefault(component, vertex) for vertex, component in enumerate(membership)]


def time_igraph(folder: Path, shape: str, directed: bool) -> dict[str, float]:
    graph = igraph.Graph.Read_Edgelist(str(folder / f"{shape}.txt"), directed=directed)
    graph.es["weight"] = floats(folder / f"{shape}.weights")
    # Each call, and how to read its result as the engine's values.
    calls: dict[str, tuple[Callable[[igraph.Graph], Any], Callable[[Any], Sequence[float]]]] = {
        "bfs": (lambda graph: graph.distances(0)[0], list),
        "sssp": (lambda graph: graph.distances(0, weights="weight", algorithm="dijkstra")[0], list),
        "wcc": (lambda graph: igraph.GraphBase.connected_components(graph, "weak"), smallest_ids),
    }
    seconds: dict[str, float] = {}
    for program, (call, as_values) in calls.items():
        name = f"{shape}.{program}"
        for _ in range(ROUNDS):
            # A graph remembers that it is connected, so each round gets a copy that has not been asked.
            fresh, started = graph.copy(), time.perf_counter()
            result = call(fresh)
            seconds[name] = min(seconds.get(name, math.inf), time.perf_counter() - started)
        if as_values(result) != floats(folder / name):
            sys.exit(f"igraph's values for {name} differ from the engine's")
    return seconds


def time_networkx(folder: Path, shape: str, directed: bool) -> dict[str, float]:
    graph = networkx.DiGraph() if directed else networkx.Graph()
    ends = (map(int, line.split()) for line in (folder / f"{shape}.txt").read_text().splitlines())
    weights = floats(folder / f"{shape}.weights")
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in zip(ends, weights))
    components = networkx.weakly_connected_components if directed else networkx.connected_components
    calls: dict[str, Callable[[], dict[int, float]]] = {
        "bfs": lambda: networkx.single_source_shortest_path_length(graph, 0),
        "sssp": lambda: networkx.single_source_dijkstra_path_length(graph, 0),
        "wcc": lambda: {vertex: least for part in components(graph) for least in [min(part)] for vertex in part},
    }
    seconds: dict[str, float] = {}
    for program, call in calls.items():
        name, started = f"{shape}.{program}", time.perf_counter()
        result = call()
        seconds[name] = time.perf_counter() - started
        if [result.get(vertex, math.inf) for vertex in range(len(graph))] != floats(folder / name):
            sys.exit(f"NetworkX's values for {name} differ from the engine's")
    return seconds


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    figures = {
        peer: measure(folder, "power-law", directed=True) | measure(folder, "grid", directed=False)
        for peer, measure in {"igraph": time_igraph, "networkx": time_networkx}.items()
    }
    (folder / "peers.json").write_text(json.dumps(figures))
