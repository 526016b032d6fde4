//! One Undo for any change of scenario. It watches the state, so no gesture has to remember to record itself.

use std::sync::Arc;

use leptos::ev;
use leptos::prelude::*;
use superstep_scenario::Exercise;
use superstep_wire::{FailurePlan, GraphChoice, Machine, Scenario, Straggler};

use super::sketch_change::SketchChange;
use super::{App, Panel, Position, ProgramOrigin};

const MOST_STEPS: usize = 200;
/// Changes that come while one of these keeps the focus are one step.
const CONTINUOUS: &str = "input[type=number], input[type=range], textarea, .cm-content";

/// All that Undo covers.
#[derive(PartialEq)]
struct UndoScope {
    scenario: Scenario,
    machine: Machine,
    plan: FailurePlan,
    slow: Option<Straggler>,
    exercise: Option<Exercise>,
}

/// A setup, with how it was being looked at.
#[derive(Clone)]
struct UndoPoint {
    setup: Arc<UndoScope>,
    origin: ProgramOrigin,
    chose_graph: bool,
    position: Position,
    is_in_lesson: bool,
}

#[derive(Clone)]
struct UndoStep {
    /// Where the step leads.
    target: UndoPoint,
    title: &'static str,
    /// Whether it edited a draft, a drawing or a partition, which then changes back in the store too.
    is_edit: bool,
}

/// How the next change is recorded.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Recording {
    #[default]
    Choice,
    Edit,
    /// The page made it, so it is no step of the user's.
    Silent,
}

#[derive(Clone, Copy, Default)]
pub struct UndoHistory {
    past: RwSignal<Vec<UndoStep>>,
    future: RwSignal<Vec<UndoStep>>,
    present: StoredValue<Option<UndoPoint>>,
    pub(super) recording: StoredValue<Recording>,
    /// Whether the field that made the last step still has the focus.
    is_continuing: StoredValue<bool>,
}

impl UndoHistory {
    /// What Undo would change back.
    pub fn undo_title(self) -> Option<&'static str> {
        self.past.read().last().map(|step| step.title)
    }

    pub fn redo_title(self) -> Option<&'static str> {
        self.future.read().last().map(|step| step.title)
    }

    /// Forgets the step that left `graph`, for the page is going back to it.
    pub(super) fn retract(self, graph: Option<&GraphChoice>) {
        self.past.write().pop_if(|step| Some(&step.target.setup.scenario.graph) == graph);
        self.recording.set_value(Recording::Silent);
    }

    fn record(self, now: UndoPoint) {
        let recording = self.recording.try_update_value(std::mem::take).unwrap_or_default();
        let before = self.present.write_value().replace(now.clone());
        let is_step = |before: &UndoPoint| !Arc::ptr_eq(&before.setup, &now.setup) && before.setup != now.setup;
        let Some(before) = before.filter(|before| recording != Recording::Silent && is_step(before)) else { return };
        let is_edit = recording == Recording::Edit;
        let title = title(&before.setup, &now.setup, is_edit);
        let continues = self.is_continuing.get_value() && untrack(|| self.undo_title()) == Some(title);
        self.is_continuing
            .set_value(document().active_element().is_some_and(|field| field.matches(CONTINUOUS) == Ok(true)));
        self.future.write().clear();
        if !continues {
            self.past.update(|past| {
                past.drain(..past.len().saturating_sub(MOST_STEPS));
                past.push(UndoStep { target: before, title, is_edit });
            });
        }
    }
}

fn title(before: &UndoScope, after: &UndoScope, is_edit: bool) -> &'static str {
    let (old, new) = (&before.scenario, &after.scenario);
    match (old.program != new.program, old.graph != new.graph) {
        (true, true) => "the change of scenario",
        (true, false) if is_edit => "the typing in the program",
        (true, false) => "the change of program",
        (false, true) if is_edit => "the edit of the graph",
        (false, true) => "the change of graph",
        _ if old.params != new.params => "the change of parameters",
        _ if old.options.workers != new.options.workers => "the change of workers",
        _ if old.options.partition != new.options.partition => "the change of partition",
        _ if before.machine != after.machine || before.slow != after.slow => "the change of machine",
        _ if before.plan != after.plan => "the change of failures",
        _ => "the change of settings",
    }
}

impl App {
    pub fn undo(self) {
        self.take_step(self.undo_history().past, self.undo_history().future);
    }

    pub fn redo(self) {
        self.take_step(self.undo_history().future, self.undo_history().past);
    }

    pub(super) fn sync_undo(self) {
        let history = self.undo_history();
        let setup = Memo::new(move |_| {
            Arc::new(UndoScope {
                scenario: self.scenario().get(),
                machine: self.machine().get(),
                plan: self.cluster().plan.get(),
                slow: self.run().slow.get(),
                exercise: self.teaching().exercise.get(),
            })
        });
        Effect::new(move || {
            self.scenario().track();
            history.record(UndoPoint {
                setup: setup.get(),
                origin: self.origin().get(),
                chose_graph: self.chose_graph().get_value(),
                position: self.playback().target.get(),
                is_in_lesson: self.teaching().has_shown_page.get(),
            });
        });
        window_event_listener(ev::focusout, move |_| history.is_continuing.set_value(false));
        window_event_listener(ev::pointerdown, move |_| history.is_continuing.set_value(false));
    }

    fn take_step(self, from: RwSignal<Vec<UndoStep>>, to: RwSignal<Vec<UndoStep>>) {
        let history = self.undo_history();
        let Some(present) = history.present.get_value() else { return };
        let Some(step) = from.write().pop() else { return };
        let is_latest_text =
            history.future.read_untracked().iter().all(|later| !later.is_edit || later.title != step.title);
        untrack(|| self.restore(&step, &present, from == history.past && is_latest_text));
        to.write().push(UndoStep { target: present, ..step });
        history.recording.set_value(Recording::Silent);
        history.is_continuing.set_value(false);
    }

    fn restore(self, UndoStep { target, is_edit, .. }: &UndoStep, present: &UndoPoint, copies_text: bool) {
        let (UndoScope { scenario, machine, plan, slow, exercise }, old) = (&*target.setup, &present.setup.scenario);
        let mut scenario = scenario.clone();
        if *is_edit {
            self.keep_edited_graph(old, &mut scenario);
            self.keep_edited_partition(old, &scenario);
            if let Some(Ok(change)) = old
                .graph
                .drawn
                .as_ref()
                .zip(scenario.graph.drawn.as_ref())
                .map(|(old, new)| SketchChange::between(old, new))
            {
                self.debug().breakpoints.update(|breakpoints| change.move_breakpoints(breakpoints));
            }
        }
        if old.program != scenario.program {
            let is_same_draft = *is_edit && target.origin == self.origin().get() && target.origin.draft().is_some();
            scenario.program = self.restore_program(target.origin, scenario.program, is_same_draft, copies_text);
        }
        if old.graph != scenario.graph {
            self.notice().set(None);
            self.refused_file().set(None);
            if *is_edit {
                self.keep_view();
            } else {
                self.debug().close(Panel::Edit);
                self.go(target.position);
                self.expect_view(None);
            }
        }
        if !target.is_in_lesson && present.is_in_lesson {
            self.teaching().close_lesson();
        }
        self.chose_graph().set_value(target.chose_graph);
        self.scenario().set(scenario);
        self.machine().set(*machine);
        self.cluster().plan.set(plan.clone());
        self.run().set_slow(*slow);
        if exercise.is_none() {
            self.debug().close(Panel::Task);
        }
        self.teaching().exercise.set(exercise.clone());
    }
}
