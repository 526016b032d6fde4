"""DOT is read as Graphviz reads it."""

import json

from support import FolderTest, seeded

NAMES = ["a", "b", "c", '"a"', "<b>", '""', "-1.5", "01", "1", "é", '"x y"', r'"p\q"', r'"p\\q"', r'"\""']
NAMES += ['"node"', '"c" + "d"', '<c> + "d"', '"c\\\nd"', "a:port", 'b:"p":n']


def attributes(random):
    choices = [f"weight={random.randrange(2, 9)}", 'weight=""', "key=k", "key=j", "color=red"]
    return f" [{', '.join(random.sample(choices, random.randrange(3)))}]"


def operand(random, arrow, depth, keys):
    if depth < 3 and random.random() < 0.3:
        head = random.choice(["", "subgraph", "subgraph s", "subgraph s", "Subgraph t"])
        return f"{head} {{ {statements(random, arrow, depth + 1, keys)} }}"
    return ", ".join(random.choices(NAMES, k=random.choice([1, 1, 1, 2])))


def statements(random, arrow, depth, keys):
    def own():
        text = attributes(random)
        return text if keys else text.replace("key", "tag")

    def statement():
        match random.randrange(6):
            case 0:
                return f"edge{attributes(random)}"
            case 1:
                return f"node [value={random.randrange(9)}]"
            case 2:
                return f"{operand(random, arrow, depth, keys)} [value={random.randrange(9)}]"
        return arrow.join(operand(random, arrow, depth, keys) for _ in range(random.randrange(2, 4))) + own()

    ends = [";", "; // a -> z\n", " /* z */ ;\n"]
    return " ".join(statement() + random.choice(ends) for _ in range(random.randrange(7 - 2 * depth)))


class Dot(FolderTest):
    def test_generated_files_give_the_same_graph(self):
        random, edges_seen = seeded("dot"), 0
        for _ in range(150):
            kind, arrow = random.choice([("digraph", " -> "), ("graph", " -- ")])
            strict = random.random() < 0.3
            # Graphviz lets a keyed edge inside a subgraph break the rule that a strict graph has no parallel edges.
            text = f"{'strict ' * strict}{kind} {{ {statements(random, arrow, 0, not strict)} }}"
            self.write("g.dot", text)
            directed, _, values, edges = self.graphviz("g.dot")
            self.superstep("info", "g.dot", "--save", "g.json")
            ours = json.loads(self.read("g.json"))

            def in_order(edges, directed=directed):
                return sorted((*(ends if directed else sorted(ends)), weight) for *ends, weight in edges)

            own_edges = [(str(e["source"]), str(e["target"]), e.get("weight", 1)) for e in ours["edges"]]
            own_values = {str(n["id"]): "" if n["value"] is None else str(n["value"]) for n in ours["nodes"]}
            self.assertEqual((ours["directed"], own_values), (directed, values), text)
            self.assertEqual(in_order(own_edges), in_order(edges), text)
            edges_seen += len(edges)
        self.assertGreater(edges_seen, 500)
