"""run, why, check, partition and sweep, against the command."""

import collections
import contextlib
import io
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import networkx as nx
import superstep
from support import command, report

ENDLESS = "def compute(vertex, messages):\n    if vertex.superstep == 0:\n        print('going')\n"
DIVIDES = "def compute(vertex, messages):\n    vertex.value = 1 / (vertex.out_degree - vertex.superstep)\n"


class Calls(unittest.TestCase):
    def test_each_kind_of_program_counts_as_in_the_command(self):
        cases = [
            (
                ["pagerank", "web"],
                {"workers": 3, "g": 2, "L": 7, "combiner": False},
                "--workers=3 --g=2 --L=7 --no-combiner",
            ),
            (
                ["gas-sssp", "karate"],
                {"schedule": "async", "order": "random", "seed": 4},
                "--schedule=async --order=random --seed=4",
            ),
            (["pagerank-graphx", "web"], {"partition": "range"}, "--partition=range"),
            (["bsp-inner-product"], {"workers": 8, "params": {"n": 64}}, "--workers=8 --param=n=64"),
            (["wcc", "grid:100"], {"checkpoint_every": 2, "fail": [(1, 3)]}, "--checkpoint-every=2 --fail=1@3"),
        ]
        for inputs, options, flags in cases:
            with self.subTest(inputs):
                run, expected = superstep.run(*inputs, **options), command("run", *inputs, *flags.split())
                for key in ("steps", "cost", "status", "supersteps", "updates", "aggregators", "recoveries"):
                    self.assertEqual(getattr(run, key), expected[key])
                self.assertEqual({str(id): value for id, value in run.values.items()}, expected["values"])

    def test_values_are_those_that_python_makes(self):
        expression = (
            "[None, 1.0, -inf, 3**9000, (1, [2]), {1, 2}, {(1, 2): frozenset('a')}, Counter('aab'), deque([1])]"
        )
        run = superstep.run(f"from collections import Counter, deque\n{report(expression)}", [(1, 2)])
        expected = eval(expression, {"inf": float("inf"), **vars(collections)})
        self.assertEqual(run.values[1], expected)
        self.assertEqual(list(map(type, run.values[1])), list(map(type, expected)))

    def test_records_become_columns(self):
        text = "from dataclasses import dataclass\n@dataclass\nclass Seen:\n    hops: int\n    by: str\n"
        run = superstep.run(text + report("Seen(vertex.out_degree, 'x')"), [(1, 2)])
        self.assertEqual((run.values[1].hops, type(run.values[1]).__name__), (1, "Seen"))
        self.assertEqual(run.to_pandas().to_dict("list"), {"id": [1, 2], "hops": [1, 0], "by": ["x", "x"]})

    def test_parameters_keep_their_types(self):
        text = "PARAMS = {'a': None, 'b': 'x', 'c': [], 'd': 1}\n" + report("PARAMS")
        for value in ("007", " a", "python:1", None, True, 1.0, 10**30, [1, "2"], (1,), {"k": {1.5}}):
            params = dict.fromkeys("abc", value) | {"d": 2.5}
            self.assertEqual(repr(superstep.run(text, [(1, 2)], params).values[1]), repr(params))

    def test_why_and_check_name_vertices_as_they_were_given(self):
        grid = nx.grid_2d_graph(1, 4)
        chain = superstep.run("sssp", grid, params={"source": (0, 1)}).why((0, 3))
        self.assertEqual([(link.vertex, link.value) for link in chain], [((0, 1), 0), ((0, 2), 1), ((0, 3), 2)])
        self.assertEqual(
            [link.text for link in superstep.why("sssp", "detour", "F")],
            [link["text"] for link in command("why", "sssp", "detour", "--vertex=F")["chain"]],
        )

        self.assertTrue(superstep.check("gas-sssp", grid, against="sssp").ok)
        found = superstep.check("bfs", [((1,), (2,), 5), ((2,), (3,), 1)], against="sssp", shrink=True)
        self.assertEqual((found.findings[0].kind, found.findings[0].vertex), ("differs", (2,)))
        self.assertEqual([edge[:2] for edge in found.smallest.edges], [((1,), (2,))])

        def verify(graph, values):
            return len(set(values.values())) == 2

        self.assertEqual([it.kind for it in superstep.check("wcc", "karate", verify=verify).findings], ["fails-verify"])

    def test_a_partition_has_the_cut_that_networkx_counts_and_can_be_run_on(self):
        graph = nx.grid_2d_graph(12, 12)
        found = superstep.partition(graph, workers=2, partition="multilevel")
        self.assertEqual(found.cut, nx.cut_size(graph, [id for id in graph if found.assignment[id] == 0]))
        run = superstep.run("pagerank", graph, workers=2, partition=found, combiner=False)
        self.assertEqual(run.steps[0].remote, 2 * found.cut)
        self.assertEqual(superstep.partition("ring:3", 2).assignment, {0: 0, 1: 1, 2: 0})

    def test_a_sweep_has_the_rows_of_the_command(self):
        study = superstep.sweep("bsp-inner-product", vary={"workers": [1, 2, 4], "g": range(1, 3)})
        self.assertEqual(
            study.rows, command("sweep", "bsp-inner-product", "--vary=workers=1,2,4", "--vary=g=1,2")["rows"]
        )
        self.assertIn("<svg", study.chart().svg)

    def test_a_saved_scenario_gives_the_same_run(self):
        graph = nx.DiGraph([("10", "9", {"weight": 2, "kind": "x"}), ("9", "8", {"weight": 0.1})])
        text = "PARAMS = {'k': None}\n" + report(
            "[vertex.id * 2, PARAMS['k'], vertex.random(), [e.data for e in vertex.edges]]"
        )
        run = superstep.run(text, graph, {"k": "7"}, workers=3, seed=5, g=9)
        with tempfile.TemporaryDirectory() as folder:
            run.save(path := Path(folder) / "run.json")
            again = command("run", path)
            self.assertEqual(superstep.run(path).values, run.values)
        self.assertEqual((again["values"], again["cost"]), (run.values, run.cost))

    def test_errors_have_their_place(self):
        with self.assertRaisesRegex(superstep.ProgramError, r"(?s)ZeroDivisionError.*vertex.value = 1 / ") as caught:
            superstep.run(DIVIDES, [((1, 1), (2, 2)), ((2, 2), (1, 1))])
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.line, error.vertex, error.superstep), (2, (1, 1), 1))
        self.assertIn('"superstep": 1', caught.exception.scenario())

        cases = [
            ("def compute(vertex, messages):\n    return 1 +\n", {}, "program.py:2"),
            ("pagerang", {}, "Did you mean `pagerank`"),
            ("wcc", {"worker": 2}, "Did you mean 'workers='"),
            ("sssp", {"source": "A"}, "`source` is a parameter"),
            ("wcc", {"workers": 0}, "invalid value '0' for 'workers='"),
            ("sssp", {"params": {"source": "Z"}}, "`Z` is not a vertex"),
            ("pagerank", {"params": {"damping": "much"}}, "takes a number"),
        ]
        for program, options, message in cases:
            with self.subTest(message), self.assertRaisesRegex(superstep.InputError, message):
                superstep.run(program, "detour", **options)

    def test_a_run_that_is_cut_off_warns_and_prints(self):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            with self.assertWarnsRegex(
                superstep.SuperstepWarning, r"limit of 3 supersteps \(max_supersteps=\)"
            ) as warned:
                run = superstep.run(ENDLESS, [(1, 1)], max_supersteps=3)
        self.assertEqual(
            (run.status, out.getvalue(), warned.filename), ("limit", "[superstep 0, vertex 1] going\n", __file__)
        )

    def test_a_long_run_shows_progress_lets_other_threads_run_and_stops_on_ctrl_c(self):
        script = f"""
import superstep, threading
threading.Timer(0.5, print, ['other thread'], {{'flush': True}}).start()
try:
    superstep.run({ENDLESS!r}, 'grid:90000', max_supersteps=10**9, interpret=True)
except KeyboardInterrupt:
    print('then', superstep.run('wcc', [(1, 2)]).values)
""".replace("print('going')", "pass")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
            guard = threading.Timer(120, child.kill)
            guard.start()
            self.assertEqual(child.stdout.readline(), "other thread\n")
            self.assertRegex(child.stderr.readline(), r"(superstep \d+: 90,000 vertices ran|working) \(\d+ s\)")
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.stdout.read(), "then {1: 1, 2: 1}\n")
            guard.cancel()
