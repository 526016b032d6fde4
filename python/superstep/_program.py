"""A program, in whichever form it was given."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from . import _engine, _functions
from ._errors import InputError
from ._ids import Naming
from ._values import plain


class Program:
    """A program that loads. It is made from a name of the catalogue, a path, its text, or its functions."""

    def __init__(self, program: Any, name: str = "program") -> None:
        self._classes: dict[str, type] = {}
        self._scenario_path: str | None = None
        if isinstance(program, Program):
            vars(self).update(vars(program))
        elif isinstance(program, os.PathLike) or (isinstance(program, str) and not is_text(program)):
            path = os.fspath(program)
            self._source = _engine.Source.find(os.path.expanduser(path))
            self._scenario_path = path if path.lower().endswith(".json") else None
        elif isinstance(program, str):
            self._source = _engine.Source(f"{name}.py", dedented(program))
        elif callable(program) or isinstance(program, list | tuple | Mapping | type(os)):
            text, self._classes = _functions.write(program)
            self._source = _engine.Source(f"{name}.py", text)
        else:
            kinds = "a name of the catalogue, a path, its text, or its functions"
            raise InputError(f"a program is {kinds}, not {type(program).__name__}")

    @property
    def file(self) -> str:
        """What errors call it."""
        return self._source.file

    @property
    def text(self) -> str:
        return self._source.text

    def _typed(self, params: Any, naming: Naming) -> list[tuple[str, str]]:
        """The parameters as they would be typed."""
        if not isinstance(params, Mapping | None):
            raise InputError(f"params is a dict, not {type(params).__name__}")
        given = [(str(name), value) for name, value in (params or {}).items() if name != "source" or value is not None]
        return [(name, self._source.param_text(name, naming.in_param(name, value), plain)) for name, value in given]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Program {self.file}, {len(self.text.splitlines())} lines>"


def is_text(program: str) -> bool:
    return "\n" in program or re.match(r"\s*def \w+\(", program) is not None


def dedented(text: str) -> str:
    """A text that stands in an indented block of the caller's code is indented as a whole."""
    return textwrap.dedent(text) if re.match(r"(\s*\n)?[ \t]+\S", text) else text
