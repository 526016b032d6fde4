"""Writes a program's text from functions that the caller has defined, with all that those use."""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import linecache
import sys
import textwrap
import types
from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import InputError, warn

MAIN_FUNCTIONS = {
    "compute": ["init", "combine", "output", "master", "idle"],
    "apply": ["init", "gather", "merge", "scatter", "output", "master", "idle"],
    "vprog": ["init", "send_msg", "merge_msg", "output"],
    "main": [],
    "verify": [],
}
FUNCTIONS = {*MAIN_FUNCTIONS, *(name for names in MAIN_FUNCTIONS.values() for name in names)}
DECLARATIONS = ["PARAMS", "AGGREGATORS", "UNDIRECTED", "MISSING", "GATHER_EDGES", "SCATTER_EDGES"]
DECLARATIONS += ["INITIAL_MESSAGE", "ACTIVE_DIRECTION"]


def cell_of(function: Any) -> ast.Module:
    """The notebook's cell, or the file, that defines it."""
    lines = linecache.getlines(function.__code__.co_filename, function.__globals__)
    if not lines:
        raise InputError(f"Python has not kept the source of {function.__name__}: give the program as text")
    return ast.parse("".join(lines))


def parts_of(given: Any, main: str) -> dict[str, Any]:
    """The program's top-level names. A function alone brings the others that were defined beside it."""
    if isinstance(given, Mapping):
        return dict(given)
    if isinstance(given, type | types.ModuleType):
        return {name: getattr(given, name) for name in vars(given) if name in FUNCTIONS or name in DECLARATIONS}
    functions = [given] if callable(given) else list(given)
    if not functions or not all(map(inspect.isfunction, functions)):
        raise InputError("a program is a name of the catalogue, a path, its text, or its functions")
    parts = {function.__name__: function for function in functions}
    unknown = [name for name in parts if name not in FUNCTIONS]
    if len(unknown) == 1 and not parts.keys() & MAIN_FUNCTIONS.keys():
        function = parts.pop(unknown[0])
        parts["main" if function.__code__.co_argcount == 1 and main == "compute" else main] = function

    role = next((name for name in MAIN_FUNCTIONS if name in parts), None)
    if role is None or role == "verify" or "<locals>" in parts[role].__qualname__:
        return parts
    namespace, cell = parts[role].__globals__, cell_of(parts[role])
    written = {node.name for node in cell.body if isinstance(node, ast.FunctionDef)}
    assignments = (node for node in cell.body if isinstance(node, ast.Assign | ast.AnnAssign))
    written |= {it.id for node in assignments for it in ast.walk(node) if isinstance(it, ast.Name)}
    for name in [*(MAIN_FUNCTIONS[role] if len(functions) == 1 else []), *DECLARATIONS]:
        if name in parts or name not in namespace or (name in FUNCTIONS and not inspect.isfunction(namespace[name])):
            continue
        if name in written:
            parts[name] = namespace[name]
        else:
            warn(f"`{name}` is left out, since it is not defined beside `{role}`. To choose, pass a dict of the parts")
    return parts


def global_names(code: types.CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from global_names(inner)


def scope_of(function: Any) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {**function.__globals__, **{name: cell.cell_contents for name, cell in cells}}


def class_source(kind: type) -> str:
    """`inspect` cannot find a class of a notebook, which has no file."""
    files = [it.__code__.co_filename for it in vars(kind).values() if inspect.isfunction(it)]
    files += [getattr(sys.modules.get(kind.__module__), "__file__", None) or ""]
    texts = ["".join(linecache.getlines(file)) for file in files]
    texts += reversed(getattr(sys.modules.get(kind.__module__), "In", []))
    for text in (text for text in texts if f"class {kind.__name__}" in text):
        try:
            nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ClassDef)]
        except SyntaxError:
            continue
        for node in (node for node in reversed(nodes) if node.name == kind.__name__):
            first = min([node.lineno, *(it.lineno for it in node.decorator_list)])
            return textwrap.dedent("\n".join(text.splitlines()[first - 1 : node.end_lineno]))
    raise InputError(f"Python has not kept the source of the class {kind.__name__}: give the program as text")


def function_source(function: Any) -> str:
    cell_of(function)
    if function.__name__ != "<lambda>":
        return textwrap.dedent(inspect.getsource(function))
    code = function.__code__
    found = [
        it for it in ast.walk(cell_of(function)) if isinstance(it, ast.Lambda) and it.lineno == code.co_firstlineno
    ]
    if len(found) != 1:
        raise InputError(f"line {code.co_firstlineno} has several lambdas: define this one with `def`")
    return ast.unparse(found[0])


def is_standard(value: Any) -> bool:
    module = getattr(value, "__module__", None) or type(getattr(value, "__self__", None)).__module__
    return module.split(".")[0].lstrip("_") in sys.stdlib_module_names and module != "__main__"


class Writer:
    """Each definition comes after those that it needs."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self.parts = parts
        self.imports: list[str] = []
        self.blocks: list[str] = []
        self.defined: dict[str, Any] = {}
        self.classes: dict[str, type] = {}

    def define(self, name: str, value: Any) -> None:
        value = self.parts.get(name, value) if name in DECLARATIONS else value
        if name in self.defined:
            if self.defined[name] is not value and self.defined[name] != value:
                raise InputError(f"the program's functions mean two different things by `{name}`")
            return
        self.defined[name] = value
        if isinstance(value, types.ModuleType):
            self.imports.append(f"import {value.__name__}" + f" as {name}" * (name != value.__name__))
        elif (
            callable(value) and hasattr(value, "__name__") and is_standard(value) and not hasattr(value, "__wrapped__")
        ):
            module = (value.__module__ or type(value.__self__).__module__).lstrip("_")
            if module == "builtins":
                self.blocks.append(f"{name} = {value.__name__}")
            else:
                self.imports.append(f"from {module} import {value.__name__}" + f" as {name}" * (name != value.__name__))
        elif isinstance(value, type) and hasattr(value, "_fields") and value.__bases__ == (tuple,):
            self.add_named_tuple(name, value)
        elif isinstance(value, type):
            self.classes[value.__name__] = value
            self.add(name, value.__name__, class_source(value), vars(sys.modules[value.__module__]))
        elif callable(value) and inspect.isfunction(function := inspect.unwrap(value)):
            self.add(name, function.__name__, function_source(function), scope_of(function), function.__code__)
        else:
            self.blocks.append(f"{name} = {self.literal(name, value)}")

    def add_named_tuple(self, name: str, kind: Any) -> None:
        self.classes[kind.__name__] = kind
        if getattr(kind, "__annotations__", None):
            return self.add(name, kind.__name__, class_source(kind), vars(sys.modules[kind.__module__]))
        self.imports.append("import collections")
        defaults = self.literal(name, list(kind._field_defaults.values()))
        self.blocks.append(f"{name} = collections.namedtuple({kind.__name__!r}, {kind._fields}, defaults={defaults})")

    def add(self, name: str, own: str, source: str, scope: Mapping[str, Any], code: Any = None) -> None:
        used = [*global_names(compile(source, own, "exec", dont_inherit=True)), *(code.co_freevars if code else ())]
        for other in dict.fromkeys(used):
            is_usual = other in vars(builtins) and scope.get(other) is vars(builtins)[other]
            if other in scope and other != own and not other.startswith("__") and not is_usual:
                self.define(other, scope[other])
        if own == "<lambda>":
            return self.blocks.append(f"{name} = {source}")
        if own != name and name in FUNCTIONS and own not in used:
            source, own = source.replace(f"def {own}", f"def {name}", 1), name
        self.blocks.append(source.rstrip() + f"\n{name} = {own}" * (own != name))

    def literal(self, name: str, value: Any) -> str:
        value = value.item() if hasattr(value, "item") and getattr(value, "ndim", 1) == 0 else value
        if type(value) is float and value - value != 0:
            return f"float({str(value)!r})"
        if value is None or type(value) in (bool, int, float, str, range):
            return repr(value)
        if type(value) is dict:
            pairs = (f"{self.literal(name, key)}: {self.literal(name, item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        if type(value) in (list, tuple, set, frozenset):
            items = ", ".join(self.literal(name, item) for item in value)
            forms: dict[type, str] = {list: f"[{items}]", tuple: f"({items}{',' * (len(value) == 1)})"}
            return forms.get(type(value), f"{type(value).__name__}([{items}])")
        if callable(value) and hasattr(value, "__name__"):
            own = f"{name.lower()}_{len(self.defined)}" if value.__name__ == "<lambda>" else value.__name__
            if vars(builtins).get(own) is not value:
                self.define(own, value)
            return str(own)
        message = f"the program uses `{name}`, and a {type(value).__name__} cannot be written into its text"
        raise InputError(f"{message}\n  A program sees numbers, text, their containers, functions and classes.")


def write(given: Any, main: str = "compute") -> tuple[str, dict[str, type]]:
    """The text, and the caller's classes that it defines."""
    parts = parts_of(given, main)
    writer = Writer(parts)
    for name in sorted(parts, key=lambda name: name not in DECLARATIONS):
        writer.define(name, parts[name])
    blocks = ["\n".join(dict.fromkeys(writer.imports)), *writer.blocks]
    return "\n\n".join(filter(None, blocks)) + "\n", writer.classes
