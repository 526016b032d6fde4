//! What a placement of vertices or of edges costs.

use serde::{Deserialize, Serialize};
use superstep_partition::Quality;

use crate::CostSums;

/// A run that has halted, on one cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Its name.
    pub partition: String,
    pub quality: Quality,
    pub sums: CostSums,
}

/// How edges are put on workers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EdgePlacement {
    /// By a hash of both ends.
    Hash,
    /// In the order of the records, each where most of its ends are already, and among those where fewest edges are.
    #[default]
    Greedy,
}

/// A vertex cut, beside the edge cut of a run's partition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VertexCut {
    /// For each edge record, in the order of `Graph::edges`: its ends and its worker.
    pub edges: Vec<([u32; 2], u16)>,
    /// Each worker's edges.
    pub sizes: Vec<u64>,
    /// By slot: the worker of its master copy. That is its worker in the run, unless it has edges and none is there.
    pub masters: Vec<u16>,
    /// By slot: the other workers that hold a copy, ascending.
    pub mirrors: Vec<Vec<u16>>,
    /// Copies for each vertex, masters included.
    pub replication: f64,
    /// Edge records whose ends the run's partition puts apart.
    pub edge_cut: u64,
    /// Copies for each vertex under that partition, if each worker keeps a ghost of its vertices' neighbours.
    pub edge_cut_replication: f64,
    pub text: String,
}
