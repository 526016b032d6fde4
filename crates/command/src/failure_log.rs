//! What `superstep run` says of checkpoints and failures.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use superstep_answers::{CheckpointSize, FailureLog, Recovery};
use superstep_base::counted;
use superstep_model::{Failure, Machine};

use crate::run::cost;
use crate::terminal;

#[derive(Serialize)]
struct RecoveryJson {
    worker: u32,
    superstep: u32,
    checkpoint: u32,
    recomputed: u64,
    cost: f64,
}

#[derive(Serialize)]
struct CheckpointJson {
    superstep: u32,
    bytes: u64,
}

/// The JSON of a run without failures, with its `recoveries` filled in and its `checkpoints` added.
pub fn json(run: &impl Serialize, failure_log: &FailureLog, machine: Machine) -> serde_json::Result<Box<RawValue>> {
    let recovered = |recovery: &Recovery| {
        let Recovery { worker, superstep, checkpoint, .. } = *recovery;
        RecoveryJson { worker, superstep, checkpoint, recomputed: recovery.recomputed(), cost: recovery.cost(machine) }
    };
    let taken = |size: &CheckpointSize| CheckpointJson { superstep: size.superstep, bytes: size.bytes() };
    let recoveries = to_raw_value(&failure_log.recoveries.iter().map(recovered).collect::<Vec<_>>())?;
    let checkpoints = to_raw_value(&failure_log.checkpoints.iter().map(taken).collect::<Vec<_>>())?;
    let run = serde_json::to_string(run)?;
    let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(&run)?;
    fields.extend([("recoveries", &*recoveries), ("checkpoints", &*checkpoints)]);
    to_raw_value(&fields)
}

pub fn warn_of_pending(failure_log: &FailureLog, supersteps: usize) {
    for Failure { worker, superstep } in &failure_log.pending {
        let length = counted(supersteps, "superstep");
        terminal::warn(format!("--fail {worker}@{superstep} never struck, for the run ended after {length}"));
    }
}

pub fn summarise(failure_log: &FailureLog, machine: Machine, out: &mut dyn Write) -> io::Result<()> {
    let Some(largest) = failure_log.checkpoints.iter().map(CheckpointSize::bytes).max() else { return Ok(()) };
    writeln!(out, "{} of up to {}", counted(failure_log.checkpoints.len(), "checkpoint"), counted(largest, "byte"))?;
    for recovery in &failure_log.recoveries {
        let Recovery { worker, superstep, checkpoint, .. } = recovery;
        write!(out, "Worker {worker} failed in superstep {superstep}, and went back to superstep {checkpoint}: ")?;
        let calls = counted(recovery.recomputed(), "call");
        writeln!(out, "{calls} done again, at a further cost of {}", cost(recovery.cost(machine)))?;
    }
    writeln!(out)
}
