//! The checkpoints and recoveries of a run with failures.

use serde::{Deserialize, Serialize};
use superstep_model::{Failure, Machine, Step};

/// The bytes of the checkpoint at the start of a superstep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckpointSize {
    pub superstep: u32,
    pub master: u64,
    pub workers: Vec<u64>,
}

impl CheckpointSize {
    pub fn bytes(&self) -> u64 {
        self.master + self.workers.iter().sum::<u64>()
    }
}

/// One failure, and what it took to get back to where it struck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recovery {
    pub worker: u32,
    pub superstep: u32,
    pub checkpoint: u32,
    /// The vertices that were thrown away.
    pub lost: u64,
    /// The workers' bytes that were read back.
    pub restored: u64,
    /// The supersteps from `checkpoint` to `superstep`, as they were done again. The last has work alone, for its mail
    /// crosses only once.
    pub repeated: Vec<Step>,
}

impl Recovery {
    /// Calls of `compute` that were done again.
    pub fn recomputed(&self) -> u64 {
        self.repeated.iter().map(|step| step.ran).sum()
    }

    /// What the failure adds to the run's cost.
    pub fn cost(&self, machine: Machine) -> f64 {
        machine.total(&self.repeated)
    }
}

/// What a [`FailureRun`] has been through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailureLog {
    pub checkpoints: Vec<CheckpointSize>,
    /// The last may still be under way.
    pub recoveries: Vec<Recovery>,
    /// The failures that have not struck. After the end, those planned for supersteps that the run never had.
    pub pending: Vec<Failure>,
}
