//! Whether a result depends on an order that a real system would not keep: of merges, or of asynchronous updates.

use superstep_answers::{Diagnosis, Finding, FindingKind};
use superstep_base::{Result, Value, counted, grouped};
use superstep_engine::{MergeOrder, Simulation};
use superstep_model::{Model, QueueOrder, Status};

use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::reruns::difference;
use crate::tolerance::Tolerance;

const SEEDS: u64 = 8;
/// Asynchronous updates in one piece.
const PIECE: u32 = 64;
/// A program with a `tolerance` stops short of its fixed point, at a place that the order decides.
/// Floats that are within this many tolerances count as the same.
const TOLERANCE_FACTOR: f64 = 100.0;

/// For a run that has halted.
pub async fn vary(debuggee: &Debuggee, diagnosis: &mut Diagnosis) -> Result<()> {
    let (start, gas) = (&*debuggee.start, debuggee.start.setup().model == Model::Gas);
    let (merger, merged) = if gas { ("merge", "gathers") } else { ("merge_msg", "messages") };
    let backwards = debuggee.source.start_merging(MergeOrder::Backwards, start.setup().graph(), &debuggee.options())?;
    let mut found = rerun(debuggee, backwards, &format!("With each vertex's {merged} merged backwards"), merger).await;
    diagnosis
        .notes
        .extend(found.is_none().then(|| format!("Merging the {merged} backwards leaves the result the same.")));
    if start.setup().asynchronous && found.is_none() {
        for seed in (1..=SEEDS).map(|nth| start.setup().options.seed.wrapping_add(nth)) {
            let options = debuggee.options().with(|it| (it.order, it.seed) = (QueueOrder::Random, seed));
            let run = debuggee.source.start(start.setup().graph(), &options)?;
            found = rerun(debuggee, run, &format!("In the random order of seed {seed}"), "apply").await;
            if found.is_some() {
                break;
            }
        }
        match &mut found {
            Some(found) if debuggee.source.outline().reads_random => found.text += " The seed decides `random()` too.",
            Some(found) => found.text += " Under async, what a vertex gathers depends on who was updated before it.",
            None => {
                diagnosis.notes.push(format!("The random orders of {SEEDS} other seeds leave the result the same."))
            }
        }
    }
    diagnosis.findings.extend(found);
    Ok(())
}

fn within_tolerance(debuggee: &Debuggee, a: &dyn Simulation, b: &dyn Simulation) -> bool {
    let tolerance = debuggee.script.param("tolerance").and_then(Value::as_f64).filter(|_| a.setup().asynchronous);
    let alike = Tolerance::with_floor(TOLERANCE_FACTOR * tolerance.unwrap_or(0.0));
    (0..a.setup().slots()).all(|slot| alike.values(&a.result(slot), &b.result(slot)))
}

/// The finding, if `run` ends otherwise than the debugged run. It is put on the first line of `function`.
async fn rerun(debuggee: &Debuggee, mut run: Box<dyn Simulation>, how: &str, function: &str) -> Option<Finding> {
    let mut ended = Ok(None);
    while run.status().is_none() && ended.is_ok() {
        ended = run.step();
        if !run.setup().asynchronous || run.supersteps().is_multiple_of(PIECE) {
            report_progress(format!("{how}: {} {}", run.setup().unit(), grouped(run.supersteps())), None);
            pause().await;
        }
    }
    let (vertices, outcome) = match ended {
        Err(error) => (Vec::new(), format!("the run fails: {}", error.fault().message.trim_end_matches('.'))),
        _ if run.status() == Some(Status::Limit) => {
            (Vec::new(), format!("the run has not ended after {}", counted(run.supersteps(), run.setup().unit())))
        }
        _ => {
            let usual = history(|history| history.last());
            difference(debuggee, &*usual, &*run).filter(|_| !within_tolerance(debuggee, &*usual, &*run))?
        }
    };
    Some(Finding {
        kind: FindingKind::OrderDependent,
        vertex: vertices.first().cloned(),
        superstep: None,
        line: debuggee.source.outline().function(function).map(|function| function.first),
        vertices,
        cycle: None,
        text: format!("{how}, {outcome}."),
    })
}
