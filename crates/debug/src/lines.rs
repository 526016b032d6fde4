//! The lines that ran: one call's in order, or a whole superstep's by count.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use superstep_answers::{LineCount, Trace, TraceStep};
use superstep_base::{Result, Value, counted, grouped};
use superstep_engine::{VertexCall, master_again};
use superstep_model::Model;
use superstep_programs::{Detail, Note, shown};

use crate::debuggee::{Debuggee, TracedCall, inbox, said};
use crate::job::{each, report_progress};
use crate::past::{require, with_state};
use crate::{edgewise, past};

const MOST_SENT: usize = 5000;

pub async fn trace(debuggee: &Debuggee, slot: u32, superstep: u32) -> Result<Option<Trace>> {
    let watched = past::watch(debuggee, Detail::Locals, slot, superstep).await?;
    let Some((TracedCall { effects, ended, notes }, _)) = watched else { return Ok(None) };
    let outermost = notes.moments.first().map_or(0, |note| note.depth);
    let moment =
        |Note { line, depth, locals, sent }| TraceStep { line, depth: depth.saturating_sub(outermost), locals, sent };
    let (vote, all_sent) = (if effects.halted { "voted to halt" } else { "stays awake" }, effects.sent.len());
    let (value, messages) = (said(&effects.value), counted(all_sent, "message"));
    let text = match (&ended, debuggee.start.setup().model) {
        (Ok(()), Model::Pregel) => format!("It holds {value}, sent {messages} and {vote}."),
        (Ok(()), Model::Gas) => format!("It holds {value}, and sent {}.", counted(all_sent, "signal")),
        (Ok(()), Model::Graphx) => format!("It holds {value}, and its triplets sent {messages}."),
        (Err(error), _) => format!("It fails: {}.", error.fault().message.trim_end_matches('.')),
    };
    let sent = effects.sent.iter().take(MOST_SENT).map(|(target, message)| (debuggee.named(*target), shown(message)));
    Ok(Some(Trace {
        vertex: debuggee.named(slot),
        superstep,
        moments: notes.moments.into_iter().map(moment).collect(),
        cut: notes.cut,
        sent: sent.collect(),
        all_sent,
        value: shown(&effects.value),
        halted: effects.halted,
        error: ended.err(),
        text,
    }))
}

/// The counts of the master, the calls and the combiner, and the vertices that took the `wanted` line.
pub async fn count(debuggee: &Debuggee, superstep: u32, wanted: Option<usize>) -> Result<(Vec<LineCount>, Vec<u32>)> {
    require(superstep).await?;
    report_progress(format!("Following the lines of {} {}", debuggee.start.setup().unit(), grouped(superstep)), None);
    let (mut totals, mut takers) = (BTreeMap::new(), Vec::new());
    let tally = |slot: Option<u32>, counts: Vec<u64>| {
        for (line, times) in counts.into_iter().enumerate().filter(|(_, times)| *times > 0) {
            let total = totals.entry(line).or_insert(LineCount { line, times: 0, vertices: 0 });
            (total.times, total.vertices) = (total.times + times, total.vertices + usize::from(slot.is_some()));
            takers.extend(slot.filter(|_| wanted == Some(line)));
        }
    };
    match debuggee.is_edgewise() {
        true => edgewise::count(debuggee, superstep, tally).await?,
        false => count_calls(debuggee, superstep, tally).await,
    }
    takers.sort_unstable();
    takers.dedup();
    Ok((totals.into_values().collect(), takers))
}

async fn count_calls(debuggee: &Debuggee, superstep: u32, mut tally: impl FnMut(Option<u32>, Vec<u64>)) {
    let script = &debuggee.script;
    let (inputs, notes) =
        with_state(superstep, |state| script.traced(Detail::Counts, |s| master_again(s, state))).await;
    tally(None, notes.counts);
    if let Ok(inputs) = inputs {
        let calls = with_state(superstep, |state| past::calls_in(state, state.due())).await;
        let (mut mail, mut failed) = (BTreeMap::<u32, Vec<Value>>::new(), false);
        // As in the run, a failure spares the higher vertices. Each might take as long to fail.
        let stop = AtomicU32::new(u32::MAX);
        let watch = |(call, inbox): &(VertexCall, Vec<Value>)| {
            let watched =
                (call.slot < stop.load(Relaxed)).then(|| debuggee.watch(Detail::Counts, &inputs, call, inbox))?;
            stop.fetch_min(if watched.ended.is_err() { call.slot } else { u32::MAX }, Relaxed);
            Some(watched)
        };
        each(&calls, watch, |(call, _), watched| {
            let Some(TracedCall { effects, ended, notes }) = watched.filter(|_| !failed) else { return };
            failed = ended.is_err();
            tally(Some(call.slot), notes.counts);
            for (target, message) in effects.sent.into_iter().filter(|_| debuggee.start.setup().combines) {
                mail.entry(target).or_default().push(message);
            }
        })
        .await;
        let mut merged: Vec<_> = mail.into_iter().filter(|(_, messages)| !failed && messages.len() > 1).collect();
        if !merged.is_empty() {
            with_state(superstep + 1, |after| merged.retain(|(target, _)| after.vertex_status(*target).exists)).await;
        }
        let fold = |(_, messages): &(u32, Vec<Value>)| {
            script.traced(Detail::Counts, |script| inbox(script, true, messages.iter())).1.counts
        };
        each(&merged, fold, |(target, _), counts| tally(Some(*target), counts)).await;
    }
}
