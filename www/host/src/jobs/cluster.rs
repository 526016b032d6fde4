//! Experiments that run the scenario again on another cluster.

use superstep_answers::{Fit, JobProgress};
use superstep_base::{Error, Result};
use superstep_cluster::{DeterminismCheck, FailureRun, MachineProbe, StepTimer, Sweep, assorted_conditions};
use superstep_engine::Simulation;
use superstep_model::{FailurePlan, Options, Straggler};
use superstep_partition::Partition;
use superstep_programs::Source;
use superstep_wire::{Drilled, MOST_RERUN, Measured};
use web_time::Instant;

use super::{Task, task};

const WORKER_COUNTS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 32, 64];

fn starter(source: &Source, start: &dyn Simulation) -> impl Fn(&Options) -> Result<Box<dyn Simulation>> + use<> {
    let (source, graph) = (source.clone(), start.setup().graph().clone());
    move |options| source.start(&graph, options)
}

fn run_of(done: usize, all: usize) -> JobProgress {
    JobProgress { text: format!("Run {} of {all}", all.min(done + 1)), share: Some(done as f32 / all as f32) }
}

fn survey(mut survey: Sweep, all: usize) -> Task {
    task(move |_, headway| {
        *headway = run_of(survey.trials().len(), all);
        Ok((!survey.advance()?).then(|| survey.trials().to_vec()))
    })
}

pub fn partitions(source: &Source, start: &dyn Simulation, slow: Option<Straggler>) -> Task {
    let all = Partition::METHODS.len() + usize::from(!Partition::METHODS.contains(&start.setup().options.partition));
    survey(Sweep::of_partitions(starter(source, start), start.setup().graph(), &start.setup().options, slow), all)
}

pub fn scaling(source: &Source, start: &dyn Simulation, slow: Option<Straggler>) -> Task {
    let fitting = WORKER_COUNTS.into_iter().filter(|&count| count <= 2 * start.setup().graph().num_vertices());
    let mut counts: Vec<usize> = fitting.chain([1, start.setup().options.workers]).collect();
    counts.sort_unstable();
    counts.dedup();
    survey(
        Sweep::of_workers(starter(source, start), start.setup().graph(), &start.setup().options, slow, &counts),
        counts.len(),
    )
}

pub fn drill(start: &dyn Simulation, plan: &FailurePlan, until: u32) -> Result<Task> {
    let mut drill = FailureRun::new(start, plan)?;
    Ok(task(move |history, headway| {
        let reached = drill.run().supersteps();
        *headway = JobProgress { text: format!("Running with failures: superstep {reached}"), share: None };
        // The run without failures goes ahead, so that one which is cut short by an error is never run into.
        if history.supersteps() <= reached && history.extend() {
            return Ok(None);
        }
        let fails_next = history.supersteps() == reached && matches!(history.end(), Some(Err(_)));
        if !drill.is_done() && reached < until && !fails_next {
            return drill.advance().map(|_| None);
        }
        let undisturbed = if drill.is_done() { history.last() } else { history.state(reached) };
        let fingerprints = [drill.run(), &*undisturbed].map(|run| run.fingerprint());
        Ok(Some(Drilled { incidents: drill.failure_log().clone(), supersteps: reached, fingerprints }))
    }))
}

fn shortened(start: &dyn Simulation) -> Options {
    let mut options = start.setup().options.clone();
    options.max_supersteps = options.max_supersteps.min(MOST_RERUN);
    options
}

pub fn determinism(source: &Source, start: &dyn Simulation, sorts: bool) -> Task {
    let options = shortened(start);
    let mut conditions = assorted_conditions(options.workers, options.seed);
    conditions.iter_mut().for_each(|conditions| conditions.network.sorts = sorts);
    let mut job = DeterminismCheck::new(starter(source, start), &options, conditions);
    task(move |_, headway| {
        *headway = run_of(job.reruns().iter().filter(|rerun| rerun.is_done).count(), job.reruns().len());
        Ok((!job.advance()).then(|| job.reruns().to_vec()))
    })
}

pub fn measure(source: &Source, start: &dyn Simulation) -> Result<Task> {
    let (mut probe, mut options, started) = (MachineProbe::default(), shortened(start), Instant::now());
    (options.workers, options.partition) = (probe.threads(), Partition::Range);
    let mut stopwatch = StepTimer::new(starter(source, start)(&options)?);
    Ok(task(move |_, headway| {
        let clock = || started.elapsed().as_secs_f64();
        let probing = probe.advance(&clock);
        headway.text = if probing { "Timing h-relations" } else { "Timing this run's supersteps" }.into();
        if probing || stopwatch.advance(&clock)? {
            return Ok(None);
        }
        let samples = probe.samples();
        let fit =
            Fit::of(&samples).ok_or_else(|| Error::input("this browser's clock is too coarse to measure with"))?;
        Ok(Some(Measured { threads: probe.threads(), samples, fit, forecast: stopwatch.forecast(&fit) }))
    }))
}
