//! Predictions and marking.

use superstep_base::Result;
use superstep_debug::job::history;
use superstep_debug::{Debugger, History, Job};
use superstep_graph::Graph;
use superstep_partition::Partition;
use superstep_wire::query::MarkProgram;
use superstep_wire::{Marking, VertexOutcome};

use super::shrink::shrink;
use super::{RunInputs, extend_to, load, report_part};
use crate::view::vertex_title;

/// Nobody would predict more.
const MOST_OUTCOMES: usize = 12;
const HISTORY_BYTES: usize = 32 << 20;
/// A program that is still going then is marked as one that does not end.
const MOST_SUPERSTEPS: u32 = 1000;

/// Of all the vertices of a small graph, or else of some that change.
pub async fn outcomes(superstep: u32) -> Result<Vec<VertexOutcome>> {
    let next = superstep.saturating_add(1);
    extend_to(next).await;
    if history(|history| history.supersteps()) < next {
        return Ok(Vec::new());
    }
    let (before, after) = history(|history| (history.state(superstep), history.state(next)));
    let mut slots = before.vertices();
    if slots.len() > MOST_OUTCOMES {
        slots.sort_by_cached_key(|&slot| (before.value(slot) == after.value(slot), !before.vertex_status(slot).due()));
        slots.truncate(MOST_OUTCOMES / 2);
    }
    let outcome = |slot| VertexOutcome {
        name: vertex_title(&*before, slot),
        before: before.value(slot),
        after: after.value(slot),
        halted: !after.vertex_status(slot).active,
    };
    Ok(slots.into_iter().map(outcome).collect())
}

pub async fn mark(inputs: RunInputs, MarkProgram { program, reference, graphs }: MarkProgram) -> Result<Marking> {
    let RunInputs { params, graph: open_graph, mut options, .. } = inputs;
    (options.partition, options.max_supersteps) = (Partition::Hash, options.max_supersteps.min(MOST_SUPERSTEPS));
    // The source is a vertex of the open graph, so the others go without it.
    let sourceless: Vec<_> = params.iter().filter(|(name, _)| name != "source").cloned().collect();
    let others = graphs.iter().map(|name| (&**name, Graph::built_in(name), &sourceless));
    let mut marking = Marking::default();
    for (done, (name, graph, params)) in [("this graph", Ok(open_graph), &params)].into_iter().chain(others).enumerate()
    {
        let report = || report_part(format!("Marking on {name}"), done, graphs.len() + 1);
        let (program, reference) = (load(&program, params)?, load(&reference, params)?);
        let mut history = History::new(program.start(&graph?, &options)?, HISTORY_BYTES);
        let debugger = Debugger::new(&program, &history)?;
        let diagnosis = finish(debugger.check(Some(reference.clone())), &mut history, report).await?;
        let finding = diagnosis.findings.into_iter().next();
        if let Some(finding) = finding.clone().filter(|_| marking.smallest.is_none()) {
            marking.smallest =
                shrink(debugger, vec![finding], Some(reference), |job| job.work(&mut history)).await.ok();
        }
        marking.graphs.push((name.to_owned(), finding));
    }
    Ok(marking)
}

/// Works on a job about another run than the open one, and awaits `between` after each piece.
async fn finish<T>(mut job: Job<T>, history: &mut History, between: impl AsyncFn()) -> Result<T> {
    loop {
        match job.work(history) {
            Some(answer) => return answer,
            None => between().await,
        }
    }
}
