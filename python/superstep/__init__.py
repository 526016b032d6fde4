"""Run, check and debug Bulk Synchronous Parallel (Pregel) programs.

>>> import superstep
>>> superstep.run("sssp", [("A", "B", 7), ("B", "C", 2)], params={"source": "A"}).values
{'A': 0.0, 'B': 7.0, 'C': 9.0}
"""

from ._answers import Chain, Diagnosis, Partition, Record, Sweep
from ._api import check, partition, run, sweep, why
from ._engine import VERSION as __version__
from ._engine import catalogue
from ._errors import Error, InputError, ProgramError, SuperstepWarning
from ._magic import load_ipython_extension, register_in_running_shell
from ._program import Program
from ._run import Run

__all__ = [
    "Chain",
    "Diagnosis",
    "Error",
    "InputError",
    "Partition",
    "Program",
    "ProgramError",
    "Record",
    "Run",
    "SuperstepWarning",
    "Sweep",
    "__version__",
    "catalogue",
    "check",
    "load_ipython_extension",
    "partition",
    "run",
    "sweep",
    "why",
]

# Tracebacks and pickles then have the public names.
for _kind in (Error, InputError, ProgramError, SuperstepWarning):
    _kind.__module__ = __name__

register_in_running_shell()
