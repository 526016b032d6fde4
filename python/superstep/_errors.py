"""The package's exceptions and its warning."""

from __future__ import annotations

import importlib
import re
import sys
import warnings
from collections.abc import Callable, Hashable
from os import PathLike
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from . import _engine


class SuperstepWarning(UserWarning):
    """A doubt about the input, or a run that was cut off."""


class Error(Exception):
    """`file` and `line` are the place in the program or the graph's file, where that is known."""

    file: str | None = None
    line: int | None = None


class InputError(Error, ValueError):
    """A bad graph or keyword, or a program that does not load."""


class ProgramError(Error):
    """A program failed while it ran. For a call of `compute` on Spark, this also has all that the call saw."""

    superstep: int | None = None
    vertex: Hashable = None
    value: Any = None
    edges: list[tuple[Any, Any]] | None = None
    inbox: list[Any] | None = None
    aggregates: dict[str, Any] | None = None
    _scenario: Callable[[], str] | None = None

    def scenario(self) -> str:
        """The text of a scenario file that stands at the failure."""
        if self._scenario is None:
            raise InputError("there is nothing to replay: on Spark, only a call of compute is kept")
        return self._scenario()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a scenario that the page and the command open."""
        _engine.write_file(path, self.scenario())

    def show(self, height: int = 620) -> Any:
        """Puts the page in the notebook, at the failure."""
        return widget_module().show(self.scenario(), None, height)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, {key: value for key, value in vars(self).items() if key != "_scenario"}


def optional(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install {extra}") from error


def widget_module() -> ModuleType:
    optional("anywidget", "anywidget")
    return importlib.import_module("superstep._widget")


def with_keywords(text: str) -> str:
    """The engine's messages name the command's flags. Here those are keywords."""

    def remedy(match: re.Match[str]) -> str:
        name, value = match[1].replace("-", "_"), match[2]
        return f"add {name}={value.strip(chr(39))!r}" if value else f"add {name}=True"

    text, marker, traceback = text.partition("\nTraceback (most recent call last):")
    text = re.sub(r"add --([a-z-]+)(?: ('.*'|[\w.-]+))?$", remedy, text, flags=re.MULTILINE)
    flag = r"(?<![\w-])--([a-z]+(?:-[a-z]+)*|L)\b(?: <[^>]+>| (?=\d))?"
    return re.sub(flag, lambda match: match[1].replace("-", "_") + "=", text) + marker + traceback


def from_engine(text: str, while_running: bool, place: dict[str, Any]) -> Error:
    error = ProgramError(text) if while_running else InputError(with_keywords(text))
    vars(error).update(place)
    return error


def warn(text: str) -> None:
    """Points at the user's line, however deep in the package this is called."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(Path(__file__).parent):
        frame, level = frame.f_back, level + 1
    warnings.warn(with_keywords(text), SuperstepWarning, stacklevel=level)
