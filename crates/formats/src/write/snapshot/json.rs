//! The node-link form that NetworkX and D3 read, with one node or edge a line.

use std::io::{self, Write};

use superstep_base::Value;

use super::data::DataColumns;
use super::{SnapshotEdge, SnapshotVertex};
use crate::Snapshot;
use crate::cells::{CALL, DRAWN, OTHER_DATA, TEXT_IDS, json_of};
use crate::read::json::OPENED;
use crate::write::STATUS;

fn object<const N: usize>(members: [(&str, Option<Value>); N], data: Vec<(Value, Value)>) -> Value {
    Value::Dict(members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).chain(data).collect())
}

/// Links hold graphs in this format, so no attribute is renamed. Those that would be go in an object of their own.
fn data(columns: &DataColumns<'_>, row: Option<u32>) -> Vec<(Value, Value)> {
    let (mut members, mut others) = (Vec::new(), Vec::new());
    for (column, value) in columns.row(row) {
        let name = columns.own_name(column);
        let is_opened = matches!(value, Value::Dict(_)) && OPENED.iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
        if is_opened || columns.names[column] != name { &mut others } else { &mut members }.push((name.into(), value));
    }
    members.extend((!others.is_empty()).then(|| (OTHER_DATA.into(), Value::Dict(others.into()))));
    members
}

fn list(name: &str, items: impl Iterator<Item = Value>, out: &mut impl Write) -> io::Result<()> {
    write!(out, ",\n\"{name}\": [")?;
    for (i, item) in items.enumerate() {
        write!(out, "{}\n  {}", if i == 0 { "" } else { "," }, json_of(&item))?;
    }
    write!(out, "\n]")
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let axes = graph.axes();
    let vertex_data = graph.vertex_data(&[axes, &["id", "otherdata"]].concat());
    let edge_data =
        graph.edge_data(&["source", "from", "src", "target", "to", "dst", "directed", "undirected", "otherdata"]);
    let node = |vertex: &SnapshotVertex| {
        // Through text, so that 0.1 does not gain the digits of a wider float.
        let coordinate = |axis: usize| {
            vertex.point.filter(|_| !axes.is_empty()).map(|point| Value::parse(&format!("{:?}", point[axis])))
        };
        object(
            [
                ("id", Some(vertex.id.clone().into())),
                ("label", vertex.label.as_deref().map(Value::from)),
                ("value", Some(vertex.value.clone())),
                ("x", coordinate(0)),
                ("y", coordinate(1)),
            ],
            data(&vertex_data, Some(vertex.slot)),
        )
    };
    let edge = |edge: &SnapshotEdge| {
        let [source, target] = graph.ends(edge).map(|end| Some(end.id.clone().into()));
        object(
            [
                ("source", source),
                ("target", target),
                ("weight", graph.weight(edge).map(Value::Float)),
                ("state", graph.state(edge).cloned()),
            ],
            data(&edge_data, edge.record),
        )
    };
    write!(out, "{{\"directed\": {}, \"multigraph\": true", graph.directed)?;
    let call = graph.graph.captured_call().filter(|_| graph.is_as_loaded);
    let own = [
        (STATUS, graph.cut_off.as_deref().map(Value::from)),
        (DRAWN, axes.first().map(|_| Value::Bool(true))),
        (TEXT_IDS, graph.graph.names().look_like_integers().then_some(Value::Bool(true))),
    ];
    if let Some(call) = call {
        let text_ids = own[2].1.is_some();
        write!(out, ",\n\"graph\": {}", serde_json::json!({TEXT_IDS: text_ids, CALL: call.to_json()}))?;
    } else if own.iter().any(|(_, value)| value.is_some()) {
        write!(out, ",\n\"graph\": {}", json_of(&object(own, Vec::new())))?;
    }
    list("nodes", graph.vertices.iter().map(node), out)?;
    list("edges", graph.edges.iter().map(edge), out)?;
    writeln!(out, "}}")
}
