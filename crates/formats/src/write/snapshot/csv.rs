//! A row for each edge, with all that is known of its two ends. A vertex without edges has a row with no target.

use std::io::{self, Write};

use superstep_base::Value;

use super::{SnapshotEdge, SnapshotVertex};
use crate::Snapshot;
use crate::cells::{end_cell, guarded};
use crate::write::sheet::{cell, csv, name_cell};

pub fn write(graph: &Snapshot, out: impl Write) -> io::Result<()> {
    let any = |has: fn(&SnapshotVertex) -> bool| graph.vertices.iter().any(has);
    let (labels, points) = (any(|vertex| vertex.label.is_some()), any(|vertex| vertex.point.is_some()));
    let states = graph.edges.iter().any(|edge| graph.state(edge).is_some());
    let mut columns =
        vec![("source", true), ("target", true), ("weight", graph.weighted), ("type", true), ("state", states)];
    columns.extend([("source_value", true), ("source_label", labels), ("source_x", points), ("source_y", points)]);
    columns.extend([("target_value", true), ("target_label", labels), ("target_x", points), ("target_y", points)]);

    let row = |ends: [Option<&SnapshotVertex>; 2], edge: Option<&SnapshotEdge>| {
        let [source, target] = ends.map(|end| end.map(|vertex| end_cell(name_cell(&vertex.id))).unwrap_or_default());
        let weight = edge.and_then(|edge| graph.weight(edge)).map_or(Value::None, Value::Float);
        let kind = if graph.directed { "Directed" } else { "Undirected" };
        let state = edge.and_then(|edge| graph.state(edge)).map(cell).unwrap_or_default();
        let vertex_columns = ends.into_iter().flat_map(|end| end.map(vertex_columns).unwrap_or_default());
        let cells = [source, target, cell(&weight), kind.into(), state].into_iter().chain(vertex_columns);
        cells.zip(&columns).filter(|(_, (_, used))| *used).map(|(cell, _)| cell).collect()
    };
    let mut alone = vec![true; graph.vertices.len()];
    graph.edges.iter().flat_map(|edge| edge.ends).for_each(|end| alone[end as usize] = false);
    let edges = graph.edges.iter().map(|edge| row(graph.ends(edge).map(Some), Some(edge)));
    let lone = graph.vertices.iter().zip(alone).filter(|(_, alone)| *alone).map(|(v, _)| row([Some(v), None], None));
    let header: Vec<&str> = columns.iter().filter(|(_, used)| *used).map(|(name, _)| *name).collect();
    csv(&header, edges.chain(lone), graph.cut_off.as_deref(), out)
}

fn vertex_columns(vertex: &SnapshotVertex) -> [String; 4] {
    let [x, y] = vertex.point.map(|point| point.map(|x| x.to_string())).unwrap_or_default();
    [cell(&vertex.value), vertex.label.as_deref().map(guarded).unwrap_or_default(), x, y]
}
