"""Turns a call's arguments into the command's, with the programs and the graph in memory."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _engine, _functions, _graphs
from ._answers import Record
from ._errors import InputError
from ._ids import Naming
from ._program import Program, dedented, is_text
from ._reading import Reading
from ._values import Decoder
from ._watch import Watch

#: What `False` means for these keywords.
OPPOSITES = {"combiner": "no-combiner", "header": "no-header", "directed": "undirected"}
FILE_KEYWORDS = ["format", "header", "no_header", "encoding", "decimal", "sheet"]


def flags(options: Mapping[str, Any]) -> list[str]:
    """A list repeats its flag, and a dict gives pairs."""
    arguments = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if name in ("help", "version", "json"):
            raise InputError(f"there is no keyword {name}=")
        if isinstance(value, bool):
            given = OPPOSITES.get(name) if not value else None if name == "combiner" else flag
            arguments += [f"--{given}"] if given else []
        elif isinstance(value, Mapping):
            arguments += [f"--{flag}={key}={joined(item)}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            arguments += [f"--{flag}={joined(item, '@')}" for item in value]
        elif value is not None:
            arguments.append(f"--{flag}={value}")
    return arguments


def joined(value: Any, between: str = ",") -> str:
    return between.join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)


class Request:
    """Takes from `options` the keywords that it deals with itself."""

    def __init__(self, program: Any, graph: Any, params: Any, options: dict[str, Any]) -> None:
        self.program = None if program is None else Program(program)
        self.shows_progress = bool(options.pop("progress", True))
        self.files: list[tuple[str, str]] = []
        self.graph: _engine.Graph | None = None
        self.naming = Naming()
        self.inputs: list[str] = []
        if self.program:
            self.inputs.append(self.program._scenario_path or self.add_file(self.program.file, self.program.text))
        if isinstance(graph, str | os.PathLike):
            path = os.path.expanduser(graph)
            self.inputs.append(os.path.join(".", path) if path.startswith("-") else path)
        elif graph is not None:
            if misplaced := [name for name in FILE_KEYWORDS if options.get(name) is not None]:
                raise InputError(f"{misplaced[0]}= is for a file, and this graph is in memory")
            built = _graphs.build(graph, Reading.take_from(options))
            self.graph, self.naming = built.graph, built.naming
            self.inputs.append("graph")
        if isinstance(assignment := options.get("partition"), Mapping):
            options["partition"] = self.add_partition(assignment.get("assignment", assignment))
        typed = self.program._typed(params, self.naming) if self.program else []
        self.params = [f"--param={name}={text}" for name, text in typed]

    def add_file(self, name: str, text: str) -> str:
        while name.startswith("-") or any(name == other and text != known for other, known in self.files):
            name = os.path.join(".", name)
        self.files.append((name, text))
        return name

    def add_program(self, program: Any, name: str) -> str | None:
        if program is None:
            return None
        other = Program(program, name)
        return self.add_file(other.file, other.text)

    def add_verifier(self, verify: Any) -> str | None:
        if callable(verify):
            return self.add_file("verify.py", _functions.write(verify, "verify")[0])
        if isinstance(verify, str) and is_text(verify):
            return self.add_file("verify.py", dedented(verify))
        return None if verify is None else os.fspath(verify)

    def add_partition(self, assignment: Mapping[Any, int]) -> str:
        are_text = self.naming.is_text or any(isinstance(id, str) for id in assignment)
        order = sorted(assignment, key=self.naming.name if are_text else int)
        return self.add_file("partition.txt", "".join(f"{assignment[id]}\n" for id in order))

    def watch(self) -> Watch:
        return Watch(self.shows_progress)

    def decoder(self) -> Decoder:
        return Decoder(self.naming.ids, self.program._classes if self.program else {})

    def load(self, options: Mapping[str, Any]) -> _engine.LoadedRun:
        arguments = ["run", *self.inputs, *self.params, *flags(options)]
        try:
            with self.watch() as watch:
                loaded = _engine.load(arguments, self.files, self.graph, watch)
        except InputError as error:
            for name in (name for name in options if f"unexpected argument '{name}='" in str(error)):
                if self.program and self.program._source.default_text(name) is not None:
                    raise InputError(f"`{name}` is a parameter: write params={{{name!r}: …}}") from None
            raise
        self.graph, self.naming.is_text = loaded.graph, loaded.has_text_ids
        return loaded

    def answer(self, command: str, options: Mapping[str, Any]) -> tuple[Record, str | None]:
        with self.watch() as watch:
            text, svg = _engine.answer(
                [command, *self.inputs, *self.params, *flags(options)], self.files, self.graph, watch
            )
        return json.loads(text, object_hook=Record), svg
