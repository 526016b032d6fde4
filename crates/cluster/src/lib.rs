//! Experiments on the simulated cluster: failures, reruns under other conditions, sweeps, vertex cuts and timings.
//!
//! Invariant: workers are bookkeeping. Nothing here can change a value, a vote or an aggregate.
//!
//! What takes long has a method `advance`, which does about one superstep and returns.

mod determinism;
mod failure;
mod probe;
mod start;
mod sweep;
mod timer;
mod trial;
mod vertex_cut;

pub use determinism::{DeterminismCheck, assorted_conditions};
pub use failure::FailureRun;
pub use probe::MachineProbe;
pub use sweep::{Sweep, SweepPlan};
pub use timer::StepTimer;
pub use vertex_cut::VertexCutJob;
