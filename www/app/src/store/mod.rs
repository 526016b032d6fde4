//! The user's things: drafts, graphs, partitions, exercises and lessons, shared by all tabs of a browser.
//!
//! Invariant: only [`Store::delete`] removes an item, and an item is overwritten only by an edit of the very contents that
//! it holds. An edit of anything else, such as a version that another tab has replaced, makes a new item.

mod backend;
pub mod drawing;
mod item;
mod migration;

use std::collections::HashMap;

use leptos::ev;
use leptos::prelude::*;
use superstep_scenario::GraphText;
use superstep_wire::{Error, Result};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::browser::{bytes_of, file_of, text_of};

pub use self::backend::{get as preference, set as set_preference};
pub use self::item::{Item, ItemId, ItemKind, SaveState, StorageFailure, digest};

/// `localStorage` holds about 5 MB in all. Longer contents go to IndexedDB, except programs, which menus read at once.
const MOST_INLINE_BYTES: usize = 32_000;
/// A larger file is told from others by its size and its date, since reading it all would hold the page up.
const MOST_DIGESTED_MEGABYTES: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Store {
    items: RwSignal<Vec<Item>>,
    /// Contents that are on their way to IndexedDB, or that it refused.
    unwritten: StoredValue<HashMap<ItemId, File>, LocalStorage>,
}

impl Store {
    /// A store that lists only what this page puts in it.
    pub fn write_only() -> Self {
        Self { items: RwSignal::default(), unwritten: StoredValue::default() }
    }

    /// Lists all that the browser holds, and follows what other tabs do to it.
    pub fn open() -> Self {
        let store = Self::write_only();
        store.items.set(backend::read_records());
        migration::move_drafts(store);
        window_event_listener(ev::storage, move |event| match event.key() {
            Some(key) => backend::id_in(&key).into_iter().for_each(|id| store.refresh(id)),
            None => store.items.write().retain(|item| item.saving != SaveState::Saved),
        });
        store
    }

    /// The last changed comes first.
    pub fn list(self, wanted: impl Fn(&Item) -> bool) -> Vec<Item> {
        let mut found: Vec<Item> = self.items.read().iter().filter(|item| wanted(item)).cloned().collect();
        found.sort_by_key(|item| std::cmp::Reverse((item.changed_at, item.id)));
        found
    }

    pub fn get(self, id: ItemId) -> Option<Item> {
        self.items.read().iter().find(|item| item.id == id).cloned()
    }

    /// The item with these contents.
    pub fn find(self, kind: ItemKind, digest: &str) -> Option<Item> {
        untrack(|| self.list(|item| item.kind == kind && item.digest == digest)).into_iter().next()
    }

    /// Stores a new item, under a name that no other of its kind has.
    pub fn add(self, item: Item) -> Item {
        let name = self.free_name(item.kind, &item.name);
        self.write(Item { id: self.free_id(), name, ..item }, None)
    }

    /// As [`Self::add`], unless these contents are there already.
    pub fn add_once(self, item: Item) -> Item {
        self.find(item.kind, &item.digest).unwrap_or_else(|| self.add(item))
    }

    /// Stores `new` in place of `old`, or beside it if `old` is no longer what the browser holds.
    pub fn replace(self, old: Option<Item>, new: Item) -> Item {
        // The event that tells of another tab's change may not have come yet.
        old.iter().filter(|old| old.saving == SaveState::Saved).for_each(|old| self.refresh(old.id));
        match old.and_then(|old| untrack(|| self.get(old.id)).filter(|now| now.digest == old.digest)) {
            Some(Item { id, name, kept_key, .. }) => {
                // An exercise is named after its prompt, which may be what was edited.
                let name = if new.kind == ItemKind::Exercise { new.name.clone() } else { name };
                self.write(Item { id, name, kept_key, ..new }, None)
            }
            None => self.add(new),
        }
    }

    /// Stores a graph file, or takes note of how one that is there already is now read.
    pub async fn add_graph_file(self, file: File, read_as: GraphText, vertices: Option<usize>) -> Item {
        let digest = match bytes_of(&file, MOST_DIGESTED_MEGABYTES).await {
            Ok(bytes) => digest(bytes),
            Err(_) => format!("{}-{}", file.last_modified(), file.size()),
        };
        let is_same =
            |item: &Item| item.kind == ItemKind::GraphFile && item.name == file.name() && item.digest == digest;
        if let Some(same) = untrack(|| self.list(is_same)).pop() {
            return self.set_reading(same, read_as, vertices);
        }
        let item = Item::new(ItemKind::GraphFile, &file.name(), "");
        self.write(
            Item { id: self.free_id(), digest, vertices, read_as: Some(read_as), text: None, ..item },
            Some(file),
        )
    }

    pub fn set_reading(self, item: Item, read_as: GraphText, vertices: Option<usize>) -> Item {
        let changed = Item { read_as: Some(read_as), vertices, ..item.clone() };
        if changed == item { item } else { self.write(changed, None) }
    }

    pub fn delete(self, id: ItemId) {
        self.items.write().retain(|item| item.id != id);
        self.unwritten.write_value().remove(&id);
        spawn_local(async move {
            backend::delete(id).await;
            // There may be room for them now.
            for item in untrack(|| self.list(|item| matches!(item.saving, SaveState::Failed(_)))) {
                self.write(item, None);
            }
        });
    }

    pub async fn file(self, item: &Item) -> Result<File> {
        let at_hand = item.text.as_ref().map(|text| file_of(&item.name, text));
        match at_hand.or_else(|| self.unwritten.read_value().get(&item.id).cloned()) {
            Some(file) => Some(file),
            None => backend::read_file(item.id).await,
        }
        .ok_or_else(|| Error::input(format!("this browser no longer has the contents of {}", item.name)))
    }

    pub async fn text(self, item: &Item) -> Result<String> {
        match &item.text {
            Some(text) => Ok(text.to_string()),
            None => text_of(&self.file(item).await?, f64::INFINITY).await,
        }
    }

    pub fn free_name(self, kind: ItemKind, name: &str) -> String {
        let numbered = |number: usize| match name.strip_suffix(".py") {
            Some(stem) if kind == ItemKind::Program => format!("{stem}-{number}.py"),
            _ => format!("{name} {number}"),
        };
        let items = self.items.read_untracked();
        let is_free = |name: &String| items.iter().all(|item| item.kind != kind || item.name != *name);
        [name.to_owned()].into_iter().chain((2..).map(numbered)).find(is_free).unwrap_or_default()
    }

    fn is_taken(self, id: ItemId) -> bool {
        untrack(|| self.get(id)).is_some() || backend::has_record(id)
    }

    fn free_id(self) -> ItemId {
        (js_sys::Date::now() as ItemId..).find(|id| !self.is_taken(*id)).unwrap_or_default()
    }

    /// Lists the item at once. With no `file` and no text, its contents stay as they are.
    fn write(self, item: Item, file: Option<File>) -> Item {
        let id = item.id;
        if let Some(file) = self.begin_write(item, file) {
            spawn_local(self.write_contents(id, file));
        }
        untrack(|| self.get(id)).expect("it has just been listed")
    }

    /// Does all that is synchronous, and returns the contents if they are still to be written.
    fn begin_write(self, mut item: Item, file: Option<File>) -> Option<File> {
        let long = item.text.take_if(|text| item.kind != ItemKind::Program && text.len() > MOST_INLINE_BYTES);
        match file.or(long.map(|text| file_of(&item.name, &text))) {
            Some(file) => _ = self.unwritten.write_value().insert(item.id, file),
            None if item.text.is_some() => _ = self.unwritten.write_value().remove(&item.id),
            None => {}
        }
        let unwritten = self.unwritten.read_value().get(&item.id).cloned();
        item.saving = match unwritten {
            Some(_) => SaveState::Writing,
            None => backend::write_record(&item).map_or_else(SaveState::Failed, |()| SaveState::Saved),
        };
        self.put_in_list(item);
        unwritten
    }

    /// The record follows the contents, so that no tab lists an item that it cannot read.
    async fn write_contents(self, id: ItemId, file: File) {
        let written = backend::write_file(id, &file).await;
        let is_latest = self.unwritten.read_value().get(&id) == Some(&file);
        let Some(item) = untrack(|| self.get(id)).filter(|_| is_latest) else { return };
        let written = written.and_then(|()| backend::write_record(&item));
        if written.is_ok() {
            self.unwritten.write_value().remove(&id);
        }
        self.put_in_list(Item { saving: written.map_or_else(SaveState::Failed, |()| SaveState::Saved), ..item });
    }

    fn put_in_list(self, item: Item) {
        self.items.update(|items| {
            items.retain(|other| other.id != item.id);
            items.push(item);
        });
    }

    /// Reads one record again. A version that this tab could not store stays, as an item of its own.
    fn refresh(self, id: ItemId) {
        let (listed, stored) = (untrack(|| self.get(id)), backend::read_record(id));
        if listed == stored {
            return;
        }
        if let Some(unsaved) = listed.filter(|item| item.saving != SaveState::Saved) {
            let file = self.unwritten.write_value().remove(&id);
            self.write(Item { id: self.free_id(), name: self.free_name(unsaved.kind, &unsaved.name), ..unsaved }, file);
        }
        self.items.update(|items| {
            items.retain(|item| item.id != id);
            items.extend(stored);
        });
    }
}
