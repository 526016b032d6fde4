//! The BSP cost model: `w + h·g + L`.

use serde::{Deserialize, Serialize};

use crate::{WorkerLoad, WorkerLoads};

/// The counts of one superstep.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    pub superstep: u32,
    /// Vertices that ran.
    pub ran: u64,
    /// Vertices that are halted after the barrier, whether or not mail waits for them.
    pub halted: u64,
    /// Messages, before combining.
    pub sent: u64,
    pub workers: WorkerLoads,
}

impl Step {
    #[doc(hidden)]
    pub fn new(superstep: u32, ran: u64, halted: u64, sent: u64, workers: Vec<WorkerLoad>) -> Self {
        Self { superstep, ran, halted, sent, workers: workers.into() }
    }

    /// Messages that cross between workers, after combining, or their words.
    pub fn remote(&self) -> u64 {
        self.workers.busy().map(|(_, load)| load.sent).sum()
    }

    /// The most work that one worker did.
    pub fn w(&self) -> u64 {
        self.workers.busy().map(|(_, load)| load.w).max().unwrap_or(0)
    }

    /// The most that one worker sent or received.
    pub fn h(&self) -> u64 {
        self.workers.busy().map(|(_, load)| load.h()).max().unwrap_or(0)
    }
}

/// The prices of communication. Changing them reruns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// For each message, or each word.
    pub g: f64,
    /// For each barrier.
    pub l: f64,
}

impl Default for Machine {
    fn default() -> Self {
        Self { g: 4.0, l: 20.0 }
    }
}

impl Machine {
    /// `w + h·g + L`.
    pub fn cost(&self, step: &Step) -> f64 {
        step.w() as f64 + step.h() as f64 * self.g + self.l
    }

    /// The cost of a run.
    pub fn total(&self, steps: &[Step]) -> f64 {
        steps.iter().fold(0.0, |total, step| total + self.cost(step))
    }
}
