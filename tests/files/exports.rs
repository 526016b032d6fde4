//! The graph and the table by superstep, as files.

use std::collections::BTreeMap;

use superstep_base::{Random, Value, test_seed};
use superstep_engine::Simulation;
use superstep_formats::{GraphExport, Snapshot, Worksheet, WorksheetExport};
use superstep_graph::{Graph, GraphSummary, Sketch, SketchVertex};
use superstep_model::Options;
use superstep_programs::Source;

use crate::{assert_says, load, records, vertices};

const HOSTILE: &[&str] = &[
    "a", "B", "é😀", " ", "\n", "\r", "\t", ",", ";", "|", "\"", "'", "\\", "\\N", "#", "%", "//", "=", "+", "-", "@",
    "->", "<", "]]>", "&amp;", "{", "}", "[", "0", "7", ".", "---", "source", "target", "node", "true", "```",
    "\u{feff}", "\u{85}",
];

fn hostile(random: &mut Random) -> String {
    (0..=random.below(3)).map(|_| HOSTILE[random.below(HOSTILE.len())]).collect()
}

fn value(random: &mut Random, depth: usize) -> Value {
    match random.below(if depth == 0 { 7 } else { 9 }) {
        0 => Value::None,
        1 => Value::Bool(random.below(2) == 0),
        2 => Value::Int(random.bits() as i64 >> random.below(64)),
        3 => Value::Float([f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -2.0, 1e300, random.unit()][random.below(6)]),
        4 => Value::BigInt("-36893488147419103232".into()),
        5 | 6 => hostile(random).as_str().into(),
        7 => Value::List((0..random.below(3)).map(|_| value(random, depth - 1)).collect()),
        _ => Value::Dict([("z".into(), Value::None), ("a".into(), value(random, depth - 1))].into()),
    }
}

fn data(random: &mut Random) -> Vec<(String, Value)> {
    let taken =
        ["id", "Label", "name", "value", "Weight", "cost", "Type", "to", "key", "dir", "pos", "data", "source_x"];
    let name = |random: &mut Random| {
        if random.below(2) == 0 { taken[random.below(taken.len())].into() } else { hostile(random) }
    };
    (0..random.below(3)).map(|_| (name(random), value(random, 1))).collect()
}

pub fn hostile_sketch(random: &mut Random) -> Sketch {
    let (mut sketch, flags) = (Sketch::new(random.below(2) == 0), random.bits());
    sketch.add_vertex("1", None).unwrap();
    sketch.vertices.extend((flags & 224 == 0).then(SketchVertex::default));
    for _ in 0..random.below(6) {
        let name = if flags & 3 == 0 { (random.below(20) as i64 - 9).to_string() } else { hostile(random) };
        sketch.add_vertex(&name, None).ok();
    }
    for vertex in &mut sketch.vertices {
        vertex.first_value = value(random, 2);
        vertex.label = (flags & 4 == 0).then(|| hostile(random));
        vertex.point = (flags & 8 == 0).then(|| [0, 1].map(|_| (random.unit() as f32 - 0.5) * 900.0));
        vertex.data = data(random);
    }
    for _ in 0..random.below(7) {
        let [a, b] = [0, 1].map(|_| sketch.vertices[random.below(sketch.vertices.len())].name.clone());
        let weight = [1.0, -2.5, 1e-9, 1e21, 1.125, random.unit()][random.below(6)];
        let edge = sketch.add_edge(&a, &b, (flags & 16 == 0).then_some(weight)).unwrap();
        sketch.edges[edge].data = data(random);
    }
    sketch
}

fn written(snapshot: &Snapshot, format: GraphExport) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    snapshot.write(format, &mut bytes).map(|()| String::from_utf8(bytes).unwrap())
}

/// That of each vertex and then of each arc, by name.
fn all_data(graph: &Graph) -> Vec<BTreeMap<String, String>> {
    let records = (0..graph.arcs(false).outgoing.count()).map(|arc| graph.arc_record(false, arc).unwrap());
    let rows = (0..graph.num_vertices()).map(|v| graph.vertex_attributes().pairs(v));
    let rows = rows.chain(records.map(|record| graph.edge_attributes().pairs(record)));
    rows.map(|pairs| pairs.into_iter().map(|(name, value)| (name, value.to_string())).collect()).collect()
}

#[track_caller]
pub fn assert_reads_back(graph: &Graph) {
    let whole = |graph: &Graph| {
        let values: Vec<Value> = (0..graph.num_vertices()).map(|v| graph.first_value(v).clone()).collect();
        let arcs = graph.to_petgraph();
        let arcs: Vec<_> = arcs.raw_edges().iter().map(|arc| (arc.source(), arc.target(), arc.weight)).collect();
        (vertices(graph), values, arcs)
    };
    let is_foreign = |c: char| c < ' ' && !"\t\n\r".contains(c);
    let has_control = (0..graph.num_vertices()).any(|v| graph.id(v).to_string().contains(is_foreign));
    for format in GraphExport::ALL.into_iter().filter(|&format| !has_control || format == GraphExport::Json) {
        let text = written(&Snapshot::of_graph(graph), format).unwrap();
        let back = load("", &text).unwrap_or_else(|error| panic!("{error}\n{text}")).graph;
        assert_eq!(whole(&back), whole(graph), "{text}");
        // In a directed graph, an edge that runs both ways is saved as two.
        let GraphSummary { directed, edges, .. } = graph.summary();
        let is_mixed = directed && (0..edges).any(|record| graph.is_two_way(record));
        if format == GraphExport::Json {
            assert_eq!(all_data(&back), all_data(graph), "{text}");
        }
        // CSV states the direction in its rows.
        if !is_mixed && (format != GraphExport::Csv || graph.num_vertices() > 0) {
            assert_eq!(back.summary(), graph.summary(), "{text}");
        }
    }
}

#[test]
fn every_format_reads_back_to_the_same_graph() {
    let mut random = Random::new(test_seed(3));
    (0..300).for_each(|_| assert_reads_back(&hostile_sketch(&mut random).to_graph().unwrap()));
}

#[test]
fn attributes_survive_every_format() {
    let text = r#"{"nodes": [{"id": 1, "name": "Ann", "x": 8.541694, "y": 47.3768866, "note": "=a, \"b\" <\\"},
        {"id": 2, "name": "Bo", "x": 7.4474468, "y": 46.9479739, "zip": "03001"}, {"id": 3, "n": -4, "x": 7.5, "y": 47.5}],
        "links": [{"source": 1, "target": 2, "weight": 2, "type": "road", "label": "A & 1", "cost": 2.5}]}"#;
    let graph = load("", text).unwrap().graph;
    for format in GraphExport::ALL {
        let text = written(&Snapshot::of_graph(&graph).placed(&[[0.0; 2]; 3]), format).unwrap();
        assert_eq!(all_data(&load("", &text).unwrap().graph), all_data(&graph), "{text}");
    }
    let graph = crate::load_with("", "from,to,weight,km\na,b,7,2\n", |o| o.weight = Some("km".into())).unwrap().graph;
    assert_says(written(&Snapshot::of_graph(&graph), GraphExport::Csv).unwrap(), "weight,type,weight_2,source_value");
}

#[test]
fn a_graph_with_no_vertices_reads_back() {
    assert_reads_back(&Sketch::new(true).to_graph().unwrap());
}

#[test]
fn graphml_has_one_key_for_values_of_any_types() {
    for (values, kind) in [(["1", "inf"], "double"), (["9007199254740993", "0.5"], "string"), (["1", "red"], "string")]
    {
        let graph = load("", format!("graph {{ a [value={}]; b [value={}] }}", values[0], values[1])).unwrap().graph;
        let text = written(&Snapshot::of_graph(&graph), GraphExport::Graphml).unwrap();
        assert_eq!(text.matches("<key ").count(), 1, "{text}");
        assert_says(text, &format!(r#"attr.name="value" attr.type="{kind}""#));
        assert_reads_back(&graph);
    }
}

#[test]
fn graphml_with_a_key_for_each_type_still_reads() {
    let text = r#"<graphml><key id="value_json" for="node" attr.name="value" attr.type="string"/>
<key id="value_long" for="node" attr.name="value" attr.type="long"/><graph edgedefault="directed">
<node id="a"><data key="value_json">[1,"inf"]</data></node><node id="b"><data key="value_long">2</data></node>
</graph></graphml>"#;
    assert_eq!(vertices(&load("", text).unwrap().graph), "a=[1, inf] b=2");
}

#[test]
fn a_formula_is_guarded_wherever_a_spreadsheet_could_start_a_cell() {
    let mut sketch = Sketch::new(true);
    sketch.add_vertex("=a\n=b\t+c\r\n @d;\"-e", None).unwrap();
    let graph = sketch.to_graph().unwrap();
    let text = written(&Snapshot::of_graph(&graph), GraphExport::Csv).unwrap();
    assert_says(text, "\n\"'=a\n'=b\t'+c\r\n' @d;'\"\"-e\",");
    assert_reads_back(&graph);
}

#[test]
fn a_name_that_a_format_cannot_hold_is_refused() {
    let snapshot = Snapshot::of_graph(&load("", "a\u{1}b c").unwrap().graph);
    assert_says(written(&snapshot, GraphExport::Graphml).unwrap_err(), "GraphML cannot hold the control character");
}

fn start(body: &str, graph: &Graph) -> Box<dyn Simulation> {
    let text = format!("def compute(vertex, messages):\n    {body}\n");
    Source::new("my.py", &text).unwrap().start(graph, &Options::default()).unwrap()
}

#[test]
fn a_run_is_exported_as_it_stands() {
    let graph = load("", "graph { a -- b; b -- c; c -- c; c -- d }").unwrap().graph;
    let after = |body: &str| {
        let mut run = start(body, &graph);
        run.step().unwrap();
        let back = GraphExport::ALL.map(|format| {
            let loaded = load("", written(&Snapshot::of_run(&*run), format).unwrap()).unwrap();
            format!("{} / {}", vertices(&loaded.graph), records(Ok(loaded)))
        });
        assert!(back.iter().all(|other| *other == back[0]), "{back:?}");
        back[0].clone()
    };
    assert_eq!(after("vertex.value = len(vertex.edges)"), "a=1 b=2 c=3 d=1 / a-b b-c c-c c-d");
    assert_eq!(after("vertex.request_remove_vertex('a')"), "b c d / b-c c-c c-d");
    assert_eq!(after("vertex.remove_edges('c')"), "a b c d / a>b b>a c>b c>d");
    assert_eq!(after("vertex.request_add_vertex('A', 5)"), "A=5 a b c d / a-b b-c c-c c-d");
    assert_eq!(
        after("for edge in vertex.edges: edge.value = 2 if edge.target == vertex.id else 'red'"),
        "a b c d / a-b:1 b-c:1 c-c:2 c-d:1"
    );
}

fn worksheet(graph: &Graph, body: &str, format: WorksheetExport, blank: bool) -> String {
    let (mut run, mut sheet, mut bytes) = (start(body, graph), Worksheet::default(), Vec::new());
    for _ in 0..2 {
        sheet.add(&*run, |value| value).unwrap();
        run.step().unwrap();
    }
    sheet.write(format, blank, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_table_by_superstep_is_filled_or_blank() {
    let graph = load("", r#"graph { "=a|<b>" [value=-1]; "\x_1" [value=2] }"#).unwrap().graph;
    let table =
        |format, blank| worksheet(&graph, r"vertex.value = inf; vertex.request_remove_vertex('\\x_1')", format, blank);
    assert_eq!(table(WorksheetExport::Csv, false), "vertex,start,after 0\n'=a|<b>,-1,inf\n\\x_1,2,\n");
    assert_eq!(table(WorksheetExport::Csv, true), "vertex,start,after 0\n'=a|<b>,-1,\n\\x_1,2,\n");
    assert_eq!(
        table(WorksheetExport::Markdown, false),
        "| vertex | start | after 0 |\n|---|--:|--:|\n| =a\\|&lt;b> | -1 | ∞ |\n| \\\\x\\_1 | 2 | — |\n"
    );
    assert_says(table(WorksheetExport::Latex, false), r"=a\textbar{}\textless{}b\textgreater{} & {}-1 & $\infty$ \\");
    assert_says(table(WorksheetExport::Latex, true), r"\textbackslash{}x\_1 & 2 & \hspace{2.5em} \\");
}

#[test]
fn no_cell_of_a_csv_file_is_a_formula() {
    let mut random = Random::new(test_seed(4));
    for _ in 0..60 {
        let graph = hostile_sketch(&mut random).to_graph().unwrap();
        let table = worksheet(&graph, "pass", WorksheetExport::Csv, false);
        for text in [table, written(&Snapshot::of_graph(&graph), GraphExport::Csv).unwrap()] {
            for row in csv::Reader::from_reader(text.as_bytes()).records() {
                let runs = |cell: &str| {
                    cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.parse().is_ok_and(f64::is_finite)
                };
                assert!(!row.unwrap().iter().flat_map(|cell| cell.split([';', '\t', '\n', '\r'])).any(runs), "{text}");
            }
        }
    }
}
