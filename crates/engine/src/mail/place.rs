//! The placing route, for much mail that is not merged on the way. One pass measures the inboxes, and a second writes
//! each message straight to its place. Both go in the order of sending, which is inbox order.

use std::ops::Range;

use superstep_graph::Adjacency;

use super::count::WorkerSet;
use super::delivery::{ALL_NEIGHBORS, Delivered, Delivery, Sent, scanning_tasks};
use crate::block::{BLOCK, Block, locate};
use crate::compute_model::ComputeModel;
use crate::{Data, Tuning, tasks};

const GROUP: usize = 512;

#[derive(Clone, Copy, Default)]
struct InboxSize {
    messages: u32,
    /// The workers that they come from, if mail counts as combined.
    workers: WorkerSet,
}

/// `mail` holds `count` messages in sender order, all for vertices that exist.
pub(super) fn place<P: ComputeModel, M: Data, C: Sync>(
    (mail, count): (&[Vec<Sent<M>>], usize),
    outgoing: &Adjacency,
    delivery: &Delivery<'_, C, impl Fn(M) -> P::Message + Sync>,
    blocks: &mut [Block<P>],
    tuning: Tuning,
) -> Delivered {
    let width = blocks.len().div_ceil(scanning_tasks(tuning, count));
    let parts = tasks::map(blocks.chunks_mut(width).zip((0..).step_by(width)).collect(), |(blocks, first)| {
        let slots = (first * BLOCK) as u32..((first + blocks.len()) * BLOCK) as u32;
        let (mut counter, mut sizes) = (delivery.counter(), vec![InboxSize::default(); slots.len()]);
        in_groups(slots.clone(), mail, outgoing, |group| {
            for &(sent, within) in group {
                let size = &mut sizes[within as usize];
                size.messages += 1;
                match delivery.combined {
                    true => size.workers |= counter.worker(sent.sender),
                    false => counter.count_uncombined(sent.sender, slots.start + within),
                }
            }
        });
        for (target, size) in slots.clone().zip(&sizes).filter(|(_, size)| size.workers != 0) {
            counter.count_combined(target, size.workers);
        }

        let (mut next, mut filled) = (Vec::with_capacity(sizes.len()), Vec::new());
        for ((block, sizes), index) in blocks.iter_mut().zip(sizes.chunks(BLOCK)).zip(first..) {
            block.inboxes.make_room(sizes.iter().map(|size| size.messages), &mut next);
            filled.extend((block.inboxes.filled != 0).then_some(index));
        }
        let mut places: Vec<_> = blocks.iter_mut().map(|block| &mut block.inboxes.messages[..]).collect();
        let mut found = Vec::new();
        in_groups(slots, mail, outgoing, |group| {
            found.clear();
            found.extend(group.iter().map(|&(_, within)| {
                next[within as usize] += 1;
                (locate(within).0, next[within as usize] as usize - 1)
            }));
            for (&(sent, _), &(block, nth)) in group.iter().zip(&found) {
                places[block][nth] = (delivery.arrive)(sent.message.clone());
            }
        });
        Delivered { loads: counter.loads(), blocks: filled }
    });
    Delivered::sum(parts, delivery.placement.workers)
}

/// Hands `take` the messages for these `slots` a group at a time, each with its target's place among them.
/// Nearly every inbox misses the cache, and in a short loop over a group many of those waits overlap.
fn in_groups<M>(
    slots: Range<u32>,
    mail: &[Vec<Sent<M>>],
    outgoing: &Adjacency,
    mut take: impl FnMut(&[(&Sent<M>, u32)]),
) {
    let mut group = Vec::with_capacity(2 * GROUP);
    for sent in mail.iter().flatten() {
        if slots.contains(&sent.target) {
            group.push((sent, sent.target - slots.start));
        } else if sent.target == ALL_NEIGHBORS {
            let mut targets = outgoing.ends(sent.sender);
            if slots.start > 0 || (slots.end as usize) < outgoing.vertices() {
                let [start, end] = [slots.start, slots.end].map(|slot| targets.partition_point(|&it| it < slot));
                targets = &targets[start..end];
            }
            group.extend(targets.iter().map(|target| (sent, target - slots.start)));
        }
        if group.len() >= GROUP {
            take(&group);
            group.clear();
        }
    }
    take(&group);
}
