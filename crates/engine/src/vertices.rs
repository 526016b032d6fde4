//! The vertices of a run, and the frontier: which of them run next.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};
use superstep_model::{Ids, Setup};

use crate::batch::MOST_LANES;
use crate::block::{BLOCK, Block, bits, has, locate};
use crate::compute_model::{ComputeModel, ComputePhase};
use crate::driver::Shared;
use crate::in_edges::RewiredEdges;
use crate::placement::Placement;
use crate::queue::AsyncQueue;
use crate::tasks::LowestFailure;
use crate::{Context, NewVertex, tasks};

/// The size of the graph as it stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub vertices: usize,
    pub arcs: usize,
}

pub(crate) struct Vertices<P: ComputeModel> {
    pub blocks: Vec<Block<P>>,
    /// The blocks that hold an active vertex or mail, ascending between supersteps.
    pub frontier: Vec<usize>,
    /// Under `async`. Only the first in it is active.
    pub queue: Option<AsyncQueue>,
    pub placement: Arc<Placement>,
    pub totals: Totals,
    /// Whether any vertex has ever been added or removed.
    pub changed: bool,
    /// For in-edges, once the graph has changed.
    pub rewired: Option<Arc<RewiredEdges>>,
}

impl<P: ComputeModel> Clone for Vertices<P> {
    fn clone(&self) -> Self {
        Self {
            blocks: self.blocks.clone(),
            frontier: self.frontier.clone(),
            queue: self.queue.clone(),
            placement: self.placement.clone(),
            rewired: self.rewired.clone(),
            ..*self
        }
    }
}

impl<P: ComputeModel> Vertices<P> {
    /// The graph's vertices with their first values, all active or queued.
    pub fn new(shared: &Shared<P>, phase: &ComputePhase<'_>, placement: Placement) -> Result<Self> {
        let (blocks, ComputePhase { context, setup, .. }) = (first_values(shared, phase)?, phase);
        let mut vertices = Self {
            frontier: (0..blocks.len()).collect(),
            blocks,
            queue: setup.asynchronous.then(|| AsyncQueue::of_all(setup.ids.own, &setup.options)),
            placement: Arc::new(placement),
            totals: Totals { vertices: context.num_vertices, arcs: context.num_edges },
            changed: false,
            rewired: None,
        };
        if setup.asynchronous {
            vertices.activate_first_queued();
        }
        Ok(vertices)
    }

    /// Only the slots of `existing` are vertices. They are active, and their values are still to be set.
    pub fn without_values(setup: &Setup, existing: Range<u32>, placement: Placement) -> Self {
        let arcs = existing.clone().map(|slot| setup.arcs().outgoing.degree(slot) as usize).sum();
        let (totals, placement) = (Totals { vertices: existing.len(), arcs }, Arc::new(placement));
        let (blocks, frontier) = (Vec::new(), Vec::new());
        let mut vertices = Self { blocks, frontier, queue: None, placement, totals, changed: false, rewired: None };
        vertices.make_room(setup.ids.own);
        existing.map(locate).for_each(|(index, i)| vertices.blocks[index].exists |= 1 << i);
        vertices.wake();
        vertices
    }

    /// Gives so many slots a block, and puts those that have no worker on the first.
    pub fn make_room(&mut self, slots: u32) {
        self.blocks.resize_with((slots as usize).div_ceil(BLOCK), || Block::new(Vec::new()));
        Arc::make_mut(&mut self.placement).worker_of.resize(slots as usize, 0);
    }

    /// What the calls of the coming step see.
    pub fn context<'a>(&'a self, shared: &'a Shared<P>, step: u32, aggregates: &'a [Value]) -> Context<'a> {
        Context { rewired: self.rewired.as_ref(), ..self.context_as_loaded(shared, step, aggregates) }
    }

    /// The same with the in-edges of the graph as loaded, which borrows nothing from the vertices.
    pub fn context_as_loaded<'a>(&self, shared: &'a Shared<P>, step: u32, aggregates: &'a [Value]) -> Context<'a> {
        let context = shared.context(step, self.totals, aggregates);
        let updates = self.queue.as_ref().and_then(AsyncQueue::updates_of_first);
        Context { superstep: updates.unwrap_or(context.superstep), ..context }
    }

    pub fn exists(&self, slot: u32) -> bool {
        self.find(slot).is_some()
    }

    /// The block of a vertex that exists, and its place there.
    pub fn find(&self, slot: u32) -> Option<(&Block<P>, usize)> {
        let (index, i) = locate(slot);
        self.blocks.get(index).filter(|block| has(block.exists, i)).map(|block| (block, i))
    }

    #[inline]
    pub fn value(&self, slot: u32) -> &P::Value {
        let (index, i) = locate(slot);
        &self.blocks[index].values[i]
    }

    /// The slots of those that exist, in vertex order.
    pub fn in_order(&self, ids: &Ids) -> Vec<u32> {
        let mut slots = Vec::with_capacity(self.totals.vertices);
        for (block, first) in self.blocks.iter().zip((0..).step_by(BLOCK)) {
            slots.extend(bits(block.exists).map(|i| first + i as u32));
        }
        if slots.last() >= Some(&ids.own) {
            slots.sort_by(|&a, &b| ids.order(a, b));
        }
        slots
    }

    /// The slots that run in the coming step, ascending.
    pub fn due(&self) -> impl Iterator<Item = u32> {
        self.frontier.iter().flat_map(|&index| bits(self.blocks[index].due()).map(move |i| (index * BLOCK + i) as u32))
    }

    /// How many have voted to halt, or are not scheduled.
    pub fn halted(&self) -> u64 {
        let active = || self.frontier.iter().map(|&index| self.blocks[index].active.count_ones() as usize).sum();
        (self.totals.vertices - self.queue.as_ref().map_or_else(active, |queue| queue.waiting().len())) as u64
    }

    /// After a barrier. `with_mail` are the blocks that it delivered to.
    pub fn advance_frontier(&mut self, with_mail: Vec<usize>) {
        self.frontier.retain(|&index| self.blocks[index].active != 0);
        self.frontier.extend(with_mail);
        self.frontier.sort();
        self.frontier.dedup();
    }

    /// Makes every vertex active, or under `async` queues them all.
    pub fn wake(&mut self) {
        if self.queue.is_some() {
            return self.advance_queue(0..self.totals.vertices as u32);
        }
        self.blocks.iter_mut().for_each(|block| block.active = block.exists);
        self.frontier = (0..self.blocks.len()).filter(|&index| self.blocks[index].due() != 0).collect();
    }

    /// After an asynchronous update, which signalled these vertices.
    pub fn advance_queue(&mut self, signalled: impl Iterator<Item = u32>) {
        if let Some(queue) = &mut self.queue {
            queue.advance(signalled);
            self.activate_first_queued();
        }
    }

    fn activate_first_queued(&mut self) {
        self.frontier.drain(..).for_each(|index| self.blocks[index].active = 0);
        if let Some((index, i)) = self.queue.as_ref().and_then(|queue| queue.waiting().next()).map(locate) {
            self.blocks[index].active = 1 << i;
            self.frontier.push(index);
        }
    }
}

fn first_values<P: ComputeModel>(shared: &Shared<P>, phase: &ComputePhase<'_>) -> Result<Vec<Block<P>>> {
    let (ComputePhase { context, tuning, .. }, program) = (phase, &shared.program);
    let (vertices, failure) = (context.ids.own, LowestFailure::new(context.ids));
    let first_value = |slot| match failure.skips(slot) {
        true => None,
        false => program.init(&NewVertex { context, slot, loaded: true }).map_err(|e| failure.report(slot, e)).ok(),
    };
    let firsts: Vec<u32> = (0..vertices).step_by(BLOCK).collect();
    let shares = firsts.chunks(firsts.len().div_ceil(tuning.tasks(firsts.len())).max(1));
    let blocks = tasks::map(shares.collect(), |firsts| {
        let mut blocks = Vec::with_capacity(firsts.len());
        for firsts in firsts.chunks(MOST_LANES / BLOCK) {
            let slots = firsts[0]..vertices.min(firsts[firsts.len() - 1] + BLOCK as u32);
            let batched = shared.batches.as_ref().and_then(|batches| batches.first_values(phase, slots.clone()));
            let mut values = batched.unwrap_or_else(|| slots.filter_map(first_value).collect()).into_iter();
            blocks.extend(firsts.iter().map(|_| Block::new(values.by_ref().take(BLOCK).collect())));
        }
        blocks
    });
    failure.result()?;
    Ok(blocks.into_iter().flatten().collect())
}
