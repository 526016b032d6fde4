//! Between the scenario and the store: keeping what the user makes, and opening it again.

use leptos::prelude::*;
use leptos::task::spawn_local;
use superstep_scenario::ScenarioFile;
use superstep_wire::{Error, GraphChoice, MAX_WORKERS, Partition, Result, Scenario, counted};

use super::undo::Recording;
use super::{App, LessonPlace, ProgramOrigin, graph_title};
use crate::browser::download_file;
use crate::bundle::ARCHIVE_TYPE;
use crate::migration::migrate_scenario;
use crate::store::{Item, ItemKind, SaveState, drawing};

pub(super) fn parse_partition(text: &str) -> Result<Vec<u16>> {
    let worker_of: Option<Vec<u16>> = text.lines().map(|line| line.parse().ok()).collect();
    worker_of.ok_or_else(|| Error::input("the stored partition is damaged"))
}

fn partition_item(scenario: &Scenario) -> Option<Item> {
    let Partition::Explicit(worker_of) = &scenario.options.partition else { return None };
    Some(Item::partition(&graph_title(&scenario.graph), worker_of, scenario.options.workers))
}

fn drawing_item(graph: &GraphChoice) -> Option<Item> {
    Some(drawing::item(&graph.name, graph.drawn.as_ref()?))
}

impl App {
    /// Changes the drawing or the partition by hand, in the store as on the screen.
    pub(super) fn edit_scenario(self, edit: impl FnOnce(&mut Scenario)) {
        let old = self.scenario().get_untracked();
        let mut new = old.clone();
        edit(&mut new);
        if new != old {
            self.keep_edited_graph(&old, &mut new);
            self.keep_edited_partition(&old, &new);
            self.undo_history().recording.set_value(Recording::Edit);
            self.scenario().set(new);
        }
    }

    /// The drawing takes its item's name, which is another if it could not replace the old version.
    pub(super) fn keep_edited_graph(self, old: &Scenario, new: &mut Scenario) {
        if let Some(item) = drawing_item(&new.graph).filter(|_| new.graph.drawn != old.graph.drawn) {
            new.graph.name = self.store().replace(self.stored_version(drawing_item(&old.graph)), item).name;
        }
        if new.graph.name != old.graph.name {
            untrack(|| self.keep_view());
        }
    }

    pub(super) fn keep_edited_partition(self, old: &Scenario, new: &Scenario) {
        if let Some(item) = partition_item(new).filter(|_| new.options.partition != old.options.partition) {
            match self.stored_version(partition_item(old)) {
                Some(stored) => self.store().replace(Some(stored), item),
                None => self.store().add_once(item),
            };
        }
    }

    /// The stored item with the same contents, and if there are several, the same name.
    fn stored_version(self, item: Option<Item>) -> Option<Item> {
        let Item { kind, digest, name, .. } = item?;
        untrack(|| self.store().list(|other| other.kind == kind && other.digest == digest))
            .into_iter()
            .min_by_key(|other| other.name != name)
    }

    /// Keeps the graph, the partition and the exercise of a scenario that has just been opened from a file or a link.
    pub(super) fn keep_parts_of(self, saved: &ScenarioFile) {
        let scenario = self.scenario().get_untracked();
        scenario.graph.file.into_iter().for_each(|file| self.keep_file_once_read(file));
        for item in
            [drawing_item(&scenario.graph), partition_item(&scenario), Item::exercise(saved)].into_iter().flatten()
        {
            self.store().add_once(item);
        }
    }

    /// Opens a partition that came from a file or from the store.
    pub fn open_partition(self, worker_of: Vec<u16>, workers: Option<usize>) {
        let needed = worker_of.iter().max().map_or(1, |&most| usize::from(most) + 1);
        self.change(|scenario| {
            scenario.options.workers = workers.unwrap_or(needed).max(needed).min(MAX_WORKERS);
            scenario.options.partition = Partition::Explicit(worker_of);
        });
        partition_item(&self.scenario().get_untracked()).map(|item| self.store().add_once(item));
    }

    pub fn open_item(self, item: Item) {
        spawn_local(async move {
            if let Err(error) = self.try_open_item(&item).await {
                self.notice().set(Some(error));
            }
        });
    }

    async fn try_open_item(self, item: &Item) -> Result<()> {
        let store = self.store();
        match item.kind {
            ItemKind::Program => self.choose_program(ProgramOrigin::Draft(item.id)),
            ItemKind::Lesson => self.open_lesson(&item.id.to_string(), LessonPlace::default()),
            ItemKind::Drawing => {
                let sketch = drawing::read(&store.text(item).await?)
                    .ok_or_else(|| Error::input("the stored drawing is damaged"))?;
                self.choose_graph(GraphChoice::drawing(&item.name, sketch));
            }
            ItemKind::GraphFile => {
                let read = item.read_as.clone().unwrap_or_default().options()?;
                self.choose_graph(GraphChoice { read, ..self.attach(store.file(item).await?, Some(item.id)) });
            }
            ItemKind::Exercise => {
                let saved = migrate_scenario(ScenarioFile::read(&store.text(item).await?)?).await?;
                self.teaching().close_lesson();
                untrack(|| self.open_scenario_file(&saved, None))?;
            }
            ItemKind::Partition => {
                let worker_of = parse_partition(&store.text(item).await?)?;
                if self.run().graph.get_untracked().is_some_and(|graph| graph.summary.graph.vertices != worker_of.len())
                {
                    let message = format!("this partition is for a graph of {}", counted(worker_of.len(), "vertex"));
                    return Err(Error::input(message).hint("Open that graph first.".to_owned()));
                }
                self.open_partition(worker_of, item.workers);
            }
        }
        Ok(())
    }

    pub fn download_item(self, item: Item) {
        self.downloaded().write().push(item.digest.clone());
        spawn_local(async move {
            match self.store().file(&item).await {
                Ok(file) if file.type_() == ARCHIVE_TYPE && !item.name.ends_with(".tar") => {
                    download_file(&format!("{}.tar", item.name), &file);
                }
                Ok(file) => download_file(&item.file_name(), &file),
                Err(error) => self.notice().set(Some(error)),
            }
        });
    }

    /// Those that the browser would not store, and that the user has not saved as files.
    pub fn items_at_risk(self) -> Vec<Item> {
        let downloaded = self.downloaded().get();
        self.store().list(|item| matches!(item.saving, SaveState::Failed(_)) && !downloaded.contains(&item.digest))
    }

    /// Has the browser ask before the tab is left with something that is not stored yet.
    pub(super) fn guard_unsaved(self) {
        window_event_listener(leptos::ev::beforeunload, move |event| {
            let is_writing = || !self.store().list(|item| item.saving == SaveState::Writing).is_empty();
            if untrack(|| is_writing() || !self.items_at_risk().is_empty()) {
                event.prevent_default();
            }
        });
    }
}
