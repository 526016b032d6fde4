"""The package's functions. Each takes the flags of its command as keywords, with `_` for `-`."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from typing import Any

from ._answers import Chain, Diagnosis, Partition, Sweep
from ._errors import InputError
from ._request import Request
from ._run import Run, chain

Params = Mapping[str, Any] | None


def request_for(program: Any, graph: Any, params: Params, options: dict[str, Any]) -> Request:
    if program is None:
        raise InputError("a program is a name of the catalogue, a path, its text, or its functions, not None")
    return Request(program, graph, params, options)


def run(program: Any, graph: Any = None, params: Params = None, **options: Any) -> Run:
    """Runs a program to its end. A processor program needs no graph.

    `program` is a name of the catalogue, a path, its text, or its functions. `graph` is a path, an example's name, a
    NetworkX or igraph graph, a data frame of edges, a SciPy sparse matrix, or a list of tuples.
    """
    request = request_for(program, graph, params, options)
    return Run(request, request.load(options))


def why(
    program: Any, graph: Any, vertex: Hashable, superstep: int | None = None, params: Params = None, **options: Any
) -> Chain:
    """Traces a vertex's value, after that superstep or else at the end, back to its first cause."""
    request = request_for(program, graph, params, options)
    return chain(request, request.load(options), vertex, superstep)


def check(
    program: Any, graph: Any = None, against: Any = None, params: Params = None, verify: Any = None, **options: Any
) -> Diagnosis:
    """Looks for faults in a program, and for differences from the program `against`."""
    request = request_for(program, graph, params, options)
    own = {name: options.pop(name) for name in ("tolerance", "compare", "shrink", "shrink_seconds") if name in options}
    # Only the graph as loaded tells whether its ids are integers.
    request.load(options)
    others = {"against": request.add_program(against, "against"), "verify": request.add_verifier(verify)}
    diagnosis, id = Diagnosis(request.answer("check", options | own | others)[0]), request.naming.id
    for finding in diagnosis.findings:
        finding.update(vertex=id(finding.vertex), vertices=[id(name) for name in finding.vertices])
    if smallest := diagnosis.get("smallest"):
        edges = [(id(source), id(target), weight) for source, target, weight in smallest.edges]
        by_id = {key: {id(name): item for name, item in smallest[key].items()} for key in ("values", "labels")}
        smallest.update(by_id, vertices=[id(name) for name in smallest.vertices], edges=edges)
    return diagnosis


def partition(graph: Any, workers: int = 4, partition: Any = "hash", **options: Any) -> Partition:
    """Puts a graph's vertices on workers. The result can be the `partition` of a run."""
    options |= {"workers": workers, "partition": options.pop("method", partition)}
    request = Request(None, graph, None, options)
    result = Partition(request.answer("partition", options)[0])
    if request.graph is None:
        plain_integer = re.compile(r"0|-?[1-9]\d{0,18}", re.ASCII)
        request.naming.is_text = not all(map(plain_integer.fullmatch, result.assignment))  # type: ignore[arg-type]
    result["assignment"] = {request.naming.id(str(name)): worker for name, worker in result.assignment.items()}
    return result


def sweep(
    program: Any,
    graph: Any = None,
    vary: Any = None,
    params: Params = None,
    against: Any = None,
    against_params: Params = None,
    **options: Any,
) -> Sweep:
    """Runs a program for each combination of `vary`, such as `{"workers": [1, 2, 4]}`, to show how its cost scales."""
    request = request_for(program, graph, params, options)
    second = request.add_program(against, "against")
    answer, svg = request.answer("sweep", options | {"vary": vary, "against": second, "against_param": against_params})
    result = Sweep(answer)
    result._svg = svg or ""
    return result
