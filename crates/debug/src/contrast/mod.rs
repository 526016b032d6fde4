//! Sets the models side by side: the two schedules, many seeds, and the dialects of PageRank.
//!
//! Each job has a method `advance`, which does one superstep or a few hundred updates, and returns whether there is
//! more to do. Its `result` is plain data, and can be read at any time.

mod convergence;
mod dialects;
mod runner;
mod spread;

pub use self::{convergence::ConvergenceJob, dialects::DialectsJob, spread::SpreadJob};
