//! The models side by side.

use superstep_answers::{Convergence, Dialects, EdgePlacement, Spread, VertexCut};
use superstep_base::Result;
use superstep_cluster::VertexCutJob;
use superstep_debug::job::history;
use superstep_debug::{ConvergenceJob, DialectsJob, SpreadJob};

use super::{RunInputs, report, report_part};

pub async fn convergence(inputs: RunInputs) -> Result<Convergence> {
    let mut runs = ConvergenceJob::new(&inputs.source, &inputs.graph, &inputs.options)?;
    while runs.advance()? {
        report_part("Running both schedules", runs.result().curves.len(), 3).await;
    }
    Ok(runs.result().clone())
}

/// Always over the same seeds, so that picking one of them does not change the rest.
pub async fn spread(mut inputs: RunInputs) -> Result<Spread> {
    inputs.options.seed = 0;
    let mut runs = SpreadJob::new(&inputs.source, &inputs.graph, &inputs.options)?;
    while runs.advance()? {
        report_part("Trying seeds", runs.result().runs.len(), SpreadJob::SEEDS).await;
    }
    Ok(runs.result().clone())
}

pub async fn dialects(inputs: RunInputs) -> Result<Dialects> {
    let mut runs = DialectsJob::new(&inputs.graph, &inputs.params)?;
    while runs.advance()? {
        report_part("Running the dialects", runs.result().columns.len(), 3).await;
    }
    Ok(runs.result().clone())
}

pub async fn vertex_cut(placement: EdgePlacement) -> Result<VertexCut> {
    let mut cut = history(|history| VertexCutJob::new(history.start(), placement));
    while cut.advance() {
        report("Placing edges").await;
    }
    Ok(cut.finish())
}
