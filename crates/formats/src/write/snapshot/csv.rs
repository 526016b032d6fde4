//! A row for each edge, with all that is known of its two ends. A vertex without edges has a row with no target.

use std::io::{self, Write};

use superstep_base::Value;

use super::{SnapshotEdge, SnapshotVertex};
use crate::Snapshot;
use crate::cells::{end_cell, guarded};
use crate::read::word;
use crate::write::sheet::{cell, csv, name_cell};

const END_WORDS: [&str; 10] = [
    "source",
    "sourcevalue",
    "sourcelabel",
    "sourcex",
    "sourcey",
    "target",
    "targetvalue",
    "targetlabel",
    "targetx",
    "targety",
];

pub fn write(graph: &Snapshot, out: impl Write) -> io::Result<()> {
    let (labels, axes) = (graph.vertices.iter().any(|vertex| vertex.label.is_some()), graph.axes());
    let states = graph.edges.iter().any(|edge| graph.state(edge).is_some());
    let has_types = graph.graph.edge_attributes().names().any(|name| word(name) == "type");
    let direction = if has_types { "direction" } else { "type" };
    let (vertex_data, edge_data) = (graph.vertex_data(axes), graph.edge_data(&[&END_WORDS[..], &[direction]].concat()));

    let edge_columns =
        [("source", true), ("target", true), ("weight", graph.weighted), (direction, true), ("state", states)];
    let vertex_columns = [("value", true), ("label", labels), ("x", !axes.is_empty()), ("y", !axes.is_empty())];
    let names = |own: &[(&str, bool)], data: &[String]| -> Vec<String> {
        own.iter().filter(|(_, used)| *used).map(|(name, _)| name.to_string()).chain(data.iter().cloned()).collect()
    };
    let (mut header, of_vertex) = (names(&edge_columns, &edge_data.names), names(&vertex_columns, &vertex_data.names));
    header
        .extend(["source", "target"].iter().flat_map(|end| of_vertex.iter().map(move |name| format!("{end}_{name}"))));

    let used = |cells: Vec<String>, columns: &[(&str, bool)]| -> Vec<String> {
        cells.into_iter().zip(columns).filter(|(_, (_, used))| *used).map(|(cell, _)| cell).collect()
    };
    let row = |ends: [Option<&SnapshotVertex>; 2], edge: Option<&SnapshotEdge>| {
        let [source, target] = ends.map(|end| end.map(|vertex| end_cell(name_cell(&vertex.id))).unwrap_or_default());
        let weight = edge.and_then(|edge| graph.weight(edge)).map_or(Value::None, Value::Float);
        let kind = if graph.directed { "Directed" } else { "Undirected" };
        let state = edge.and_then(|edge| graph.state(edge)).map(cell).unwrap_or_default();
        let mut cells = used(vec![source, target, cell(&weight), kind.into(), state], &edge_columns);
        cells
            .extend((0..edge_data.names.len()).map(|i| data_cell(edge_data.get(i, edge.and_then(|edge| edge.record)))));
        for end in ends {
            cells.extend(used(end.map(own_cells).unwrap_or_default().into(), &vertex_columns));
            cells.extend((0..vertex_data.names.len()).map(|i| data_cell(vertex_data.get(i, end.map(|end| end.slot)))));
        }
        cells
    };
    let mut alone = vec![true; graph.vertices.len()];
    graph.edges.iter().flat_map(|edge| edge.ends).for_each(|end| alone[end as usize] = false);
    let edges = graph.edges.iter().map(|edge| row(graph.ends(edge).map(Some), Some(edge)));
    let lone = graph.vertices.iter().zip(alone).filter(|(_, alone)| *alone).map(|(v, _)| row([Some(v), None], None));
    csv(&header, edges.chain(lone), graph.cut_off.as_deref(), out)
}

fn own_cells(vertex: &SnapshotVertex) -> [String; 4] {
    let [x, y] = vertex.point.map(|point| point.map(|x| x.to_string())).unwrap_or_default();
    [cell(&vertex.value), vertex.label.as_deref().map(guarded).unwrap_or_default(), x, y]
}

fn data_cell(value: Option<Value>) -> String {
    match value {
        Some(Value::Text(text)) => guarded(&text.replace('\0', "\u{fffd}")),
        other => cell(&other.unwrap_or_default()),
    }
}
