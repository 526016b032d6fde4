//! How good an assignment is.

use serde::{Deserialize, Serialize};
use superstep_base::Result;
use superstep_graph::Graph;

use crate::method::{check_assignment, check_workers};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// Edge records whose ends are on different workers.
    pub cut: u64,
    /// The fullest worker's vertices over the mean.
    pub imbalance: f64,
    /// Each worker's vertices.
    pub sizes: Vec<u32>,
}

impl Quality {
    pub fn of(graph: &Graph, workers: usize, worker_of: &[u16]) -> Result<Self> {
        check_workers(workers)?;
        check_assignment(graph, workers, worker_of)?;
        let mut sizes = vec![0; workers];
        worker_of.iter().for_each(|&worker| sizes[usize::from(worker)] += 1);
        let fullest = f64::from(sizes.iter().copied().max().unwrap_or(0));
        let imbalance = if worker_of.is_empty() { 1.0 } else { fullest * workers as f64 / worker_of.len() as f64 };
        let cut = graph.edges().filter(|&(a, b, _)| worker_of[a] != worker_of[b]).count() as u64;
        Ok(Self { cut, imbalance, sizes })
    }
}
