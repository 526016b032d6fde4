//! Predictions and marking.

use std::time::Duration;

use superstep_base::Result;
use superstep_debug::job::{history, report_progress};
use superstep_marking::{Assignment, TimeLimits};
use superstep_scenario::ScenarioFile;
use superstep_wire::query::MarkProgram;
use superstep_wire::{Mark, TriedExercise, VertexOutcome};

use super::extend_to;
use crate::load_graph;
use crate::view::vertex_title;

/// Nobody would predict more.
const MOST_OUTCOMES: usize = 12;
const TIME_LIMITS: TimeLimits = TimeLimits { run: Duration::from_secs(20), shrink: Duration::from_secs(10) };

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

async fn prepare(scenario: &ScenarioFile) -> Result<Assignment> {
    Assignment::prepare(scenario, load_graph, |name| report_progress(format!("Preparing {name}"), None)).await
}

async fn mark_text(assignment: &Assignment, file: &str, text: &str, limits: TimeLimits) -> Mark {
    let report = |name: &str, done: usize| {
        report_progress(format!("Marking on {name}"), Some(done as f32 / assignment.graphs() as f32));
    };
    assignment.mark(file, text, limits, report).await
}

pub async fn mark(MarkProgram { program, exercise }: MarkProgram) -> Result<Mark> {
    let assignment = prepare(&ScenarioFile::read(&exercise)?).await?;
    Ok(mark_text(&assignment, &program.file, &program.text, TIME_LIMITS).await)
}

pub async fn try_exercise(exercise: String) -> Result<TriedExercise> {
    let scenario = ScenarioFile::read(&exercise)?;
    let (assignment, (file, text)) = (prepare(&scenario).await?, scenario.program.resolve()?);
    Ok(TriedExercise {
        start: mark_text(&assignment, &file, &text, TimeLimits { shrink: Duration::ZERO, ..TIME_LIMITS }).await,
        results: serde_json::to_string(&assignment.results()).expect("results are plain data"),
    })
}
