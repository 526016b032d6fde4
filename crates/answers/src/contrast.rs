//! What the jobs find. No interpreter is needed here. Each `text` is finished English.

use serde::{Deserialize, Serialize};
use superstep_model::{GasSchedule, Status};

/// Error against updates done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Convergence {
    /// `sync` and then `async`, as far as they have got.
    pub curves: Vec<ErrorCurve>,
    /// Whether the error is a sum of distances. Otherwise it is a number of vertices.
    pub sums_distances: bool,
    /// What the error is, and what it is measured against.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorCurve {
    pub schedule: GasSchedule,
    /// Updates done, and the error then. Thinned to a few hundred, with the first and the last kept.
    pub points: Vec<(u64, f64)>,
    /// `None` while it goes on. A run that takes far longer than the reference is cut off with `Limit`.
    pub status: Option<Status>,
}

/// The results of `async` in the random orders of many seeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// Those that have ended.
    pub runs: Vec<SeedRun>,
    /// By slot: in how many of them its value differs from that in the first.
    pub differing: Vec<u32>,
    /// By slot: its least and its greatest value, if all are finite numbers.
    pub ranges: Vec<Option<(f64, f64)>>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeedRun {
    pub seed: u64,
    pub status: Status,
    pub updates: u64,
    /// Counted from 0. Runs share it if all their values are the same to the bit.
    pub outcome: u32,
    /// How many different values the vertices hold: colours, or components.
    pub distinct: u32,
    /// Of the values that are finite numbers.
    pub sum: f64,
}

/// The PageRanks on one graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dialects {
    /// Those that have ended.
    pub columns: Vec<Dialect>,
    /// The vertices without out-edges, ascending.
    pub sinks: Vec<u32>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialect {
    /// Its name in the catalogue.
    pub program: String,
    /// By slot.
    pub ranks: Vec<f64>,
    pub sum: f64,
    /// Where a sink's rank goes.
    pub text: String,
}
