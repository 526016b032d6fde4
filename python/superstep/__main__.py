"""The `superstep` command."""

import signal
import sys

from . import _engine
from ._site import site_files


def main() -> None:
    # Python's own handler would wait for the command to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_engine.command(["superstep", *sys.argv[1:]], site_files() if "serve" in sys.argv else {}))


if __name__ == "__main__":
    main()
