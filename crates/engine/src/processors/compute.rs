//! The compute phase: each processor runs on to its `sync()`, and then the gets are served.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use superstep_base::{Error, Result};
use superstep_model::TransferKind;

use super::program::land;
use super::{Bundle, Processor, ProcessorModel, SharedProcessor, Transfer, Turn, TurnEnd, faults};
use crate::block::{BLOCK, bits, locate};
use crate::vertices::Vertices;
use crate::{Context, tasks};

/// Runs the processors that are due, and gives their turns by pid.
pub(super) fn take_turns(context: &Context<'_>, vertices: &mut Vertices<ProcessorModel>) -> Vec<Turn> {
    let mut due = Vec::new();
    for (block, first) in vertices.blocks.iter_mut().zip((0..).step_by(BLOCK)) {
        let (mut pids, inboxes) = (bits(block.due()).peekable(), &block.inboxes);
        let values = block.values.iter_mut().enumerate().filter(|(i, _)| pids.next_if_eq(i).is_some());
        due.extend(values.map(|(i, value)| (first + i as u32, value, inboxes.of(i))));
    }
    // Each processor above one that meets a limit might take as long to meet it.
    let last = AtomicU32::new(u32::MAX);
    let turns = tasks::map(due, |(pid, value, inbox)| {
        let turn = take_turn(pid, value.make_mut().filter(|_| pid < last.load(Relaxed))?, inbox, context);
        if matches!(&turn.end, TurnEnd::Failed(error) if error.fault().is_limit) {
            last.fetch_min(pid, Relaxed);
        }
        Some(turn)
    });
    let turns: Vec<Turn> = turns.into_iter().flatten().filter(|turn| turn.pid <= last.load(Relaxed)).collect();
    vertices.blocks.iter_mut().for_each(|block| block.inboxes.clear());
    for turn in turns.iter().filter(|turn| matches!(turn.end, TurnEnd::Returned(_))) {
        let (index, i) = locate(turn.pid);
        vertices.blocks[index].active &= !(1 << i);
    }
    turns
}

fn take_turn(pid: u32, processor: &mut dyn Processor, inbox: &[Bundle], context: &Context<'_>) -> Turn {
    let before = if context.superstep == 0 { 0 } else { processor.bytes() };
    if let Err(error) = land(processor, inbox) {
        let (transfers, replies) = Default::default();
        return Turn { pid, transfers, replies, work: 0, log: Vec::new(), end: TurnEnd::Failed(error) };
    }
    let mut turn = processor.run(context, None);
    Arc::make_mut(&mut turn.transfers).sort_by_key(|transfer| transfer.target);
    if let Err(error) = context.hold_bytes(before, processor.bytes()) {
        turn.end = TurnEnd::Failed(error);
    }
    turn
}

/// Fails the superstep unless its barrier can be passed. `turns` are those of all the processors.
pub(super) fn check(turns: &[Turn], vertices: &Vertices<ProcessorModel>) -> Result<()> {
    faults::check_calls(turns)?;
    faults::check_ends(turns)?;
    let lists = |turn: &Turn| vertices.value(turn.pid).call.as_ref().map(|it| it.lists()).unwrap_or_default();
    faults::check_reach(turns, &turns.iter().map(lists).collect::<Vec<_>>())
}

/// Has the processors of `turns` answer the gets that they and the `others` made. No put has landed yet.
pub(super) fn serve_gets(
    context: &Context<'_>,
    vertices: &mut Vertices<ProcessorModel>,
    turns: &mut [Turn],
    others: &[&Turn],
) -> Result<()> {
    let mut made: Vec<_> =
        turns.iter().chain(others.iter().copied()).map(|it| (it.pid, it.transfers.clone())).collect();
    made.sort_by_key(|(pid, _)| *pid);
    let mut asked = BTreeMap::<u32, Vec<(u32, &Transfer)>>::new();
    for (pid, transfers) in &made {
        for get in transfers.iter().filter(|transfer| transfer.kind == TransferKind::Get) {
            asked.entry(get.target.into()).or_default().push((*pid, get));
        }
    }
    let mut turns = turns.iter_mut().filter(|turn| asked.contains_key(&turn.pid)).peekable();
    let values = (0..).zip(vertices.blocks.iter_mut().flat_map(|block| &mut block.values));
    let owners = values.filter_map(|(pid, value)| Some((turns.next_if(|turn| turn.pid == pid)?, value)));
    let serve = |(turn, value): (&mut Turn, &mut SharedProcessor)| {
        let Some(owner) = value.make_mut() else { return Ok(()) };
        let before = owner.bytes();
        let replies = asked[&turn.pid].iter().map(|&(pid, get)| reply(owner, pid, get, context));
        turn.replies = Arc::new(replies.collect::<Result<_>>()?);
        context.hold_bytes(before, owner.bytes())
    };
    owners.collect::<Vec<_>>().into_par_iter().map(serve).collect::<Vec<_>>().into_iter().collect()
}

fn reply(owner: &mut dyn Processor, pid: u32, get: &Transfer, context: &Context<'_>) -> Result<Transfer> {
    let line = get.line as usize;
    let blame = |error: Error| faults::blame(error, pid, line, vec![(pid, line)]);
    let data = owner.read(get.list(), get.range()).map_err(blame)?;
    context.hold_until_barrier(size_of::<Transfer>() + data.heap_bytes())?;
    Ok(Transfer { kind: TransferKind::Reply, is_slice: true, target: pid as u16, data, ..get.clone() })
}
