//! The vertices behind one worker's part of a superstep's cost.

use superstep_answers::{Hit, NamedVertex};
use superstep_base::{abridged, counted, grouped};
use superstep_debug::{History, ReplayedStep};
use superstep_model::Model;
use superstep_wire::{CostPart, CostShare};

use crate::view::mail;

pub fn vertices(history: &mut History, CostShare { superstep, worker, part }: CostShare) -> Hit {
    let superstep = superstep.min(history.supersteps().saturating_sub(1));
    let ReplayedStep { before, after, record, step } = history.watch(superstep);
    let load = step.ok().flatten().and_then(|step| step.workers.get(usize::from(worker)).copied()).unwrap_or_default();
    let is_own = |slot: u32| after.worker(slot) == Some(worker);
    let mut counts = vec![0u64; after.setup().slots() as usize];
    let mut add = |slot: u32, count: u64| counts[slot as usize] += count * u64::from(is_own(slot));
    if part == CostPart::Work {
        before.due().into_iter().for_each(|slot| add(slot, 1 + before.vertex_status(slot).mail as u64));
        record.gathers.iter().for_each(|gather| add(gather.vertex, 1));
        record.triplets.iter().for_each(|triplet| add(triplet.src, 1));
        mail::messages(&*after, &record).for_each(|(sender, ..)| add(sender, 1));
    } else if let Some(traffic) = record.traffic {
        let across = if part == CostPart::Sent { traffic.sent_across } else { traffic.received_across };
        (0..).zip(across).for_each(|(slot, count)| add(slot, count.into()));
    }
    let slots: Vec<u32> = (0..after.setup().slots()).filter(|&slot| counts[slot as usize] > 0).collect();
    let heaviest = slots.iter().copied().rev().max_by_key(|&slot| counts[slot as usize]);
    let first = heaviest.map(|slot| NamedVertex {
        slot,
        name: after.setup().id(slot).to_string(),
        label: after.setup().label(slot),
    });

    let (total, who) = (counts.iter().sum::<u64>(), counted(slots.len(), "vertex"));
    let unit = if after.setup().options.words { "word" } else { "message" };
    let (whole, action) = match part {
        CostPart::Work => (load.w, format!("does {} of work in {who}", counted(load.w, "unit"))),
        CostPart::Sent => (load.sent, format!("sends {} across, from {who}", counted(load.sent, unit))),
        CostPart::Received => {
            (load.received, format!("receives {} from others, for {who}", counted(load.received, unit)))
        }
    };
    // Declared work and the combiner both change a total, and neither can be traced to one vertex here.
    let most = first
        .as_ref()
        .filter(|_| total == whole && slots.len() > 1 && after.setup().model == Model::Pregel)
        .map_or(String::new(), |NamedVertex { slot, label, .. }| {
            format!(": at most {} in one, at {}", grouped(counts[*slot as usize]), abridged(label, 16))
        });
    Hit { slots, first, call: None, text: format!("Worker {worker} {action}{most}.") }
}
