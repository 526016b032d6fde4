//! The accumulating route, for a cheap combiner: each message is merged straight into its target's accumulator, in
//! the order of sending, which is inbox order. Nothing is sorted, and the time taken follows the mail, not the graph.

use std::mem::take;

use superstep_graph::Adjacency;

use super::count::WorkerSet;
use super::delivery::{ALL_NEIGHBORS, Delivered, Delivery, Sent, scanning_tasks};
use crate::block::{BLOCK, Block, bits, locate};
use crate::compute_model::ComputeModel;
use crate::{Combiner, Data, Tuning, tasks};

/// All are empty between deliveries. They are kept, since making them takes time in proportion to the graph.
#[derive(Default)]
pub(super) struct Accumulators<M> {
    accumulators: Vec<Accumulator<M>>,
    /// For each block, the accumulators that hold mail.
    filled: Vec<u64>,
}

#[derive(Clone, Default)]
struct Accumulator<M> {
    merged: M,
    /// The workers that its mail came from.
    workers: WorkerSet,
}

/// One task's share of the accumulators, from slot `first` on.
struct AccumulatorRange<'a, M> {
    first: u32,
    accumulators: &'a mut [Accumulator<M>],
    filled: &'a mut [u64],
    /// The blocks that hold mail, counted from the range's first.
    touched: Vec<usize>,
}

impl<M: Data> Accumulators<M> {
    /// `mail` holds `count` messages in sender order, all for vertices that exist.
    pub fn deliver<P: ComputeModel, C: Combiner<M>>(
        &mut self,
        (mail, count): (&[Vec<Sent<M>>], usize),
        outgoing: &Adjacency,
        (delivery, combiner): (&Delivery<'_, C, impl Fn(M) -> P::Message + Sync>, &C),
        blocks: &mut [Block<P>],
        tuning: Tuning,
    ) -> Delivered {
        self.accumulators.resize(blocks.len() * BLOCK, Accumulator::default());
        self.filled.resize(blocks.len(), 0);
        let tasks = scanning_tasks(tuning, count);
        let width = blocks.len().div_ceil(tasks);
        let ranges = self.accumulators.chunks_mut(width * BLOCK).zip(self.filled.chunks_mut(width));
        let shares = ranges.zip(blocks.chunks_mut(width)).zip((0..).step_by(width));
        let parts = tasks::map(shares.collect(), |(((accumulators, filled), blocks), first)| {
            let mut range =
                AccumulatorRange { first: (first * BLOCK) as u32, accumulators, filled, touched: Vec::new() };
            mail.iter().for_each(|sends| range.fill(sends, outgoing, (delivery, combiner), tasks == 1));
            range.empty(blocks, delivery)
        });
        Delivered::sum(parts, delivery.placement.workers)
    }
}

impl<M: Data> AccumulatorRange<'_, M> {
    /// `alone` says that this range has all the accumulators.
    #[inline(never)]
    fn fill<C: Combiner<M>>(
        &mut self,
        sends: &[Sent<M>],
        outgoing: &Adjacency,
        by: (&Delivery<'_, C, impl Sized>, &C),
        alone: bool,
    ) {
        let (worker_of, end) = (&by.0.placement.worker_of[..], self.first + self.accumulators.len() as u32);
        for sent in sends {
            let worker = 1 << worker_of[sent.sender as usize];
            if sent.target != ALL_NEIGHBORS {
                self.put(sent.target, &sent.message, worker, by);
                continue;
            }
            let mut targets = outgoing.ends(sent.sender);
            if !alone {
                targets = &targets[targets.partition_point(|&target| target < self.first)..];
            }
            for &target in targets.iter().take_while(|&&target| target < end) {
                self.put(target, &sent.message, worker, by);
            }
        }
    }

    /// Skips a target in another range.
    #[inline(always)]
    fn put<C: Combiner<M>>(
        &mut self,
        target: u32,
        message: &M,
        worker: WorkerSet,
        (delivery, combiner): (&Delivery<'_, C, impl Sized>, &C),
    ) {
        let place = target.wrapping_sub(self.first);
        let Some(accumulator) = self.accumulators.get_mut(place as usize) else { return };
        if accumulator.workers == 0 {
            *accumulator = Accumulator { merged: message.clone(), workers: worker };
            let (index, i) = locate(place);
            if self.filled[index] == 0 {
                self.touched.push(index);
            }
            self.filled[index] |= 1 << i;
            return;
        }
        accumulator.workers |= worker;
        delivery.merge(combiner, target, &mut accumulator.merged, message);
    }

    /// Moves the mail to the inboxes of `blocks`, and counts what crossed.
    #[inline(never)]
    fn empty<P: ComputeModel, C>(
        mut self,
        blocks: &mut [Block<P>],
        delivery: &Delivery<'_, C, impl Fn(M) -> P::Message>,
    ) -> Delivered {
        let mut counter = delivery.counter();
        // A wavefront touches them nearly in order, which this sort makes use of.
        self.touched.sort();
        for index in &mut self.touched {
            let inboxes = &mut blocks[*index].inboxes;
            for i in bits(take(&mut self.filled[*index])) {
                let Accumulator { merged, workers } = take(&mut self.accumulators[*index * BLOCK + i]);
                *inboxes.open(i) = (delivery.arrive)(merged);
                counter.count_combined(self.first + (*index * BLOCK + i) as u32, workers);
            }
            *index += self.first as usize / BLOCK;
        }
        Delivered { loads: counter.loads(), blocks: self.touched }
    }
}
