//! The compute phase of a Pregel program, a run of blocks at a time.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use superstep_base::Result;
use superstep_graph::Adjacency;
use superstep_model::{LogLine, Setup};

use super::effects::{HeldBytes, fold_contributions, message_bytes};
use super::words::{post, unify_mail, unpack_words};
use super::{
    BatchCalls, BatchEffects, BatchMail, BatchPath, BatchProgram, BatchRole, Declined, EVERY_NEIGHBOR, LaneValues,
    MOST_ITEMS, MOST_LANES, Packed, PackedColumn, WordMail, merge,
};
use crate::block::{BLOCK, Block, bits, has, locate};
use crate::compute_model::ComputePhase;
use crate::driver::Shared;
use crate::mail::{Delivered, Route, StepMail};
use crate::outbox::{Outbox, charge};
use crate::pregel::{BlockRange, SharedByTasks, compute_by_shares, put_in_sender_order};
use crate::vertices::Vertices;
use crate::{Context, Program, Tuning};

trait PackedPregel: Program<Value = Packed, Message = Packed> {}

impl<P: Program<Value = Packed, Message = Packed>> PackedPregel for P {}

pub(super) struct PregelBatches {
    batches: Arc<dyn BatchProgram>,
    /// The superstep after the latest that made single calls. That one is shared out as finely as they need.
    after_single_calls: AtomicU32,
}

impl<P: PackedPregel> BatchPath<P> for PregelBatches {
    fn first_values(&self, phase: &ComputePhase<'_>, slots: Range<u32>) -> Option<Vec<Packed>> {
        super::first_values(&*self.batches, phase, slots)
    }

    fn compute(
        &self,
        program: &P,
        ComputePhase { context, setup, tuning }: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<Outbox<P>>>,
    ) -> Result<Vec<Outbox<P>>> {
        let tuning = if self.after_single_calls.load(Relaxed) == context.step { Tuning::INTERPRETED } else { *tuning };
        let run_share = |shared: &SharedByTasks<'_, P>, share: BlockRange<'_, P>, outbox: &mut Outbox<P>| {
            self.run_share(shared, setup, share, outbox);
        };
        let mut outboxes = compute_by_shares(program, context, vertices, tuning, log, run_share)?;
        let keeps_vertices = !vertices.changed && outboxes.iter().all(|outbox| outbox.requests.is_empty());
        unify_mail(&mut outboxes, observed.is_none() && keeps_vertices);
        put_in_sender_order(&mut outboxes, vertices, context.ids);
        Ok(outboxes)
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

impl PregelBatches {
    pub fn new(batches: Arc<dyn BatchProgram>) -> Self {
        Self { batches, after_single_calls: AtomicU32::new(0) }
    }

    /// A batch that is declined is tried again with one block, and batches then grow back. After each block that is
    /// declined in a row, twice as many go straight to single calls.
    fn run_share<P: PackedPregel>(
        &self,
        shared: &SharedByTasks<'_, P>,
        setup: &Setup,
        mut share: BlockRange<'_, P>,
        outbox: &mut Outbox<P>,
    ) {
        let (context, mut published) = (shared.context, 0);
        let (mut most_blocks, mut skipped) = (usize::MAX, 1);
        outbox.words.sends.reserve(share.due());
        while let Some(&next) = share.frontier.first() {
            // Added vertices have slots above lower ids.
            let is_skipped = shared.failure.skips((next * BLOCK) as u32) && context.ids.slots() == context.ids.own;
            if is_skipped || shared.is_over_limit(outbox, &mut published) {
                return;
            }
            let size = if context.rewired.is_some() { 0 } else { batch_size(&share).min(most_blocks) };
            let single = match (size > 0).then(|| self.run_batch(shared, &mut share, size, outbox)) {
                Some(Ok(())) => {
                    (most_blocks, skipped) = (most_blocks.saturating_mul(2), 1);
                    0
                }
                Some(Err(_)) if size > 1 => {
                    most_blocks = 1;
                    0
                }
                Some(Err(declined)) => {
                    declined.note(context, setup);
                    skipped *= 2;
                    skipped / 2
                }
                None => 1,
            };
            for &index in share.frontier.split_off(..single.min(share.frontier.len())).unwrap_or_default() {
                self.after_single_calls.store(context.step + 1, Relaxed);
                unpack_words(outbox);
                shared.run_block(index, &mut share.blocks[index - share.first], outbox, &mut published);
            }
        }
    }

    /// Takes `size` blocks off `share`, unless their calls are declined.
    fn run_batch<P: PackedPregel>(
        &self,
        shared: &SharedByTasks<'_, P>,
        share: &mut BlockRange<'_, P>,
        size: usize,
        outbox: &mut Outbox<P>,
    ) -> Result<(), Declined> {
        let (context, codec, (indices, rest)) = (shared.context, self.batches.codec(), share.frontier.split_at(size));
        let blocks = || indices.iter().map(|index| &share.blocks[index - share.first]);
        let mut slots = Vec::with_capacity(MOST_LANES + BLOCK);
        for (block, first) in blocks().zip(indices.iter().map(|index| (index * BLOCK) as u32)) {
            match block.due() {
                u64::MAX => slots.extend(first..first + BLOCK as u32),
                due => slots.extend(bits(due).map(|i| first + i as u32)),
            }
        }
        let offsets = inbox_offsets(blocks(), slots.len());
        let values = || {
            let mut values = PackedColumn::with_capacity(slots.len());
            for block in blocks() {
                match block.due() {
                    u64::MAX => values.extend(block.values.iter()),
                    due => values.extend(bits(due).map(|i| &block.values[i])),
                }
            }
            values
        };
        let messages = || {
            let mut messages = PackedColumn::with_capacity(offsets.last().map_or(slots.len(), |&end| end as usize));
            blocks().for_each(|block| messages.extend(block.inboxes.messages.iter()));
            messages
        };
        let calls = BatchCalls::of_vertices(BatchRole::Compute, context, &slots, &values);
        let BatchEffects { chosen, new_values, mail, contributions, mut work, .. } =
            self.batches.call(BatchCalls { argument: Some(&messages), offsets: &offsets, ..calls })?;
        outbox.partials.extend(fold_contributions(context, codec, &slots, &contributions)?);

        share.frontier = rest;
        for index in indices {
            let block = &mut share.blocks[index - share.first];
            block.active = if chosen.len() == slots.len() { 0 } else { block.due() };
            block.inboxes.clear();
        }
        for (index, i) in chosen.iter().filter(|_| chosen.len() < slots.len()).map(|&lane| locate(slots[lane as usize]))
        {
            share.blocks[index - share.first].active &= !(1 << i);
        }
        let grown = new_values.map_or_else(HeldBytes::default, |values| self.set_values(share, &slots, values));
        let sent_bytes = mail.as_ref().map_or(0, |mail| message_bytes(codec, &mail.messages.values));
        if let Err(error) = context.hold_changes(grown.0).and_then(|()| context.hold_until_barrier(sent_bytes)) {
            shared.failure.report(slots[0], error);
        }

        work.resize(slots.len(), 0);
        mail.into_iter().for_each(|mail| send(mail, &slots, context.outgoing, &mut work, outbox));
        let inboxes = offsets.iter().zip(offsets.iter().skip(1)).map(|(start, end)| u64::from(end - start));
        work.iter_mut().zip(inboxes).for_each(|(units, read)| *units += read);
        let (own, totals) = (1 + u64::from(offsets.is_empty()), &mut outbox.work[..]);
        slots.iter().zip(work).for_each(|(&slot, units)| charge(totals, shared.worker_of[slot as usize], units + own));
        outbox.ran += slots.len() as u64;
        Ok(())
    }

    fn set_values<P: PackedPregel>(&self, share: &mut BlockRange<'_, P>, slots: &[u32], new: LaneValues) -> HeldBytes {
        let (codec, mut held) = (self.batches.codec(), HeldBytes::default());
        let some = new.lanes.map(|lanes| lanes.into_iter().map(|lane| slots[lane as usize]).collect::<Vec<_>>());
        let places = some.as_deref().unwrap_or(slots).iter().map(|&slot| locate(slot));
        let (first, blocks) = (share.first, &mut *share.blocks);
        let fills_blocks =
            some.is_none() && slots[slots.len() - 1] as usize + 1 == locate(slots[0]).0 * BLOCK + slots.len();
        match new.values {
            PackedColumn::Words(kind, words) if fills_blocks => {
                for (block, words) in blocks[locate(slots[0]).0 - first..].iter_mut().zip(words.chunks(BLOCK)) {
                    block
                        .values
                        .iter_mut()
                        .zip(words)
                        .for_each(|(place, &bits)| held.set_word(codec, place, kind, bits));
                }
            }
            PackedColumn::Words(kind, words) => places.zip(words).for_each(|((index, i), bits)| {
                held.set_word(codec, &mut blocks[index - first].values[i], kind, bits);
            }),
            PackedColumn::Any(all) => places.zip(all).for_each(|((index, i), value)| {
                held.set(codec, &mut blocks[index - first].values[i], value);
            }),
        }
        held
    }
}

/// How many of the share's next blocks make a batch. A block whose edges have changed is in none.
fn batch_size<P: PackedPregel>(share: &BlockRange<'_, P>) -> usize {
    let (mut lanes, mut messages) = (0, 0);
    let fits = |index: &&usize| {
        let (block, has_room) = (&share.blocks[*index - share.first], lanes < MOST_LANES && messages < MOST_ITEMS);
        lanes += block.due().count_ones() as usize;
        messages += block.inboxes.messages.len();
        has_room && block.edges.is_empty()
    };
    share.frontier.iter().take_while(fits).count()
}

/// As [`BatchCalls::offsets`].
fn inbox_offsets<'a, P: PackedPregel + 'a>(
    blocks: impl Iterator<Item = &'a Block<P>> + Clone,
    lanes: usize,
) -> Vec<u32> {
    if blocks.clone().all(|block| block.inboxes.filled == block.due() && block.inboxes.is_combined()) {
        return Vec::new();
    }
    let (mut offsets, mut start) = (Vec::with_capacity(lanes + 1), 0);
    offsets.push(0);
    for block in blocks {
        let (inboxes, mut filled) = (&block.inboxes, 0);
        offsets.extend(bits(block.due()).map(|i| {
            filled += usize::from(has(inboxes.filled, i));
            start + filled.checked_sub(1).map_or(0, |nth| inboxes.end_of(nth))
        }));
        start += inboxes.messages.len() as u32;
    }
    offsets
}

/// Posts `mail`, and adds each lane's messages to its `work`.
fn send<P: PackedPregel>(
    mail: BatchMail,
    slots: &[u32],
    outgoing: &Adjacency,
    work: &mut [u64],
    outbox: &mut Outbox<P>,
) {
    let BatchMail { messages: LaneValues { lanes, values }, targets } = as_broadcasts(mail, slots, outgoing);
    let some = lanes.as_ref().map(|lanes| lanes.iter().map(|&lane| slots[lane as usize]).collect::<Vec<_>>());
    let senders = some.as_deref().unwrap_or(slots);
    let counts = match targets.is_empty() {
        true => outgoing.degrees(senders),
        false => {
            let count = |(&sender, &target)| if target == EVERY_NEIGHBOR { outgoing.degree(sender).into() } else { 1 };
            senders.iter().zip(&targets).map(count).collect()
        }
    };
    match &lanes {
        Some(lanes) => lanes.iter().zip(&counts).for_each(|(&lane, count)| work[lane as usize] += count),
        None => work.iter_mut().zip(&counts).for_each(|(work, count)| *work += count),
    }
    outbox.sent += counts.iter().sum::<u64>();
    outbox.pullable &= targets.is_empty() && (lanes.is_none() || senders.is_sorted_by(|a, b| a < b));
    if !targets.is_empty() {
        post(outbox, values, senders.iter().copied().zip(targets));
    } else if counts.contains(&0) {
        let kept: Vec<u32> = (0..).zip(counts).filter(|(_, count)| *count > 0).map(|(nth, _)| nth).collect();
        post(outbox, values.at(&kept), kept.iter().map(|&nth| (senders[nth as usize], EVERY_NEIGHBOR)));
    } else {
        post(outbox, values, senders.iter().map(|&sender| (sender, EVERY_NEIGHBOR)));
    }
}

/// The same mail as broadcasts, if each sender has sent one word along all its edges. Those can be pulled.
fn as_broadcasts(mail: BatchMail, slots: &[u32], outgoing: &Adjacency) -> BatchMail {
    let (Some(lanes), PackedColumn::Words(_, words)) = (&mail.messages.lanes, &mail.messages.values) else {
        return mail;
    };
    let (mut firsts, mut start) = (Vec::new(), 0);
    while start < mail.targets.len() {
        let ends = outgoing.ends(slots[lanes[start] as usize]);
        let run = start..start + ends.len();
        let is_alike = |nth: usize| words[nth] == words[start] && lanes[nth] == lanes[start];
        if ends.is_empty() || mail.targets.get(run.clone()) != Some(ends) || !run.clone().all(is_alike) {
            return mail;
        }
        firsts.push(start as u32);
        start = run.end;
    }
    if firsts.is_empty() {
        return mail;
    }
    let lanes = Some(firsts.iter().map(|&nth| lanes[nth as usize]).collect());
    BatchMail { messages: LaneValues { lanes, values: mail.messages.values.at(&firsts) }, targets: Vec::new() }
}
