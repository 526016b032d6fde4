//! The simulated machine: where vertices live, who is slow, and who fails.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::PartitionProgress;
use superstep_wire::query::RunWithFailures;
use superstep_wire::{
    CheckpointSize, CostPart, CostShare, Failure, FailureOutcome, FailurePlan, Partition, ProgramText, Recovery,
    RunCost, Scenario,
};

use super::{App, Highlight, LiveQuery};

/// The pages of the Workers tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WorkersPage {
    #[default]
    Load,
    Partition,
    Failures,
    Determinism,
    CostLab,
    Scaling,
}

/// The form of the scaling study, as typed. What is empty has its default.
#[derive(Clone, Default, PartialEq)]
pub struct ScalingForm {
    /// As in `workers=1,2,4`.
    pub vary: String,
    pub against: Option<ProgramText>,
    pub against_params: Vec<(String, String)>,
    pub formula: String,
}

#[derive(Clone, Copy, Default)]
pub struct ClusterState {
    pub page: RwSignal<WorkersPage>,
    pub plan: RwSignal<FailurePlan>,
    pub failure_run: LiveQuery<FailureOutcome>,
    /// The cost lab's scenario A: its title and its costs.
    pub baseline: RwSignal<Option<(String, RunCost)>>,
    /// The hand-made partition as it was before the number of workers changed.
    unfolded_partition: StoredValue<Vec<u16>>,
    pub scaling: RwSignal<ScalingForm>,
    pub marks_cut: RwSignal<bool>,
    /// Drawn in place of the run while a partitioner is stepped through.
    pub placing: RwSignal<Option<Arc<PartitionProgress>>>,
}

impl ClusterState {
    pub fn recovery_in(&self, superstep: u32) -> Option<Recovery> {
        self.failure_run
            .answer
            .get()?
            .failure_log
            .recoveries
            .iter()
            .find(|recovery| recovery.superstep == superstep)
            .cloned()
    }

    /// The checkpoint that is taken at the barrier of `superstep`.
    pub fn checkpoint_after(&self, superstep: u32) -> Option<CheckpointSize> {
        self.failure_run.answer.get()?.failure_log.checkpoints.iter().find(|it| it.superstep == superstep + 1).cloned()
    }

    pub fn toggle_failure(&self, failure: Failure) {
        self.plan.update(|FailurePlan { failures, .. }| match failures.contains(&failure) {
            true => failures.retain(|other| *other != failure),
            false => failures.push(failure),
        });
    }
}

impl App {
    /// What `h` counts.
    pub fn traffic_unit(self) -> &'static str {
        if self.scenario().read().options.words || self.has_processors() { "word" } else { "message" }
    }

    /// A hand-made partition is folded onto fewer workers, and unfolds when they come back.
    pub fn set_workers(self, workers: usize) {
        let folded = |worker_of: &[u16], workers: usize| {
            worker_of.iter().map(|worker| worker % workers as u16).collect::<Vec<_>>()
        };
        self.change(|Scenario { options, .. }| {
            if let Partition::Explicit(worker_of) = &mut options.partition {
                let mut unfolded = self.cluster().unfolded_partition.write_value();
                if folded(&unfolded, options.workers) != *worker_of {
                    unfolded.clone_from(worker_of);
                }
                *worker_of = folded(&unfolded, workers);
            }
            options.workers = workers;
        });
    }

    /// Only a vertex of the graph as loaded can be moved.
    pub fn move_vertex(self, vertex: u32, worker: u16) {
        let mut worker_of = self.run().info.get_untracked().map(|info| info.worker_of.clone()).unwrap_or_default();
        if let Some(own) = worker_of.get_mut(vertex as usize).filter(|own| **own != worker) {
            *own = worker;
            self.edit_scenario(|scenario| scenario.options.partition = Partition::Explicit(worker_of));
        }
    }

    /// Highlights the worker that sets `w` in a superstep, or the one that sets `h`.
    pub fn highlight_bottleneck(self, superstep: u32, of_work: bool) {
        let Some(step) = self.run().steps.read_untracked().get(superstep as usize).cloned() else { return };
        let sets = |load: &superstep_wire::WorkerLoad| if of_work { load.w == step.w() } else { load.h() == step.h() };
        step.workers
            .iter()
            .position(sets)
            .into_iter()
            .for_each(|worker| self.highlight_share(superstep, worker as u16, of_work));
    }

    /// Highlights one worker's work in a superstep, or the larger of what it sends and receives.
    pub fn highlight_share(self, superstep: u32, worker: u16, of_work: bool) {
        let load = self
            .run()
            .steps
            .with_untracked(|steps| steps.get(superstep as usize)?.workers.get(usize::from(worker)).copied());
        let part = match load {
            _ if of_work => CostPart::Work,
            Some(load) if load.received > load.sent => CostPart::Received,
            _ => CostPart::Sent,
        };
        self.go_to_superstep(superstep);
        self.debug().highlight.set(Some(Highlight::Share(CostShare { superstep, worker, part })));
    }

    pub fn highlighted_worker(self) -> Option<u16> {
        if let Some(Highlight::Share(share)) = self.debug().highlight.get() { Some(share.worker) } else { None }
    }

    /// What the run costs, with its recoveries. The error says why it has no whole cost.
    pub fn run_cost(self) -> Result<RunCost, String> {
        self.why_not_whole().map_or(Ok(()), Err)?;
        let (failure_run, steps) = (self.cluster().failure_run, self.run().steps_as_run());
        match failure_run.fresh() {
            Some(outcome) => Ok(RunCost::of(&steps, &outcome.failure_log.recoveries)),
            None if self.cluster().plan.read().failures.is_empty() => Ok(RunCost::of(&steps, &[])),
            None if failure_run.status.error.read().is_some() => Err("The run with failures does not finish.".into()),
            None if failure_run.status.progress.read().is_some() => {
                Err("The run with failures has not ended yet.".into())
            }
            None => Ok(RunCost::of(&steps, &[])),
        }
    }

    pub(super) fn sync_failure_run(self) {
        // A worker that no longer exists is not slow.
        Effect::new(move || {
            let workers = self.scenario().read().options.workers;
            if self.run().slow.get().is_some_and(|slow| usize::from(slow.worker) >= workers) {
                self.run().set_slow(None);
            }
        });
        let failure_run = move || {
            let (mut plan, workers) =
                (self.cluster().plan.get(), self.run().info.get().filter(|info| !info.asynchronous)?.workers);
            plan.failures.retain(|failure| (failure.worker as usize) < workers);
            // Until the run has ended, the one with failures goes only a little further than it.
            let reach = || (self.run().supersteps() as u32).next_power_of_two().max(64);
            let until = if self.run().end.read().is_some() { u32::MAX } else { reach() };
            (!plan.is_empty()).then_some(RunWithFailures { plan, until })
        };
        self.drive_query(self.cluster().failure_run, failure_run);
    }
}
