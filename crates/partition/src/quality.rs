//! How good an assignment is.

use serde::{Deserialize, Serialize};
use superstep_base::Result;
use superstep_graph::Graph;

use crate::balance::out_degrees;
use crate::method::{check_assignment, check_workers};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// Edge records whose ends are on different workers.
    pub cut: u64,
    /// The fullest worker's vertices over the mean.
    pub imbalance: f64,
    /// The same for the arcs that leave a worker's vertices, which is what its work follows.
    pub edge_imbalance: f64,
    /// Each worker's vertices.
    pub sizes: Vec<u32>,
}

impl Quality {
    pub fn of(graph: &Graph, workers: usize, worker_of: &[u16]) -> Result<Self> {
        check_workers(workers)?;
        check_assignment(graph, workers, worker_of)?;
        let mut sizes = vec![0; workers];
        worker_of.iter().for_each(|&worker| sizes[usize::from(worker)] += 1);
        let mut arcs = vec![0; workers];
        worker_of.iter().zip(out_degrees(graph)).for_each(|(&worker, degree)| arcs[usize::from(worker)] += degree);
        let imbalance = |loads: &[u32]| match loads.iter().copied().max() {
            Some(fullest @ 1..) => f64::from(fullest) * workers as f64 / f64::from(loads.iter().sum::<u32>()),
            _ => 1.0,
        };
        let cut = graph.edges().filter(|&(a, b, _)| worker_of[a] != worker_of[b]).count() as u64;
        Ok(Self { cut, imbalance: imbalance(&sizes), edge_imbalance: imbalance(&arcs), sizes })
    }
}
