//! What a reload brings back beside the address. It is in the tab's history entry, so no link or other tab inherits it.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use superstep_wire::{Breakpoint, LayoutStyle, Look, ProgramText, Question, RunCost};

use super::{App, ExerciseForm, Panel};

/// It holds only choices of view, so one that a later release cannot read is dropped. `overflow` is read apart for that reason.
#[derive(Serialize, Deserialize)]
struct ViewChoices {
    panel: Option<Panel>,
    layout: Option<LayoutStyle>,
    look: Option<Look>,
    field: Option<String>,
    marks_cut: bool,
    speed: f64,
    presenting: bool,
    breakpoints: Vec<Breakpoint>,
    questions: Vec<Question>,
    stepping: bool,
    counts_lines: Option<bool>,
    against: Option<ProgramText>,
    baseline: Option<(String, RunCost)>,
    exercise_form: Option<ExerciseForm>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabState {
    /// A scenario file with the parts that fit neither the address nor the store.
    pub overflow: Option<String>,
    /// [`ViewChoices`] as JSON.
    view: String,
}

impl TabState {
    /// `None` unless the page is being reloaded or gone back to.
    pub fn read() -> Option<Self> {
        serde_json::from_str(&window().history().ok()?.state().ok()?.as_string()?).ok()
    }

    /// With no `address`, that stays as it is.
    pub(super) fn write(&self, address: Option<&str>) {
        let json = serde_json::to_string(self).expect("the state is plain data");
        _ = window().history().and_then(|history| history.replace_state_with_url(&json.into(), "", address));
    }
}

impl App {
    pub(super) fn tab_state(self, overflow: Option<String>) -> TabState {
        let (display, debug) = (self.display(), self.debug());
        let view = ViewChoices {
            panel: debug.panel.get(),
            layout: display.layout.get(),
            look: display.look.get(),
            field: display.field.get(),
            marks_cut: self.cluster().marks_cut.get(),
            speed: self.playback().speed.get(),
            presenting: self.teaching().presenting.get(),
            breakpoints: debug.breakpoints.get(),
            questions: debug.questions.get(),
            stepping: debug.stepping.get(),
            counts_lines: debug.counts_lines.get(),
            against: debug.against.get(),
            baseline: self.cluster().baseline.get(),
            exercise_form: self.teaching().exercise_form.get(),
        };
        TabState { overflow, view: serde_json::to_string(&view).expect("the choices are plain data") }
    }

    pub(super) fn restore_tab_state(self, tab: &TabState) {
        let Ok(view) = serde_json::from_str::<ViewChoices>(&tab.view) else { return };
        let (display, debug) = (self.display(), self.debug());
        debug.panel.set(view.panel);
        display.layout.set(view.layout);
        display.look.set(view.look);
        display.field.set(view.field);
        self.cluster().marks_cut.set(view.marks_cut);
        self.playback().speed.set(view.speed);
        self.teaching().presenting.set(view.presenting);
        debug.breakpoints.set(view.breakpoints);
        debug.questions.set(view.questions);
        debug.stepping.set(view.stepping);
        debug.counts_lines.set(view.counts_lines);
        debug.against.set(view.against);
        self.cluster().baseline.set(view.baseline);
        self.teaching().exercise_form.set(view.exercise_form);
    }
}
