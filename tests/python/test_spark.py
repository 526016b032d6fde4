"""Runs on Spark, against local runs."""

import os
import random
import signal
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import pandas as pd
import superstep
from superstep import spark
from support import command, report, spark_session

RESTLESS = (Path(__file__).parent.parent / "programs" / "restless.py").read_text()
FAILS = """
AGGREGATORS = {"count": "sum"}
PARAMS = {"source": None}
UNDIRECTED = True

def init(vertex):
    return (vertex.id, 0.5)

def compute(vertex, messages):
    vertex.aggregate("count", 1)
    if vertex.superstep == 0:
        vertex.edges[0].value = {"seen"}
        vertex.send_to_neighbors(vertex.id)
    elif vertex.id in (4, 7):
        seen = [vertex.value, messages, vertex.superstep, vertex.num_vertices, vertex.num_edges, vertex.random()]
        seen += [vertex.aggregated("count"), [(e.target, e.value, e.data) for e in vertex.edges], PARAMS["source"]]
        vertex.remove_edges(3)
        fail(repr(seen))
"""


def random_edges(seed, name=lambda n: n):
    draw = random.Random(seed)
    rows = [
        (name(draw.randrange(300)), name(draw.randrange(draw.choice([9, 300]))), draw.random(), i) for i in range(500)
    ]
    return pd.DataFrame(rows, columns=["src", "dst", "weight", "number"])


class OnSpark(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.session = spark_session()

    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore")

    def on_spark(self, program, edges, vertices=None, **options):
        listed = {} if vertices is None else {"vertices": self.session.createDataFrame(vertices)}
        return spark.run(program, self.session.createDataFrame(edges), progress=False, **listed, **options)

    def agrees(self, program, edges, partitions, **options):
        run, local = (
            self.on_spark(program, edges, partitions=partitions, **options),
            superstep.run(program, edges, **options),
        )
        self.assertEqual(dict(run.values.collect()), local.values)
        self.assertEqual((repr(run.aggregators), run.status), (repr(local.aggregators), local.status))
        counts = [[(step.ran, step.halted, step.sent) for step in either.steps] for either in (run, local)]
        self.assertEqual(*counts)
        return run

    def test_a_program_that_uses_everything_agrees_to_the_bit(self):
        vertices = pd.DataFrame({"id": [1000, 3], "value": [1.5, 2.5], "label": ["Far", "Near"]})
        self.agrees(RESTLESS, random_edges(0), 3, seed=7, vertices=vertices)
        dropping = RESTLESS.replace('"create"', '"drop"\nUNDIRECTED = True').replace("== 4", "== 3")
        self.agrees(dropping, random_edges(1, "v{}".format), 2, params={"text": True}, combiner=False)

    def test_steps_have_the_counts_of_the_partitions(self):
        run = self.agrees("pagerank", random_edges(2), 3, max_supersteps=3)
        for step in run.steps:
            self.assertEqual(sum(worker.vertices for worker in step.workers), step.ran)
            self.assertEqual(sum(worker.received for worker in step.workers), step.remote)
            self.assertTrue(0 < step.remote < step.sent and 0 < max(it.seconds for it in step.workers) < step.seconds)

    def test_idle_wakes_the_vertices_and_records_become_structs(self):
        program = report("{'degree': vertex.out_degree, 'at': (vertex.superstep, 0.5), 'to': vertex.neighbors}")
        program += "def idle(master):\n    if master.superstep == 1:\n        master.wake()\n"
        # On a cluster of several machines, no folder is known for checkpoints.
        with mock.patch.object(self.session.sparkContext, "master", "yarn"):
            run = self.on_spark(program, pd.DataFrame({"src": [1], "dst": [2]}), partitions=3)
        expected = "struct<degree:bigint,at:struct<_1:bigint,_2:double>,to:array<bigint>>"
        self.assertEqual((run.supersteps, run.values.schema["value"].dataType.simpleString()), (2, expected))
        self.assertEqual(dict(run.values.collect()), {1: (1, (1, 0.5), [2]), 2: (0, (1, 0.5), [])})

    def test_a_failed_call_is_replayed_by_the_command(self):
        edges = pd.DataFrame({"src": range(9), "dst": range(1, 10), "kind": list("abcdefghi")})
        with self.assertRaises(superstep.ProgramError) as local:
            superstep.run(FAILS, edges, seed=3)
        with self.assertRaises(superstep.ProgramError) as caught:
            self.on_spark(FAILS, edges, partitions=2, seed=3)
        error = caught.exception
        self.assertEqual(str(error), str(local.exception))
        self.assertEqual(
            (error.vertex, error.superstep, error.value, error.inbox, error.edges, error.aggregates),
            (4, 1, (4, 0.5), [3, 5], [(3, {"seen"}), (5, 1.0)], {"count": 10}),
        )
        with tempfile.TemporaryDirectory() as folder:
            error.save(path := Path(folder) / "call.json")
            self.assertEqual(command("check", path)["findings"][0]["kind"], "error")
            with self.assertRaises(superstep.ProgramError) as again:
                superstep.run(path)
        self.assertEqual(str(again.exception).splitlines()[0], str(error).splitlines()[0])

    def test_mail_for_a_missing_vertex_fails_as_it_does_locally(self):
        program, edges = "def compute(vertex, messages):\n    vertex.send(99 - 50 * vertex.id, 1)\n", random_edges(3)
        with self.assertRaises(superstep.ProgramError) as local:
            superstep.run(program, edges)
        with self.assertRaises(superstep.ProgramError) as caught:
            self.on_spark(program, edges, partitions=2)
        self.assertEqual(str(caught.exception), str(local.exception))

    def test_bad_input_is_refused(self):
        edges = self.session.createDataFrame([(1, None), (1, 2)], "src int, dst int")
        cases = [
            ("wcc", edges, {}, "an id is null"),
            ("gas-wcc", edges, {}, "only a Pregel program"),
            ("wcc", edges.selectExpr("src", "'a' as dst"), {}, "int and string"),
            ("sssp", edges.dropna(), {"params": {"source": 5}}, "`5` is not a vertex"),
            ("wcc", [(1, 2)], {}, "are Spark DataFrames"),
        ]
        for program, graph, options, message in cases:
            with self.subTest(message), self.assertRaisesRegex(superstep.InputError, message):
                spark.run(program, graph, partitions=1, progress=False, **options)

    def test_the_run_outlives_an_executor(self):
        def executors():
            app = self.session.sparkContext.applicationId
            listed = subprocess.run(
                ["pgrep", "-f", f"ExecutorBackend.*{app}"], capture_output=True, text=True, check=True
            )
            return [int(pid) for pid in listed.stdout.split()]

        killed = []

        def on_print(line, **_):
            if "superstep 4, master" in line and not killed:
                # Either one might hold both partitions.
                killed.extend(executors())
                for pid in killed:
                    os.kill(pid, signal.SIGKILL)

        program = superstep.Program("sssp").text + "\ndef master(master):\n    print('here')\n"
        edges = pd.DataFrame({"src": range(6), "dst": range(1, 7), "weight": 0.1})
        with mock.patch("builtins.print", on_print):
            run = self.on_spark(program, edges, partitions=2, checkpoint_every=3)
            self.assertEqual(dict(run.values.collect()), superstep.run(program, edges).values)
        self.assertEqual((len(killed), run.supersteps, run.recoveries), (2, 7, [{"superstep": 4, "checkpoint": 3}]))
