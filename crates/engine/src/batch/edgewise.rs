//! The compute phase of GAS and GraphX programs in batches. If any batch is declined, the whole phase is made again
//! with single calls.

use std::ops::Range;
use std::sync::Arc;

use superstep_base::Result;
use superstep_model::LogLine;

use super::effects::{HeldBytes, fold_contributions};
use super::gas::GasBatches;
use super::words::unify_mail;
use super::{
    BatchEffects, BatchPath, BatchProgram, Declined, LaneValues, MOST_ITEMS, MOST_LANES, Packed, PackedColumn,
    PackedModel, WordKind, WordMail, graphx, merge,
};
use crate::block::{BLOCK, Block, locate};
use crate::compute_model::ComputePhase;
use crate::driver::Shared;
use crate::mail::{Delivered, Route, StepMail};
use crate::outbox::{Outbox, charge};
use crate::vertices::Vertices;
use crate::{ActiveDirection, Context, Edges, Tuning, tasks};

pub(super) enum EdgeRules {
    Gas(GasBatches),
    /// With the initial message.
    Graphx(Packed, ActiveDirection),
}

impl EdgeRules {
    pub fn gas(gather_edges: Edges, scatter_edges: Edges) -> Self {
        Self::Gas(GasBatches::new(gather_edges, scatter_edges))
    }
}

pub(super) struct EdgeBatches {
    batches: Arc<dyn BatchProgram>,
    rules: EdgeRules,
}

/// What the tasks of one half of a superstep share.
pub(super) struct EdgePhase<'a, P: PackedModel> {
    pub batches: &'a dyn BatchProgram,
    pub phase: &'a ComputePhase<'a>,
    pub vertices: &'a Vertices<P>,
    /// The vertices that run, ascending.
    pub due: &'a [u32],
    /// Every vertex's value in one array, which is quicker to read at random. Made only if many are due.
    all_words: Option<(WordKind, Vec<u64>)>,
}

/// What one task's calls of `apply` or `vprog` did.
pub(super) struct Applied<P: PackedModel> {
    pub outbox: Outbox<P>,
    /// Slots, and their new values.
    updates: Vec<(Vec<u32>, PackedColumn)>,
}

impl<'a, P: PackedModel> EdgePhase<'a, P> {
    fn new(
        batches: &'a dyn BatchProgram,
        phase: &'a ComputePhase<'a>,
        vertices: &'a Vertices<P>,
        due: &'a [u32],
    ) -> Self {
        let mut this = Self { batches, phase, vertices, due, all_words: None };
        if this.is_dense() {
            let mut all = PackedColumn::with_capacity(vertices.totals.vertices);
            let mut blocks = vertices.blocks.iter();
            while let (PackedColumn::Words(..), Some(block)) = (&all, blocks.next()) {
                all.extend(block.values[..block.exists.count_ones() as usize].iter());
            }
            this.all_words = if let PackedColumn::Words(kind, words) = all { Some((kind, words)) } else { None };
        }
        this
    }

    pub fn context(&self) -> &'a Context<'a> {
        &self.phase.context
    }

    /// Whether so many run that a pass over all vertices costs little beside them.
    pub fn is_dense(&self) -> bool {
        self.due.len() * 8 > self.vertices.totals.vertices
    }

    pub fn values(&self, slots: &[u32]) -> PackedColumn {
        match &self.all_words {
            Some((kind, all)) => PackedColumn::Words(*kind, slots.iter().map(|&slot| all[slot as usize]).collect()),
            None => PackedColumn::of(slots.len(), slots.iter().map(|&slot| self.vertices.value(slot))),
        }
    }

    pub fn outbox(&self) -> Outbox<P> {
        Outbox::new(self.context(), self.vertices.placement.workers)
    }

    pub fn charge(&self, outbox: &mut Outbox<P>, slots: &[u32], units: impl Fn(usize, u32) -> u64) {
        let worker_of = &self.vertices.placement.worker_of;
        for (lane, &slot) in slots.iter().enumerate() {
            charge(&mut outbox.work, worker_of[slot as usize], units(lane, slot));
        }
    }

    /// Shares `slots` out among tasks, in whole blocks. `task` is told where among them its own start.
    pub fn by_tasks<R: Send>(
        &self,
        slots: &[u32],
        task: impl Fn(usize, &[u32]) -> Result<R, Declined> + Sync,
    ) -> Result<Vec<R>, Declined> {
        let share = slots.len().div_ceil(self.phase.tuning.tasks(slots.len() / BLOCK));
        let mut start = 0;
        let shares = cut(slots, share, |_| 0).map(|slots| {
            start += slots.len();
            (start - slots.len(), slots)
        });
        tasks::map(shares.collect(), |(start, slots)| task(start, slots)).into_iter().collect()
    }

    /// Takes in a batch of `apply` or `vprog`, each call of which is `units` of work.
    pub fn apply(
        &self,
        applied: &mut Applied<P>,
        slots: &[u32],
        effects: BatchEffects,
        units: u64,
    ) -> Result<(), Declined> {
        let BatchEffects { new_values, contributions, work, .. } = effects;
        applied.outbox.partials.extend(fold_contributions(
            self.context(),
            self.batches.codec(),
            slots,
            &contributions,
        )?);
        applied.outbox.ran += slots.len() as u64;
        self.charge(&mut applied.outbox, slots, |lane, _| units + work.get(lane).unwrap_or(&0));
        applied.updates.extend(new_values.map(|LaneValues { lanes, values }| {
            (
                lanes.map_or_else(|| slots.to_vec(), |lanes| lanes.iter().map(|&lane| slots[lane as usize]).collect()),
                values,
            )
        }));
        Ok(())
    }
}

impl<P: PackedModel> Applied<P> {
    pub fn new(outbox: Outbox<P>) -> Self {
        Self { outbox, updates: Vec::new() }
    }
}

/// Cuts ascending `slots` between blocks, once a part has `most` of them or a batch's worth of `edges`.
fn cut(mut slots: &[u32], most: usize, edges: impl Fn(u32) -> usize) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || {
        let (mut count, mut items) = (0, 0);
        while count < slots.len()
            && (count < most && items < MOST_ITEMS || locate(slots[count]).0 == locate(slots[count - 1]).0)
        {
            items += edges(slots[count]);
            count += 1;
        }
        slots.split_off(..count).filter(|part| !part.is_empty())
    })
}

/// One task's `slots` as batches, where each vertex brings so many `edges`.
pub(super) fn in_batches(slots: &[u32], edges: impl Fn(u32) -> usize) -> impl Iterator<Item = &[u32]> {
    cut(slots, MOST_LANES, edges)
}

impl EdgeBatches {
    pub fn new(batches: Arc<dyn BatchProgram>, rules: EdgeRules) -> Self {
        Self { batches, rules }
    }

    fn try_compute<P: PackedModel>(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
    ) -> Result<Vec<Outbox<P>>, Declined> {
        let (batches, codec) = (&*self.batches, self.batches.codec());
        let due: Vec<u32> = vertices.due().collect();
        let before = EdgePhase::new(batches, phase, vertices, &due);
        let applied = match &self.rules {
            EdgeRules::Gas(gas) => gas.gather_and_apply(&before),
            EdgeRules::Graphx(initial, _) => graphx::vprog(&before, initial),
        }?;

        let (old, mut held, mut outboxes) = (before.values(&due), HeldBytes::default(), Vec::new());
        for Applied { outbox, updates } in applied {
            outboxes.push(outbox);
            for (slots, values) in updates {
                let places = slots.into_iter().map(locate);
                match values {
                    PackedColumn::Words(kind, words) => places.zip(words).for_each(|((index, i), bits)| {
                        held.set_word(codec, &mut vertices.blocks[index].values[i], kind, bits);
                    }),
                    PackedColumn::Any(all) => places.zip(all).for_each(|((index, i), value)| {
                        held.set(codec, &mut vertices.blocks[index].values[i], value);
                    }),
                }
            }
        }
        let after = EdgePhase::new(batches, phase, vertices, &due);
        let sent = match &self.rules {
            EdgeRules::Gas(gas) => gas.scatter(&after, &old),
            EdgeRules::Graphx(_, direction) => graphx::send_msg(&after, *direction),
        };
        outboxes.extend(sent.inspect_err(|_| {
            for ((index, i), value) in due.iter().map(|&slot| locate(slot)).zip(old.into_vec()) {
                vertices.blocks[index].values[i] = value;
            }
        })?);
        // The driver asks whether that was past the limit.
        phase.context.hold_changes(held.0).ok();
        for &index in &vertices.frontier {
            vertices.blocks[index].active = 0;
            vertices.blocks[index].inboxes.clear();
        }
        unify_mail(&mut outboxes, true);
        Ok(outboxes)
    }
}

impl<P: PackedModel> BatchPath<P> for EdgeBatches {
    fn first_values(&self, phase: &ComputePhase<'_>, slots: Range<u32>) -> Option<Vec<Packed>> {
        super::first_values(&*self.batches, phase, slots)
    }

    fn compute(
        &self,
        program: &P,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<P::Output>>,
    ) -> Result<Vec<Outbox<P>>> {
        // Only single calls keep what each edge gave.
        let batched = if observed.is_some() { Err(Declined::SILENTLY) } else { self.try_compute(phase, vertices) };
        batched.or_else(|declined| {
            declined.note(&phase.context, phase.setup);
            program.compute(&ComputePhase { tuning: Tuning::INTERPRETED, ..*phase }, vertices, log, observed)
        })
    }

    fn deliver(
        &self,
        shared: &Shared<P>,
        context: &Context<'_>,
        vertices: &mut Vertices<P>,
        route: Route<'_, Packed>,
        mail: (StepMail<Packed>, Vec<WordMail>),
    ) -> Result<Delivered> {
        merge::deliver(&*self.batches, (shared, context), vertices, route, mail)
    }

    fn storable(&self, block: &Block<P>) -> Block<P> {
        super::storable(self.batches.codec(), block)
    }
}
