"""The catalogue's programs against NetworkX, on seeded graphs with loops, repeats and isolated vertices."""

import networkx as nx
from networkx.algorithms.link_analysis.hits_alg import _hits_python
from networkx.algorithms.link_analysis.pagerank_alg import _pagerank_python
from support import FolderTest, seeded


def graphs(stream, most=30, count=12):
    """Directed and undirected by turns. Weights repeat, so that there are ties."""
    random = seeded(stream)
    for index in range(count):
        size = random.randint(2, most)
        graph = (nx.MultiDiGraph if index % 2 else nx.MultiGraph)()
        graph.add_nodes_from(f"v{i}" for i in range(size))
        for _ in range(random.randint(1, 3 * size)):
            graph.add_edge(*random.choices(list(graph), k=2), weight=random.randint(1, 4))
        yield graph


def simple(graph, kind=nx.Graph):
    plain = kind(graph)
    plain.remove_edges_from(list(nx.selfloop_edges(plain)))
    return plain


class CatalogueTest(FolderTest):
    def values(self, program, graph, *flags):
        edges = graph.edges(data="weight", default=1)
        self.write("edges.txt", "".join(f"{a} {b} {weight}\n" for a, b, weight in edges))
        self.write("vertices.txt", "".join(f"{vertex}\n" for vertex in graph))
        direction = "--directed" if graph.is_directed() else "--undirected"
        report = self.superstep("run", program, "edges.txt", "--vertices", "vertices.txt", direction, *flags)
        self.assertEqual((report["status"], report["warnings"]), ("halted", []))
        return report["values"]

    def assert_close(self, got, wanted, delta):
        self.assertEqual(set(got), set(wanted))
        for vertex, value in wanted.items():
            self.assertAlmostEqual(got[vertex], value, delta=delta, msg=vertex)

    # NetworkX's public `pagerank` and `hits` need SciPy. These are its own plain Python versions of them.
    def test_pagerank_stops_where_networkx_does(self):
        for graph in graphs("pagerank"):
            self.assert_close(self.values("pagerank-networkx", graph), _pagerank_python(graph), 1e-12)
            got = self.values("pagerank-networkx", graph, "--param", "sources=v0, v1", "--param", "damping=0.6")
            self.assert_close(got, _pagerank_python(graph, 0.6, {"v0": 1, "v1": 1}), 1e-12)

    def test_hits(self):
        for graph in graphs("hits"):
            summed = nx.DiGraph()
            summed.add_nodes_from(graph)
            for a, b, weight in graph.to_directed().edges(data="weight"):
                summed.add_edge(a, b, weight=weight + summed.get_edge_data(a, b, {"weight": 0})["weight"])
            got = self.values("hits", graph, "--max-supersteps", "100000")
            for role, wanted in zip(["hub", "authority"], _hits_python(summed, 100_000, 1e-12), strict=True):
                self.assert_close({vertex: scores[role] for vertex, scores in got.items()}, wanted, 1e-6)

    def test_betweenness(self):
        for graph in graphs("betweenness"):
            plain = simple(graph, nx.DiGraph if graph.is_directed() else nx.Graph)
            self.assert_close(self.values("betweenness", graph), nx.betweenness_centrality(plain), 1e-12)
            wanted = nx.betweenness_centrality_subset(plain, ["v0", "v1"], list(plain), normalized=True)
            self.assert_close(self.values("betweenness", graph, "--param", "sources=['v0', 'v1']"), wanted, 1e-12)

    def test_betweenness_of_more_sources_than_one_batch(self):
        graph = nx.relabel_nodes(nx.barabasi_albert_graph(270, 1, seed=1), lambda i: f"v{i}")
        self.assert_close(self.values("betweenness", graph), nx.betweenness_centrality(graph), 1e-12)

    def test_core_number(self):
        for graph in graphs("core", most=80):
            self.assertEqual(self.values("core-number", graph), nx.core_number(simple(graph)))

    def test_spanning_tree_is_a_forest_of_the_least_weight(self):
        for graph in graphs("tree", most=80):
            both_ways = nx.MultiGraph()
            both_ways.add_nodes_from(graph)
            both_ways.add_weighted_edges_from(graph.edges(data="weight"))
            joined = self.values("spanning-tree", graph)
            forest, least = nx.Graph(joined), nx.minimum_spanning_tree(both_ways)
            self.assertEqual(joined, {vertex: sorted(forest[vertex]) for vertex in graph})
            self.assertTrue(nx.is_forest(forest))
            weights = [min(edge["weight"] for edge in both_ways[a][b].values()) for a, b in forest.edges]
            self.assertEqual((len(weights), sum(weights)), (least.size(), least.size("weight")))

    def test_everyone_on_a_ring_learns_the_largest_id(self):
        random = seeded("ring")
        for size in [1, 2, 3, 4, 9, 40]:
            for kind in [nx.DiGraph, nx.Graph]:
                ids = random.sample(range(1000), size)
                got = self.values("leader-election", nx.cycle_graph(ids, kind))
                self.assertEqual(got, {str(vertex): max(ids) for vertex in ids})
