"""What the tests of the Python package share."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).parent / "superstep"


def command(*arguments):
    return json.loads(subprocess.run([COMMAND, *map(str, arguments), "--json"], capture_output=True, check=False).stdout)


def report(expression):
    """A program whose result is this expression."""
    return f"def compute(vertex, messages):\n    vertex.value = {expression}\n    vertex.vote_to_halt()\n"
