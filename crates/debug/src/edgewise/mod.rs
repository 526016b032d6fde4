//! The answers for GAS and GraphX programs, where a vertex's turn is several calls and reads its neighbours.

pub mod awake;
pub mod order;
pub mod why;

use superstep_answers::CallSite;
use superstep_base::{Result, Value};
use superstep_engine::{EdgeProgram, Effects, Record, SentMessage, Simulation, StepReplay};
use superstep_model::Model;
use superstep_programs::{Detail, Script};

use crate::debuggee::{Debuggee, TracedCall};
use crate::job::{each, history};
use crate::past::{reach, require, with_state};

async fn state(step: u32) -> Box<dyn Simulation> {
    with_state(step, |state| state.fork()).await
}

/// What a step that has ended did.
pub async fn record(step: u32) -> Result<Record> {
    let mut record = Record::default();
    state(step).await.recorded_step(&mut record).map(|_| record)
}

/// The states on both sides of a step, from which its turns can be taken again.
pub struct StepStates(StepReplay);

impl StepStates {
    pub async fn of(step: u32) -> Result<Self> {
        require(step).await?;
        let before = state(step).await;
        if reach(step + 1).await {
            return Ok(Self(with_state(step + 1, |after| StepReplay::new(before, Some(after))).await));
        }
        // The step failed. Running it again shows how far it got.
        let (mut after, mut record) = (before.fork(), Record::default());
        after.recorded_step(&mut record).ok();
        Ok(Self(StepReplay::new(before, record.applied.then_some(&*after))))
    }

    /// The turn of `slot` and its value before, if it had one.
    pub fn watch(&self, debuggee: &Debuggee, detail: Detail, slot: u32) -> Option<(TracedCall, Value)> {
        if !self.0.before().vertex_status(slot).due() {
            return None;
        }
        let again = |script: &Script| self.0.activation(script, slot);
        let ((activation, ended), notes) = debuggee.script.traced(detail, again);
        let signals = debuggee.start.setup().model == Model::Gas;
        let sent =
            activation.sent.into_iter().map(|sent| (sent.target, if signals { true.into() } else { sent.message }));
        let effects = Effects {
            value: activation.value,
            sent: sent.collect(),
            halted: ended.is_ok(),
            aggregated: Vec::new(),
            requested: Vec::new(),
            requested_edges: Vec::new(),
            edges: None,
        };
        Some((TracedCall { effects, ended, notes }, activation.old))
    }
}

/// Hands `tally` the line counts of each turn of a step, and then those of `merge_msg` for each receiver.
pub async fn count(debuggee: &Debuggee, step: u32, mut tally: impl FnMut(CallSite, Vec<u64>)) -> Result<()> {
    let states = StepStates::of(step).await?;
    // As in the run, the vertices above one that failed are skipped. Each might take as long to fail.
    let failed = history(|history| history.end().cloned()?.err().filter(|_| history.supersteps() == step));
    let last = failed.as_ref().and_then(|error| debuggee.start.setup().find(error.fault().vertex.as_ref()?));
    let mut due = states.0.before().due();
    due.retain(|&slot| last.is_none_or(|last| slot <= last));
    let watch = |&slot: &u32| states.watch(debuggee, Detail::Counts, slot).map(|(watched, _)| watched.notes.counts);
    each(&due, watch, |&vertex, counts| {
        tally(CallSite::Compute { vertex, superstep: step }, counts.unwrap_or_default())
    })
    .await;
    if debuggee.start.setup().model == Model::Graphx && failed.is_none() {
        let mut mail = record(step).await?.mail;
        mail.sort_by_key(|sending| sending.target);
        let inboxes: Vec<_> = mail.chunk_by(|a, b| a.target == b.target).collect();
        let fold = |inbox: &&[SentMessage]| {
            let messages = inbox.iter().map(|sending| sending.message.clone());
            debuggee.script.traced(Detail::Counts, |script| script.merge_all(messages)).1.counts
        };
        let site = |inbox: &[SentMessage]| CallSite::Combine { vertex: inbox[0].target.unwrap_or(0), superstep: step };
        each(&inboxes, fold, |inbox, counts| tally(site(inbox), counts)).await;
    }
    Ok(())
}
