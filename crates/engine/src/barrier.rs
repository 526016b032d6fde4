//! The barrier: changes to the graph, then mail, then aggregates.

use std::collections::BTreeMap;
use std::mem::take;

use superstep_base::{Result, Value};
use superstep_model::WorkerLoad;

use crate::compute_model::ComputeModel;
use crate::driver::Shared;
use crate::mail::{Route, StepMail, add_loads, deliver};
use crate::outbox::Outbox;
use crate::topology::Topology;
use crate::vertices::Vertices;
use crate::{Aggregator, Context};

/// Applies the requests of `outboxes`, delivers their mail, and moves the frontier on.
/// Returns what crossed between workers, which under `async` is not counted.
pub(crate) fn exchange<P: ComputeModel>(
    shared: &Shared<P>,
    vertices: &mut Vertices<P>,
    context: &Context<'_>,
    outboxes: &mut [Outbox<P>],
    route: Route<'_, P::Message>,
) -> Result<Vec<WorkerLoad>> {
    let mut mail: Vec<_> = outboxes.iter_mut().map(|outbox| take(&mut outbox.mail)).collect();
    let (arcs, ids) = (&mut vertices.totals.arcs, &shared.setup.ids);
    *arcs = arcs.saturating_add_signed(outboxes.iter().map(|outbox| outbox.arcs_added).sum());
    let mut topology = Topology { vertices, program: &shared.program, context, missing: shared.rules.missing };
    topology.apply(outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.requests)).collect())?;
    let all_exist = !topology.vertices.changed && ids.slots() == ids.own;
    if !all_exist {
        topology.resolve_missing(&mut mail)?;
    }

    let mut step_mail = StepMail {
        mail,
        count: outboxes.iter().map(|outbox| outbox.sent).sum::<u64>() as usize,
        pullable: all_exist && outboxes.iter().all(|outbox| outbox.pullable),
        reads: outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.reads)).collect(),
        read_words: outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.read_words)).collect(),
        copies: outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.copies)).collect(),
    };
    if vertices.queue.is_some() {
        if let Some(traffic) = route.traffic {
            *traffic = step_mail.traffic(&shared.setup, &vertices.placement);
        }
        vertices.advance_queue(step_mail.mail.iter().flatten().map(|sent| sent.target));
        return Ok(Vec::new());
    }
    let mut delivered = match &shared.batches {
        Some(batches) => {
            let words = outboxes.iter_mut().map(|outbox| take(&mut outbox.words)).collect();
            batches.deliver(shared, context, vertices, route, (step_mail, words))?
        }
        None => deliver(shared, vertices, route, step_mail)?,
    };
    outboxes.iter_mut().for_each(|outbox| add_loads(&mut delivered.loads, take(&mut outbox.counted_loads)));
    if shared.program.sends_signals() {
        for &index in &delivered.blocks {
            let block = &mut vertices.blocks[index];
            block.active |= block.inboxes.filled;
            block.inboxes.clear();
        }
    }
    vertices.advance_frontier(delivered.blocks);
    Ok(delivered.loads)
}

/// Folds what the calls contributed into the aggregates.
pub(crate) fn publish<P: ComputeModel>(
    aggregators: &[Aggregator],
    aggregates: &mut [Value],
    outboxes: &mut [Outbox<P>],
) -> Result<()> {
    for (aggregator, total) in aggregators.iter().zip(&mut *aggregates).filter(|(aggregator, _)| !aggregator.persistent)
    {
        *total = aggregator.start();
    }
    let partials = outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.partials));
    let mut custom = BTreeMap::<usize, Vec<Value>>::new();
    for (_, index, partial) in partials.filter(|(_, index, partial)| *partial != aggregators[*index].start()) {
        match aggregators[index].fold() {
            Some(_) => aggregators[index].add(&mut aggregates[index], partial)?,
            None => custom.entry(index).or_default().push(partial),
        }
    }
    for (index, totals) in custom {
        let (aggregator, total) = (&aggregators[index], &mut aggregates[index]);
        let merged = aggregator.merge_in_pairs(&totals)?;
        if aggregator.persistent {
            aggregator.add(total, merged)?;
        } else {
            *total = merged;
        }
    }
    Ok(())
}
