#!/usr/bin/env python3
"""Builds, serves and tests Superstep, installing what that takes. docs/building.md has more.

./x serve [--port N]   serve the page, and build it again after each edit
./x test [PART...]     run all checks, or only lint, rust, interop, browser, wheel, archive, or one file of tests
./x build              leave the optimised site in dist/, and a binary that serves it in target/release/
./x site               build only the optimised site
./x trunk ARGS...      run Trunk with its tools in place: `./x trunk build` is the quick build of the site
./x package            make an archive of the binary and the site
./x wheel              leave the Python package in target/wheels/
./x try-install [HOW]  install the last commit with cargo and with pip, and try it (slow)
./x bench              compare the engine with hand-written loops and other libraries, natively and in Chromium
./x bench build        time the builds that people wait for
./x bench python       time frames and Spark beside their usual ways
./x screenshot         draw the README's picture again
"""

import sys

from scripts import tasks

if __name__ == "__main__":
    command, *rest = sys.argv[1:] or ["help"]
    if command not in tasks.COMMANDS:
        sys.exit(__doc__)
    try:
        tasks.COMMANDS[command](rest)
    except KeyboardInterrupt:
        sys.exit(130)
