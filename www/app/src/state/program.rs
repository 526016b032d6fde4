//! Choosing and editing the program. The first edit of any text makes a draft of it.

use leptos::prelude::*;
use superstep_scenario::{CATALOGUE, Entry};
use superstep_wire::{GraphChoice, Options, Partition, ProgramText};

use super::undo::Recording;
use super::{App, Position, ScalingForm};
use crate::store::{Item, ItemId, ItemKind, Store, digest, preference, set_preference};

const OPEN_DRAFT_KEY: &str = "superstep.open-draft";

/// Each with its title, its file's name and its text.
pub const TEMPLATES: [(&str, &str, &str); 5] = [
    ("Empty program", "my-program.py", include_str!("../../templates/empty.py")),
    ("Send and count", "in-degree.py", include_str!("../../templates/in-degree.py")),
    ("Aggregator and master", "rumour.py", include_str!("../../templates/rumour.py")),
    ("Change the graph", "reshape.py", include_str!("../../templates/reshape.py")),
    ("Processors", "ring.py", include_str!("../../templates/ring.py")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramOrigin {
    /// An index into the catalogue.
    Catalogue(usize),
    Draft(ItemId),
    /// It came with a scenario, and is stored only once it has been edited.
    Given,
}

impl ProgramOrigin {
    pub const FIRST: Self = Self::Catalogue(0);

    pub fn entry(self) -> Option<&'static Entry> {
        if let Self::Catalogue(index) = self { CATALOGUE.get(index) } else { None }
    }

    pub fn draft(self) -> Option<ItemId> {
        if let Self::Draft(id) = self { Some(id) } else { None }
    }

    pub(super) fn default_graph(self) -> &'static str {
        self.entry().unwrap_or(&CATALOGUE[0]).graph
    }

    pub fn program(self, store: Store) -> Option<ProgramText> {
        match self.entry() {
            Some(entry) => Some(ProgramText { file: format!("{}.py", entry.name), text: entry.text.to_owned() }),
            None => store.get(self.draft()?)?.program(),
        }
    }
}

/// The draft that was in the editor last, unless a catalogue program has been since.
pub(super) fn last_open_draft() -> Option<ItemId> {
    preference(OPEN_DRAFT_KEY)?.parse().ok()
}

impl App {
    pub fn choose_program(self, origin: ProgramOrigin) {
        let Some(program) = untrack(|| origin.program(self.store())) else { return };
        self.show_program(origin, program.clone());
        self.remember_origin();
        self.go(Position::START);
        // A study belongs to its program.
        self.cluster().scaling.set(ScalingForm::default());
        let is_dealt = !matches!(self.scenario().read_untracked().options.partition, Partition::Explicit(_));
        let starts_processors = origin.entry().is_some_and(|entry| entry.name.starts_with("bsp-"))
            && is_dealt
            && self.scenario().read_untracked().options.workers < Options::default().workers;
        self.change(|scenario| {
            scenario.program = program;
            scenario.params.retain(|(name, _)| name == "source");
            // A lesson may have lowered it, for a program that never ends.
            scenario.options.max_supersteps = scenario.options.max_supersteps.max(Options::default().max_supersteps);
            // Two processors show little, and some of these programs need a square number.
            if starts_processors {
                scenario.options.workers = Options::default().workers;
            }
            if origin.entry().is_some() && !self.chose_graph().get_value() {
                scenario.set_graph(GraphChoice::built_in(origin.default_graph()));
                scenario.params.clear();
            }
        });
    }

    /// Puts a draft in the editor, and leaves the rest of the scenario as it is.
    pub(super) fn open_draft(self, id: ItemId) {
        let Some(program) = untrack(|| ProgramOrigin::Draft(id).program(self.store())) else { return };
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
        let is_same =
            |item: &Item| item.kind == ItemKind::Program && item.name == file && item.text.as_deref() == Some(text);
        let same = untrack(|| self.store().list(is_same)).pop();
        let draft = same.unwrap_or_else(|| self.store().add(Item::new(ItemKind::Program, file, text)));
        self.choose_program(ProgramOrigin::Draft(draft.id));
        self.focus_editor().notify();
    }

    pub fn edit(self, text: String) {
        if self.origin().get_untracked().draft().is_none() {
            self.display().look.set(Some(untrack(|| self.look())));
        }
        let program = self.write_draft(&text);
        self.connection().typed.set_value(true);
        self.undo_history().recording.set_value(Recording::Edit);
        self.change(|scenario| scenario.program = program);
    }

    pub fn delete_draft(self, id: ItemId) {
        self.choose_program(ProgramOrigin::FIRST);
        self.store().delete(id);
    }

    pub fn set_param(self, name: &str, value: &str) {
        self.change(|scenario| {
            scenario.params.retain(|(other, _)| other != name);
            scenario.params.extend((!value.trim().is_empty()).then(|| (name.to_owned(), value.trim().to_owned())));
        });
    }

    /// Puts an earlier or later program back, for Undo and Redo, and returns it under the name that it now has.
    ///
    /// Typing that is undone changes its draft. With `copies_text`, the text that is left stays as a draft of its own,
    /// since Redo does not outlast the next change.
    pub(super) fn restore_program(
        self,
        origin: ProgramOrigin,
        program: ProgramText,
        is_same_draft: bool,
        copies_text: bool,
    ) -> ProgramText {
        if is_same_draft {
            let left = self.open_text_as_item();
            let program = self.write_draft(&program.text);
            if copies_text {
                self.store()
                    .add_once(Item { name: format!("{}-undone.py", left.name.trim_end_matches(".py")), ..left });
            }
            self.opened().notify();
            return program;
        }
        let is_current = origin.program(self.store()).is_some_and(|stored| stored.text == program.text);
        self.show_program(if is_current { origin } else { ProgramOrigin::Given }, program.clone());
        self.remember_origin();
        program
    }

    /// Follows what other tabs do to the open draft.
    pub(super) fn sync_draft(self) {
        let stored =
            Memo::new(move |_| self.origin().get().draft().map(|id| self.store().get(id).map(|item| item.digest)));
        Effect::new(move || {
            let Some(stored) = stored.get() else { return };
            let open = untrack(|| self.open_text_as_item());
            let is_own_text = self.last_written().read_value().as_ref() == Some(&open.digest);
            match stored {
                Some(stored) if stored == open.digest || !is_own_text => {}
                Some(_) => {
                    let program = self.write_draft(open.text.as_deref().unwrap_or_default());
                    self.undo_history().recording.set_value(Recording::Silent);
                    self.change(|scenario| scenario.program = program);
                }
                None => self.origin().set(ProgramOrigin::Given),
            }
        });
    }

    fn open_text_as_item(self) -> Item {
        let ProgramText { file, text } = self.scenario().read_untracked().program.clone();
        let stored = untrack(|| self.store().get(self.origin().get().draft()?));
        Item { text_version: stored.and_then(|item| item.text_version), ..Item::new(ItemKind::Program, &file, &text) }
    }

    /// Stores `text` as the next version of the open program. If another tab has changed that draft, this one gets a copy.
    fn write_draft(self, text: &str) -> ProgramText {
        let (open, id) = (self.open_text_as_item(), self.origin().get_untracked().draft());
        let name = if id.is_some() { open.name.clone() } else { format!("my-{}", open.name.trim_start_matches("my-")) };
        let new = Item { text_version: open.text_version, ..Item::new(ItemKind::Program, &name, text) };
        let draft = self.store().replace(
            id.and_then(|id| untrack(|| self.store().get(id))).filter(|stored| stored.digest == open.digest),
            new,
        );
        self.last_written().set_value(Some(digest(text)));
        if id != Some(draft.id) {
            self.origin().set(ProgramOrigin::Draft(draft.id));
            self.remember_origin();
            self.remark()
                .set(id.map(|_| format!("Another tab has changed {name}, so this tab's text is now {}.", draft.name)));
        }
        ProgramText { file: draft.name, text: text.to_owned() }
    }

    /// It is only a convenience, so storage that refuses it is not reported.
    fn remember_origin(self) {
        _ = set_preference(OPEN_DRAFT_KEY, self.origin().get_untracked().draft().map(|id| id.to_string()).as_deref());
    }
}
