"""Programs that are written in a notebook's cells, run in IPython."""

import unittest

import superstep
from IPython.core.interactiveshell import InteractiveShell

PROGRAM = """
import math
from dataclasses import dataclass
from enum import Enum
from heapq import nsmallest as least

PARAMS = {"limit": math.inf}
AGGREGATORS = {"seen": (0, lambda a, b: a + b)}

class Side(Enum):
    NEAR = 1
    FAR = 2

@dataclass
class Found:
    hops: float
    side: Side

def init(vertex):
    return Found(0 if vertex.id == 1 else math.inf, Side.NEAR)

def compute(vertex, messages):
    hops = least(1, [vertex.value.hops, *messages])[0]
    if hops < vertex.value.hops or vertex.superstep == 0:
        vertex.value = Found(hops, side_of(hops))
        vertex.send_to_neighbors(hops + STEP)
    vertex.aggregate("seen", 1)
    vertex.vote_to_halt()
"""


class Cells(unittest.TestCase):
    def setUp(self):
        self.shell = InteractiveShell.instance()
        self.shell.reset()
        self.shell.showtraceback = lambda *_, **__: None
        self.cell("import superstep\n%reload_ext superstep")

    def cell(self, text):
        self.shell.run_cell(text, store_history=True).raise_error()
        return self.shell.user_ns

    def test_the_magic_keeps_a_program_and_errors_have_the_lines_of_the_cell(self):
        names = self.cell(
            "%%superstep mine\ndef compute(vertex, messages):\n    vertex.value = 6 // vertex.id\n"
            "    vertex.vote_to_halt()"
        )
        self.assertEqual(superstep.run(names["mine"], [(2, 3)]).values, {2: 3, 3: 2})
        with self.assertRaisesRegex(superstep.ProgramError, "mine.py:3"):
            superstep.run(names["mine"], [(0, 3)])
        with self.assertRaisesRegex(superstep.InputError, "mine.py:2"):
            self.cell("%%superstep mine\ndef compute(vertex, messages)")
        self.assertNotIn("mine", names)

    def test_a_function_brings_its_cell_its_helpers_and_its_classes(self):
        self.cell("STEP = 2\ndef side_of(hops):\n    return Side.FAR if hops > STEP else Side.NEAR")
        names = self.cell(PROGRAM)
        run = superstep.run(names["compute"], [(1, 2), (2, 3)])
        found, side = names["Found"], names["Side"]
        self.assertEqual(run.values, {1: found(0, side.NEAR), 2: found(2, side.NEAR), 3: found(4, side.FAR)})
        self.assertEqual((run.aggregators, run.params), ({"seen": 1}, {"limit": float("inf")}))

    def test_a_function_of_an_earlier_program_is_left_out(self):
        self.cell("def combine(a, b):\n    return 0\ndef init(vertex):\n    return 5")
        names = self.cell(
            "def count(vertex, messages):\n    vertex.value = len(messages)\n"
            "    if vertex.superstep == 0:\n        vertex.send_to_neighbors(1)\n    vertex.vote_to_halt()"
        )
        with self.assertWarnsRegex(superstep.SuperstepWarning, "is left out"):
            self.assertEqual(superstep.run(names["count"], [(1, 3), (2, 3)]).values[3], 2)
        self.assertEqual(superstep.run([names["count"], names["combine"]], [(1, 3), (2, 3)]).values[3], 1)

    def test_closures_and_processor_programs(self):
        names = self.cell("def scaled(k):\n    def main(bsp):\n        return k * bsp.pid\n    return main")
        self.assertEqual(superstep.run(names["scaled"](3), workers=2).values, {0: 0, 1: 3})

    def test_what_a_program_cannot_have_is_named(self):
        names = self.cell(
            "import numpy as np\ntable = np.eye(2)\n"
            "def a(vertex, messages):\n    return table\ndef b(vertex, messages):\n    return np.pi"
        )
        with self.assertRaisesRegex(superstep.InputError, "uses `table`, and a ndarray"):
            superstep.Program(names["a"])
        with self.assertRaisesRegex(superstep.InputError, "numpy"):
            superstep.Program(names["b"])
