//! What the engine's host has told of the open scenario.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_wire::{
    Arrangement, Cell, EdgeLines, End, Error, Frame, GraphInfo, Inspection, Model, Outline, RunInfo, RunProgress, Step,
    Straggler, TablePage,
};

use super::Position;

type Latest<T> = RwSignal<Option<Arc<T>>>;

#[derive(Clone, Copy, Default)]
pub struct RunData {
    /// `None` until the engine has started.
    pub threads: RwSignal<Option<u32>>,
    pub threads_used: RwSignal<u32>,
    /// The share of a graph that has been read, while one is loading.
    pub reading: RwSignal<Option<f32>>,
    pub graph: Latest<GraphInfo>,
    pub info: Latest<RunInfo>,
    pub lines: Latest<EdgeLines>,
    pub arrangement: Latest<Arrangement>,
    /// Of the latest text that loaded, even if it did not start.
    pub outline: RwSignal<Outline>,
    pub not_started: RwSignal<Option<Error>>,
    /// With the `slow` worker's work multiplied.
    pub steps: RwSignal<Vec<Step>>,
    /// Its factor is a whole number, so that it can be taken out of the counts again.
    pub slow: RwSignal<Option<Straggler>>,
    /// Under `async`, the vertex of each update. The steps are then empty ones, which only count.
    pub updated: RwSignal<Vec<u32>>,
    /// At each barrier.
    pub aggregates: RwSignal<Vec<Vec<Cell>>>,
    pub end: RwSignal<Option<End>>,
    pub missed_tolerance: RwSignal<Option<String>>,
    pub interpreter_note: RwSignal<Option<String>>,
    pub running: RwSignal<bool>,
    pub frame: Latest<Frame>,
    pub inspection: Latest<Inspection>,
    pub rows: Latest<TablePage>,
}

fn scale_work(step: &mut Step, slow: Option<Straggler>, scale: fn(u64, u64) -> u64) {
    if let Some((load, slow)) = slow.and_then(|slow| Some((step.workers.get_mut(usize::from(slow.worker))?, slow))) {
        load.w = scale(load.w, slow.factor as u64);
    }
}

impl RunData {
    pub(super) fn take_graph(&self, graph: GraphInfo) {
        self.graph.set(Some(Arc::new(graph)));
        self.arrangement.set(None);
        self.frame.set(None);
        self.inspection.set(None);
        self.rows.set(None);
    }

    pub(super) fn clear(&self) {
        self.info.set(None);
        self.frame.set(None);
        self.not_started.set(None);
    }

    pub(super) fn take_info(&self, mut info: RunInfo) {
        if let Some(lines) = info.lines.take() {
            self.lines.set(Some(Arc::new(lines)));
        }
        self.outline.set(info.outline.clone());
        self.not_started.set(None);
        self.info.set(Some(Arc::new(info)));
    }

    /// The last run's steps stay until the first of this one come, so that an edit does not blank the charts.
    pub(super) fn take_progress(&self, progress: RunProgress) {
        fn continued<T>(all: &mut Vec<T>, first: usize, more: Vec<T>) {
            all.truncate(first);
            all.extend(more);
        }
        let numbered = |update: usize| {
            let mut step = Step::default();
            (step.superstep, step.ran) = ((progress.first + update) as u32, 1);
            step
        };
        let steps =
            progress.steps.into_iter().map(|step| self.slowed(step)).chain((0..progress.updated.len()).map(numbered));
        let steps = untrack(|| steps.collect());
        self.steps.update(|all| continued(all, progress.first, steps));
        self.updated.update(|all| continued(all, progress.first, progress.updated));
        self.aggregates.update(|all| continued(all, progress.first, progress.aggregates));
        self.end.set(progress.end);
        self.missed_tolerance.set(progress.missed_tolerance);
        self.interpreter_note.set(progress.interpreter_note);
        self.running.set(progress.running);
        self.threads_used.set(progress.threads_used);
    }

    pub fn slowed(&self, mut step: Step) -> Step {
        scale_work(&mut step, self.slow.get(), u64::saturating_mul);
        step
    }

    /// The steps without the slow worker's extra work.
    pub fn steps_as_run(&self) -> Vec<Step> {
        let (mut steps, slow) = (self.steps.get(), self.slow.get());
        steps.iter_mut().for_each(|step| scale_work(step, slow, u64::saturating_div));
        steps
    }

    pub fn set_slow(&self, slow: Option<Straggler>) {
        for step in self.steps.write().iter_mut() {
            scale_work(step, self.slow.get_untracked(), u64::saturating_div);
            scale_work(step, slow, u64::saturating_mul);
        }
        self.slow.set(slow);
    }

    pub fn captured(self) -> Option<Arc<superstep_wire::CapturedCall>> {
        self.info.get()?.captured.clone()
    }

    pub fn is_async(&self) -> bool {
        self.info.read().as_ref().is_some_and(|info| info.asynchronous)
    }

    pub fn supersteps(&self) -> usize {
        self.steps.with(Vec::len)
    }

    pub fn step(&self, position: Position) -> Option<Step> {
        self.steps.with(|steps| steps.get(position.superstep()? as usize).cloned())
    }

    /// Why the program did not start, or how it failed.
    pub fn problem(&self) -> Option<Error> {
        self.not_started.get().or_else(|| match self.end.get() {
            Some(End::Failed(error, _)) => Some(error),
            _ => None,
        })
    }

    /// Their number, if the slots are processors.
    pub(super) fn processors(&self) -> Option<u32> {
        self.info.get().filter(|info| info.outline.model == Model::Processors).map(|info| info.workers as u32)
    }

    pub fn name(&self, slot: u32) -> String {
        if self.processors().is_some() {
            return slot.to_string();
        }
        let (Some(graph), frame) = (self.graph.get(), self.frame.get()) else { return String::new() };
        match (slot as usize).checked_sub(graph.names.count()) {
            Some(added) => frame.and_then(|frame| Some(frame.added.get(added)?.name.clone())).unwrap_or_default(),
            None => graph.names.id(slot as usize).to_string(),
        }
    }

    /// Its label, or else its name.
    pub fn title(&self, slot: u32) -> String {
        self.graph
            .get()
            .filter(|_| self.processors().is_none())
            .and_then(|graph| graph.labels.get(slot as usize).map(str::to_owned))
            .unwrap_or_else(|| self.name(slot))
    }

    /// The slot of the vertex that a person would call `name`.
    pub fn find(&self, name: &str) -> Option<u32> {
        if let Some(count) = untrack(|| self.processors()) {
            return name.trim().trim_start_matches(['P', 'p']).parse().ok().filter(|pid| *pid < count);
        }
        let GraphInfo { names, labels, .. } = &*self.graph.get_untracked()?;
        let added = || {
            let index = self.frame.get_untracked()?.added.iter().position(|added| added.name == name.trim())?;
            Some(names.count() + index)
        };
        names.find(name).or_else(added).or_else(|| labels.find(names, name).ok()?).map(|slot| slot as u32)
    }
}
