"""The cell magic `%%superstep`."""

from __future__ import annotations

import sys
from typing import Any

from ._errors import InputError
from ._program import Program


def load_ipython_extension(shell: Any) -> None:
    def superstep(line: str, cell: str) -> None:
        """Keeps the cell as a program, in the variable that follows `%%superstep`, or else in `program`."""
        name = line.strip() or "program"
        if not name.isidentifier():
            raise InputError(f"after %%superstep comes the name of a variable for the program, not {name!r}")
        # An old program must not run in place of one that does not load.
        if isinstance(shell.user_ns.get(name), Program):
            del shell.user_ns[name]
        # The magic's own line is kept as a comment, so that the lines have the cell's numbers.
        shell.user_ns[name] = Program(f"# {name}\n{cell}", name)

    shell.register_magic_function(superstep, "cell")


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def register_in_running_shell() -> None:
    if shell := running_shell():
        load_ipython_extension(shell)
