//! Gather-Apply-Scatter, its two schedules, and GraphX.

mod answers;
mod cluster;
mod contrast;
mod reference;
mod teaching;

use superstep_model::{GasSchedule, Options, QueueOrder};

use crate::support::options;

fn asynchronous(order: QueueOrder, seed: u64) -> Options {
    options(|options| (options.schedule, options.order, options.seed) = (GasSchedule::Async, order, seed))
}
