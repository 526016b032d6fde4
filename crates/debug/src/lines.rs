//! How often each line runs in one superstep, and in which calls.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use superstep_answers::{CallSite, LineCount};
use superstep_base::{Result, Value, grouped};
use superstep_engine::{Missing, Program, Simulation, VertexCall, init_again, master_again};
use superstep_model::Status;
use superstep_programs::Detail;

use crate::debuggee::{Debuggee, TracedCall, inbox};
use crate::job::{each, history, report_progress};
use crate::past::{reach, require, with_state};
use crate::{edgewise, past, processors};

/// The lines that ran, ascending. `None` is before superstep 0.
pub async fn count(debuggee: &Debuggee, superstep: Option<u32>) -> Result<Vec<LineCount>> {
    let mut totals = BTreeMap::new();
    for_each_call(debuggee, superstep, |site, counts| {
        for (line, times) in counts.into_iter().enumerate().filter(|(_, times)| *times > 0) {
            let total = totals.entry(line).or_insert(LineCount { line, times: 0, vertices: 0 });
            total.times += times;
            total.vertices += usize::from(site.vertex().is_some());
        }
    })
    .await?;
    Ok(totals.into_values().collect())
}

/// Makes each call of a superstep again, in the run's order, and hands `tally` how often it took each line.
pub async fn for_each_call(
    debuggee: &Debuggee,
    superstep: Option<u32>,
    mut tally: impl FnMut(CallSite, Vec<u64>),
) -> Result<()> {
    if debuggee.has_processors() {
        return processors::count_lines(superstep, tally).await;
    }
    let Some(superstep) = superstep else {
        report_progress("Following the lines of init".into(), None);
        count_inits(debuggee, None, &debuggee.start.vertices(), &mut tally).await;
        return Ok(());
    };
    require(superstep).await?;
    report_progress(format!("Following the lines of {} {}", debuggee.start.setup().unit(), grouped(superstep)), None);
    match debuggee.is_edgewise() {
        true => {
            let master =
                |state: &dyn Simulation| debuggee.script.traced(Detail::Counts, |it| master_again(it, state)).1;
            tally(CallSite::Master { superstep }, with_state(superstep, master).await.counts);
            edgewise::count(debuggee, superstep, tally).await?;
        }
        false => count_pregel(debuggee, superstep, tally).await,
    }
    Ok(())
}

/// The call in which the master halts the run, if that comes just after `superstep`. It belongs to no superstep.
pub async fn halting_master(debuggee: &Debuggee, superstep: Option<u32>) -> Option<(CallSite, Vec<u64>)> {
    debuggee.source.outline().function("master").filter(|_| !debuggee.has_processors())?;
    let superstep = superstep.map_or(0, |superstep| superstep + 1);
    if reach(superstep + 1).await || history(|history| history.end() != Some(&Ok(Status::Halted))) {
        return None;
    }
    // A run that has halted by itself does not call the master again.
    let counts = with_state(superstep, |state| {
        (!state.due().is_empty()).then(|| debuggee.script.traced(Detail::Counts, |it| master_again(it, state)).1.counts)
    });
    Some((CallSite::Master { superstep }, counts.await?))
}

async fn count_inits(
    debuggee: &Debuggee,
    superstep: Option<u32>,
    slots: &[u32],
    tally: &mut impl FnMut(CallSite, Vec<u64>),
) {
    if slots.is_empty() || debuggee.source.outline().function("init").is_none() {
        return;
    }
    let state = with_state(superstep.unwrap_or(0), |state| state.fork()).await;
    let count = |&slot: &u32| {
        debuggee.script.traced(Detail::Counts, |script| init_again(script, &*state, slot, superstep.is_none())).1.counts
    };
    each(slots, count, |&vertex, counts| tally(CallSite::Init { vertex, superstep }, counts)).await;
}

async fn count_pregel(debuggee: &Debuggee, superstep: u32, mut tally: impl FnMut(CallSite, Vec<u64>)) {
    let script = &debuggee.script;
    let (inputs, notes) =
        with_state(superstep, |state| script.traced(Detail::Counts, |s| master_again(s, state))).await;
    tally(CallSite::Master { superstep }, notes.counts);
    let Ok(inputs) = inputs else { return };

    let calls = with_state(superstep, |state| past::calls_in(state, state.due())).await;
    let (mut mail, mut requested, mut failed) = (BTreeMap::<u32, Vec<Value>>::new(), Vec::new(), false);
    // As in the run, the vertices above one that fails are skipped. Each might take as long to fail.
    let stop = AtomicU32::new(u32::MAX);
    let watch = |(call, inbox): &(VertexCall, Vec<Value>)| {
        let watched = (call.slot < stop.load(Relaxed)).then(|| debuggee.watch(Detail::Counts, &inputs, call, inbox))?;
        stop.fetch_min(if watched.ended.is_err() { call.slot } else { u32::MAX }, Relaxed);
        Some(watched)
    };
    each(&calls, watch, |(call, _), watched| {
        let Some(TracedCall { effects, ended, notes }) = watched.filter(|_| !failed) else { return };
        failed = ended.is_err();
        tally(CallSite::Compute { vertex: call.slot, superstep }, notes.counts);
        requested.extend(effects.requested.into_iter().filter_map(|(slot, value)| value.map(|_| slot)));
        for (target, message) in effects.sent.into_iter().filter(|_| debuggee.start.setup().combines) {
            mail.entry(target).or_default().push(message);
        }
    })
    .await;
    if failed {
        return;
    }

    if script.rules().missing == Missing::Create {
        let mut created = with_state(superstep + 1, |after| after.vertices()).await;
        requested.sort_unstable();
        created.retain(|slot| requested.binary_search(slot).is_err());
        with_state(superstep, |before| created.retain(|&slot| !before.vertex_status(slot).exists)).await;
        count_inits(debuggee, Some(superstep), &created, &mut tally).await;
    }
    let mut merged: Vec<_> = mail.into_iter().filter(|(_, messages)| messages.len() > 1).collect();
    if !merged.is_empty() {
        with_state(superstep + 1, |after| merged.retain(|(target, _)| after.vertex_status(*target).exists)).await;
    }
    let fold = |(_, messages): &(u32, Vec<Value>)| {
        script.traced(Detail::Counts, |script| inbox(script, true, messages.iter())).1.counts
    };
    each(&merged, fold, |&(vertex, _), counts| tally(CallSite::Combine { vertex, superstep }, counts)).await;
}
