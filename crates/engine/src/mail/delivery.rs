//! What the routes for mail share: combining, and filling inboxes.

use std::sync::Mutex;

use superstep_graph::Adjacency;
use superstep_model::WorkerLoad;

use super::count::{TrafficCounter, add_loads, counts_by_sets};
use crate::block::{BLOCK, Inboxes};
use crate::placement::Placement;
use crate::tasks::LowestFailure;
use crate::{Combiner, Traffic, Tuning};

/// As a target: one message along each of the sender's arcs in the graph as loaded.
pub(crate) const ALL_NEIGHBORS: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(crate) struct Sent<M> {
    pub sender: u32,
    pub target: u32,
    pub message: M,
}

impl<M> Sent<M> {
    #[inline]
    pub fn targets<'a>(&'a self, outgoing: &'a Adjacency) -> &'a [u32] {
        if self.target == ALL_NEIGHBORS { outgoing.ends(self.sender) } else { std::slice::from_ref(&self.target) }
    }
}

/// How many tasks share `count` messages out by target, where each looks through all of them. Many would gain little.
pub(super) fn scanning_tasks(tuning: Tuning, count: usize) -> usize {
    tuning.tasks(count / (4 * BLOCK)).min(rayon::current_num_threads()).min(8)
}

/// What the tasks of one delivery share.
pub(super) struct Delivery<'a, C, F> {
    pub combiner: Option<C>,
    /// Makes an inbox's message from one that has travelled.
    pub arrive: F,
    /// Whether all mail from one worker to one vertex counts as one message.
    pub combined: bool,
    pub placement: &'a Placement,
    pub traffic: Option<&'a Mutex<Traffic>>,
    pub failure: LowestFailure<'a>,
}

impl<C, F> Delivery<'_, C, F> {
    /// Puts the messages for `target`, which come in inbox order, in its inbox.
    #[inline(always)]
    pub fn deliver<'m, M: Clone + 'm, A: Default>(
        &self,
        target: u32,
        mut messages: impl Iterator<Item = &'m M>,
        inboxes: &mut Inboxes<A>,
    ) where
        C: Combiner<M>,
        F: Fn(M) -> A,
    {
        let Some(first) = messages.next().filter(|_| !self.failure.skips(target)) else { return };
        let Some(combiner) = &self.combiner else {
            inboxes.messages.extend(std::iter::once(first).chain(messages).cloned().map(&self.arrive));
            return inboxes.close(target as usize % BLOCK);
        };
        // The inbox grows before the fold. Otherwise the sum is kept in memory across that call, at half the speed.
        let place = inboxes.open(target as usize % BLOCK);
        match combiner.fold(first, messages) {
            Ok(merged) => *place = (self.arrive)(merged),
            Err(error) => self.failure.report(target, error),
        }
    }

    /// Merges one more message for `target` into `merged`.
    #[inline(always)]
    pub fn merge<M>(&self, combiner: &C, target: u32, merged: &mut M, next: &M)
    where
        C: Combiner<M>,
    {
        match combiner.fold(merged, std::iter::once(next)) {
            Ok(both) => *merged = both,
            Err(error) => self.failure.report(target, error),
        }
    }

    /// The combiner, if it is cheap to call for each message, and the mail can be counted by sets of workers.
    pub fn pairwise(&self, tuning: Tuning) -> Option<&C> {
        self.combiner
            .as_ref()
            .filter(|_| tuning.cheap_calls && counts_by_sets(self.placement, self.combined, self.traffic))
    }

    /// Whether mail stays as it is, and can be counted without seeing an inbox's messages together.
    pub fn can_place(&self) -> bool {
        let can_count = !self.combined || counts_by_sets(self.placement, true, None);
        self.combiner.is_none() && self.traffic.is_none() && can_count
    }

    pub fn counter(&self) -> TrafficCounter<'_> {
        TrafficCounter::new(self.placement, self.combined, self.traffic)
    }
}

/// What one task, or all, delivered.
pub(crate) struct Delivered {
    /// With `w` left at 0.
    pub loads: Vec<WorkerLoad>,
    /// The blocks that now hold mail, ascending.
    pub blocks: Vec<usize>,
}

impl Delivered {
    pub fn sum(parts: Vec<Self>, workers: usize) -> Self {
        let mut all = Self { loads: vec![WorkerLoad::default(); workers], blocks: Vec::new() };
        for part in parts {
            add_loads(&mut all.loads, part.loads);
            all.blocks.extend(part.blocks);
        }
        all
    }
}
