//! A run at one barrier, as reports and files see it.

use serde::{Deserialize, Serialize};
use superstep_base::Value;
use superstep_graph::Id;

use crate::Setup;

/// The results of a run so far, with its program's types erased. Vertices are named by slot.
pub trait RunState {
    fn setup(&self) -> &Setup;
    /// The number of supersteps that have run.
    fn supersteps(&self) -> u32;
    /// `None` while the run goes on, and after an error.
    fn status(&self) -> Option<Status>;
    fn aggregates(&self) -> &[Value];
    /// The vertices that exist, in vertex order.
    fn vertices(&self) -> Vec<u32>;
    /// [`Value::None`] for a vertex that does not exist.
    fn value(&self, slot: u32) -> Value;
    /// What the program's `output` gave, once the run has ended. Until then, or without one, the value.
    fn result(&self, slot: u32) -> Value;
    /// Each vertex that exists and its result, in vertex order.
    fn values(&self) -> Vec<(Id, Value)>;
    /// The names of the results' columns: their keys, if all are dicts or records with the same few texts as keys.
    fn result_columns(&self) -> Vec<String> {
        const MOST: usize = 64;
        let keys = |slot| match self.result(slot).plain() {
            Value::Dict(pairs) if pairs.len() <= MOST => {
                pairs.iter().map(|(key, _)| matches!(key, Value::Text(_)).then(|| key.to_string())).collect()
            }
            _ => None::<Vec<String>>,
        };
        let mut all = self.vertices().into_iter().map(keys);
        let first = all.next().flatten();
        first.filter(|first| all.all(|keys| keys.as_ref() == Some(first))).unwrap_or_default()
    }
    /// Each out-edge's target and value.
    fn edges(&self, slot: u32) -> Vec<(u32, Value)>;
    /// Where each of those edges came from.
    fn edge_origins(&self, slot: u32) -> Vec<EdgeOrigin>;
    /// Whether any vertex, edge or edge value has ever been changed.
    fn reshaped(&self) -> bool;
}

/// Where an edge of a run came from. Setting its value does not change this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EdgeOrigin {
    /// Its place among the outgoing arcs of [`Setup::arcs`].
    Loaded(u32),
    /// The weight that the program added it with.
    Added(f64),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every vertex had halted and no mail was waiting, or the master halted the run, or nothing was scheduled.
    Halted,
    /// It reached [`Options::max_supersteps`].
    Limit,
}

/// One printed line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogLine {
    pub superstep: u32,
    /// `None` for the master.
    pub vertex: Option<Id>,
    pub text: String,
}

impl LogLine {
    #[doc(hidden)]
    pub fn new(superstep: u32, vertex: Option<Id>, text: String) -> Self {
        Self { superstep, vertex, text }
    }
}
