//! Looks back at a run: its history, and the answers that can be worked out from it, such as why a vertex has its
//! value, what is wrong with a program, and the smallest graph that shows it.
//!
//! Invariant: a run keeps checkpoints and nothing else. Every answer comes from running something again.

mod awake;
mod blame;
mod breakpoints;
mod check;
mod compare;
mod condition;
mod contrast;
mod criteria;
mod cycle;
mod debuggee;
mod debugger;
mod edgewise;
mod endless;
mod history;
pub mod job;
mod lines;
mod minimise;
mod past;
mod processors;
mod reruns;
mod shrink;
mod tolerance;
mod trace;
mod weigh;
mod why;
mod wording;

pub use contrast::{ConvergenceJob, DialectsJob, SpreadJob};
pub use criteria::{Criteria, Outcome};
pub use debugger::Debugger;
pub use history::{History, ReplayedStep};
pub use job::Job;
