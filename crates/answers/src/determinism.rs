//! Reruns under other conditions, barrier by barrier.

use serde::{Deserialize, Serialize};
use superstep_base::Result;
use superstep_model::{Arrivals, CallSchedule, Network, Status};
use superstep_partition::Partition;

/// All that must have no say in a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub workers: usize,
    pub partition: Partition,
    pub schedule: CallSchedule,
    pub network: Network,
}

/// The end of one superstep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarrierDigest {
    pub fingerprint: u64,
    /// Empty for the scenario's own run, in which no mail travels.
    pub arrivals: Arrivals,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rerun {
    /// `None` for the scenario's own run, by the engine's usual route.
    pub conditions: Option<Conditions>,
    /// By superstep.
    pub barriers: Vec<BarrierDigest>,
    /// `None` while it goes on.
    pub end: Option<Result<Status>>,
}

impl Rerun {
    /// Whether it has halted. Only such a run has a result.
    pub fn is_whole(&self) -> bool {
        self.end == Some(Ok(Status::Halted))
    }

    /// The first superstep after which the two differ, as far as both have got.
    pub fn first_difference(&self, other: &Self) -> Option<u32> {
        let (short, long) = if self.barriers.len() <= other.barriers.len() { (self, other) } else { (other, self) };
        let differs = short.barriers.iter().zip(&long.barriers).position(|(a, b)| a.fingerprint != b.fingerprint);
        let ends_alone =
            short.barriers.len() < long.barriers.len() || long.end.is_some() && short.is_whole() != long.is_whole();
        differs
            .or((short.end.is_some() && ends_alone).then_some(short.barriers.len()))
            .map(|superstep| superstep as u32)
    }
}
