//! The open exercise: the way back to its setting, and what it keeps out of sight.

use leptos::prelude::*;
use superstep_scenario::{EXERCISES, ProgramSpec, ScenarioFile};
use superstep_wire::{Mark, ProgramText, Result};

use super::{App, Panel, embed, spec_of};

impl App {
    pub fn open_ready_exercise(self, name: &str) {
        let Some((.., text)) = EXERCISES.iter().find(|(other, ..)| *other == name) else { return };
        self.teaching().close_lesson();
        self.notice().set(ScenarioFile::read(text).and_then(|saved| self.open_scenario_file(&saved, None)).err());
    }

    /// The scenario as the teacher set it, with the exercise. `None` unless one that is marked is open.
    pub fn exercise_as_set(self) -> Option<ScenarioFile> {
        let mut saved = ScenarioFile::default();
        saved.exercise = Some(self.teaching().exercise.get().filter(|exercise| exercise.is_marked())?);
        Some(saved.as_set())
    }

    /// Opens one of the exercise's graphs with the teacher's settings, and keeps the student's program. 0 is its own.
    pub fn open_exercise_graph(self, nth: usize) {
        let open = || -> Option<Result<()>> {
            let (set, exercise) = (self.exercise_as_set()?, self.teaching().exercise.get());
            let entry = nth.checked_sub(1).and_then(|nth| exercise.as_ref()?.graphs.get(nth));
            let (origin, program) = (self.origin().get(), self.scenario().get().program);
            Some(entry.map_or(Ok(set.clone()), |entry| set.case(entry)).and_then(|mut case| {
                (case.program, case.exercise) = (spec_of(program), exercise.clone());
                self.open_scenario_file(&case, None)?;
                origin.draft().into_iter().for_each(|id| self.open_draft(id));
                Ok(())
            }))
        };
        self.notice().set(untrack(open).and_then(Result::err));
    }

    /// The student's own text stays as a draft.
    pub fn restore_starting_text(self) {
        let Some((file, text)) = untrack(|| self.exercise_as_set()).and_then(|set| set.program.resolve().ok()) else {
            return;
        };
        let program = ProgramText { file, text };
        self.show_program(super::ProgramOrigin::Given, program.clone());
        self.change(|scenario| scenario.program = program);
    }

    pub fn close_exercise(self) {
        self.teaching().exercise.set(None);
        self.debug().close(Panel::Task);
    }

    /// Whether this is the text of the open exercise's reference.
    pub fn is_reference(self, text: &str) -> bool {
        self.teaching().exercise.with(|exercise| match exercise.as_ref().and_then(|it| it.reference.as_ref()) {
            Some(named @ ProgramSpec::Named(_)) => named.resolve().is_ok_and(|(_, own)| own == text),
            Some(ProgramSpec::Written { .. }) | None => false,
        })
    }

    /// Tells the page that frames this one.
    pub fn post_mark(self, mark: &Mark, program: &ProgramText) {
        let mut message = serde_json::json!(mark.json(&program.file));
        (message["superstep"], message["text"]) = ("mark".into(), program.text.clone().into());
        embed::post(&message, "*");
    }
}
