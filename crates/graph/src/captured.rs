//! One call of `compute`, cut out of a run that is too large to open.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use superstep_base::Value;

use crate::{from_exact_json, to_exact_json};

/// All that the call saw beside its edges. Those are the graph that carries this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapturedCall {
    /// Its name.
    pub vertex: String,
    pub superstep: u32,
    pub num_vertices: usize,
    pub num_edges: usize,
    pub value: Value,
    pub inbox: Vec<Value>,
    pub aggregates: Vec<(String, Value)>,
    /// Those of its out-edges, in their order.
    pub edge_values: Vec<Value>,
}

impl CapturedCall {
    /// As a graph file stores it.
    pub fn to_json(&self) -> Json {
        let all = |values: &[Value]| values.iter().map(to_exact_json).collect::<Json>();
        json!({
            "vertex": self.vertex, "superstep": self.superstep,
            "num-vertices": self.num_vertices, "num-edges": self.num_edges,
            "value": to_exact_json(&self.value), "inbox": all(&self.inbox), "edge-values": all(&self.edge_values),
            "aggregates": self.aggregates.iter().map(|(name, it)| (name, to_exact_json(it))).collect::<Json>(),
        })
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        let all = |key: &str| json[key].as_array()?.iter().map(from_exact_json).collect::<Option<_>>();
        let aggregates = json["aggregates"].as_object()?.iter();
        Some(Self {
            vertex: json["vertex"].as_str()?.to_owned(),
            superstep: json["superstep"].as_u64()?.try_into().ok()?,
            num_vertices: json["num-vertices"].as_u64()?.try_into().ok()?,
            num_edges: json["num-edges"].as_u64()?.try_into().ok()?,
            value: from_exact_json(&json["value"])?,
            inbox: all("inbox")?,
            aggregates: aggregates
                .map(|(name, it)| Some((name.clone(), from_exact_json(it)?)))
                .collect::<Option<_>>()?,
            edge_values: all("edge-values")?,
        })
    }
}
