//! `vprog` and `send_msg` in batches.

use std::iter::repeat_n;

use superstep_model::WorkerLoad;

use super::edgewise::{Applied, EdgePhase, in_batches};
use super::effects::message_bytes;
use super::words::post;
use super::{
    BatchCalls, BatchEdges, BatchMail, BatchRole, Declined, LaneValues, MOST_ITEMS, Packed, PackedColumn, PackedModel,
};
use crate::block::{BLOCK, bits, has, locate};
use crate::outbox::Outbox;
use crate::{ActiveDirection, tasks};

pub(super) fn vprog<P: PackedModel>(phase: &EdgePhase<'_, P>, initial: &Packed) -> Result<Vec<Applied<P>>, Declined> {
    let (context, none) = (phase.context(), Packed::default());
    phase.by_tasks(phase.due, |_, slots| {
        let mut applied = Applied::new(phase.outbox());
        for slots in in_batches(slots, |_| 0) {
            let message = |&slot: &u32| {
                let (index, i) = locate(slot);
                phase.vertices.blocks[index].inboxes.of(i).first().unwrap_or(&none)
            };
            let argument = || match context.superstep {
                0 => PackedColumn::of(slots.len(), repeat_n(initial, slots.len())),
                _ => PackedColumn::of(slots.len(), slots.iter().map(message)),
            };
            let values = || phase.values(slots);
            let calls = BatchCalls::of_vertices(BatchRole::Vprog, context, slots, &values);
            let mut effects = phase.batches.call(BatchCalls { argument: Some(&argument), ..calls })?;
            effects.new_values = effects.returned.take().map(|values| LaneValues { lanes: None, values });
            phase.apply(&mut applied, slots, effects, 2)?;
        }
        Ok(applied)
    })
}

/// Some triplets, in arc order.
#[derive(Default)]
struct Triplets {
    arcs: Vec<u32>,
    sources: Vec<u32>,
}

pub(super) fn send_msg<P: PackedModel>(
    phase: &EdgePhase<'_, P>,
    direction: ActiveDirection,
) -> Result<Vec<Outbox<P>>, Declined> {
    use ActiveDirection::{Both, Either, In, Out};
    let (context, outgoing) = (phase.context(), phase.context().outgoing);
    if !phase.is_dense() {
        let is_due = |slot| has(phase.vertices.blocks[locate(slot).0].due(), locate(slot).1);
        let mut all = Vec::new();
        for &slot in phase.due {
            let wanted =
                outgoing.range(slot).filter(|&arc| matches!(direction, Either | Out) || is_due(outgoing.end(arc)));
            all.extend(wanted.map(|arc| (arc as u32, slot)));
            if matches!(direction, Either | In) {
                all.extend(
                    context.arcs_into(slot).filter(|(source, _)| !is_due(*source)).map(|(source, arc)| (arc, source)),
                );
            }
        }
        all.sort_unstable();
        let sent = tasks::map(all.chunks(MOST_ITEMS).collect(), |share| {
            let ((arcs, sources), mut outbox) = (share.iter().copied().unzip(), phase.outbox());
            evaluate(phase, &Triplets { arcs, sources }, true, &mut outbox).map(|()| outbox)
        });
        return sent.into_iter().collect();
    }

    let due: Vec<u64> = phase.vertices.blocks.iter().map(|block| block.due()).collect();
    let is_due = |slot: u32| has(due[slot as usize / BLOCK], slot as usize % BLOCK);
    let (every_slot, lists_copies) = ((0..context.ids.own).collect::<Vec<_>>(), phase.vertices.placement.workers >= 64);
    let mut outboxes =
        phase.by_tasks(if matches!(direction, Either | In) { &every_slot } else { phase.due }, |_, slots| {
            let (mut outbox, mut triplets) = (phase.outbox(), Triplets::default());
            for slots in in_batches(slots, |slot| outgoing.degree(slot) as usize) {
                triplets.arcs.clear();
                triplets.sources.clear();
                for &slot in slots {
                    let arcs = outgoing.range(slot).map(|arc| arc as u32);
                    match direction {
                        Either | Out if is_due(slot) => triplets.arcs.extend(arcs),
                        Either | In | Both => {
                            triplets.arcs.extend(arcs.filter(|&arc| is_due(outgoing.end(arc as usize))))
                        }
                        Out => {}
                    }
                    triplets.sources.resize(triplets.arcs.len(), slot);
                }
                evaluate(phase, &triplets, lists_copies, &mut outbox)?;
            }
            Ok(outbox)
        })?;
    if !lists_copies {
        outboxes.extend(count_copies(phase, direction, &every_slot)?);
    }
    Ok(outboxes)
}

/// Counts the copies from each target's side, where the workers that need one are a set of bits.
fn count_copies<P: PackedModel>(
    phase: &EdgePhase<'_, P>,
    direction: ActiveDirection,
    every_slot: &[u32],
) -> Result<Vec<Outbox<P>>, Declined> {
    const NOT_DUE: u8 = 63;
    let placement = &phase.vertices.placement;
    let (workers, mut of_due) =
        (placement.worker_of.iter().map(|&worker| worker as u8).collect::<Vec<_>>(), vec![NOT_DUE; every_slot.len()]);
    phase.due.iter().for_each(|&slot| of_due[slot as usize] = workers[slot as usize]);
    phase.by_tasks(every_slot, |_, slots| {
        let mut loads = vec![WorkerLoad::default(); placement.workers];
        for block in slots.chunks(BLOCK).map(|block| block[0] as usize / BLOCK) {
            for (target, sources) in
                phase.context().arcs.sources_in(block).map(|(i, sources)| (block * BLOCK + i, sources))
            {
                let holders = match (direction, of_due[target] != NOT_DUE) {
                    (ActiveDirection::Either | ActiveDirection::In, true) => &workers,
                    (ActiveDirection::In | ActiveDirection::Both, false) => continue,
                    _ => &of_due,
                };
                let holders = sources.iter().fold(0u64, |set, &source| set | 1 << holders[source as usize]);
                for holder in bits(holders & !(1 << workers[target] | 1 << NOT_DUE)) {
                    loads[usize::from(workers[target])].sent += 1;
                    loads[holder].received += 1;
                }
            }
        }
        Ok(Outbox { counted_loads: loads, ..phase.outbox() })
    })
}

/// Without `lists_copies`, those are left to [`count_copies`].
fn evaluate<P: PackedModel>(
    phase: &EdgePhase<'_, P>,
    Triplets { arcs, sources }: &Triplets,
    lists_copies: bool,
    outbox: &mut Outbox<P>,
) -> Result<(), Declined> {
    if arcs.is_empty() {
        return Ok(());
    }
    let (context, placement) = (phase.context(), &phase.vertices.placement);
    let targets: Vec<u32> = arcs.iter().map(|&arc| context.outgoing.end(arc as usize)).collect();
    let (values, far_values) = (|| phase.values(sources), || phase.values(&targets));
    let weights = || arcs.iter().map(|&arc| context.outgoing.weight(arc as usize).to_bits()).collect();
    let edges = BatchEdges {
        far_ends: Some(&targets),
        far_values: Some(&far_values),
        inward: Some(false),
        each_inward: None,
        weights: Some(&weights),
    };
    let calls = BatchCalls::of_vertices(BatchRole::SendMsg, context, sources, &values);
    if let Some(BatchMail { messages, targets }) = phase.batches.call(BatchCalls { edges, ..calls })?.mail {
        let senders: Vec<u32> = (0..targets.len()).map(|nth| sources[messages.lane(nth)]).collect();
        phase.charge(outbox, &senders, |_, _| 1);
        let bytes = message_bytes(phase.batches.codec(), &messages.values);
        context.hold_until_barrier(bytes).map_err(|_| Declined::SILENTLY)?;
        outbox.sent += senders.len() as u64;
        outbox.pullable = false;
        post(outbox, messages.values, senders.into_iter().zip(targets));
    }

    // A triplet is kept with its source, whose worker needs a copy of the target's value.
    let worker_of = |slot: u32| usize::from(placement.worker_of[slot as usize]);
    let mut rest = &targets[..];
    for same in sources.chunk_by(|a, b| a == b) {
        let (to, targets) = (worker_of(same[0]), rest.split_off(..same.len()).unwrap_or_default());
        outbox.work[to] += same.len() as u64;
        if lists_copies {
            outbox
                .copies
                .extend(targets.iter().filter(|&&target| worker_of(target) != to).map(|&target| [target, same[0]]));
        }
    }
    Ok(())
}
