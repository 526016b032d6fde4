//! How a program is to be run.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, choices};
use superstep_graph::Graph;
use superstep_partition::{Balance, Partition};

/// How to run a program. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Simulated workers. Real threads are those of the current rayon pool.
    pub workers: usize,
    pub partition: Partition,
    /// What the partition evens out.
    #[serde(default)]
    pub balance: Balance,
    /// Whether to use the program's combiner, if it has one.
    pub combiner: bool,
    pub seed: u64,
    /// Under `async`, this many times as many updates as there are vertices.
    pub max_supersteps: u32,
    /// For Gather-Apply-Scatter programs. All others run in supersteps, whatever this says.
    #[serde(default)]
    pub schedule: GasSchedule,
    /// For the `async` schedule.
    #[serde(default)]
    pub order: QueueOrder,
    /// Whether a vertex program's `sent` and `received` count words, and not messages. Aggregators then cost too.
    #[serde(default)]
    pub words: bool,
}

impl Options {
    /// A changed copy. Other crates cannot write these out as a literal.
    #[doc(hidden)]
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    /// The worker of each of the graph's vertices.
    #[doc(hidden)]
    pub fn assign(&self, graph: &Graph) -> Result<Vec<u16>> {
        self.partition.assign_balancing(graph, self.workers, self.balance)
    }

    /// The same run on other workers.
    #[doc(hidden)]
    pub fn on_workers(&self, workers: usize, partition: Partition) -> Self {
        Self { workers, partition, ..self.clone() }
    }

    /// The same run on one worker, which saves partitioning when nobody will look at the costs.
    #[doc(hidden)]
    pub fn on_one_worker(&self) -> Self {
        self.on_workers(1, Partition::Hash)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: 4,
            partition: Partition::Hash,
            balance: Balance::Vertices,
            combiner: true,
            seed: 0,
            max_supersteps: 10_000,
            schedule: GasSchedule::Sync,
            order: QueueOrder::Fifo,
            words: false,
        }
    }
}

/// How a Gather-Apply-Scatter program is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GasSchedule {
    /// In supersteps: all scheduled vertices gather from the values at the last barrier.
    #[default]
    Sync,
    /// One vertex after another, each seeing the newest values.
    Async,
}

/// Which scheduled vertex is next under [`GasSchedule::Async`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QueueOrder {
    /// The one that has waited longest.
    #[default]
    Fifo,
    /// Any, with equal chances, as the run's seed decides.
    Random,
}

macro_rules! named {
    ($kind:ident, $noun:literal, $($variant:ident $name:literal),*) => {
        impl $kind {
            pub const ALL: [Self; 2] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }

        impl FromStr for $kind {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                let unknown = || Error::input(format!("there is no {} called `{name}`", $noun));
                let found = Self::ALL.into_iter().find(|known| known.name() == name);
                found.ok_or_else(|| unknown().hint(choices(name, &[$($name),*])))
            }
        }
    };
}

named!(GasSchedule, "schedule", Sync "sync", Async "async");

named!(QueueOrder, "order", Fifo "fifo", Random "random");
