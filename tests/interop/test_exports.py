"""Each export loads in igraph, NetworkX and Graphviz as the graph and the values that were saved."""

import csv
import html
import json
import math
import re
from itertools import pairwise

import igraph
import networkx as nx
from support import FolderTest

NAMES = [
    "a",
    "Zoë 😀",
    "A&M <b>",
    'say "hi"',
    "back\\",
    "c:\\new",
    "x\\\\y",
    'q\\"',
    "a;b,c",
    "two\nlines",
    "x" * 20_000,
]

# A name, the vertices, the edges with whether each is one-way, and a value for each vertex in turn, as Python.
CASES = [
    ("unreached", [1, 2, 3], [(1, 2, 1, True)], "[0, 1, inf]"),
    ("floats", [1, 2, 3], [(1, 2, -2.5, False), (2, 3, 1e-9, False)], "[0.5, -inf, -3.25]"),
    ("integers", [1, 2, 3], [(1, 2, 2, True), (1, 2, 3, True), (3, 3, 4, True)], "[7, -1, None]"),
    ("booleans", [1, 2], [(1, 2, 0, False)], "[True, False]"),
    ("texts", [1, 2], [], "['red & <b>', 'blue']"),
    ("mixed values", [1, 2, 3, 4], [(1, 2, 1, True)], "['red', 3, [1, 2], {'a': 1}]"),
    ("mixed directions", [1, 2, 3], [(1, 2, 2, True), (2, 3, 5, False), (3, 3, 1, False)], "[1, 2, 3]"),
    ("names", sorted(NAMES), [(a, b, 2, True) for a, b in pairwise(NAMES)], str(list(range(len(NAMES))))),
    ("no vertices", [], [], "[]"),
]
PROGRAM = """
VALUES = {values}
IDS = {ids}
def compute(vertex, messages):
    vertex.value = VALUES[IDS.index(vertex.id)]
"""


def arcs(edges, directed):
    """Each edge as one arc, or as two unless it is a loop."""
    edges = [(str(a), str(b), float(weight)) for a, b, weight in edges]
    return sorted(edges + [(b, a, weight) for a, b, weight in edges if a != b and not directed])


def as_text(value):
    """A value as a format holds it that has no type for it."""
    if value is None or isinstance(value, (list, dict)):
        return "" if value is None else json.dumps(value, separators=(",", ":"))
    return str(value)


def from_networkx(graph):
    values = {str(name): value for name, value in graph.nodes(data="value")}
    return arcs(graph.edges(data="weight", default=1), graph.is_directed()), values, graph.graph.get("status", "")


def from_igraph(graph, names):
    weights = graph.es["weight"] if "weight" in graph.es.attributes() else [1] * graph.ecount()
    edges = [(names[edge.source], names[edge.target], weight) for edge, weight in zip(graph.es, weights, strict=True)]
    values = graph.vs["value"] if "value" in graph.vs.attributes() else [None] * len(names)
    values = [None if isinstance(value, float) and math.isnan(value) else value for value in values]
    return arcs(edges, graph.is_directed()), dict(zip(map(str, names), values, strict=True))


class Exports(FolderTest):
    def each_export(self, ending, check):
        """Calls `check` with the arcs and the values that each case's file must hold. Every run is cut off."""
        for name, ids, edges, values in CASES:
            with self.subTest(name):
                links = [{"source": a, "target": b, "weight": w, "directed": one} for a, b, w, one in edges]
                self.write("in.json", json.dumps({"nodes": [{"id": id} for id in ids], "links": links}))
                self.write("set.py", PROGRAM.format(values=values, ids=json.dumps(ids, ensure_ascii=False)))
                self.superstep("run", "set.py", "in.json", "--max-supersteps=1", f"--save=graph=out.{ending}")
                wanted = sorted(arc for a, b, w, one_way in edges for arc in arcs([(a, b, w)], one_way))
                saved = dict(zip(map(str, ids), eval(values, {"inf": math.inf}), strict=True))
                check(self.folder / f"out.{ending}", wanted, saved)

    def assert_cut_off(self, status, values):
        self.assertEqual("cut off at the limit of 1 superstep" in status, bool(values), status)

    def test_graphml(self):
        def check(path, wanted, values):
            if len({type(value) for value in values.values()} - {int, float, type(None)}) > 1:
                values = {name: as_text(value) for name, value in values.items()}
            *loaded, status = from_networkx(nx.read_graphml(path))
            self.assertEqual(loaded, [wanted, values])
            self.assert_cut_off(status, values)
            graph = igraph.Graph.Read_GraphML(str(path))
            # igraph leaves an ampersand in an id as `&#38;`, whoever wrote the file.
            names = [vertex["id"].replace("&#38;", "&") for vertex in graph.vs]
            self.assertEqual(from_igraph(graph, names), (wanted, values))
            self.assert_cut_off(graph["status"] if values else "", values)

        self.each_export("graphml", check)

    def test_json(self):
        def check(path, wanted, values):
            values = {name: str(value) if value in (math.inf, -math.inf) else value for name, value in values.items()}
            data = json.loads(path.read_bytes())
            *loaded, status = from_networkx(nx.node_link_graph(data, edges="edges"))
            self.assertEqual(loaded, [wanted, values])
            self.assert_cut_off(status, values)
            graph = igraph.Graph.DictList(data["nodes"], data["edges"], data["directed"], vertex_name_attr="id")
            self.assertEqual(from_igraph(graph, [vertex["id"] for vertex in graph.vs]), (wanted, values))

        self.each_export("json", check)

    def test_dot(self):
        def check(path, wanted, values):
            directed, status, loaded, edges = self.graphviz(path)
            self.assertEqual((arcs(edges, directed), loaded), (wanted, {k: as_text(v) for k, v in values.items()}))
            self.assert_cut_off(status, values)
            drawn = [html.unescape(text) for text in re.findall(r">([^<]*)</text>", self.call("neato", "-Tsvg", path))]
            self.assertLessEqual({line for name in values for line in name.split("\n")}, set(drawn))

        self.each_export("dot", check)

    def test_csv(self):
        def check(path, wanted, values):
            with path.open(encoding="utf-8", newline="") as file:
                rows = list(csv.DictReader(file))
            directed = all(row["type"] == "Directed" for row in rows)
            edges = [(row["source"], row["target"], float(row["weight"])) for row in rows if row["target"]]
            graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
            graph.add_weighted_edges_from(edges)
            self.assertEqual(from_networkx(graph)[0], wanted)
            graph = igraph.Graph.TupleList(edges, directed=directed, weights=True)
            self.assertEqual(from_igraph(graph, [vertex["name"] for vertex in graph.vs])[0], wanted)
            ends = [(row[end], row[f"{end}_value"]) for row in rows for end in ["source", "target"] if row[end]]
            self.assertEqual({k: v.lstrip("'") for k, v in ends}, {k: as_text(v) for k, v in values.items()})
            self.assert_cut_off(rows[0]["status"] if rows else "", values)

        self.each_export("csv", check)


class Imports(FolderTest):
    def test_what_networkx_writes_gives_its_distances(self):
        graph = nx.DiGraph()
        graph.add_nodes_from("abcd", age=math.nan)
        for a, b, length in [("a", "b", 2.5), ("b", "c", 4), ("a", "c", 9), ("c", "d", 1e-5)]:
            graph.add_edge(a, b, year=1990, note="it's {'length': 7}, or so", limit=math.inf, length=length)
        wanted = nx.single_source_dijkstra_path_length(graph, "a", weight="length")
        writers = {
            "g.graphml": lambda path: nx.write_graphml(graph, path),
            "g.gexf": lambda path: nx.write_gexf(graph, path),
            "g.json": lambda path: path.write_text(json.dumps(nx.node_link_data(graph, edges="edges"))),
            "g.cyjs": lambda path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
        }
        for i, separator in enumerate(" ,;\t|"):
            writers[f"{i}.txt"] = lambda path, separator=separator: nx.write_edgelist(graph, path, delimiter=separator)
        for name, write in writers.items():
            with self.subTest(name):
                write(self.folder / name)
                self.assertEqual(self.superstep("run", "sssp", name, "--param=source=a")["values"], wanted)
        graph.clear()
        for name, write in list(writers.items())[:4]:
            with self.subTest(f"empty {name}"):
                write(self.folder / name)
                self.assertEqual(self.superstep("info", name)["graph"]["vertices"], 0)
