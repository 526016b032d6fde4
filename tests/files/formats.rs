//! Each format, however it is saved, and what is told of it.

use std::io::Read;

use superstep_base::Value;
use superstep_formats::{DirectionSource, GraphFormat};
use superstep_model::Options;
use superstep_programs::Source;

use crate::samples::SAMPLES;
use crate::{assert_reads, assert_says, doubts, load, load_with, records, vertices};

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

#[test]
fn every_format_is_told_by_its_content_however_it_is_saved() {
    for sample in SAMPLES {
        let text = sample.text;
        let (head, tail) = text.as_bytes().split_at(5);
        let spellings: [Vec<u8>; 8] = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}").into(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            format!("```text\n{text}\n```\n").into(),
            gzipped(text.as_bytes()),
            [gzipped(head), gzipped(tail)].concat(),
        ];
        for (i, bytes) in spellings.iter().enumerate() {
            let loaded = load("", bytes).unwrap_or_else(|error| panic!("spelling {i}: {error}\n{text}"));
            let reading = loaded.reading.clone().unwrap();
            assert_eq!((reading.format, reading.gzipped, reading.doubts), (sample.format, i > 5, vec![]), "{text}");
            assert_eq!(vertices(&loaded.graph), sample.vertices, "spelling {i}: {text}");
            assert_eq!(records(Ok(loaded)), sample.records, "spelling {i}: {text}");
        }
    }
    // SIF looks like any table of three columns, and is told by its ending.
    assert!(
        GraphFormat::ALL
            .iter()
            .all(|format| *format == GraphFormat::Sif || SAMPLES.iter().any(|sample| sample.format == *format))
    );
}

#[test]
fn content_outranks_the_name_and_the_user_outranks_both() {
    assert_eq!(records(load("g.csv", "graph { a -- b }")), "a-b");
    assert_eq!(records(load("g.graph.gz", gzipped(b"3 1\n2\n1\n"))), "1-2");
    assert_eq!(records(load_with("g.net", "1 2\n", |o| o.format = Some(GraphFormat::Edgelist))), "1>2");
    for text in ["graph theory\n", "p q\n", "c d\n", "<a> <b>\n", "[x] [y]\n", "strict graph\n"] {
        assert_eq!(records(load("", text)), text.trim().replace(' ', ">"));
    }
}

#[test]
fn every_format_can_hold_a_graph_with_no_vertices() {
    use GraphFormat::*;
    for (format, text) in [
        (Edgelist, "# Nodes: 0 Edges: 0\n"),
        (Csv, "source,target\n"),
        (Graphml, "<graphml><graph/></graphml>"),
        (Gexf, "<gexf><graph><nodes/><edges/></graph></gexf>"),
        (Gml, "graph [ ]"),
        (Dot, "digraph {}"),
        (Pajek, "*Vertices 0\n*Edges\n"),
        (MatrixMarket, "%%MatrixMarket matrix coordinate real general\n0 0 0\n"),
        (Metis, "0 0\n"),
        (Dimacs, "p sp 0 0\n"),
        (NodeLinkJson, r#"{"nodes": [], "edges": []}"#),
        (CytoscapeJson, r#"{"elements": {"nodes": [], "edges": []}}"#),
    ] {
        let loaded = load(if format == Metis { "g.graph" } else { "" }, text).unwrap();
        let reading = loaded.summary().reading.unwrap();
        assert_eq!((loaded.graph.num_vertices(), reading.format), (0, format));
        assert_eq!(reading.doubts.len(), usize::from(format.is_table()), "{text}");
    }
    assert_says(load("", "<graphml/>").unwrap_err(), "the file has no <graph>");
}

#[test]
fn a_gml_edge_has_its_own_direction() {
    let (own, plain) = ("edge [ source 1 target 2 directed", "edge [ source 2 target 3 ]");
    assert_reads(
        "",
        &[
            (&format!("graph [ directed 1 {own} 0 ] {plain} ]"), "1-2 2>3"),
            (&format!("graph [ {own} 0 ] {plain} directed 1 ]"), "1-2 2>3"),
            (&format!("graph [ {own} 1 ] {plain} ]"), "1>2 2-3"),
            (&format!("graph [ {plain} {own} 0 ] ]"), "2-3 1-2"),
        ],
    );
}

#[test]
fn json_and_gml_may_hold_the_floats_that_python_writes_bare() {
    let nodes = r#"{"id": "NaN \" Infinity", "value": [NaN, -Infinity]}, {"id": "b", "name": NaN, "value": Infinity}"#;
    let graph = load("", format!(r#"{{"nodes": [{nodes}], "links": []}}"#)).unwrap().graph;
    assert_eq!(vertices(&graph), "NaN \" Infinity=[nan, -inf] b=inf");
    let gml = r#"graph [ node [ id 1 value +INF ] node [ id 2 value NAN ] node [ id 3 value "INF" ] ]"#;
    assert_eq!(vertices(&load("", gml).unwrap().graph), "1=inf 2=nan 3=INF");
    assert_eq!(vertices(&load("", "[0, Infinity, []]").unwrap().graph), "0=inf");
    assert_reads(
        "",
        &[
            (r#"{"elements": [{"data": {"source": "a", "target": "b", "age": NaN}}]}"#, "a>b"),
            (r#"{"links": [{"source": "a", "target": "b", "Source": "census"}]}"#, "a>b"),
            ("[[1, 2, 3],\n[2, 3, NaN]]", "line 2: the weight `nan` is not a number"),
        ],
    );
}

#[test]
fn the_user_names_the_attribute_of_weights() {
    let text = "digraph { a -> b [label=7, weight=2]; b -> c }";
    assert_eq!(records(load_with("", text, |o| o.weight = Some("label".into()))), "a>b:7 b>c:1");
    assert_eq!(records(load_with("", text, |o| o.unweighted = true)), "a>b b>c");
    assert_says(records(load_with("", text, |o| o.weight = Some("lable".into()))), "Did you mean `label`?");
    assert_says(records(load_with("", text, |o| o.header = Some(true))), "DOT has no header");
}

#[test]
fn the_summary_tells_counts_direction_and_columns() {
    let summary =
        load("", "km,Source,Target,Type\n1,a,b,Undirected\n2,b,a,Undirected\n3,a,a,Undirected\n").unwrap().summary();
    assert_eq!((summary.graph.edges, summary.loops, summary.repeated), (3, 1, 1));
    let columns = summary.reading.unwrap().columns;
    assert_eq!((columns.header, columns.source, columns.target, columns.weight), (true, Some(1), Some(2), None));
    assert_eq!(columns.found[0].samples, ["1", "2", "3"]);

    let ground = |text, directed| load_with("", text, |o| o.directed = directed).unwrap().reading.unwrap().direction;
    let mixed = "*Vertices 2\n*Arcs\n1 2\n*Edges\n1 2\n";
    assert_eq!([ground("a b", None), ground(mixed, None)], [DirectionSource::Unsaid, DirectionSource::Mixed]);
    assert_eq!(
        [ground("graph {a}", None), ground(mixed, Some(true))],
        [DirectionSource::Said("`graph`".into()), DirectionSource::Asked]
    );
    assert_eq!(records(load_with("", mixed, |o| o.directed = Some(true))), "1>2 1>2");
    assert_says(
        doubts("", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]"),
        "1 vertex that the file does not list",
    );
}

#[test]
fn a_label_stands_for_its_vertex_if_it_is_unique() {
    let graph = load("", "*Vertices 4\n1 Ann\n2 Joanna\n3 Joanna\n4 \"1\"\n*Arcs\n1 2\n").unwrap().graph;
    let from = |source| Source::catalogue("bfs").unwrap().param("source", source).run(&graph, &Options::default());
    assert_eq!([&from("Ann").unwrap().values[1].1, &from("1").unwrap().values[1].1], [&Value::Int(1); 2]);
    assert_says(from("Joanna").unwrap_err(), "2 vertices have the label `Joanna`");
}

#[test]
fn positions_are_kept_only_if_they_make_a_drawing() {
    let points = |lines: &str| load("", format!("*Vertices 3\n{lines}")).unwrap().graph.points().len();
    assert_eq!(
        ["1 a 0 0\n2 b 1 1", "1 a 0 0", "1 a 0 0\n2 b 0 0\n3 c 0 0", "1 a inf 0\n2 b nan 1"].map(points),
        [3, 0, 0, 0]
    );
}
