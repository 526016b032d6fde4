//! What calls hand to the barrier.

use std::collections::VecDeque;
use std::mem::take;

use superstep_base::{Result, Value};
use superstep_model::{Ids, LogLine, WorkerLoad};

use crate::batch::WordMail;
use crate::block::locate;
use crate::compute_model::{ByWorker, ComputeModel};
use crate::mail::Sent;
use crate::topology::TopologyChange;
use crate::{Aggregator, Context, Edge};

/// All that the calls of one task hand to the barrier, in the order of the calls.
pub(crate) struct Outbox<P: ComputeModel> {
    pub mail: Vec<Sent<P::Message>>,
    /// In place of `mail`, where all of a superstep's messages are words of one kind.
    pub words: WordMail,
    /// Whether each sender made one `send_to_neighbors` and no other send.
    pub pullable: bool,
    pub requests: Vec<(u32, TopologyChange<P>)>,
    /// The aggregators' totals in the block that is running. Empty if the calls come in no fixed order.
    pub partial: Vec<Option<Value>>,
    /// In that case, what is still to be folded: the vertex, the aggregator, and the value.
    pub contributions: Vec<(u32, usize, Value)>,
    /// A finished block's totals: a slot in it, the aggregator, and the total.
    pub partials: Vec<(u32, usize, Value)>,
    pub log: Vec<LogLine>,
    /// Values that a vertex read from another, as the reader and the other. Each reader's stand together.
    pub reads: Vec<[u32; 2]>,
    /// The size of each of those, if words are counted.
    pub read_words: Vec<u64>,
    /// Values that a worker needs a copy of, as the vertex and one that is on that worker.
    pub copies: Vec<[u32; 2]>,
    /// Reads that a batch has counted itself, and what those and its copies add to each worker's traffic.
    pub counted_reads: u64,
    pub counted_loads: Vec<WorkerLoad>,
    /// `w`, by worker.
    pub work: Vec<u64>,
    pub ran: u64,
    /// Messages, with one for each arc of a broadcast.
    pub sent: u64,
    pub arcs_added: isize,
    /// Whether a call added or removed an out-edge of its own.
    pub rewired: bool,
}

impl<P: ComputeModel> Clone for Outbox<P> {
    fn clone(&self) -> Self {
        Self {
            mail: self.mail.clone(),
            words: self.words.clone(),
            counted_loads: self.counted_loads.clone(),
            requests: self.requests.clone(),
            partial: self.partial.clone(),
            contributions: self.contributions.clone(),
            partials: self.partials.clone(),
            log: self.log.clone(),
            reads: self.reads.clone(),
            read_words: self.read_words.clone(),
            copies: self.copies.clone(),
            work: self.work.clone(),
            ..*self
        }
    }
}

impl<P: ComputeModel> Outbox<P> {
    pub fn new(context: &Context<'_>, workers: usize) -> Self {
        Self { partial: vec![None; context.aggregators.len()], work: vec![0; workers], ..Self::empty() }
    }

    /// One with no place for aggregates or work.
    pub fn empty() -> Self {
        Self {
            mail: Vec::new(),
            words: WordMail::default(),
            counted_reads: 0,
            counted_loads: Vec::new(),
            pullable: true,
            requests: Vec::new(),
            partial: Vec::new(),
            contributions: Vec::new(),
            partials: Vec::new(),
            log: Vec::new(),
            reads: Vec::new(),
            read_words: Vec::new(),
            copies: Vec::new(),
            work: Vec::new(),
            ran: 0,
            sent: 0,
            arcs_added: 0,
            rewired: false,
        }
    }

    #[cold]
    #[inline(never)]
    pub fn contribute(&mut self, slot: u32, (index, aggregator): (usize, &Aggregator), value: Value) -> Result<()> {
        match self.partial.get_mut(index) {
            Some(partial) => aggregator.add(partial.get_or_insert_with(|| aggregator.start()), value)?,
            None => self.contributions.push((slot, index, value)),
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    pub fn grow_with(&mut self, sent: Sent<P::Message>) {
        self.mail.push(sent);
    }

    /// Sends along each of these out-edges of `sender`. Returns how many there are.
    #[inline(always)]
    pub fn send_along(
        &mut self,
        sender: u32,
        edges: impl ExactSizeIterator<Item = Edge<P::Edge>>,
        mut message: impl FnMut(&Edge<P::Edge>) -> P::Message,
    ) -> u64 {
        let count = edges.len() as u64;
        self.pullable &= count == 0;
        self.mail.extend(edges.map(|edge| Sent { sender, target: edge.target.0, message: message(&edge) }));
        count
    }

    /// The same for edges that the program has changed, kept out of the way of the common case.
    #[cold]
    pub fn send_along_own(
        &mut self,
        sender: u32,
        edges: &VecDeque<Edge<P::Edge>>,
        message: impl FnMut(&Edge<P::Edge>) -> P::Message,
    ) -> u64 {
        self.send_along(sender, edges.iter().cloned(), message)
    }

    #[inline]
    pub fn close_partials(&mut self, slot: u32) {
        if !self.partial.is_empty() {
            self.take_partials(slot);
        }
    }

    #[inline(never)]
    fn take_partials(&mut self, slot: u32) {
        let totals =
            self.partial.iter_mut().enumerate().filter_map(|(index, total)| Some((slot, index, total.take()?)));
        self.partials.extend(totals);
    }

    /// What counts towards the limit on one superstep.
    pub fn volume(&self) -> u64 {
        self.sent + (self.requests.len() + self.log.len()) as u64
    }
}

/// Adds `units` to one worker's `w`.
#[inline(always)]
pub(crate) fn charge(work: &mut [u64], worker: u16, units: u64) {
    let total = &mut work[usize::from(worker)];
    *total = total.saturating_add(units);
}

/// The one outbox that calling all vertices in order would have filled.
pub(crate) fn merge<P: ComputeModel>(
    outboxes: ByWorker<Outbox<P>>,
    context: &Context<'_>,
    workers: usize,
) -> Result<Outbox<P>> {
    let (mut all, ids) = (Outbox { pullable: false, ..Outbox::new(context, workers) }, context.ids);
    for (worker, mut outbox) in outboxes {
        all.mail.append(&mut outbox.mail);
        all.requests.append(&mut outbox.requests);
        all.contributions.append(&mut outbox.contributions);
        all.log.append(&mut outbox.log);
        all.reads.append(&mut outbox.reads);
        all.read_words.append(&mut outbox.read_words);
        all.copies.append(&mut outbox.copies);
        all.work[usize::from(worker)] = outbox.work[0];
        all.ran += outbox.ran;
        all.sent += outbox.sent;
        all.arcs_added += outbox.arcs_added;
        all.rewired |= outbox.rewired;
    }
    all.mail.sort_by(|a, b| ids.order(a.sender, b.sender));
    all.requests.sort_by(|a, b| ids.order(a.0, b.0));
    all.log.sort_by(|a, b| a.vertex.cmp(&b.vertex));

    let mut contributions = take(&mut all.contributions);
    contributions.sort_by(|a, b| ids.fold_order(a.0, b.0));
    for block in contributions.chunk_by(|a, b| fold_together(ids, a.0, b.0)) {
        for (slot, index, value) in block {
            let aggregator = &context.aggregators[*index];
            let total = all.partial[*index].get_or_insert_with(|| aggregator.start());
            aggregator.add(total, value.clone()).map_err(|error| error.at_vertex(ids.id(*slot)))?;
        }
        all.close_partials(block[0].0);
    }
    // Counting in words needs each worker's part.
    all.contributions = contributions;
    Ok(all)
}

/// To the aggregators, each added vertex is a block of its own.
fn fold_together(ids: &Ids, a: u32, b: u32) -> bool {
    a == b || a.max(b) < ids.own && locate(a).0 == locate(b).0
}
