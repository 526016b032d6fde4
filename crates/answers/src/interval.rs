//! How often to take checkpoints: the cost to be expected of a run, for each interval.

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result};
use superstep_model::{Machine, RecoveryMode, Step};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureRisk {
    /// The chance that a compute phase ends in the failure of some worker, even while it is being done again.
    pub failure_rate: f64,
    /// Of one checkpoint, in units of work.
    pub checkpoint_cost: f64,
    pub recovery: RecoveryMode,
}

/// The mean cost of a run that takes a checkpoint `every` so many supersteps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedCost {
    pub every: u32,
    /// Of the run without checkpoints and failures.
    pub run: f64,
    pub checkpoints: f64,
    /// Infinite if that is beyond a float.
    pub recoveries: f64,
}

impl ExpectedCost {
    pub fn total(&self) -> f64 {
        self.run + self.checkpoints + self.recoveries
    }
}

impl FailureRisk {
    /// For every interval up to 64, and then for ever fewer, up to the length of the run.
    pub fn curve(&self, steps: &[Step], machine: Machine) -> Result<Vec<ExpectedCost>> {
        if !(0.0..1.0).contains(&self.failure_rate) {
            return Err(Error::input("the failure rate must be 0 or more, and below 1"));
        }
        if !(0.0..f64::INFINITY).contains(&self.checkpoint_cost) {
            return Err(Error::input("the cost of a checkpoint must be a number, 0 or more"));
        }
        // The mean number of failures before a compute phase gets through.
        let odds = self.failure_rate / (1.0 - self.failure_rate);
        let repeats: Vec<_> = steps.iter().map(|step| self.repeat(step, machine)).collect();
        let interval = |repeats: &[(f64, f64)]| {
            // `back` is the mean cost of getting from the checkpoint to this superstep again.
            let (mut added, mut back) = (0.0, 0.0);
            for (work, mail) in repeats {
                let setbacks = odds * (back + work);
                added += setbacks;
                back += setbacks + work + mail;
            }
            added
        };
        let (run, length) = (machine.total(steps), steps.len());
        let next = |&every: &usize| (every < length).then(|| length.min(every + (every / 32).max(1)));
        let point = |every: usize| ExpectedCost {
            every: every as u32,
            run,
            checkpoints: length.div_ceil(every) as f64 * self.checkpoint_cost,
            recoveries: repeats.chunks(every).map(interval).fold(0.0, |all, added| all + added),
        };
        Ok(std::iter::successors(Some(1), next).map(point).collect())
    }

    /// The mean cost of doing `step` again: its work and barrier, and its mail.
    fn repeat(&self, step: &Step, machine: Machine) -> (f64, f64) {
        let mean = |total: f64| total / step.workers.len().max(1) as f64;
        let (w, h) = match self.recovery {
            RecoveryMode::Full => (step.w() as f64, step.h() as f64),
            RecoveryMode::Confined => {
                (mean(step.workers.iter().map(|load| load.w as f64).sum()), mean(step.remote() as f64))
            }
        };
        (w + machine.l, h * machine.g)
    }
}
