//! Delivers the mail of a batched superstep, and merges each inbox.

use std::convert::identity;

use superstep_base::Result;

use super::words::WordMerge;
use super::{
    BatchCalls, BatchProgram, BatchRole, Declined, KnownMerge, MOST_ITEMS, Packed, PackedColumn, PackedModel, WordKind,
    WordMail,
};
use crate::block::{BLOCK, Block, bits};
use crate::driver::Shared;
use crate::mail::{Delivered, Route, StepMail, deliver_by_route};
use crate::tasks::LowestFailure;
use crate::vertices::Vertices;
use crate::{Combiner, Context, tasks};

pub(super) fn deliver<P: PackedModel>(
    batches: &dyn BatchProgram,
    (shared, context): (&Shared<P>, &Context<'_>),
    vertices: &mut Vertices<P>,
    route: Route<'_, Packed>,
    (mail, words): (StepMail<Packed>, Vec<WordMail>),
) -> Result<Delivered> {
    let (tuning, sends_signals) = (route.tuning, shared.program.sends_signals());
    let combiner = shared.program.combiner(shared.setup.options.combiner);
    let known = if sends_signals { Some(KnownMerge::Any) } else { combiner.as_ref().and(batches.known_merge()) };
    let delivered = match words.iter().find(|words| !words.sends.is_empty()).map(|words| words.kind) {
        Some(kind) => {
            let all = words.iter().flat_map(|words| &words.sends).map(|sent| sent.message);
            let merge = known.and_then(|known| WordMerge::of(known, kind, mail.count, all));
            let mail = mail.carrying(words.into_iter().map(|words| words.sends).collect());
            let arrive = move |bits| Packed::Word(kind, bits);
            deliver_by_route(shared, vertices, route.for_words(), mail, (merge, arrive))?
        }
        None => deliver_by_route(shared, vertices, route, mail, (None::<fn(&Packed, &Packed) -> Packed>, identity))?,
    };
    let Some(combiner) = combiner.filter(|_| !sends_signals) else { return Ok(delivered) };

    let blocks = &mut vertices.blocks;
    let unmerged: Vec<usize> = delivered.blocks.iter().copied().filter(|&b| !blocks[b].inboxes.is_combined()).collect();
    let shares = unmerged.chunks(unmerged.len().div_ceil(tuning.tasks(mail_blocks(blocks, &unmerged))).max(1));
    let (pieces, failure) =
        (tasks::split_at_indices(blocks, shares.clone().map(|it| it[0])), LowestFailure::new(context.ids));
    tasks::map(shares.zip(pieces).collect(), |(mut share, (first, blocks))| {
        while !share.is_empty() {
            let mut messages = 0;
            let fits = |index: &&usize| {
                let before = messages;
                messages += blocks[*index - first].inboxes.messages.len();
                before < MOST_ITEMS
            };
            let indices;
            (indices, share) = share.split_at(share.iter().take_while(fits).count());
            if let Err(declined) = merge_inboxes(batches, context, indices, (first, blocks)) {
                declined.note(context, &shared.setup);
                indices.iter().for_each(|&index| merge_singly(&combiner, index, &mut blocks[index - first], &failure));
            }
        }
    });
    failure.result().map(|()| delivered)
}

/// How many blocks the mail of these would fill, at one message for each vertex.
fn mail_blocks<P: PackedModel>(blocks: &[Block<P>], indices: &[usize]) -> usize {
    indices.iter().map(|&index| blocks[index].inboxes.messages.len()).sum::<usize>() / BLOCK
}

fn merge_inboxes<P: PackedModel>(
    batches: &dyn BatchProgram,
    context: &Context<'_>,
    indices: &[usize],
    (first, blocks): (usize, &mut [Block<P>]),
) -> Result<(), Declined> {
    let (mut offsets, mut messages) = (vec![0], PackedColumn::with_capacity(MOST_ITEMS));
    for inboxes in indices.iter().map(|index| &blocks[index - first].inboxes) {
        let start = messages.len() as u32;
        offsets.extend((0..inboxes.filled.count_ones() as usize).map(|nth| start + inboxes.end_of(nth)));
        messages.extend(inboxes.messages.iter());
    }
    let mut merged = merge_runs(batches, context, &offsets, messages)?.into_vec().into_iter();
    for index in indices {
        let inboxes = &mut blocks[index - first].inboxes;
        inboxes.replace_with(merged.by_ref().take(inboxes.filled.count_ones() as usize));
    }
    Ok(())
}

fn merge_singly<P: PackedModel>(
    combiner: &impl Combiner<Packed>,
    index: usize,
    Block { inboxes, .. }: &mut Block<P>,
    failure: &LowestFailure<'_>,
) {
    let merge = |(nth, i)| {
        let (inbox, slot) = (inboxes.nth(nth), (index * BLOCK + i) as u32);
        let merged = (!failure.skips(slot)).then(|| combiner.fold(&inbox[0], inbox[1..].iter()));
        merged.and_then(|merged| merged.map_err(|error| failure.report(slot, error)).ok()).unwrap_or_default()
    };
    let merged: Vec<Packed> = bits(inboxes.filled).enumerate().map(merge).collect();
    inboxes.replace_with(merged.into_iter());
}

/// The program's merge of each run of `items`. An empty run gives `None`.
pub(super) fn merge_runs(
    batches: &dyn BatchProgram,
    context: &Context<'_>,
    offsets: &[u32],
    items: PackedColumn,
) -> Result<PackedColumn, Declined> {
    if let (Some(known), PackedColumn::Words(kind, words)) = (batches.known_merge(), &items)
        && let Some(merge) = WordMerge::of(known, *kind, words.len(), words.iter().copied())
    {
        let runs = offsets.windows(2).map(|run| words[run[0] as usize..run[1] as usize].split_first());
        return Ok(words_or_none(
            *kind,
            runs.map(|run| run.map(|(first, rest)| merge.merge(*first, rest.iter().copied()))),
        ));
    }
    let argument = || items.clone();
    let calls = BatchCalls::new(BatchRole::Merge, context, offsets.len() - 1);
    batches.call(BatchCalls { argument: Some(&argument), offsets, ..calls })?.returned.ok_or(Declined::SILENTLY)
}

#[inline(always)]
pub(super) fn words_or_none(kind: WordKind, all: impl Iterator<Item = Option<u64>>) -> PackedColumn {
    let mut missing = Vec::new();
    let words = all.enumerate().map(|(lane, word)| {
        missing.extend(word.is_none().then_some(lane));
        word.unwrap_or(0)
    });
    let column = PackedColumn::Words(kind, words.collect());
    if missing.is_empty() {
        return column;
    }
    let mut all = column.into_vec();
    missing.into_iter().for_each(|lane| all[lane] = Packed::default());
    PackedColumn::Any(all)
}
