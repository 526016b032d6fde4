//! The simulated machine: where vertices live, who is slow, and who fails.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::PartitionProgress;
use superstep_wire::{
    CheckpointSize, CostSums, Drilled, Failure, FailurePlan, Inquiry, Part, Partition, Recovery, Share,
};

use super::{App, Asking, Spotlight, State};

/// The pages of the Workers tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bench {
    #[default]
    Load,
    Partition,
    Failures,
    Determinism,
    CostLab,
}

#[derive(Default)]
pub struct Cluster {
    pub bench: RwSignal<Bench>,
    pub plan: RwSignal<FailurePlan>,
    pub drill: Asking<Drilled>,
    /// A scenario's title and bill, kept to hold the open one against.
    pub kept: RwSignal<Option<(String, CostSums)>>,
    pub marks_cut: RwSignal<bool>,
    /// Drawn in place of the run while a partitioner is stepped through.
    pub placing: RwSignal<Option<Arc<PartitionProgress>>>,
}

impl Cluster {
    pub fn recovery_in(&self, superstep: u32) -> Option<Recovery> {
        self.drill.answer.get()?.incidents.recoveries.iter().find(|recovery| recovery.superstep == superstep).cloned()
    }

    /// The checkpoint that is taken at the barrier of `superstep`.
    pub fn checkpoint_after(&self, superstep: u32) -> Option<CheckpointSize> {
        self.drill.answer.get()?.incidents.checkpoints.iter().find(|it| it.superstep == superstep + 1).cloned()
    }

    pub fn toggle_failure(&self, failure: Failure) {
        self.plan.update(|FailurePlan { failures, .. }| match failures.contains(&failure) {
            true => failures.retain(|other| *other != failure),
            false => failures.push(failure),
        });
    }
}

impl State {
    pub fn set_workers(&self, workers: usize) {
        self.change(|scenario| {
            scenario.options.workers = workers;
            if let Partition::Explicit(worker_of) = &mut scenario.options.partition {
                worker_of.iter_mut().for_each(|worker| *worker %= workers as u16);
            }
        });
    }

    /// Only a vertex of the graph as loaded can be moved.
    pub fn move_vertex(&self, vertex: u32, worker: u16) {
        let mut worker_of = self.run.info.get_untracked().map(|info| info.worker_of.clone()).unwrap_or_default();
        if let Some(own) = worker_of.get_mut(vertex as usize).filter(|own| **own != worker) {
            *own = worker;
            self.change(|scenario| scenario.options.partition = Partition::Explicit(worker_of));
        }
    }

    /// Lights the worker that sets `w` in a superstep, or the one that sets `h`.
    pub fn light_bottleneck(&self, superstep: u32, of_work: bool) {
        let Some(step) = self.run.steps.read_untracked().get(superstep as usize).cloned() else { return };
        let sets = |load: &superstep_wire::WorkerLoad| if of_work { load.w == step.w() } else { load.h() == step.h() };
        step.workers
            .iter()
            .position(sets)
            .into_iter()
            .for_each(|worker| self.light_share(superstep, worker as u16, of_work));
    }

    /// Lights one worker's work in a superstep, or the larger of what it sends and receives.
    pub fn light_share(&self, superstep: u32, worker: u16, of_work: bool) {
        let load = self
            .run
            .steps
            .with_untracked(|steps| steps.get(superstep as usize)?.workers.get(usize::from(worker)).copied());
        let part = match load {
            _ if of_work => Part::Work,
            Some(load) if load.received > load.sent => Part::Received,
            _ => Part::Sent,
        };
        self.go_to_superstep(superstep);
        self.debug.spotlight.set(Some(Spotlight::Share(Share { superstep, worker, part })));
    }

    pub fn lit_worker(&self) -> Option<u16> {
        if let Some(Spotlight::Share(share)) = self.debug.spotlight.get() { Some(share.worker) } else { None }
    }

    pub(super) fn keep_drilling(self: App) {
        let drill = move || {
            let (mut plan, workers) =
                (self.cluster.plan.get(), self.run.info.get().filter(|info| !info.asynchronous)?.workers);
            plan.failures.retain(|failure| (failure.worker as usize) < workers);
            // A run that has not ended is drilled only somewhat further than it has got.
            let reach = || (self.run.supersteps() as u32).next_power_of_two().max(64);
            let until = if self.run.end.read().is_some() { u32::MAX } else { reach() };
            (!plan.is_empty()).then_some(Inquiry::Drill { plan, until })
        };
        self.ask_into(self.cluster.drill.mailbox, Signal::derive(drill));
    }
}
