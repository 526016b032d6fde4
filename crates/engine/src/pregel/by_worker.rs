//! The compute phase as a cluster would run it: each worker calls its own vertices, in any order, and fills an outbox
//! of its own. Slower than going block by block, but one worker's part can be thrown away or done again.

use std::collections::BTreeMap;
use std::mem::take;

use superstep_base::{Random, Result};
use superstep_model::{CallSchedule, LogLine};

use super::compute::{Called, check_outcome, volume_limit};
use crate::block::{BLOCK, OwnEdges, bits, locate};
use crate::compute_model::ByWorker;
use crate::outbox::{Outbox, charge};
use crate::tasks::LowestFailure;
use crate::vertices::Vertices;
use crate::{Context, Program, tasks};

/// A vertex that has been taken out of its block to run.
struct DetachedVertex<P: Program> {
    slot: u32,
    value: P::Value,
    edges: OwnEdges<P::Edge>,
    inbox: Vec<P::Message>,
    halted: bool,
}

/// Runs the vertices that are due, and empties their inboxes.
pub(super) fn compute<P: Program>(
    program: &P,
    context: &Context<'_>,
    vertices: &mut Vertices<P>,
    schedule: CallSchedule,
    log: &mut Vec<LogLine>,
) -> Result<ByWorker<Outbox<P>>> {
    let by_worker = take_out(vertices);
    let mut shares: Vec<Vec<_>> = (0..schedule.threads.clamp(1, by_worker.len().max(1))).map(|_| Vec::new()).collect();
    let (mut random, count) = (Random::new(schedule.seed).keyed(context.superstep.into()), shares.len());
    for (nth, (worker, mut calls)) in by_worker.into_iter().enumerate() {
        calls.sort_by(|a, b| context.ids.order(a.slot, b.slot));
        schedule.order.arrange(&mut calls, &mut random);
        shares[nth % count].push((worker, calls));
    }

    let failure = LowestFailure::new(context.ids);
    let done = tasks::map(shares, |share| {
        let mut allowance = volume_limit(context);
        let run = |(worker, mut calls): (u16, Vec<_>)| {
            let outbox = call_all(program, context, &mut calls, allowance, &failure);
            allowance = allowance.saturating_sub(outbox.volume());
            (worker, calls, outbox)
        };
        share.into_iter().map(run).collect::<Vec<_>>()
    });
    let (mut workers, mut outboxes) = (Vec::new(), Vec::new());
    for (worker, calls, outbox) in done.into_iter().flatten() {
        calls.into_iter().for_each(|call| put_back(call, vertices));
        workers.push(worker);
        outboxes.push(outbox);
    }
    let concluded = check_outcome(outboxes, failure, context, log);
    log.sort_by(|a, b| a.vertex.cmp(&b.vertex));
    Ok(workers.into_iter().zip(concluded?).collect())
}

fn take_out<P: Program>(vertices: &mut Vertices<P>) -> BTreeMap<u16, Vec<DetachedVertex<P>>> {
    let mut by_worker = BTreeMap::<_, Vec<_>>::new();
    for &index in &vertices.frontier {
        let block = &mut vertices.blocks[index];
        for i in bits(block.due()) {
            by_worker.entry(vertices.placement.worker_of[index * BLOCK + i]).or_default().push(DetachedVertex {
                slot: (index * BLOCK + i) as u32,
                value: take(&mut block.values[i]),
                edges: block.edges.get_mut(i).and_then(take),
                inbox: block.inboxes.of(i).to_vec(),
                halted: false,
            });
        }
        block.inboxes.clear();
    }
    by_worker
}

/// Stops once the outbox holds more than `allowance`, for the superstep is then past the limit.
fn call_all<P: Program>(
    program: &P,
    context: &Context<'_>,
    calls: &mut [DetachedVertex<P>],
    allowance: u64,
    failure: &LowestFailure<'_>,
) -> Outbox<P> {
    let mut outbox = Outbox { partial: Vec::new(), ..Outbox::new(context, 1) };
    let mut edges = vec![None; BLOCK];
    for call in calls.iter_mut().filter(|call| !failure.skips(call.slot)) {
        let (_, i) = locate(call.slot);
        edges[i] = call.edges.take();
        match outbox.call(program, context, call.slot, (&mut call.value, &mut edges), &call.inbox) {
            Ok(Called { halted, work }) => {
                call.halted = halted;
                charge(&mut outbox.work, 0, work);
            }
            Err(error) => failure.report(call.slot, error),
        }
        call.edges = edges[i].take();
        if outbox.volume() > allowance {
            break;
        }
    }
    outbox
}

fn put_back<P: Program>(
    DetachedVertex { slot, value, edges, halted, .. }: DetachedVertex<P>,
    vertices: &mut Vertices<P>,
) {
    let (index, i) = locate(slot);
    let block = &mut vertices.blocks[index];
    block.values[i] = value;
    block.active = block.active & !(1 << i) | u64::from(!halted) << i;
    if edges.is_some() {
        block.edges.resize(BLOCK, None);
        block.edges[i] = edges;
    }
}
