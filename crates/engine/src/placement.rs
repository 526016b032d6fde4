//! The worker of each vertex during a run.

use superstep_base::Result;
use superstep_graph::{Graph, Id};
use superstep_model::Options;

const UNPLACED: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub workers: usize,
    pub worker_of: Vec<u16>,
    /// Added vertices continue the count of positions.
    next_position: usize,
}

impl Placement {
    pub fn new(graph: &Graph, options: &Options) -> Result<Self> {
        let worker_of = options.assign(graph)?;
        Ok(Self { workers: options.workers, next_position: worker_of.len(), worker_of })
    }

    /// Places an added vertex by hash, unless its id has had a worker before.
    pub fn add(&mut self, slot: usize, id: &Id) {
        self.worker_of.resize(self.worker_of.len().max(slot + 1), UNPLACED);
        if self.worker_of[slot] == UNPLACED {
            self.worker_of[slot] = match id {
                Id::Int(id) => id.rem_euclid(self.workers as i64) as u16,
                Id::Text(_) => (self.next_position % self.workers) as u16,
            };
            self.next_position += 1;
        }
    }

    pub fn get(&self, slot: usize) -> Option<u16> {
        self.worker_of.get(slot).copied().filter(|&worker| worker != UNPLACED)
    }
}
