"""Calls the command, which $SUPERSTEP names, and Graphviz."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = Path(os.environ["SUPERSTEP"]).resolve()


def seeded(stream):
    return random.Random(f"{os.environ.get('SUPERSTEP_SEED', '')}/{stream}")


class FolderTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout.decode()

    def superstep(self, *arguments):
        return json.loads(self.call(BINARY, *arguments, "--json"))

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8", newline="")

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def graphviz(self, name):
        """The file as Graphviz reads it: its status, each vertex's value, and each edge's ends and weight."""
        script = """
            BEG_G { printf("%d\037%s\036", isDirect($G), hasAttr($G, "status") ? aget($G, "status") : ""); }
            N { printf("%s\037%s\036", $.name, hasAttr($, "value") ? aget($, "value") : ""); }
            E { printf("%s\037%s\037%s\036", $.tail.name, $.head.name, hasAttr($, "weight") ? aget($, "weight") : ""); }
        """
        (directed, status), *rows = (row.split("\037") for row in self.call("gvpr", script, name).split("\036")[:-1])
        values = dict(row for row in rows if len(row) == 2)
        edges = [(row[0], row[1], float(row[2] or 1)) for row in rows if len(row) == 3]
        return directed == "1", status, values, edges
