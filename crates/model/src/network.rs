//! The order of calls and of mail on a simulated cluster. Neither may change a result.

use serde::{Deserialize, Serialize};
use superstep_base::Random;

/// The order in which a worker calls its vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallOrder {
    #[default]
    Ascending,
    Descending,
    Shuffled,
}

impl CallOrder {
    /// `calls` ascend.
    pub fn arrange<T>(self, calls: &mut [T], random: &mut Random) {
        match self {
            Self::Ascending => {}
            Self::Descending => calls.reverse(),
            Self::Shuffled => random.shuffle(calls),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSchedule {
    /// The workers are shared among this many tasks, which limits how many threads run.
    pub threads: usize,
    pub order: CallOrder,
    pub seed: u64,
}

/// Each worker sends one message a tick, in the order of its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Network {
    /// A message between workers takes from 0 to this many ticks, at random.
    pub delay: u32,
    pub seed: u64,
    /// Whether mail is put in inbox order once it has arrived. Without that, results can differ.
    pub sorts: bool,
}

/// The order in which one superstep's mail arrived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrivals {
    /// Equal when every vertex got its mail in the same order.
    pub order: u64,
    /// The vertices that mail was sent to.
    pub inboxes: u32,
    /// Those whose mail did not arrive in inbox order.
    pub disordered: u32,
    /// The first of the vertices that got the most mail.
    pub receiver: Option<String>,
    /// The first few messages of its inbox, in the order in which they arrived.
    pub messages: Vec<Arrival>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    pub sender: String,
    pub message: String,
    /// Where it stands in inbox order, from 0.
    pub place: u32,
    /// The tick at which it arrived.
    pub tick: u64,
}
