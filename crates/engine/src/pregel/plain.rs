//! Runs blocks in the common case, with nothing checked between calls: the calls are cheap, the block has the graph's
//! own vertices and edges, and no inbox holds two messages. A compiled program's call is some 50 instructions, so
//! each one spent around it shows.

use std::mem::take;

use superstep_base::Error;

use crate::block::{BLOCK, Block, OwnEdges, bits, has};
use crate::outbox::{Outbox, charge};
use crate::{Context, Program, Vertex};

/// The vertex whose call failed, and why.
type FailedCall = (u32, Error);

impl<P: Program> Block<P> {
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.edges.is_empty() && self.inboxes.is_combined()
    }
}

/// The blocks that one task is still to run.
pub(crate) struct BlockRange<'a, P: Program> {
    pub frontier: &'a [usize],
    /// Those from `first` on.
    pub blocks: &'a mut [Block<P>],
    pub first: usize,
}

impl<P: Program> BlockRange<'_, P> {
    /// The number of its vertices that are due.
    pub fn due(&self) -> usize {
        self.frontier.iter().map(|index| self.blocks[index - self.first].due().count_ones() as usize).sum()
    }
}

/// Takes blocks off `share` while they are plain, until the outbox's volume is past `volume`.
/// Stops at the first failure, which is the lowest.
#[inline(always)]
pub(super) fn run_plain<P: Program>(
    (program, context, worker_of): (&P, &Context<'_>, &[u16]),
    share: &mut BlockRange<'_, P>,
    outbox: &mut Outbox<P>,
    volume: u64,
) -> Result<(), FailedCall> {
    let mut work = take(&mut outbox.work);
    let ran = run_blocks(program, context, worker_of, &mut work, share, outbox, volume);
    outbox.work = work;
    ran
}

/// Since each of these is an argument of its own, the compiler knows that a write to one changes no other.
#[inline(never)]
fn run_blocks<P: Program>(
    program: &P,
    context: &Context<'_>,
    worker_of: &[u16],
    work: &mut [u64],
    share: &mut BlockRange<'_, P>,
    outbox: &mut Outbox<P>,
    volume: u64,
) -> Result<(), FailedCall> {
    while let [index, rest @ ..] = share.frontier
        && let block = &mut share.blocks[index - share.first]
        && block.is_plain()
        && outbox.volume() <= volume
    {
        share.frontier = rest;
        let (first, due, filled) = (index * BLOCK, block.due(), block.inboxes.filled);
        let mut unread = &block.inboxes.messages[..];
        let state = (&mut block.values[..BLOCK], &mut block.edges);
        block.active = if filled == u64::MAX {
            let calls = worker_of[first..][..BLOCK].iter().zip(unread[..BLOCK].iter().map(std::slice::from_ref));
            call_each((program, context), first, state, calls.enumerate(), (outbox, work))
        } else {
            let calls = bits(due).map(|i| {
                let inbox;
                (inbox, unread) = unread.split_at(usize::from(has(filled, i)));
                (i, (&worker_of[first + i], inbox))
            });
            call_each((program, context), first, state, calls, (outbox, work))
        }?;
        outbox.ran += u64::from(due.count_ones());
        outbox.close_partials(first as u32);
        block.inboxes.clear();
    }
    Ok(())
}

/// Makes the `calls`, each a place in the block, its worker and its inbox. Returns those that did not vote to halt.
#[inline(always)]
fn call_each<'m, P: Program<Message: 'm>>(
    (program, context): (&P, &Context<'_>),
    first: usize,
    (values, changed_edges): (&mut [P::Value], &mut Vec<OwnEdges<P::Edge>>),
    calls: impl Iterator<Item = (usize, (&'m u16, &'m [P::Message]))>,
    (outbox, work): (&mut Outbox<P>, &mut [u64]),
) -> Result<u64, FailedCall> {
    // For a program that changes no edge, the compiler sees that `edges` stays empty.
    let (mut active, mut sent, mut edges) = (0, 0, Vec::new());
    for (i, (&worker, inbox)) in calls {
        let slot = (first + i) as u32;
        let mut vertex = Vertex::new(context, slot, (&mut values[i], &mut edges), outbox);
        program.compute(&mut vertex, inbox).map_err(|error| (slot, error))?;
        active |= u64::from(!vertex.halted) << i;
        charge(work, worker, vertex.work_with(inbox));
        sent += vertex.sent;
    }
    outbox.sent += sent;
    if !edges.is_empty() {
        *changed_edges = edges;
    }
    Ok(active)
}
