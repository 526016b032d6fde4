//! What a reader of a run's result should be told, and might not think of.

use superstep_base::{Value, counted};
use superstep_model::{Outline, RunState, Status};

use crate::params::{catalogue_name, find};

/// A sentence, if a program of the catalogue has ended short of its `tolerance`.
pub(crate) fn missed_tolerance(file: &str, params: &[(String, Value)], run: &dyn RunState) -> Option<String> {
    let tolerance = find(params, "tolerance").filter(|_| catalogue_name(file).is_some())?;
    let most = tolerance.as_f64().filter(|most| *most > 0.0 && run.setup().graph().num_vertices() > 0)?;
    let change = run.setup().aggregators.iter().position(|name| name == "change");
    // The first superstep updates nothing.
    match change.map(|index| run.aggregates()[index].as_f64().filter(|_| run.supersteps() > 1)) {
        Some(Some(change)) if change < most => None,
        Some(Some(change)) => {
            Some(format!("the tolerance of {tolerance} was not met: the last change was {change:.1e}"))
        }
        None if run.status() == Some(Status::Halted) => None,
        _ => Some(format!("the tolerance of {tolerance} was not met")),
    }
}

/// A sentence, if the ranks of a PageRank that loses what reaches a sink have come to less than 1.
pub(crate) fn lost_rank(file: &str, run: &dyn RunState) -> Option<String> {
    catalogue_name(file).filter(|name| ["pagerank", "gas-pagerank"].contains(name))?;
    let (outgoing, vertices) = (&run.setup().arcs().outgoing, run.vertices());
    let sinks = vertices.iter().filter(|&&slot| outgoing.degree(slot) == 0).count();
    let sum = vertices.iter().filter(|_| sinks > 0).map(|&slot| run.result(slot).as_f64()).sum::<Option<f64>>()?;
    let lost = Some(1.0 - sum).filter(|lost| sinks > 0 && (1e-9..=1.0).contains(lost))?;
    // Enough digits to tell the sum from 1.
    let digits = (-lost.log10().floor()).max(2.0) as usize;
    Some(format!(
        "The ranks sum to {sum:.digits$}: {:.*}% was lost at {}, which no edge leaves. `pagerank-ldbc` and \
         `pagerank-networkx` keep it.",
        digits - 2,
        100.0 * lost,
        counted(sinks, "sink"),
    ))
}

pub(crate) fn unread_weights(outline: &Outline, run: &dyn RunState) -> Option<String> {
    let is_unread = run.setup().graph().summary().weighted && !outline.reads_weights;
    is_unread.then(|| "The graph has weights, but this program never reads them.".to_owned())
}
