//! Writes a graph, or the results of a run.

mod sheet;
mod snapshot;
mod tables;
mod worksheet;

pub use self::snapshot::Snapshot;
pub use self::worksheet::Worksheet;
