//! A drawing as text. It is node-link JSON, which any graph reader takes, and the page reads its own back without the host.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use superstep_wire::{Sketch, SketchEdge, SketchVertex, Value, json_value};

use super::{Item, ItemKind};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredDrawing {
    directed: bool,
    nodes: Vec<StoredVertex>,
    edges: Vec<StoredEdge>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredVertex {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Box<RawValue>>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    other_data: StoredData,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEdge {
    source: String,
    target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    other_data: StoredData,
}

type StoredData = IndexMap<String, Box<RawValue>>;

pub fn item(name: &str, sketch: &Sketch) -> Item {
    Item { vertices: Some(sketch.vertices.len()), ..Item::new(ItemKind::Drawing, name, &write(sketch)) }
}

pub fn write(sketch: &Sketch) -> String {
    let vertex = |vertex: &SketchVertex| StoredVertex {
        id: vertex.name.clone(),
        label: vertex.label.clone(),
        x: vertex.point.map(|[x, _]| x),
        y: vertex.point.map(|[_, y]| y),
        value: to_raw_value(&vertex.first_value.json()).ok().filter(|_| vertex.first_value != Value::None),
        other_data: stored(&vertex.data),
    };
    let edge = |edge: &SketchEdge| {
        let [source, target] = edge.ends.map(|end| sketch.vertices[end].name.clone());
        StoredEdge { source, target, weight: edge.weight, other_data: stored(&edge.data) }
    };
    let (nodes, edges) = (sketch.vertices.iter().map(vertex).collect(), sketch.edges.iter().map(edge).collect());
    serde_json::to_string(&StoredDrawing { directed: sketch.directed, nodes, edges }).expect("a drawing is plain data")
}

/// `None` if the text has any other shape than [`write`] gives.
pub fn read(text: &str) -> Option<Sketch> {
    let StoredDrawing { directed, nodes, edges } = serde_json::from_str(text).ok()?;
    Sketch::VERTICES.check(nodes.len() as u64).and(Sketch::EDGES.check(edges.len() as u64)).ok()?;
    let index_of: HashMap<&str, usize> = nodes.iter().map(|node| &*node.id).zip(0..).collect();
    let vertex = |node: &StoredVertex| {
        Some(SketchVertex {
            name: node.id.clone(),
            label: node.label.clone(),
            point: node.x.zip(node.y).map(Into::into),
            first_value: node.value.as_ref().map_or(Some(Value::None), |json| json_value(json.get()))?,
            data: data(&node.other_data)?,
        })
    };
    let edge = |edge: &StoredEdge| {
        Some(SketchEdge {
            ends: [*index_of.get(&*edge.source)?, *index_of.get(&*edge.target)?],
            weight: edge.weight,
            data: data(&edge.other_data)?,
        })
    };
    Some(Sketch {
        directed,
        vertices: nodes.iter().map(vertex).collect::<Option<_>>()?,
        edges: edges.iter().map(edge).collect::<Option<_>>()?,
    })
}

fn stored(data: &[(String, Value)]) -> StoredData {
    data.iter().filter_map(|(name, value)| Some((name.clone(), to_raw_value(&value.json()).ok()?))).collect()
}

fn data(stored: &StoredData) -> Option<Vec<(String, Value)>> {
    stored.iter().map(|(name, json)| Some((name.clone(), json_value(json.get())?))).collect()
}
