//! The push route, for any superstep: messages are binned by ranges of targets, and each bin is sorted by target.
//! Both steps keep the order of sending, which is inbox order. The time taken follows the mail, not the graph.

use superstep_graph::Adjacency;

use super::delivery::{ALL_NEIGHBORS, Delivered, Delivery, Sent};
use crate::block::{BLOCK, Block, locate};
use crate::compute_model::ComputeModel;
use crate::{Combiner, Data, Tuning, tasks};

/// `mail` holds `count` messages in sender order, all for vertices that exist.
pub(super) fn push<P: ComputeModel, M: Data>(
    (mail, count): (Vec<Vec<Sent<M>>>, usize),
    outgoing: &Adjacency,
    delivery: &Delivery<'_, impl Combiner<M>, impl Fn(M) -> P::Message + Sync>,
    blocks: &mut [Block<P>],
    tuning: Tuning,
) -> Delivered {
    let width = blocks.len().div_ceil(tuning.tasks(count / BLOCK)).next_power_of_two();
    let (bin_count, shift) = (blocks.len().div_ceil(width), (width * BLOCK).ilog2());
    let binned = tasks::map(mail, |sends| {
        let mut bins = vec![Vec::new(); bin_count];
        for sent in sends {
            if sent.target != ALL_NEIGHBORS {
                bins[(sent.target >> shift) as usize].push(sent);
                continue;
            }
            for &target in outgoing.ends(sent.sender) {
                bins[(target >> shift) as usize].push(Sent { target, ..sent.clone() });
            }
        }
        bins
    });
    let mut ranges: Vec<_> =
        blocks.chunks_mut(width).zip((0..).step_by(width)).map(|range| (range, Vec::new())).collect();
    for bins in binned {
        ranges.iter_mut().zip(bins).filter(|(_, bin)| !bin.is_empty()).for_each(|((_, all), bin)| all.push(bin));
    }
    ranges.retain(|(_, bins)| !bins.is_empty());
    let parts = tasks::map(ranges, |((blocks, first), bins)| {
        let (mut counter, mut filled) = (delivery.counter(), Vec::new());
        for inbox in by_target(bins, first * BLOCK, blocks.len() * BLOCK).chunk_by(|a, b| a.target == b.target) {
            let target = inbox[0].target;
            let (index, _) = locate(target);
            counter.count(target, inbox.iter().map(|sent| sent.sender));
            delivery.deliver(target, inbox.iter().map(|sent| &sent.message), &mut blocks[index - first].inboxes);
            filled.extend((filled.last() != Some(&index)).then_some(index));
        }
        Delivered { loads: counter.loads(), blocks: filled }
    });
    Delivered::sum(parts, delivery.placement.workers)
}

/// A stable sort of mail for the `slots` slots from `first` on: by counting if it is dense, and by comparing if not.
fn by_target<M: Data>(bins: Vec<Vec<Sent<M>>>, first: usize, slots: usize) -> Vec<Sent<M>> {
    let count = bins.iter().map(Vec::len).sum();
    if count * 16 < slots {
        let mut all: Vec<_> = bins.into_iter().flatten().collect();
        all.sort_by_key(|sent| sent.target);
        return all;
    }
    let mut next = vec![0u32; slots + 1];
    bins.iter().flatten().for_each(|sent| next[sent.target as usize - first + 1] += 1);
    (0..slots).for_each(|i| next[i + 1] += next[i]);
    let mut all = vec![Sent::default(); count];
    bins.into_iter().flatten().for_each(|sent| {
        let place = &mut next[sent.target as usize - first];
        all[*place as usize] = sent;
        *place += 1;
    });
    all
}
