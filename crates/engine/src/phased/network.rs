//! A simulated network, in which mail overtakes other mail.

use std::cmp::Reverse;
use std::hash::Hasher;

use superstep_base::{Random, Value};
use superstep_model::{Arrival, Arrivals, Network};

use super::fingerprint::Fingerprint;
use crate::Context;
use crate::mail::Sent;
use crate::placement::Placement;

/// How many messages of an inbox [`Arrivals`] shows.
const SHOWN: usize = 12;

struct InFlight<M> {
    sent: Sent<M>,
    /// The tick at which it left. With the sender, this is all that a receiver needs to restore inbox order.
    left: u64,
    arrived: u64,
}

/// Takes each worker's mail, and gives it all as it stands when the barrier is reached.
pub(super) fn carry<M: Clone>(
    network: Network,
    show: impl Fn(&M) -> Value,
    outboxes: impl IntoIterator<Item = (u16, Vec<Sent<M>>)>,
    context: &Context<'_>,
    placement: &Placement,
) -> (Vec<Sent<M>>, Arrivals) {
    let (mut random, mut mail) = (Random::new(network.seed).keyed(context.superstep.into()), Vec::new());
    for (worker, outbox) in outboxes {
        let mut ticks = 0..;
        for sent in outbox {
            for (&target, left) in sent.targets(context.outgoing).iter().zip(&mut ticks) {
                let is_local = placement.get(target as usize) == Some(worker);
                let delay = if is_local { 0 } else { random.bits() % (u64::from(network.delay) + 1) };
                mail.push(InFlight { sent: Sent { target, ..sent.clone() }, left, arrived: left + delay });
            }
        }
    }
    mail.sort_by_key(|in_flight| in_flight.arrived);
    let arrivals = observe(show, &mail, context);
    if network.sorts {
        mail.sort_by(|a, b| a.inbox_order(b, context));
    }
    (mail.into_iter().map(|in_flight| in_flight.sent).collect(), arrivals)
}

impl<M> InFlight<M> {
    fn inbox_order(&self, other: &Self, context: &Context<'_>) -> std::cmp::Ordering {
        context.ids.order(self.sent.sender, other.sent.sender).then(self.left.cmp(&other.left))
    }
}

/// `mail` is in the order of arrival.
fn observe<M>(show: impl Fn(&M) -> Value, mail: &[InFlight<M>], context: &Context<'_>) -> Arrivals {
    let (ids, mut order, mut arrivals) = (context.ids, Fingerprint::default(), Arrivals::default());
    let mut by_target: Vec<_> = mail.iter().collect();
    by_target.sort_by(|a, b| ids.order(a.sent.target, b.sent.target));
    let inboxes = by_target.chunk_by(|a, b| a.sent.target == b.sent.target);
    // For each message as it arrived, its place in the inbox.
    let places = |inbox: &[&InFlight<M>]| {
        let (mut sorted, mut places): (Vec<usize>, _) = ((0..inbox.len()).collect(), vec![0u32; inbox.len()]);
        sorted.sort_by(|&a, &b| inbox[a].inbox_order(inbox[b], context));
        sorted.into_iter().zip(0..).for_each(|(nth, place)| places[nth] = place);
        places
    };
    for places in inboxes.clone().map(places) {
        arrivals.inboxes += 1;
        arrivals.disordered += u32::from(!places.is_sorted());
        places.into_iter().for_each(|place| order.write_u32(place));
    }
    arrivals.order = order.finish();
    if let Some(inbox) = inboxes.min_by_key(|inbox| Reverse(inbox.len())) {
        let arrival = |(in_flight, place): (&&InFlight<M>, u32)| Arrival {
            sender: ids.label(in_flight.sent.sender),
            message: show(&in_flight.sent.message).brief(40),
            place,
            tick: in_flight.arrived,
        };
        arrivals.receiver = Some(ids.label(inbox[0].sent.target));
        arrivals.messages = inbox.iter().zip(places(inbox)).filter(|(_, at)| *at < SHOWN as u32).map(arrival).collect();
    }
    arrivals
}
