//! The graph files that this page has opened. The host holds one at a time, and the store keeps those that were read.

use std::collections::HashMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use superstep_scenario::GraphText;
use superstep_wire::GraphChoice;
use web_sys::File;

use super::App;
use crate::store::{ItemId, SaveState};

/// Each file's key is its index.
#[derive(Clone, Copy, Default)]
pub(super) struct GraphFiles {
    /// These are only handles, so all stay for Undo.
    files: StoredValue<Vec<File>, LocalStorage>,
    at_host: StoredValue<Option<u32>>,
    /// Those that go into the store if they turn out to be graphs.
    to_keep: StoredValue<Vec<u32>>,
    items: RwSignal<HashMap<u32, ItemId>>,
}

impl App {
    /// Makes a file a graph that scenarios can name. `item` is the one that it came from.
    pub(super) fn attach(self, file: File, item: Option<ItemId>) -> GraphChoice {
        let (GraphFiles { files, items, .. }, name) = (self.graph_files(), file.name());
        let key = files.read_value().len() as u32;
        files.write_value().push(file);
        items.write().extend(item.map(|item| (key, item)));
        GraphChoice { file: Some(key), ..GraphChoice::built_in(&name) }
    }

    pub(super) fn keep_file_once_read(self, key: u32) {
        if untrack(|| self.item_of_file(key)).is_none() {
            self.graph_files().to_keep.write_value().push(key);
        }
    }

    pub fn item_of_file(self, key: u32) -> Option<ItemId> {
        self.graph_files().items.read().get(&key).copied()
    }

    pub(super) fn hand_to_host(self, key: u32) {
        let GraphFiles { files, at_host, .. } = self.graph_files();
        if at_host.write_value().replace(key) != Some(key) {
            let file = files.read_value()[key as usize].clone();
            self.connection().engine.with_value(|engine| engine.iter().for_each(|engine| engine.attach(key, &file)));
        }
    }

    pub(super) fn sync_graph_files(self) {
        let (GraphFiles { files, to_keep, items, .. }, store) = (self.graph_files(), self.store());
        let graph = Memo::new(move |_| self.accepted().read().as_ref().map(|scenario| scenario.graph.clone()));
        Effect::new(move || {
            let Some(GraphChoice { name, file: Some(key), read, .. }) = graph.get() else { return };
            let vertices = self.run().graph.get_untracked().map(|graph| graph.summary.graph.vertices);
            let read_as = GraphText::new(name, String::new(), &read);
            if let Some(item) = untrack(|| store.get(self.item_of_file(key)?)) {
                store.set_reading(item, read_as, vertices);
            } else if to_keep.read_value().contains(&key) {
                to_keep.write_value().retain(|other| *other != key);
                let file = files.read_value()[key as usize].clone();
                spawn_local(async move {
                    let id = store.add_graph_file(file, read_as, vertices).await.id;
                    items.write().insert(key, id);
                });
            }
        });
        // A file on disk cannot be read again once it has been changed or moved, so the stored copy takes its place.
        let stored = Memo::new(move |_| {
            let key = graph.read().as_ref()?.file?;
            Some((key, store.get(self.item_of_file(key)?).filter(|item| item.saving == SaveState::Saved)?))
        });
        Effect::new(move || {
            let Some((key, item)) = stored.get() else { return };
            spawn_local(
                async move { _ = store.file(&item).await.map(|copy| files.write_value()[key as usize] = copy) },
            );
        });
    }
}
