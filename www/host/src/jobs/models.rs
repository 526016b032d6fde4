//! The models side by side.

use superstep_answers::{EdgePlacement, JobProgress};
use superstep_base::Result;
use superstep_cluster::VertexCutJob;
use superstep_debug::{ConvergenceJob, DialectsJob, SpreadJob};
use superstep_engine::Simulation;
use superstep_programs::Source;

use super::{Task, task};

fn part(text: &str, done: usize, all: usize) -> JobProgress {
    JobProgress { text: text.into(), share: Some(done as f32 / all as f32) }
}

pub fn convergence(source: &Source, start: &dyn Simulation) -> Result<Task> {
    let mut job = ConvergenceJob::new(source, start.setup().graph(), &start.setup().options)?;
    Ok(task(move |_, headway| {
        *headway = part("Running both schedules", job.result().curves.len(), 3);
        Ok((!job.advance()?).then(|| job.result().clone()))
    }))
}

/// Always over the same seeds, so that picking one of them does not change the rest.
pub fn spread(source: &Source, start: &dyn Simulation) -> Result<Task> {
    let mut options = start.setup().options.clone();
    options.seed = 0;
    let mut job = SpreadJob::new(source, start.setup().graph(), &options)?;
    Ok(task(move |_, headway| {
        *headway = part("Trying seeds", job.result().runs.len(), SpreadJob::SEEDS);
        Ok((!job.advance()?).then(|| job.result().clone()))
    }))
}

pub fn dialects(start: &dyn Simulation, params: &[(String, String)]) -> Result<Task> {
    let mut job = DialectsJob::new(start.setup().graph(), params)?;
    Ok(task(move |_, headway| {
        *headway = part("Running the dialects", job.result().columns.len(), 3);
        Ok((!job.advance()?).then(|| job.result().clone()))
    }))
}

pub fn vertex_cut(start: &dyn Simulation, placement: EdgePlacement) -> Task {
    let mut job = Some(VertexCutJob::new(start, placement));
    task(move |_, headway| {
        headway.text = "Placing edges".into();
        Ok(job.take_if(|job| !job.advance()).map(VertexCutJob::finish))
    })
}
