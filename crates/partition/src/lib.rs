//! Ways to put vertices on workers, and how good the result is.
//!
//! Invariant: an assignment depends on the graph, the method, the balance and the number of workers alone, natively and in wasm.

mod balance;
mod file;
mod level;
mod method;
mod multilevel;
mod quality;
mod stream;

pub use balance::Balance;
pub use method::{MAX_WALKTHROUGH, MAX_WORKERS, Partition, Partitioner, Walkthrough, no_such_worker};
pub use multilevel::{MultilevelPhase, MultilevelStage};
pub use quality::Quality;
pub use stream::StreamChoice;
