//! Which workers fail or are slow, and how a run recovers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, choices};
use superstep_partition::no_such_worker;

/// A worker dies at the end of this superstep's compute phase, before the barrier. Written `WORKER@SUPERSTEP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub worker: u32,
    pub superstep: u32,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.worker, self.superstep)
    }
}

impl FromStr for Failure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |(worker, superstep): (&str, &str)| {
            Some(Self { worker: worker.trim().parse().ok()?, superstep: superstep.trim().parse().ok()? })
        };
        text.split_once('@').and_then(read).ok_or_else(|| Error::input("a failure is WORKER@SUPERSTEP, such as 1@7"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecoveryMode {
    /// Every worker goes back to the checkpoint.
    #[default]
    Full,
    /// Only the lost worker does, and the others send it their logged mail again.
    Confined,
}

impl RecoveryMode {
    pub const ALL: [Self; 2] = [Self::Full, Self::Confined];

    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Confined => "confined",
        }
    }
}

impl FromStr for RecoveryMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name).ok_or_else(|| {
            Error::input(format!("there is no recovery called `{name}`"))
                .hint(choices(name, &Self::ALL.map(Self::name)))
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailurePlan {
    /// With `None`, the only checkpoint is the one before superstep 0.
    pub checkpoint_every: Option<u32>,
    /// Those of one superstep happen in this order, each once the one before has been recovered from.
    pub failures: Vec<Failure>,
    pub recovery: RecoveryMode,
}

impl FailurePlan {
    /// Whether it asks for neither checkpoints nor failures.
    pub fn is_empty(&self) -> bool {
        self.checkpoint_every.is_none() && self.failures.is_empty()
    }

    pub fn check(&self, workers: usize) -> Result<()> {
        if self.checkpoint_every == Some(0) {
            return Err(Error::input("checkpoints must be at least 1 superstep apart"));
        }
        let beyond = self.failures.iter().find(|failure| failure.worker as usize >= workers);
        beyond.map_or(Ok(()), |failure| Err(no_such_worker(failure.worker.into(), workers)))
    }

    /// The last checkpoint that is taken before `superstep` runs.
    pub fn checkpoint_before(&self, superstep: u32) -> u32 {
        self.checkpoint_every.map_or(0, |every| superstep / every * every)
    }
}

/// A straggler: this worker takes `factor` times as long over its work.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Straggler {
    pub worker: u16,
    pub factor: f64,
}
