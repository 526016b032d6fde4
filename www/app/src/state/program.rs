//! Choosing and editing the program. No edit is ever lost: the first one turns any text into a draft of its own.

use leptos::prelude::*;
use superstep_scenario::{CATALOGUE, Entry};
use superstep_wire::{GraphChoice, Options, ProgramText};

use super::drafts::{self, ProgramDraft};
use super::{App, Position};

/// Each with its title, its file's name and its text.
pub const TEMPLATES: [(&str, &str, &str); 4] = [
    ("Empty program", "my-program.py", include_str!("../../templates/empty.py")),
    ("Send and count", "in-degree.py", include_str!("../../templates/in-degree.py")),
    ("Aggregator and master", "rumour.py", include_str!("../../templates/rumour.py")),
    ("Change the graph", "reshape.py", include_str!("../../templates/reshape.py")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramOrigin {
    /// An index into the catalogue.
    Catalogue(usize),
    Draft(u64),
    /// It came with a scenario, and is stored only once it has been edited.
    Given,
}

impl ProgramOrigin {
    pub const FIRST: Self = Self::Catalogue(0);

    pub fn entry(self) -> Option<&'static Entry> {
        if let Self::Catalogue(index) = self { CATALOGUE.get(index) } else { None }
    }

    /// The graph that shows the program off.
    pub(super) fn default_graph(self) -> &'static str {
        self.entry().unwrap_or(&CATALOGUE[0]).graph
    }

    pub fn program(self, drafts: &[ProgramDraft]) -> Option<ProgramText> {
        match self.entry() {
            Some(entry) => Some(ProgramText { file: format!("{}.py", entry.name), text: entry.text.to_owned() }),
            None => drafts.iter().find(|draft| self == Self::Draft(draft.id)).map(|draft| draft.program.clone()),
        }
    }
}

impl App {
    pub fn choose_program(self, origin: ProgramOrigin) {
        let Some(program) = self.drafts().with_untracked(|drafts| origin.program(drafts)) else { return };
        self.show_program(origin, program.clone());
        self.remember_origin();
        self.go(Position::START);
        self.change(|scenario| {
            scenario.program = program;
            scenario.params.retain(|(name, _)| name == "source");
            // A lesson may have lowered it, for a program that never ends.
            scenario.options.max_supersteps = scenario.options.max_supersteps.max(Options::default().max_supersteps);
            if origin.entry().is_some() && !self.chose_graph().get_value() {
                scenario.set_graph(GraphChoice::built_in(origin.default_graph()));
                scenario.params.clear();
            }
        });
    }

    /// Puts a draft in the editor, and leaves the rest of the scenario as it is.
    pub(super) fn open_draft(self, id: u64) {
        let Some(program) = ProgramOrigin::Draft(id).program(&self.drafts().read_untracked()) else { return };
        self.show_program(ProgramOrigin::Draft(id), program.clone());
        self.change(|scenario| scenario.program = program);
    }

    pub(super) fn show_program(self, origin: ProgramOrigin, program: ProgramText) {
        self.origin().set(origin);
        self.display().field.set(None);
        self.display().look.set(None);
        self.debug().forget_lines();
        self.as_opened().set(program);
        self.opened().notify();
    }

    pub fn new_program(self, file: &str, text: &str) {
        self.choose_program(ProgramOrigin::Draft(self.add_draft(file, text).id));
    }

    pub fn edit(self, text: String) {
        let file = self.scenario().with_untracked(|scenario| scenario.program.file.clone());
        let draft = match self.origin().get_untracked() {
            ProgramOrigin::Draft(id) => self.keep(ProgramDraft { id, program: ProgramText { file, text } }),
            ProgramOrigin::Catalogue(_) | ProgramOrigin::Given => {
                self.display().look.set(Some(untrack(|| self.look())));
                let draft = self.add_draft(&format!("my-{}", file.trim_start_matches("my-")), &text);
                self.origin().set(ProgramOrigin::Draft(draft.id));
                self.remember_origin();
                draft
            }
        };
        self.connection().typed.set_value(true);
        self.change(|scenario| scenario.program = draft.program);
    }

    pub fn delete_draft(self, id: u64) {
        drafts::remove(id);
        self.drafts().update(|drafts| drafts.retain(|draft| draft.id != id));
        self.choose_program(ProgramOrigin::FIRST);
    }

    pub fn set_param(self, name: &str, value: &str) {
        self.change(|scenario| {
            scenario.params.retain(|(other, _)| other != name);
            scenario.params.extend((!value.trim().is_empty()).then(|| (name.to_owned(), value.trim().to_owned())));
        });
    }

    fn remember_origin(self) {
        drafts::set_last_open(if let ProgramOrigin::Draft(id) = self.origin().get_untracked() {
            Some(id)
        } else {
            None
        });
    }

    fn add_draft(self, file: &str, text: &str) -> ProgramDraft {
        let all = self.drafts().get_untracked();
        let stem = file.strip_suffix(".py").unwrap_or(file);
        let mut names = [file.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}-{n}.py")));
        let file = names.find(|name| all.iter().all(|draft| draft.program.file != *name)).unwrap_or_default();
        let id = all.iter().map(|draft| draft.id.saturating_add(1)).fold(js_sys::Date::now() as u64, u64::max);
        self.keep(ProgramDraft { id, program: ProgramText { file, text: text.to_owned() } })
    }

    fn keep(self, draft: ProgramDraft) -> ProgramDraft {
        if drafts::store(&draft).is_none() {
            self.report("this browser will not store your program. Save it as a file before you leave the page");
        }
        self.drafts().update(|all| match all.iter_mut().find(|other| other.id == draft.id) {
            Some(other) => *other = draft.clone(),
            None => all.push(draft.clone()),
        });
        draft
    }
}
