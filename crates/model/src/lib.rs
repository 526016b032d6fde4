//! The terms of a run as plain data: its options, its counts and costs, its state at a barrier, and its report.
//!
//! The engine fills these in. Files, scenarios and the page read them without depending on the engine.

mod cost;
mod failure;
mod ids;
mod loads;
mod network;
mod options;
mod outline;
mod processors;
mod report;
mod setup;
mod state;

pub use cost::{Machine, Step};
pub use failure::{Failure, FailurePlan, RecoveryMode, Straggler};
pub use ids::Ids;
pub use loads::{WorkerLoad, WorkerLoads};
pub use network::{Arrival, Arrivals, CallOrder, CallSchedule, Network};
pub use options::{GasSchedule, Options, QueueOrder};
pub use outline::{Function, Model, Outline};
pub use processors::{ListCell, ListContents, ProcessorContents, TransferKind};
pub use report::{JsonObject, PricedStep, Report, StepLog, cost_value, priced};
pub use setup::{InterpretedLines, Setup};
pub use state::{EdgeOrigin, LogLine, RunState, Status};
