//! Turns followed line by line, and conditions on processors.

use superstep_answers::{CallSite, Trace, TraceStep};
use superstep_base::{Error, Result};
use superstep_engine::{RunningProcessor, Transfer, TurnEnd};
use superstep_model::TransferKind;
use superstep_programs::{MAX_MOMENTS, shown};

use super::{landed, replay};
use crate::debuggee::Debuggee;
use crate::job::pause;
use crate::past::{require, with_state};
use crate::trace::MOST_SENT;
use crate::wording::in_sentence;

/// Hands `tally` how often each processor took each line. Nothing runs before superstep 0.
pub async fn count_lines(superstep: Option<u32>, mut tally: impl FnMut(CallSite, Vec<u64>)) -> Result<()> {
    let Some(superstep) = superstep else { return Ok(()) };
    require(superstep).await?;
    let state = with_state(superstep, |state| state.fork()).await;
    for pid in state.due() {
        let mut counts = Vec::new();
        let mut count = |line: usize, _: &dyn RunningProcessor| {
            counts.resize(counts.len().max(line + 1), 0);
            counts[line] += 1;
        };
        let turn = landed(&*state, pid)?.run(&state.context(&[]), Some(&mut count));
        tally(CallSite::Compute { vertex: pid, superstep }, counts);
        if matches!(turn.end, TurnEnd::Failed(error) if error.fault().is_limit) {
            break;
        }
        pause().await;
    }
    Ok(())
}

pub async fn trace(debuggee: &Debuggee, site: CallSite) -> Result<Option<Trace>> {
    let CallSite::Compute { vertex: pid, superstep } = site else { return Ok(None) };
    require(superstep).await?;
    let (mut moments, mut cut) = (Vec::new(), false);
    let mut note = |line: usize, now: &dyn RunningProcessor| {
        cut = moments.len() == MAX_MOMENTS;
        let depth = || now.depth().saturating_sub(1);
        moments.extend((!cut).then(|| TraceStep { line, depth: depth(), locals: now.locals(), sent: now.transfers() }));
    };
    let state = with_state(superstep, |state| state.fork()).await;
    let mut processor = landed(&*state, pid)?;
    let turn = processor.run(&state.context(&[]), Some(&mut note));
    let (mut value, mut error) = (None, None);
    let text = match turn.end {
        TurnEnd::Waits(line) => format!("It waits at the `sync()` on line {line}."),
        TurnEnd::Returned(_) => {
            value = Some(shown(&processor.result()));
            format!("It returns {}.", in_sentence(&processor.result()))
        }
        TurnEnd::Failed(failure) => {
            format!("It fails: {}.", error.insert(failure).fault().message.trim_end_matches('.'))
        }
    };
    let sent = turn.transfers.iter().take(MOST_SENT).map(|it| (debuggee.named(it.target.into()), described(it)));
    let (sent, all_sent) = (sent.collect(), turn.transfers.len());
    Ok(Some(Trace { site, vertex: Some(debuggee.named(pid)), moments, cut, sent, all_sent, value, error, text }))
}

fn described(transfer: &Transfer) -> String {
    match transfer.kind {
        TransferKind::Put => format!("put {} = {}", transfer.place(), transfer.data.brief(40)),
        TransferKind::Get | TransferKind::Reply => format!("get {}", transfer.place()),
        TransferKind::Send => format!("send {}", transfer.data.brief(40)),
    }
}

/// The processors of which `condition` holds at the end of a superstep. `failure` keeps why it could not be tested.
pub async fn meeting(condition: &str, superstep: u32, failure: &mut Option<Error>) -> Vec<u32> {
    let (([before, after], _), mut pids) = (replay(superstep).await, Vec::new());
    for pid in before.due() {
        match landed(&*after, pid).and_then(|processor| processor.meets(condition, &before.context(&[]))) {
            Ok(holds) => pids.extend(holds.then_some(pid)),
            Err(error) => drop(failure.get_or_insert(error)),
        }
        pause().await;
    }
    pids
}
