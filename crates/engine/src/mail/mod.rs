//! Delivers mail by one of four routes. All give the same inboxes and the same counts.

mod accumulate;
mod count;
mod delivery;
mod place;
mod pull;
mod push;

use std::convert::identity;
use std::sync::{Mutex, PoisonError};

use superstep_base::Result;
use superstep_model::{Setup, WorkerLoad};

use self::accumulate::Accumulators;
use self::count::WordCounter;
use self::delivery::Delivery;
use self::place::place;
use self::pull::Broadcasts;
use self::push::push;
use crate::compute_model::ComputeModel;
use crate::driver::Shared;
use crate::placement::Placement;
use crate::tasks::LowestFailure;
use crate::vertices::Vertices;
use crate::{Combiner, Data, Tuning};

pub use self::count::Traffic;
pub(crate) use self::count::{TrafficCounter, WorkerSet, add_loads, count_aggregates, counts_by_sets};
pub(crate) use self::delivery::{ALL_NEIGHBORS, Delivered, Sent};

/// What the routes keep between supersteps. It holds no state of the run.
#[derive(Default)]
pub(crate) struct RouteBuffers<M> {
    broadcasts: Broadcasts<M>,
    accumulators: Accumulators<M>,
    words: Option<Box<RouteBuffers<u64>>>,
}

impl<'a, M> Route<'a, M> {
    /// The same route, for messages that travel as bare words and are cheap to merge.
    pub fn for_words(self) -> Route<'a, u64> {
        let buffers = self.buffers.map(|buffers| &mut **buffers.words.get_or_insert_default());
        Route { tuning: Tuning { cheap_calls: true, ..self.tuning }, buffers, traffic: self.traffic }
    }
}

/// How to deliver one superstep's mail.
pub(crate) struct Route<'a, M> {
    pub tuning: Tuning,
    /// Without them, mail is pushed.
    pub buffers: Option<&'a mut RouteBuffers<M>>,
    /// Is told where each message went.
    pub traffic: Option<&'a mut Traffic>,
}

/// All that travels in one superstep.
pub(crate) struct StepMail<M> {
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

impl<M> StepMail<M> {
    /// The same, with its messages in another form.
    pub fn carrying<N>(self, mail: Vec<Vec<Sent<N>>>) -> StepMail<N> {
        let Self { count, pullable, reads, read_words, copies, .. } = self;
        StepMail { mail, count, pullable, reads, read_words, copies }
    }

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
    step_mail: StepMail<P::Message>,
) -> Result<Delivered> {
    let Shared { program, setup, .. } = shared;
    let in_words =
        setup.options.words.then(|| WordCounter::of_step_mail(shared, vertices, &step_mail, route.traffic.take()));
    let combiner = program.combiner(setup.options.combiner);
    let Delivered { loads, blocks } = deliver_by_route(shared, vertices, route, step_mail, (combiner, identity))?;
    Ok(Delivered { loads: in_words.unwrap_or(loads), blocks })
}

/// `arrive` makes an inbox's message from one that has travelled.
pub(crate) fn deliver_by_route<P: ComputeModel, M: Data>(
    Shared { setup, full_broadcast, .. }: &Shared<P>,
    Vertices { blocks, placement, .. }: &mut Vertices<P>,
    Route { tuning, buffers, traffic }: Route<'_, M>,
    mut step_mail: StepMail<M>,
    (combiner, arrive): (Option<impl Combiner<M>>, impl Fn(M) -> P::Message + Sync),
) -> Result<Delivered> {
    let observed = traffic.is_some().then(|| Mutex::new(Traffic::new(placement.workers, setup.slots() as usize)));
    let delivery = Delivery {
        combiner,
        arrive,
        combined: setup.combines,
        placement,
        traffic: observed.as_ref(),
        failure: LowestFailure::new(&setup.ids),
    };
    let (arcs, mail, count) = (setup.arcs(), std::mem::take(&mut step_mail.mail), step_mail.count);
    let pairwise = delivery.pairwise(tuning).filter(|_| count > 0);
    let full = (count == arcs.outgoing.count() && traffic.is_none()).then_some(full_broadcast);
    // Accumulating is so much quicker than pushing that pulling needs three times the mail to beat it.
    let share = tuning.pull_above * if pairwise.is_some() { 3.0 } else { 1.0 };
    let mut delivered = match (buffers, pairwise) {
        (Some(buffers), _) if step_mail.pullable && count as f64 > share * arcs.outgoing.count() as f64 => {
            buffers.broadcasts.deliver(mail, (arcs, full), &delivery, blocks, tuning)
        }
        (Some(buffers), Some(combiner)) => {
            buffers.accumulators.deliver((&mail, count), &arcs.outgoing, (&delivery, combiner), blocks, tuning)
        }
        (Some(_), None) if delivery.can_place() && count * 4 > placement.worker_of.len() => {
            place((&mail, count), &arcs.outgoing, &delivery, blocks, tuning)
        }
        _ => push((mail, count), &arcs.outgoing, &delivery, blocks, tuning),
    };
    delivery.failure.result()?;
    step_mail.count_values(setup, placement, observed.as_ref(), &mut delivered.loads);
    if let Some((traffic, observed)) = traffic.zip(observed) {
        *traffic = observed.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
    Ok(delivered)
}
