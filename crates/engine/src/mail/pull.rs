//! The pull route, for supersteps in which most vertices broadcast: one message is stored for each sender, and
//! each receiver reads along its in-edges. Those are sorted by source, which is inbox order.

use std::sync::OnceLock;

use superstep_graph::Arcs;
use superstep_model::WorkerLoad;

use super::count::{MAX_SET, TrafficCounter, WorkerSet};
use super::delivery::{Delivered, Delivery, Sent};
use crate::block::{BLOCK, Block, Inboxes};
use crate::compute_model::ComputeModel;
use crate::{Combiner, Data, Tuning, tasks};

/// Each sender's one message. Kept from superstep to superstep to save allocating it.
#[derive(Default)]
pub(super) struct Broadcasts<M> {
    messages: Vec<M>,
    /// 0 for a vertex that sent nothing, and otherwise 1 more than its worker modulo [`MAX_SET`]. Bytes stay in cache.
    has_sent: Vec<u8>,
}

impl<M: Data> Broadcasts<M> {
    fn mark(&mut self, mail: &[Vec<Sent<M>>], worker_of: &[u16]) {
        self.has_sent.clear();
        self.has_sent.resize(worker_of.len(), 0);
        let pieces = tasks::split_at_indices(&mut self.has_sent, mail.iter().map(|sends| sends[0].sender as usize));
        tasks::map(pieces.into_iter().zip(mail).collect(), |((first, has_sent), sends)| {
            for sender in sends.iter().map(|sent| sent.sender as usize) {
                has_sent[sender - first] = 1 + (usize::from(worker_of[sender]) % MAX_SET) as u8;
            }
        });
    }

    fn store(&mut self, mail: Vec<Vec<Sent<M>>>, vertices: usize) {
        self.messages.resize(vertices, M::default());
        let pieces = tasks::split_at_indices(&mut self.messages, mail.iter().map(|sends| sends[0].sender as usize));
        tasks::map(pieces.into_iter().zip(mail).collect(), |((first, messages), sends)| {
            for Sent { sender, message, .. } in sends {
                messages[sender as usize - first] = message;
            }
        });
    }

    /// `full` is given when every arc carries a message. The counts are then always the same, and are kept in it.
    pub fn deliver<P: ComputeModel>(
        &mut self,
        mut mail: Vec<Vec<Sent<M>>>,
        (arcs, full): (&Arcs, Option<&OnceLock<Vec<WorkerLoad>>>),
        delivery: &Delivery<'_, impl Combiner<M>, impl Fn(M) -> P::Message + Sync>,
        blocks: &mut [Block<P>],
        tuning: Tuning,
    ) -> Delivered {
        let (counted, worker_of) = (full.and_then(OnceLock::get).is_some(), &delivery.placement.worker_of);
        mail.retain(|sends| !sends.is_empty());
        if !counted {
            self.mark(&mail, worker_of);
        }
        self.store(mail, worker_of.len());
        let width = blocks.len().div_ceil(tuning.tasks(blocks.len()));
        let parts = tasks::map(blocks.chunks_mut(width).enumerate().collect(), |(task, blocks)| {
            let (mut counter, mut filled, mut scratch) = (delivery.counter(), Vec::new(), Vec::new());
            for (Block { inboxes, .. }, index) in blocks.iter_mut().zip(task * width..) {
                match delivery.pairwise(tuning) {
                    Some(combiner) if counted => self.merge_all(index, arcs, (delivery, combiner), inboxes),
                    Some(combiner) => self.merge_most(index, arcs, (delivery, combiner), inboxes, &mut counter),
                    None => {
                        for target in (index * BLOCK) as u32..((index + 1) * BLOCK).min(worker_of.len()) as u32 {
                            let mut senders = arcs.sources(target);
                            if !counted {
                                senders = self.senders_among(senders, &mut scratch);
                                counter.count(target, senders.iter().copied());
                            }
                            delivery.deliver(target, senders.iter().map(|&s| &self.messages[s as usize]), inboxes);
                        }
                    }
                }
                filled.extend((inboxes.filled != 0).then_some(index));
            }
            Delivered { loads: counter.loads(), blocks: filled }
        });
        let mut delivered = Delivered::sum(parts, delivery.placement.workers);
        if let Some(full) = full {
            delivered.loads = full.get_or_init(|| delivered.loads).clone();
        }
        delivered
    }

    /// PageRank's inner loop. It mostly waits for memory, so it does as little as it can between two inboxes.
    /// Pulling two rows in step, unrolling, and pulling in two passes are each slower.
    #[inline(never)]
    fn merge_all<C: Combiner<M>, A: Default>(
        &self,
        block: usize,
        arcs: &Arcs,
        (delivery, combiner): (&Delivery<'_, C, impl Fn(M) -> A>, &C),
        inboxes: &mut Inboxes<A>,
    ) {
        let messages = &self.messages[..];
        inboxes.fill(|places| {
            let mut filled = 0;
            for (i, sources) in arcs.sources_in(block) {
                let Some((&first, rest)) = sources.split_first() else { continue };
                match combiner.fold(&messages[first as usize], rest.iter().map(|&next| &messages[next as usize])) {
                    Ok(merged) => places[i] = (delivery.arrive)(merged),
                    Err(error) => delivery.failure.report((block * BLOCK + i) as u32, error),
                }
                filled |= 1 << i;
            }
            filled
        });
    }

    /// Filters, counts and merges in one pass. Its branch is predicted well, since nearly all have sent.
    #[inline(never)]
    fn merge_most<C: Combiner<M>, A: Default>(
        &self,
        block: usize,
        arcs: &Arcs,
        (delivery, combiner): (&Delivery<'_, C, impl Fn(M) -> A>, &C),
        inboxes: &mut Inboxes<A>,
        counter: &mut TrafficCounter<'_>,
    ) {
        let (messages, has_sent) = (&self.messages[..], &self.has_sent[..self.messages.len()]);
        inboxes.fill(|places| {
            let mut filled = 0;
            for (i, sources) in arcs.sources_in(block) {
                let mut senders = sources.iter().map(|&source| source as usize).filter(|&source| has_sent[source] != 0);
                let (target, Some(first)) = ((block * BLOCK + i) as u32, senders.next()) else { continue };
                let (mut merged, mut workers) = (messages[first].clone(), 1u64 << has_sent[first]);
                for sender in senders {
                    workers |= 1 << has_sent[sender];
                    delivery.merge(combiner, target, &mut merged, &messages[sender]);
                }
                places[i] = (delivery.arrive)(merged);
                filled |= 1 << i;
                counter.count_combined(target, (workers >> 1) as WorkerSet);
            }
            filled
        });
    }

    /// Filters without a branch, which would be mispredicted half the time.
    #[inline]
    fn senders_among<'a>(&self, sources: &[u32], scratch: &'a mut Vec<u32>) -> &'a [u32] {
        scratch.resize(scratch.len().max(sources.len()), 0);
        let mut kept = 0;
        for &source in sources {
            scratch[kept] = source;
            kept += usize::from(self.has_sent[source as usize] != 0);
        }
        &scratch[..kept]
    }
}
