//! A shard's compute phase.

use superstep_model::LogLine;

use super::{Globals, Shard, ShardFailure, ShardResult, ShardStage};
use crate::ValueProgram;
use crate::block::{BLOCK, locate};
use crate::outbox::Outbox;
use crate::pregel::{Called, put_in_sender_order, too_much_mail, volume_limit};

/// What one shard did in a superstep.
#[derive(Clone, Debug, Default)]
pub struct ShardCounts {
    pub ran: u64,
    pub w: u64,
    /// Messages, by the shard that gets them.
    pub sent: Vec<u64>,
    pub requests: usize,
    /// Whether a call added or removed an out-edge of its own.
    pub rewired: bool,
}

pub struct Computed {
    /// By the shard that gets it, for [`Shard::barrier`]. `None` where there is nothing to send.
    pub parcels: Vec<Option<Vec<u8>>>,
    /// For [`Coordinator::fold`](super::Coordinator::fold).
    pub partials: Vec<u8>,
    pub counts: ShardCounts,
}

impl<P: ValueProgram> Shard<P> {
    /// Calls the vertices that are due, and adds what they print to `log`.
    pub fn compute(&mut self, globals: &Globals, log: &mut Vec<LogLine>) -> ShardResult<Computed> {
        self.globals = globals.clone();
        let (shared, rewired) = (self.run.shared.clone(), self.run.vertices.rewired.clone());
        let (context, ids) = (globals.context(&shared, rewired.as_ref()), &shared.setup.ids);
        let most = volume_limit(&context).max(4 * globals.num_edges as u64);
        let (mut outbox, mut w, mut failed) = (Outbox::<P>::empty(), 0u64, None::<(u32, ShardFailure)>);
        let mut previous = None::<u32>;
        for slot in self.run.vertices.due().collect::<Vec<_>>() {
            // Added vertices come last, whatever their ids.
            if failed.as_ref().is_some_and(|(lowest, _)| ids.order(*lowest, slot).is_lt()) {
                continue;
            }
            if previous.is_none_or(|previous| slot >= ids.own || self.fold_block(previous) != self.fold_block(slot)) {
                previous.into_iter().for_each(|previous| outbox.close_partials(previous));
                // A block that began in an earlier shard must go on from that shard's totals, so it is folded later.
                let is_continued =
                    self.fold_block(slot).is_some_and(|block| block * (BLOCK as u64) < self.first_position);
                outbox.partial = vec![None; if is_continued { 0 } else { context.aggregators.len() }];
            }
            previous = Some(slot);

            let (index, i) = locate(slot);
            let block = &mut self.run.vertices.blocks[index];
            let edges_before = block.edges.get(i).cloned().flatten();
            let state = (&mut block.values[i], &mut block.edges);
            match outbox.call(&shared.program, &context, slot, state, block.inboxes.of(i)) {
                Ok(Called { halted, work }) => {
                    block.active = block.active & !(1 << i) | u64::from(!halted) << i;
                    w = w.saturating_add(work);
                }
                Err(error) => {
                    let call = self.capture(&context, slot, edges_before).ok();
                    failed = Some((slot, ShardFailure { call, ..self.failure(ShardStage::Compute, error) }));
                }
            }
            if outbox.volume() > most {
                return Err(self.failure(ShardStage::Compute, too_much_mail(most)));
            }
        }
        previous.into_iter().for_each(|previous| outbox.close_partials(previous));
        put_in_sender_order(std::slice::from_mut(&mut outbox), &self.run.vertices, ids);
        log.append(&mut outbox.log);
        if let Some((_, failure)) = failed {
            return Err(failure);
        }

        let vertices = &mut self.run.vertices;
        vertices.blocks.iter_mut().for_each(|block| block.inboxes.clear());
        vertices.totals.arcs = vertices.totals.arcs.saturating_add_signed(outbox.arcs_added);
        let (ran, requests, rewired) = (outbox.ran, outbox.requests.len(), outbox.rewired);
        let partials = self.partials(&mut outbox);
        let (parcels, sent) = self.parcels(outbox);
        Ok(Computed { parcels, partials, counts: ShardCounts { ran, w, sent, requests, rewired } })
    }

    /// The block of the whole graph in which an owned vertex's contributions fold. `None` for an added one.
    pub(super) fn fold_block(&self, slot: u32) -> Option<u64> {
        let owned = self.owned();
        owned.contains(&slot).then(|| (self.first_position + u64::from(slot - owned.start)) / BLOCK as u64)
    }
}
