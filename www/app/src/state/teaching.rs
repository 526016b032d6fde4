//! The open lesson or exercise, and whether the page is being presented.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use superstep_scenario::{Exercise, GraphSpec, OpenLesson, ScenarioFile};
use superstep_wire::query::PrepareLesson;
use superstep_wire::{Lesson, LessonPage, LessonStep, ProgramText, abridged};
use web_sys::UrlSearchParams;

use super::scenario_file::position_in;
use super::{App, ManualQuery, Position};
use crate::store::{Item, ItemId, ItemKind};

macro_rules! lessons {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../lessons/", $name, ".md")))),*] };
}

/// Each with its name and its Markdown, in the order of teaching.
pub const LESSONS: [(&str, &str); 14] = lessons![
    "supersteps",
    "halting",
    "shortest-paths",
    "components",
    "pagerank",
    "combiners",
    "cost",
    "partitioning",
    "failures",
    "topology",
    "gas",
    "inner-product",
    "broadcast",
    "sample-sort"
];
/// The name of a lesson from a file, until it has been read and stored. It then goes by its item's id.
const OWN: &str = "own";

/// What a teacher has filled in under "Make an exercise".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExerciseForm {
    pub prompt: String,
    pub reference: Option<ProgramText>,
    pub graphs: String,
    pub groups: bool,
    /// The tolerance, and the budgets for supersteps and cost, as typed.
    pub numbers: [String; 3],
    pub verify: String,
    /// Whether the link holds the text of the teacher's own reference.
    pub shares_reference: bool,
    /// The item that holds it, until the teacher passes it on.
    pub item: Option<ItemId>,
}

/// A step of a lesson, and whether its answer is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LessonPlace {
    pub step: usize,
    pub answered: bool,
}

#[derive(Clone, Copy, Default)]
pub struct TeachingState {
    /// The name of the lesson that is open, or is being prepared.
    pub name: RwSignal<Option<String>>,
    pub lesson: RwSignal<Option<Lesson>>,
    markdown: StoredValue<String>,
    pub place: RwSignal<LessonPlace>,
    pub preparing: RwSignal<Option<ManualQuery<PrepareLesson>>>,
    /// After a reload the address has the view, and the lesson must not set it.
    resumes: StoredValue<bool>,
    /// Whether the lesson has set the scenario yet.
    pub(super) has_shown_page: RwSignal<bool>,
    pub exercise_form: RwSignal<Option<ExerciseForm>>,
    pub exercise: RwSignal<Option<Exercise>>,
    /// The superstep that is to be predicted.
    pub predicted: RwSignal<Option<u32>>,
    pub presenting: RwSignal<bool>,
}

impl TeachingState {
    pub fn step(&self) -> Option<LessonStep> {
        self.lesson.read().as_ref()?.steps.get(self.place.get().step).cloned()
    }

    pub fn page(&self) -> Option<LessonPage> {
        self.step().map(|step| if self.place.get().answered { step.answer } else { step.question })
    }

    pub fn close_lesson(&self) {
        self.preparing.get_untracked().iter().for_each(ManualQuery::cancel);
        self.name.set(None);
        self.lesson.set(None);
        self.has_shown_page.set(false);
    }

    /// For a link or a file.
    pub fn open_lesson(&self) -> Option<OpenLesson> {
        let (name, LessonPlace { step, answered }) = (self.name.get()?, self.place.get());
        let text = LESSONS.iter().all(|(known, _)| *known != name).then(|| self.markdown.get_value());
        Some(OpenLesson { name: if text.is_some() { String::new() } else { name }, text, step: step + 1, answered })
    }

    /// For the address.
    pub(super) fn settings(&self) -> Vec<(&'static str, String)> {
        let LessonPlace { step, answered } = self.place.get();
        let all = |name| [("lesson", name), ("step", (step + 1).to_string()), ("answered", "on".into())];
        self.name.get().into_iter().flat_map(all).take(2 + usize::from(answered)).collect()
    }
}

impl App {
    pub fn open_lesson(self, name: &str, place: LessonPlace) {
        if let Some((_, markdown)) = LESSONS.iter().find(|(other, _)| *other == name) {
            return self.prepare(name, (*markdown).to_owned(), place);
        }
        let item = if name == OWN {
            self.store().move_own_lesson()
        } else {
            name.parse().ok().and_then(|id| untrack(|| self.store().get(id)))
        };
        let Some(item) = item.filter(|item| item.kind == ItemKind::Lesson) else {
            return self.report(format!("there is no lesson called `{}`", abridged(name, 40)));
        };
        self.teaching().name.set(Some(item.id.to_string()));
        self.teaching().place.set(place);
        wasm_bindgen_futures::spawn_local(async move {
            match self.store().text(&item).await {
                Ok(markdown) => self.prepare(&item.id.to_string(), markdown, place),
                Err(error) => self.notice().set(Some(error)),
            }
        });
    }

    /// Opens the lesson that a scenario holds, and leaves the view as the scenario has it.
    pub(super) fn resume_lesson_of(self, saved: &ScenarioFile) {
        let Some(OpenLesson { name, text, step, answered }) = saved.lesson.clone() else { return };
        let place = LessonPlace { step: step.saturating_sub(1), answered };
        self.teaching().resumes.set_value(true);
        match text {
            Some(text) => self.prepare(OWN, text, place),
            None if LESSONS.iter().any(|(known, _)| *known == name) => self.open_lesson(&name, place),
            None => self.report(format!("there is no lesson called `{}`", abridged(&name, 40))),
        }
    }

    pub fn open_own_lesson(self, markdown: String) {
        self.prepare(OWN, markdown, LessonPlace::default());
    }

    fn prepare(self, name: &str, markdown: String, place: LessonPlace) {
        self.teaching().lesson.set(None);
        self.teaching().markdown.set_value(markdown.clone());
        self.teaching().name.set(Some(name.to_owned()));
        self.teaching().place.set(place);
        self.teaching()
            .preparing
            .get_untracked()
            .iter()
            .for_each(|query| query.start(PrepareLesson { markdown: markdown.clone() }));
    }

    /// Goes to a place in the lesson, and sets the view that belongs to it.
    pub fn go_to_place(self, place: LessonPlace) {
        self.teaching().place.set(place);
        let shown = |page: LessonPage| self.open_scenario_file(&ScenarioFile::read(&page.scenario)?, None);
        self.notice().set(untrack(|| self.teaching().page().map(shown)).and_then(Result::err));
    }

    /// To the answer or the next step, or back. Returns whether a lesson is open.
    pub fn turn_page(self, forwards: bool) -> bool {
        let Some(steps) = self.teaching().lesson.read_untracked().as_ref().map(|lesson| lesson.steps.len()) else {
            return false;
        };
        let LessonPlace { step, answered } = self.teaching().place.get_untracked();
        if let Some(name) = untrack(|| self.following_lesson()).filter(|_| forwards && answered && step + 1 == steps) {
            self.open_lesson(name, LessonPlace::default());
            return true;
        }
        let page =
            (2 * step + usize::from(answered)).saturating_add_signed(if forwards { 1 } else { -1 }).min(2 * steps - 1);
        self.go_to_place(LessonPlace { step: page / 2, answered: page % 2 == 1 });
        true
    }

    /// The built-in one after the open one. A frame keeps to its own.
    pub fn following_lesson(self) -> Option<&'static str> {
        let open = self.teaching().name.get().filter(|_| !self.is_embedded())?;
        LESSONS.iter().map(|(name, _)| *name).skip_while(|name| *name != open).nth(1)
    }

    /// Whether what lies ahead in the run is to be guessed, and so is kept out of the page.
    pub fn hides_future(self) -> bool {
        self.awaits_answer() || self.teaching().predicted.read().is_some()
    }

    /// Whether the Workers tab would give an answer away. A lesson may ask about that tab itself.
    pub fn hides_workers(self) -> bool {
        let asked_tab = || Some(ScenarioFile::read(&self.teaching().page()?.scenario).ok()?.tab);
        self.hides_future() && asked_tab().is_none_or(|tab| tab != self.scenario_file().tab)
    }

    /// Whether the page stands as the answer of `step` would leave it.
    pub fn has_done(self, step: &LessonStep) -> bool {
        let Ok(goal) = ScenarioFile::read(&step.answer.scenario) else { return false };
        let [wanted, live] = [goal.settings(), self.scenario_file().settings()];
        let there = if self.run().end.read().is_some() {
            position_in(&goal).min(Position::after(self.run().supersteps()))
        } else {
            position_in(&goal)
        };
        let is_met = |key: &String| match key.as_str() {
            "superstep" | "beat" => self.playback().target.get() == there,
            key => {
                let of = |all: &[(&str, String)]| {
                    all.iter()
                        .filter(|(other, _)| *other == key.replace("params", "param"))
                        .map(|pair| pair.1.clone())
                        .collect::<Vec<_>>()
                };
                of(&wanted) == of(&live)
            }
        };
        !step.changes.is_empty() && self.connection().is_settled() && step.changes.iter().all(is_met)
    }

    /// Whether another program or graph has been opened than the lesson is about.
    pub fn has_left_lesson(self) -> bool {
        let Some(own) = self.teaching().page().and_then(|page| ScenarioFile::read(&page.scenario).ok()) else {
            return false;
        };
        let scenario = self.scenario().read();
        let has_graph = match own.graph() {
            GraphSpec::Named(name) => name == scenario.graph.name,
            GraphSpec::Written(_) => {
                self.connection().attached.read_value().as_ref().is_some_and(|(_, graph)| *graph == scenario.graph)
            }
        };
        !has_graph || own.program.resolve().is_ok_and(|(_, text)| text != scenario.program.text)
    }

    /// Whether a lesson waits for a prediction.
    pub fn awaits_answer(self) -> bool {
        !self.teaching().place.get().answered
            && !self.has_left_lesson()
            && self.teaching().step().is_some_and(|step| step.expected.is_some() || !step.choices.is_empty())
    }

    pub(super) fn sync_lesson(self, query: &UrlSearchParams, resumes: bool) {
        let teaching = self.teaching();
        teaching.preparing.set(Some(self.manual_query::<PrepareLesson>(move |query, lesson| match lesson {
            Ok(lesson) => {
                if teaching.name.read().as_deref() == Some(OWN) {
                    teaching.name.set(Some(self.store().add_once(Item::lesson(&query.markdown)).id.to_string()));
                }
                teaching.has_shown_page.set(true);
                let place = teaching.place.get();
                teaching.place.set(LessonPlace { step: place.step.min(lesson.steps.len() - 1), ..place });
                teaching.lesson.set(Some(Lesson::clone(&lesson)));
                if teaching.resumes.try_update_value(std::mem::take) != Some(true) {
                    self.go_to_place(teaching.place.get());
                }
            }
            Err(error) => {
                teaching.resumes.set_value(false);
                teaching.close_lesson();
                self.notice().set(Some(error));
            }
        })));
        if let Some(name) = query.get("lesson") {
            let step = query.get("step").and_then(|step| step.parse::<usize>().ok()?.checked_sub(1)).unwrap_or(0);
            teaching.resumes.set_value(resumes);
            self.open_lesson(&name, LessonPlace { step, answered: query.has("answered") });
        }
    }
}
