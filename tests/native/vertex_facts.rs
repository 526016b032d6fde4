//! What a vertex can ask about itself: neighbours, in-edges, degrees, its label, weights and attributes.

use superstep_base::File;
use superstep_graph::Graph;

use crate::support::{assert_says, built_in, catalogue, failure, graph, program, run, shown};

fn value_of(top: &str, expression: &str, graph: &Graph) -> String {
    shown(&run(&program(top, &format!("vertex.value = {expression}")), graph))
}

const IN_EDGES: &str = "[(edge.source, edge.weight) for edge in vertex.in_edges]";

#[test]
fn neighbors_in_edges_and_degrees_keep_loops_and_repeats() {
    let graph = graph("3 1 5, 2 1 9, 3 1 4, 1 1 2");
    let degrees = "(vertex.neighbors, vertex.out_degree, vertex.in_degree)";
    assert_eq!(value_of("", degrees, &graph), "1=([1], 1, 4) 2=([1], 1, 0) 3=([1, 1], 2, 0)");
    assert_eq!(value_of("", IN_EDGES, &graph), "1=[(1, 2.0), (2, 9.0), (3, 5.0), (3, 4.0)] 2=[] 3=[]");
    assert_says(value_of("UNDIRECTED = True", IN_EDGES, &graph), "2=[(1, 9.0)] 3=[(1, 5.0), (1, 4.0)]");
    let in_init = format!("def init(vertex):\n    return {degrees}");
    assert_eq!(value_of(&in_init, "vertex.value", &graph), value_of("", degrees, &graph));
    let gas = format!("GATHER_EDGES = SCATTER_EDGES = 'none'\ndef apply(vertex, total):\n    vertex.value = {degrees}");
    assert_eq!(shown(&run(&gas, &graph)), value_of("", degrees, &graph));
}

#[test]
fn in_edges_are_as_at_the_start_of_the_superstep_and_a_weight_outlasts_the_value() {
    let text = format!(
        "def init(vertex):
    return []
def compute(vertex, messages):
    if vertex.superstep == 0 and vertex.id == 1:
        vertex.edges[0].value = 'set'
        vertex.remove_edges(3)
        vertex.add_edge(1, 7)
    vertex.value.append({IN_EDGES})
    if vertex.superstep == 1:
        vertex.value.append([(edge.value, edge.weight) for edge in vertex.edges])
        vertex.vote_to_halt()"
    );
    let wanted =
        r#"1=[[], [(1, 7.0)], [(7, 7.0), ("set", 5.0)]] 2=[[(1, 5.0)], [(1, 5.0)], []] 3=[[(1, 6.0)], [], []]"#;
    assert_eq!(shown(&run(&text, &graph("1 2 5, 1 3 6"))), wanted);
}

#[test]
fn labels_and_attributes_come_from_the_file() {
    let gml = r#"graph [ directed 1 node [ id 1 label "Mill" kind "depot" ] node [ id 2 ] edge [ source 1 target 2 lanes 3 ] ]"#;
    let graph = Graph::read(File { name: "a.gml", bytes: gml.as_bytes() }, &Default::default()).unwrap();
    assert_eq!(value_of("", "(vertex.label, vertex.data)", &graph), r#"1=("Mill", {"kind": "depot"}) 2=("2", {})"#);
    let lanes = "[edge.data['lanes'] == 3 for edge in vertex.edges + vertex.in_edges]";
    assert_eq!(value_of("", lanes, &graph), "1=[True] 2=[True]");
    assert_eq!(value_of("UNDIRECTED = True", lanes, &graph), "1=[True, True] 2=[True, True]");
    assert_says(failure(&program("", "vertex.data['Kind']"), &graph), "letter case counts");
}

#[test]
fn near_names_get_a_hint() {
    for (body, hint) in [
        ("vertex.neighbours + []", "`vertex.neighbors`"),
        ("print(vertex.degree)", "`vertex.out_degree` or `vertex.in_degree`"),
        ("print(vertex.indegree)", "`in_degree`"),
        ("print(vertex.predecessors)", "vertex.in_edges"),
        ("print(vertex.in_edges[0].value)", "`edge.weight`"),
        ("vertex.in_edges[0].weight = 2", "can be set"),
        ("vertex.send(vertex.in_edges[0], 1)", "`edge.source`"),
        ("print(vertex.neighbors())", "without the brackets"),
    ] {
        assert_says(failure(&program("", body), &graph("1 1")), hint);
    }
    assert_says(failure(&program("def ouptut(vertex):\n    return 1", ""), &graph("1 1")), "Did you mean `output`?");
}

#[test]
fn a_run_says_when_it_has_ignored_weights_or_lost_rank() {
    let notes = |text: &str, name: &str| run(text, &built_in(name)).notes.join(" ");
    let helper = "def size(e):\n    return e.value";
    for (top, body, reads) in [
        ("", "vertex.value = len(vertex.edges) + (vertex.value or 0)", false),
        ("", "vertex.send_to_neighbors(1) if vertex.value else 0", false),
        ("", "vertex.value = [e.value for e in vertex.edges]", true),
        ("", "vertex.value = [e.weight for e in vertex.in_edges]", true),
        ("", "vertex.value = [vertex.value for vertex in vertex.edges]", true),
        ("", "vertex.value = [getattr(e, 'val' + 'ue') for e in vertex.edges]", true),
        (helper, "vertex.value = sum(map(size, vertex.edges))", true),
    ] {
        assert_eq!(notes(&program(top, body), "detour").contains("never reads"), !reads, "{body}");
        assert_eq!(notes(&program(top, body), "web"), "");
    }
    let notes = |name: &str, graph: &Graph| catalogue(name).run(graph, &Default::default()).unwrap().notes.join(" ");
    // The source keeps 0.15 / 2, and the sink has that and 0.85 of it.
    assert_says(notes("pagerank", &graph("1 2")), "sum to 0.21: 79% was lost at 1 sink");
    assert_eq!([notes("pagerank", &graph("1 2, 2 1")), notes("pagerank-ldbc", &graph("1 2"))], ["", ""]);
}
