//! The debugger's answers for processor programs. A turn is made again on a copy of its processor.

mod check;
mod stepping;
mod writer;

use superstep_base::{Error, Result};
use superstep_engine::{Processor, Record, Simulation};

pub use self::check::check;
pub use self::stepping::{count_lines, meeting, trace};
pub use self::writer::writer;
use crate::past::with_state;

/// A copy of the processor `pid`, as the last barrier of `state` left it.
fn landed(state: &dyn Simulation, pid: u32) -> Result<Box<dyn Processor>> {
    state.processor(pid).ok_or_else(|| Error::input(format!("there is no processor {pid}")))?.landed()
}

/// A superstep, run again as far as it goes: the state before, the state after, and the record.
async fn replay(superstep: u32) -> ([Box<dyn Simulation>; 2], Record) {
    let before = with_state(superstep, |state| state.fork()).await;
    let (mut after, mut record) = (before.fork(), Record::default());
    // The turns of a superstep that fails are recorded too.
    _ = after.recorded_step(&mut record);
    ([before, after], record)
}
