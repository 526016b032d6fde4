//! Graph files: reading them, writing them, and editing a graph by hand.

#![cfg(feature = "cli")]

mod attributes;
mod containers;
mod dot;
mod exports;
mod formats;
mod fuzz;
mod layouts;
mod refusals;
mod samples;
mod sketch;
mod tables;
mod weights;

use superstep_base::{File, Result, Value};
use superstep_formats::{Loaded, ReadOptions, read};
use superstep_graph::Graph;

fn load_with(name: &str, text: impl AsRef<[u8]>, change: impl FnOnce(&mut ReadOptions)) -> Result<Loaded> {
    let mut options = ReadOptions::default();
    change(&mut options);
    read(File { name, bytes: text.as_ref() }, None, &options, &mut |_| {})
}

fn load(name: &str, text: impl AsRef<[u8]>) -> Result<Loaded> {
    load_with(name, text, |_| {})
}

/// The records, as in `a>b:2 b>c:1`. One that runs both ways has `-`, and a graph without weights no `:`.
fn records(loaded: Result<Loaded>) -> String {
    let graph = match loaded {
        Ok(loaded) => loaded.graph,
        Err(error) => return error.to_string(),
    };
    let summary = graph.summary();
    let record = |(i, (a, b, weight))| {
        let weight = if summary.weighted { format!(":{weight}") } else { String::new() };
        format!("{}{}{}{weight}", graph.id(a), if graph.is_two_way(i) { '-' } else { '>' }, graph.id(b))
    };
    graph.edges().enumerate().map(record).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_reads(name: &str, cases: &[(&str, &str)]) {
    for (text, wanted) in cases {
        assert_eq!(records(load(name, text)), *wanted, "{text:?}");
    }
}

/// The vertices, as in `a b(Bob)=3@1,2`: name, label, first value and place.
fn vertices(graph: &Graph) -> String {
    let vertex = |v| {
        let label = graph.label(v).map_or(String::new(), |label| format!("({label})"));
        let value = Some(graph.first_value(v)).filter(|value| **value != Value::None);
        let point = graph.points().get(v).map_or(String::new(), |[x, y]| format!("@{x},{}", y + 0.0));
        format!("{}{label}{}{point}", graph.id(v), value.map_or(String::new(), |value| format!("={value}")))
    };
    (0..graph.num_vertices()).map(vertex).collect::<Vec<_>>().join(" ")
}

fn doubts(name: &str, text: &str) -> String {
    load(name, text).unwrap().reading.unwrap().doubts.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_says(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "wanted {wanted:?} in:\n{text}");
}
