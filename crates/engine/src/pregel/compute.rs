//! The compute phase: calls every vertex that is due, block by block.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use superstep_base::{Error, Result, grouped};
use superstep_model::{Ids, LogLine};

use super::plain::{BlockRange, run_plain};
use crate::block::{BLOCK, Block, OwnEdges, bits, has};
use crate::outbox::{Outbox, charge};
use crate::tasks::LowestFailure;
use crate::vertices::Vertices;
use crate::{Context, Program, Tuning, Vertex, tasks};

/// One superstep may send this many messages, topology requests and log lines, or four for each arc if that is more.
const MIN_VOLUME_LIMIT: u64 = 5_000_000;

/// A task adds its volume to the shared count whenever it has grown by this much.
const REPORT_EVERY: u64 = 1 << 14;

/// What one call did, beside what it put in the outbox.
pub(crate) struct Called {
    pub halted: bool,
    pub work: u64,
}

impl<P: Program> Outbox<P> {
    /// Inlined with a small program, the `Vertex` is never built.
    #[inline(always)]
    pub(crate) fn call(
        &mut self,
        program: &P,
        context: &Context<'_>,
        slot: u32,
        (value, edges): (&mut P::Value, &mut Vec<OwnEdges<P::Edge>>),
        inbox: &[P::Message],
    ) -> Result<Called> {
        let mut vertex = Vertex::new(context, slot, (value, edges), self);
        program.compute(&mut vertex, inbox)?;
        let (halted, sent, work) = (vertex.halted, vertex.sent, vertex.work_with(inbox));
        self.ran += 1;
        self.sent += sent;
        Ok(Called { halted, work })
    }
}

/// What the tasks of one compute phase share.
pub(crate) struct SharedByTasks<'a, P> {
    program: &'a P,
    pub context: &'a Context<'a>,
    pub worker_of: &'a [u16],
    pub failure: LowestFailure<'a>,
    volume: AtomicU64,
    volume_limit: u64,
}

/// Runs the vertices that are due, and empties their inboxes. The outboxes come in slot order.
pub(crate) fn compute_by_shares<P: Program>(
    program: &P,
    context: &Context<'_>,
    Vertices { blocks, frontier, placement, .. }: &mut Vertices<P>,
    tuning: Tuning,
    log: &mut Vec<LogLine>,
    run_share: impl Fn(&SharedByTasks<'_, P>, BlockRange<'_, P>, &mut Outbox<P>) + Sync,
) -> Result<Vec<Outbox<P>>> {
    let (failure, volume_limit) = (LowestFailure::new(context.ids), volume_limit(context));
    let shared = SharedByTasks {
        program,
        context,
        worker_of: &placement.worker_of,
        failure,
        volume: AtomicU64::new(0),
        volume_limit,
    };
    let due: usize = frontier.iter().map(|&b| blocks[b].due().count_ones() as usize).sum();
    let tasks = tuning.tasks(due.div_ceil(BLOCK));
    let shares = frontier.chunks(frontier.len().div_ceil(tasks).max(1));
    let pieces = tasks::split_at_indices(blocks, shares.clone().map(|share| share[0]));
    let outboxes = tasks::map(shares.zip(pieces).collect(), |(frontier, (first, blocks))| {
        let mut outbox = Outbox::new(context, placement.workers);
        run_share(&shared, BlockRange { frontier, blocks, first }, &mut outbox);
        outbox
    });
    check_outcome(outboxes, shared.failure, context, log)
}

pub(crate) fn volume_limit(context: &Context<'_>) -> u64 {
    MIN_VOLUME_LIMIT.max(4 * context.outgoing.count() as u64)
}

/// The outboxes of a compute phase, unless a call failed or they hold too much.
pub(super) fn check_outcome<P: Program>(
    outboxes: Vec<Outbox<P>>,
    failure: LowestFailure<'_>,
    context: &Context<'_>,
    log: &mut Vec<LogLine>,
) -> Result<Vec<Outbox<P>>> {
    let volume_limit = volume_limit(context);
    if let Some(failed) = failure.lowest() {
        // Higher vertices may or may not have run, so their lines are left out.
        log.extend(
            outboxes
                .into_iter()
                .flat_map(|outbox| outbox.log)
                .filter(|line| line.vertex <= Some(context.ids.id(failed))),
        );
        return failure.result().map(|()| Vec::new());
    }
    if outboxes.iter().map(Outbox::volume).sum::<u64>() > volume_limit {
        return Err(too_much_mail(volume_limit));
    }
    Ok(outboxes)
}

pub(crate) fn too_much_mail(limit: u64) -> Error {
    let message =
        format!("this superstep is past the limit of {} messages, requests and printed lines", grouped(limit));
    let hint = "Mail grows this fast when each message is answered by several. Send only when there is news.";
    Error::limit(message).hint(hint.to_owned())
}

impl<P: Program> SharedByTasks<'_, P> {
    /// `published` is how much of the outbox's volume is in the shared count.
    #[inline]
    pub fn is_over_limit(&self, outbox: &Outbox<P>, published: &mut u64) -> bool {
        let unreported = outbox.volume() - *published;
        if unreported > REPORT_EVERY {
            if self.volume.load(Relaxed) > self.volume_limit {
                return true;
            }
            self.volume.fetch_add(unreported, Relaxed);
            *published += unreported;
        }
        false
    }

    pub(super) fn run_share(&self, mut share: BlockRange<'_, P>, tuning: Tuning, outbox: &mut Outbox<P>) {
        let mut published = 0;
        while let [index, rest @ ..] = share.frontier {
            let block = &mut share.blocks[index - share.first];
            if !tuning.cheap_calls || !block.is_plain() {
                self.run_block(*index, block, outbox, &mut published);
            } else if !self.is_over_limit(outbox, &mut published) && !self.failure.skips((index * BLOCK) as u32) {
                let ran = run_plain(
                    (self.program, self.context, self.worker_of),
                    &mut share,
                    outbox,
                    published + REPORT_EVERY,
                );
                ran.unwrap_or_else(|(slot, error)| self.failure.report(slot, error));
                continue;
            }
            share.frontier = rest;
        }
    }

    pub fn run_block(&self, index: usize, block: &mut Block<P>, outbox: &mut Outbox<P>, published: &mut u64) {
        let (first, own) = ((index * BLOCK) as u32, self.context.ids.own);
        let mut inboxes_read = 0;
        for i in bits(block.due()) {
            let slot = first + i as u32;
            let has_mail = has(block.inboxes.filled, i);
            let inbox = if has_mail { block.inboxes.nth(inboxes_read) } else { &[] };
            inboxes_read += usize::from(has_mail);
            if self.is_over_limit(outbox, published) {
                return;
            }
            if self.failure.skips(slot) {
                continue;
            }
            // Added vertices get their slots in no fixed order, so each is a block of its own to the aggregators.
            if slot >= own {
                outbox.close_partials(first);
            }
            match outbox.call(self.program, self.context, slot, (&mut block.values[i], &mut block.edges), inbox) {
                Ok(Called { halted, work }) => {
                    block.active = block.active & !(1 << i) | u64::from(!halted) << i;
                    charge(&mut outbox.work, self.worker_of[slot as usize], work);
                }
                Err(error) => self.failure.report(slot, error),
            }
            if slot >= own {
                outbox.close_partials(slot);
            }
        }
        outbox.close_partials(first);
        block.inboxes.clear();
    }
}

/// Added vertices run after the graph's own, whatever their ids. This sorts what they sent in among the rest.
pub(crate) fn put_in_sender_order<P: Program>(outboxes: &mut [Outbox<P>], vertices: &Vertices<P>, ids: &Ids) {
    let Some((all, rest)) = outboxes.split_first_mut().filter(|_| vertices.changed && ids.slots() > ids.own) else {
        return;
    };
    for outbox in rest {
        all.mail.append(&mut outbox.mail);
        all.requests.append(&mut outbox.requests);
        all.partials.append(&mut outbox.partials);
        all.log.append(&mut outbox.log);
    }
    all.mail.sort_by(|a, b| ids.order(a.sender, b.sender));
    all.requests.sort_by(|a, b| ids.order(a.0, b.0));
    all.partials.sort_by(|a, b| ids.fold_order(a.0, b.0));
    all.log.sort_by(|a, b| a.vertex.cmp(&b.vertex));
}
