//! What happened between two barriers that the states there do not tell. Vertices are named by slot.

use serde::{Deserialize, Serialize};
use superstep_base::Value;
use superstep_model::{LogLine, Setup};

use crate::{Traffic, Turn};

/// One send, or one `send_to_neighbors`.
#[derive(Clone, Debug, PartialEq)]
pub struct SentMessage {
    pub sender: u32,
    /// `None` for each of the sender's arcs in the graph as loaded.
    pub target: Option<u32>,
    pub message: Value,
}

impl SentMessage {
    pub fn targets<'a>(&'a self, setup: &'a Setup) -> &'a [u32] {
        self.target.as_ref().map_or_else(|| setup.arcs().outgoing.ends(self.sender), std::slice::from_ref)
    }
}

/// One superstep, as far as it got.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// In sender order. For GAS, the signals, each as `True`. For GraphX, in arc order, each from its edge's other end.
    pub mail: Vec<SentMessage>,
    /// The aggregates that the vertices saw.
    pub seen: Vec<Value>,
    /// The aggregators that the master set.
    pub set_by_master: Vec<usize>,
    pub log: Vec<LogLine>,
    /// Counted only if it is there when the step starts, since that slows delivery.
    pub traffic: Option<Traffic>,
    /// For GAS and GraphX: whether the step got as far as setting the new values.
    pub applied: bool,
    /// For GAS: by vertex, and then in the order of merging.
    pub gathers: Vec<GatherCall>,
    /// For each vertex that ran, ascending: the `total` that `apply` got, or the `message` that `vprog` got.
    pub totals: Vec<(u32, Value)>,
    /// For GAS: by vertex, and then in the order of the calls.
    pub scatters: Vec<ScatterCall>,
    /// Under `async`: the vertex that was updated, and then the neighbours that were locked meanwhile.
    pub locked: Vec<u32>,
    /// For GraphX: in arc order.
    pub triplets: Vec<EvaluatedTriplet>,
    /// For a processor program: by pid, even if the superstep failed.
    pub turns: Vec<Turn>,
}

/// One call of `gather`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GatherCall {
    pub vertex: u32,
    /// The far end.
    pub other: u32,
    /// Whether the edge leads to `vertex`.
    pub inward: bool,
    pub value: Value,
}

/// One call of `scatter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScatterCall {
    pub vertex: u32,
    pub other: u32,
    pub inward: bool,
    /// Whether it gave true, and so scheduled `other`.
    pub signals: bool,
}

/// One call of `send_msg`. The values at the ends are those after the superstep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvaluatedTriplet {
    pub src: u32,
    pub dst: u32,
    /// The edge's weight.
    pub value: f64,
    /// Each is for `src` or `dst`.
    pub messages: Vec<(u32, Value)>,
}
