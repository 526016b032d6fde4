//! Parts of queries and of their answers that only the page and the host use.

use serde::{Deserialize, Serialize};
use superstep_answers::{FailureLog, Fit, Prediction, ResultColumn, TimingSample};
use superstep_base::Value;
use superstep_formats::{Format, GraphExport, Table, WorksheetExport};
use superstep_model::Machine;

use crate::{Point, TableOrder};

/// The timer goes no further than this many supersteps.
pub const MOST_RERUN: u32 = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    /// The graph as it was read.
    Loaded(GraphExport),
    /// The graph with its values after a superstep, or at the start.
    Graph {
        after: Option<u32>,
        format: GraphExport,
        points: Vec<Point>,
    },
    Worksheet {
        format: WorksheetExport,
        blank: bool,
        field: String,
    },
    Results(Table, Format, Machine),
    /// The table up to this column, for the clipboard.
    Table(TableOrder, u32),
    /// Rows of named cells, as CSV.
    Rows(Vec<Vec<(String, Value)>>),
}

/// One worker's part in a superstep's cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostShare {
    pub superstep: u32,
    pub worker: u16,
    pub part: CostPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CostPart {
    Work,
    Sent,
    Received,
}

/// What a run has found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub columns: Vec<ResultColumn>,
    /// Sentences that the result should be read with.
    pub notes: Vec<String>,
}

/// A run with failures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureOutcome {
    pub failure_log: FailureLog,
    pub supersteps: u32,
    /// After those supersteps, with the failures and without.
    pub fingerprints: [u64; 2],
}

/// The thread pool's own prices, and the time that they predict for the scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub threads: usize,
    pub samples: Vec<TimingSample>,
    pub fit: Fit,
    pub forecast: Prediction,
}
