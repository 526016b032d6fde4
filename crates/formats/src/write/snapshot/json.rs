//! The node-link form that NetworkX and D3 read, with one node or edge a line.

use std::io::{self, Write};

use superstep_base::Value;

use super::{SnapshotEdge, SnapshotVertex};
use crate::Snapshot;
use crate::cells::json_of;
use crate::write::STATUS;

fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Value {
    Value::Dict(members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
}

fn list(name: &str, items: impl Iterator<Item = Value>, out: &mut impl Write) -> io::Result<()> {
    write!(out, ",\n\"{name}\": [")?;
    for (i, item) in items.enumerate() {
        write!(out, "{}\n  {}", if i == 0 { "" } else { "," }, json_of(&item))?;
    }
    write!(out, "\n]")
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let node = |vertex: &SnapshotVertex| {
        // Through text, so that 0.1 does not gain the digits of a wider float.
        let coordinate = |axis: usize| vertex.point.map(|point| Value::parse(&format!("{:?}", point[axis])));
        object([
            ("id", Some(vertex.id.clone().into())),
            ("label", vertex.label.as_deref().map(Value::from)),
            ("value", Some(vertex.value.clone())),
            ("x", coordinate(0)),
            ("y", coordinate(1)),
        ])
    };
    let edge = |edge: &SnapshotEdge| {
        let [source, target] = graph.ends(edge).map(|end| Some(end.id.clone().into()));
        object([
            ("source", source),
            ("target", target),
            ("weight", graph.weight(edge).map(Value::Float)),
            ("state", graph.state(edge).cloned()),
        ])
    };
    write!(out, "{{\"directed\": {}, \"multigraph\": true", graph.directed)?;
    if let Some(note) = graph.cut_off.as_deref() {
        write!(out, ",\n\"graph\": {}", json_of(&object([(STATUS, Some(note.into()))])))?;
    }
    list("nodes", graph.vertices.iter().map(node), out)?;
    list("edges", graph.edges.iter().map(edge), out)?;
    writeln!(out, "}}")
}
