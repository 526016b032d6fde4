//! Experiments that run the scenario again on another cluster.

use superstep_answers::{Fit, Rerun, Study, Trial, Variable, Variation};
use superstep_base::{Error, Result};
use superstep_cluster::{DeterminismCheck, FailureRun, MachineProbe, StepTimer, Sweep, SweepPlan, assorted_conditions};
use superstep_debug::job::history;
use superstep_model::{Machine, Straggler};
use superstep_partition::Partition;
use superstep_programs::Source;
use superstep_wire::query::{RunWithFailures, StudyScaling};
use superstep_wire::{FailureOutcome, MOST_RERUN, Measurement};
use web_time::Instant;

use super::{RunInputs, extend_to, report, report_part};

async fn report_run(done: usize, all: usize) {
    report_part(format!("Run {} of {all}", all.min(done + 1)), done, all).await;
}

async fn finish_sweep(plan: SweepPlan) -> Result<Study> {
    let mut sweep = Sweep::new(plan)?;
    while sweep.advance()? {
        let (done, all) = sweep.progress();
        report_run(done, all).await;
    }
    Ok(sweep.study(Machine::default()))
}

fn plan(inputs: RunInputs, variation: Variation, slow: Option<Straggler>) -> SweepPlan {
    let RunInputs { source, params, graph, options } = inputs;
    let programs = vec![(source, Vec::new())];
    SweepPlan { graph, options, slow, params, programs, variations: vec![variation], with_speed_up: true }
}

pub async fn sweep_partitions(inputs: RunInputs, slow: Option<Straggler>) -> Result<Vec<Trial>> {
    let own = Some(inputs.options.partition.clone()).filter(|own| !Partition::METHODS.contains(own));
    let values = Partition::METHODS.into_iter().chain(own).map(|partition| partition.name().to_owned()).collect();
    let plan = plan(inputs, Variation { variable: Variable::Partition, values }, slow);
    let study = finish_sweep(SweepPlan { with_speed_up: false, ..plan }).await?;
    let runs = study.points.into_iter().flat_map(|point| point.runs);
    runs.map(|run| run.outcome.map_err(|unfinished| unfinished.error())).collect()
}

pub async fn study(inputs: RunInputs, StudyScaling { variation, against, slow }: StudyScaling) -> Result<Study> {
    let mut plan = plan(inputs, variation, slow);
    if let Some((program, params)) = against {
        plan.programs.push((Source::new(&program.file, &program.text)?, params));
    }
    finish_sweep(plan).await
}

pub async fn run_with_failures(RunWithFailures { plan, until }: RunWithFailures) -> Result<FailureOutcome> {
    let mut failing = history(|history| FailureRun::new(history.start(), &plan))?;
    loop {
        let reached = failing.run().supersteps();
        report(format!("Running with failures: superstep {reached}")).await;
        // The run without failures stays a superstep ahead, so that this one can stop before a program error.
        extend_to(reached + 1).await;
        let fails_next = history(|history| history.supersteps() == reached && matches!(history.end(), Some(Err(_))));
        if failing.is_done() || reached >= until || fails_next {
            let undisturbed =
                history(|history| if failing.is_done() { history.last() } else { history.state(reached) });
            let fingerprints = [failing.run(), &*undisturbed].map(|run| run.fingerprint());
            return Ok(FailureOutcome {
                failure_log: failing.failure_log().clone(),
                supersteps: reached,
                fingerprints,
            });
        }
        failing.advance()?;
    }
}

pub async fn determinism(inputs: RunInputs, sorts: bool) -> Result<Vec<Rerun>> {
    let options = &inputs.options;
    let mut conditions = assorted_conditions(options.workers, options.seed);
    conditions.iter_mut().for_each(|conditions| conditions.network.sorts = sorts);
    let mut check = DeterminismCheck::new(inputs.starter(), options, conditions);
    while check.advance() {
        report_run(check.reruns().iter().filter(|rerun| rerun.end.is_some()).count(), check.reruns().len()).await;
    }
    Ok(check.reruns().to_vec())
}

pub async fn measure(inputs: RunInputs) -> Result<Measurement> {
    let (mut probe, mut options, started) = (MachineProbe::default(), inputs.options.clone(), Instant::now());
    options.max_supersteps = options.max_supersteps.min(MOST_RERUN);
    (options.workers, options.partition) = (probe.threads(), Partition::Range);
    let mut timer = StepTimer::new(inputs.starter()(&options)?);
    let clock = || started.elapsed().as_secs_f64();
    while probe.advance(&clock) {
        report("Timing h-relations").await;
    }
    while timer.advance(&clock)? {
        report("Timing this run's supersteps").await;
    }
    let samples = probe.samples();
    let fit = Fit::of(&samples).ok_or_else(|| Error::input("this browser's clock is too coarse to measure with"))?;
    Ok(Measurement { threads: probe.threads(), samples, fit, forecast: timer.forecast(&fit) })
}
