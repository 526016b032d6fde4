"""Graphs from each library, against that library's own answers."""

import random
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import scipy.sparse
import superstep
from support import command, report

ARCS = report("[(edge.target, edge.weight, edge.data) for edge in vertex.edges]")


def random_graph(seed):
    graph, draw = nx.gnp_random_graph(40, 0.08, seed=seed, directed=seed % 2 == 0), random.Random(seed)
    nx.set_edge_attributes(graph, {edge: draw.randint(1, 9) / 4 for edge in graph.edges}, "weight")
    return graph


class Graphs(unittest.TestCase):
    def test_categories_of_text_are_ids(self):
        ends = {"src": ["b", "c"], "dst": ["a", "d"]}
        for frame in [pl.DataFrame(ends).cast(pl.Categorical), pd.DataFrame(ends).astype("category")]:
            self.assertEqual(superstep.run("wcc", frame).values, {"a": "a", "b": "a", "c": "c", "d": "c"})

    def test_every_kind_of_graph_gives_the_distances_of_networkx(self):
        for seed in range(4):
            graph = random_graph(seed)
            expected = dict.fromkeys(graph, np.inf) | nx.single_source_dijkstra_path_length(graph, 0)
            listed = {"vertices": list(graph), "directed": graph.is_directed()}
            frame = nx.to_pandas_edgelist(graph)
            forms = [
                (graph, {}),
                (igraph.Graph.from_networkx(graph), {}),
                (nx.to_scipy_sparse_array(graph), {}),
                (frame, listed),
                (frame.astype({"source": "category", "target": "int16"}), listed),
                (pa.concat_tables([pa.table(frame).slice(0, 7), pa.table(frame).slice(7)]), listed),
                (pl.from_pandas(frame), listed),
                (list(graph.edges(data="weight")), listed),
            ]
            for form, options in forms:
                with self.subTest(seed=seed, form=type(form)):
                    run = superstep.run("sssp", form, params={"source": 0}, **options)
                    self.assertEqual(run.values, expected)
                    self.assertEqual((run.graph.edges, run.graph.directed), (len(graph.edges), graph.is_directed()))

    def test_ids_of_any_hashable_type_come_back_also_inside_values(self):
        class Thing:
            pass

        kinds = [
            [(0, 1), (0, (2, "x")), ()],
            ["1", "2", "10"],
            [1, "1", "a", " a", "", "\ud800", 2.5, 2**70],
            [Thing(), Thing(), frozenset("ab"), b"x"],
            [True, False],
        ]
        for ids in kinds:
            edges = list(zip(ids, ids[1:], strict=False))
            for graph in (nx.DiGraph(edges), edges, pd.DataFrame(edges, dtype=object)):
                with self.subTest(ids=ids, form=type(graph)):
                    values = superstep.run(report("(vertex.id, vertex.neighbors)"), graph).values
                    self.assertEqual(values, {id: (id, ids[i + 1 : i + 2]) for i, id in enumerate(ids)})
                    self.assertEqual({type(id) for id in values}, {type(id) for id in ids})
                    self.assertEqual(superstep.run("bfs", graph, params={"source": ids[-2]}).values[ids[-1]], 1)

    def test_attributes_survive(self):
        graph = nx.MultiDiGraph()
        graph.add_node("a", value=(1, 2.0), label="Alpha", place=(0.5, np.float32(2)), far=np.inf, code="007")
        graph.add_edge("a", "b", km=3, kind="rail", open=True)
        graph.add_edge("a", "b", km=4.5)
        data = {"value": (1, 2.0), "label": "Alpha", "place": (0.5, 2.0), "far": np.inf, "code": "007"}
        seen = superstep.run(report("(vertex.value, vertex.label, vertex.data)"), graph).values
        self.assertEqual(seen, {"a": ((1, 2.0), "Alpha", data), "b": (None, "b", {})})
        expected = [("b", 3.0, {"kind": "rail", "open": True}), ("b", 4.5, {})]
        self.assertEqual(superstep.run(ARCS, graph, weight="km").values["a"], expected)

    def test_a_frame_gives_the_same_with_arrow_and_without(self):
        frame = pd.DataFrame(
            {
                "Kind": ["rail", None, "007"],
                "To": ["b", "c", "a"],
                "From": ["a", "a", "c"],
                "Length": [2, np.nan, 0.1],
                "lanes": pd.array([1, None, 2**60], "Int64"),
                "share": [1.0, 1e300, np.nan],
                "stops": [(1, "x"), None, [2]],
            }
        )
        expected = {
            "a": [
                ("b", 2.0, {"Kind": "rail", "lanes": 1, "share": 1.0, "stops": (1, "x")}),
                ("c", 1.0, {"share": 1e300}),
            ],
            "b": [],
            "c": [("a", 0.1, {"Kind": "007", "lanes": 2**60, "stops": [2]})],
        }
        self.assertEqual(repr(superstep.run(ARCS, frame).values), repr(expected))
        with mock.patch("importlib.util.find_spec", return_value=None):
            self.assertEqual(repr(superstep.run(ARCS, frame).values), repr(expected))

    def test_a_frame_is_read_as_the_command_reads_its_file(self):
        frames = [
            (pd.DataFrame({"a": [1, 2, 2], "b": [2, 3, 3], "km": [5, 6, 7]}), {"simple": True}),
            (pd.DataFrame({"user": [1, 2], "item": [2, 3]}), {"bipartite": True, "undirected": True}),
        ]
        for frame, options in frames:
            with tempfile.TemporaryDirectory() as folder:
                frame.to_csv(path := Path(folder) / "edges.csv", index=False)
                expected = command("run", "sssp", path, "--header", *(f"--{name}" for name in options))
            run = superstep.run("sssp", frame, **options)
            values = {str(id): value for id, value in run.values.items()}
            self.assertEqual(values, {name: float(value) for name, value in expected["values"].items()})
            self.assertEqual((run.graph, run.cost), (expected["graph"], expected["cost"]))

    def test_a_year_is_no_weight(self):
        with self.assertWarnsRegex(superstep.SuperstepWarning, "'year' holds points in time"):
            run = superstep.run("sssp", pd.DataFrame({"src": [1], "dst": [2], "year": [1999]}))
        self.assertEqual(run.values, {1: 0, 2: 1})

    def test_a_table_of_vertices_and_a_matrix_with_two_sides(self):
        vertices = pd.DataFrame({"id": [3, 1], "age": [30, 10]})
        run = superstep.run(report("vertex.data"), pd.DataFrame({"src": [1], "dst": [2]}), vertices=vertices)
        self.assertEqual(run.values, {1: {"age": 10}, 2: {}, 3: {"age": 30}})
        run = superstep.run(report("vertex.neighbors"), scipy.sparse.csr_array([[0, 2, 0], [0, 0, 0]]))
        self.assertEqual(run.values, {"L0": ["R1"], "L1": [], "R0": [], "R1": [], "R2": []})

    def test_bad_graphs_say_what_is_wrong(self):
        cases = [
            (pd.DataFrame({"src": [1, None], "dst": [2, 3]}), {}, "row 1 of the frame has no 'src'"),
            (pd.DataFrame({"src": [1], "dst": [2], "weight": ["heavy"]}), {}, "not numbers"),
            (pd.DataFrame({"src": [1]}), {}, "a column of sources and one of targets"),
            (pd.DataFrame({"src": [1], "dst": [2]}), {"weight": "km"}, "no column or attribute called 'km'"),
            ([(1, 2), (3,)], {}, r"edge 1 is \(3,\)"),
            ([(1, [2])], {}, "must be hashable"),
            ([(1, 2, "x")], {}, "from 1 to 2 is 'x'"),
            ([(1, 2)], {"encoding": "latin2"}, "is for a file"),
            (np.eye(2), {}, "could be an adjacency matrix"),
            (7, {}, "not int"),
            ("nowhere.csv", {}, "cannot read nowhere.csv"),
        ]
        for graph, options, message in cases:
            with self.subTest(message), self.assertRaisesRegex(superstep.InputError, message):
                superstep.run("wcc", graph, **options)
