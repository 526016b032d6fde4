//! Delivers mail by one of three routes. All give the same inboxes and the same counts.

mod accumulate;
mod count;
mod delivery;
mod pull;
mod push;

use std::sync::{Mutex, PoisonError};

use superstep_base::Result;
use superstep_model::{Setup, WorkerLoad};

use self::accumulate::Accumulators;
use self::count::{TrafficCounter, WordCounter, add_loads};
use self::delivery::{Delivered, Delivery};
use self::pull::Broadcasts;
use self::push::push;
use crate::Tuning;
use crate::compute_model::ComputeModel;
use crate::driver::Shared;
use crate::placement::Placement;
use crate::tasks::LowestFailure;
use crate::vertices::Vertices;

pub use self::count::Traffic;
pub(crate) use self::count::count_aggregates;
pub(crate) use self::delivery::{ALL_NEIGHBORS, Sent};

/// What the routes keep between supersteps. It holds no state of the run.
#[derive(Default)]
pub(crate) struct RouteBuffers<M> {
    broadcasts: Broadcasts<M>,
    accumulators: Accumulators<M>,
}

/// How to deliver one batch.
pub(crate) struct Route<'a, M> {
    pub tuning: Tuning,
    /// Without them, mail is pushed.
    pub buffers: Option<&'a mut RouteBuffers<M>>,
    /// Is told where each message went.
    pub traffic: Option<&'a mut Traffic>,
}

/// All that travels in one superstep.
pub(crate) struct Batch<M> {
    /// In sender order, all for vertices that exist.
    pub mail: Vec<Vec<Sent<M>>>,
    /// Messages, with one for each arc of a broadcast.
    pub count: usize,
    /// Whether each sender made one broadcast and no other send.
    pub pullable: bool,
    /// As in [`Outbox`](crate::outbox::Outbox).
    pub reads: Vec<[u32; 2]>,
    pub read_words: Vec<u64>,
    pub copies: Vec<[u32; 2]>,
}

impl<M> Batch<M> {
    /// Adds the values that were read or copied across workers to `loads`.
    fn count_values(
        &mut self,
        setup: &Setup,
        placement: &Placement,
        traffic: Option<&Mutex<Traffic>>,
        loads: &mut [WorkerLoad],
    ) {
        if self.reads.is_empty() && self.copies.is_empty() {
            return;
        }
        let mut reads = TrafficCounter::new(placement, setup.combines, traffic);
        for pairs in self.reads.chunk_by(|a, b| a[0] == b[0]) {
            reads.count(pairs[0][0], pairs.iter().map(|pair| pair[1]));
        }
        // A worker keeps one copy of a value, whether or not mail is combined.
        let mut copies = TrafficCounter::new(placement, true, traffic);
        self.copies.sort_unstable();
        for pairs in self.copies.chunk_by(|a, b| a[0] == b[0]) {
            copies.count_copies(pairs[0][0], pairs.iter().map(|pair| pair[1]));
        }
        [reads, copies].into_iter().for_each(|counter| add_loads(loads, counter.loads()));
    }

    /// The traffic of an asynchronous update, whose signals go to the queue and not to inboxes.
    pub fn traffic(&mut self, setup: &Setup, placement: &Placement) -> Traffic {
        let traffic = Mutex::new(Traffic::new(placement.workers, placement.worker_of.len()));
        let mut signals: Vec<_> = self.mail.iter().flatten().collect();
        signals.sort_by_key(|sent| sent.target);
        let mut counter = TrafficCounter::new(placement, setup.combines, Some(&traffic));
        for signals in signals.chunk_by(|a, b| a.target == b.target) {
            counter.count(signals[0].target, signals.iter().map(|sent| sent.sender));
        }
        let mut loads = counter.loads();
        self.count_values(setup, placement, Some(&traffic), &mut loads);
        traffic.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn deliver<P: ComputeModel>(
    shared: &Shared<P>,
    vertices: &mut Vertices<P>,
    mut route: Route<'_, P::Message>,
    batch: Batch<P::Message>,
) -> Result<Delivered> {
    if !shared.setup.options.words {
        return deliver_by_route(shared, vertices, route, batch);
    }
    let loads = WordCounter::of_batch(shared, vertices, &batch, route.traffic.take());
    Ok(Delivered { loads, ..deliver_by_route(shared, vertices, route, batch)? })
}

fn deliver_by_route<P: ComputeModel>(
    Shared { program, setup, full_broadcast, .. }: &Shared<P>,
    Vertices { blocks, placement, .. }: &mut Vertices<P>,
    Route { tuning, buffers, traffic }: Route<'_, P::Message>,
    mut batch: Batch<P::Message>,
) -> Result<Delivered> {
    let observed = traffic.is_some().then(|| Mutex::new(Traffic::new(placement.workers, setup.slots() as usize)));
    let delivery = Delivery {
        combiner: program.combiner(setup.options.combiner),
        combined: setup.combines,
        placement,
        traffic: observed.as_ref(),
        failure: LowestFailure::new(&setup.ids),
    };
    let (arcs, mail, count) = (setup.arcs(), std::mem::take(&mut batch.mail), batch.count);
    let pairwise = delivery.pairwise(tuning).filter(|_| count > 0);
    let full = (count == arcs.outgoing.count() && traffic.is_none()).then_some(full_broadcast);
    // Accumulating is so much quicker than pushing that pulling needs three times the mail to beat it.
    let share = tuning.pull_above * if pairwise.is_some() { 3.0 } else { 1.0 };
    let mut delivered = match (buffers, pairwise) {
        (Some(buffers), _) if batch.pullable && count as f64 > share * arcs.outgoing.count() as f64 => {
            buffers.broadcasts.deliver(mail, (arcs, full), &delivery, blocks, tuning)
        }
        (Some(buffers), Some(combiner)) => {
            buffers.accumulators.deliver((&mail, count), &arcs.outgoing, (&delivery, combiner), blocks, tuning)
        }
        _ => push((mail, count), &arcs.outgoing, &delivery, blocks, tuning),
    };
    delivery.failure.result()?;
    batch.count_values(setup, placement, observed.as_ref(), &mut delivered.loads);
    if let Some((traffic, observed)) = traffic.zip(observed) {
        *traffic = observed.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
    Ok(delivered)
}
