//! The messages of one superstep, or its gathers and signals, as they are drawn.

use superstep_base::Value;
use superstep_engine::{Record, Simulation};
use superstep_wire::{Cell, DrawnMessage};

const MOST_MESSAGES: usize = 100_000;

/// An even sample of `count` messages. Those of one sending share a payload.
pub fn sample<'a>(
    all: impl Iterator<Item = (u32, u32, &'a Value)>,
    count: usize,
    payloads: &mut Vec<Cell>,
) -> Vec<DrawnMessage> {
    let mut last = None;
    let drawn = |(sender, target, message): (u32, u32, &'a Value)| {
        if last.replace(message).is_none_or(|last| !std::ptr::eq(last, message)) {
            payloads.push(Cell::from(message));
        }
        DrawnMessage { sender, target, payload: payloads.len() as u32 - 1 }
    };
    all.step_by(count.div_ceil(MOST_MESSAGES).max(1)).map(drawn).collect()
}

/// Each message with its sender and its target.
pub fn messages<'a>(run: &'a dyn Simulation, record: &'a Record) -> impl Iterator<Item = (u32, u32, &'a Value)> {
    record.mail.iter().flat_map(|sending| {
        sending.targets(run.setup()).iter().map(|&target| (sending.sender, target, &sending.message))
    })
}
