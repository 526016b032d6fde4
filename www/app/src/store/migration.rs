//! Moves what version 1 stored into the store. The old copy goes only once the new one is written.

use js_sys::Array;
use leptos::prelude::*;
use serde::Deserialize;
use superstep_scenario::{GraphSpec, GraphText, PartitionSpec, ProgramSpec, ScenarioFile};
use superstep_wire::Error;
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::{Item, ItemKind, SaveState, Store, backend, digest};
use crate::browser::file_of;
use crate::migration::migrate_programs;

const DRAFT_PREFIX: &str = "superstep.draft.";
/// In the tab's `sessionStorage`.
const LESSON_KEY: &str = "superstep.lesson";

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = readKept, catch)]
    async fn read_kept() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = deleteKept, catch)]
    async fn delete_kept(key: &str) -> Result<JsValue, JsValue>;
}

#[derive(Deserialize)]
struct DraftV1 {
    version: u32,
    file: String,
    text: String,
}

/// A lesson or an exercise states its own version, and is migrated each time that it opens.
fn of_version_1(item: Item) -> Item {
    Item { text_version: Some(1), ..item }
}

/// A draft keeps its id, which addresses name. That is taken if a tab of version 1 has written the draft again since.
pub(super) fn move_drafts(store: Store) {
    for id in backend::ids_under(DRAFT_PREFIX) {
        let key = format!("{DRAFT_PREFIX}{id}");
        let Some(DraftV1 { version: 1, file, text }) =
            backend::get(&key).and_then(|json| serde_json::from_str(&json).ok())
        else {
            continue;
        };
        let item = Item { id, changed_at: id, ..of_version_1(Item::new(ItemKind::Program, &file, &text)) };
        let item = if store.is_taken(id) { store.add_once(item) } else { store.write(item, None) };
        if item.saving == SaveState::Saved {
            _ = backend::set(&key, None);
        }
    }
}

impl Store {
    /// Rewrites the drafts that are still in the language of version 1. If that fails, the next visit tries again.
    pub async fn migrate_drafts(self) -> Result<(), Error> {
        let drafts = untrack(|| self.list(|item| item.kind == ItemKind::Program && item.text_version.is_some()));
        let texts = drafts.iter().map(|draft| draft.text.as_deref().unwrap_or_default().to_owned()).collect();
        for (draft, text) in drafts.into_iter().zip(migrate_programs(texts).await?) {
            if draft.saving == SaveState::Saved {
                self.refresh(draft.id);
            }
            // Another tab may have rewritten, edited or deleted it meanwhile.
            if untrack(|| self.get(draft.id)).as_ref() == Some(&draft) {
                self.write(Item { digest: digest(&text), text: Some(text.into()), text_version: None, ..draft }, None);
            }
        }
        Ok(())
    }

    /// The lesson that a version-1 address calls `own`.
    pub fn move_own_lesson(self) -> Option<Item> {
        let markdown = window().session_storage().ok()??.get_item(LESSON_KEY).ok()??;
        Some(self.add_once(Item::lesson(&markdown)))
    }

    /// Each long part of a kept scenario becomes an item, which remembers the scenario's key.
    pub async fn move_kept_scenarios(self) {
        let Ok(entries) = read_kept().await else { return };
        for entry in Array::from(&entries).iter().map(|entry| Array::from(&entry)) {
            let scenario = entry.get(2).as_string().and_then(|json| ScenarioFile::read(&json).ok());
            let Some((key, scenario)) = entry.get(0).as_string().zip(scenario) else { continue };
            let changed_at = entry.get(1).as_f64().unwrap_or_default() as u64;
            let mut is_moved = true;
            for (item, file) in parts(scenario, entry.get(3).dyn_into().ok()) {
                is_moved &= self.move_part(Item { changed_at, kept_key: Some(key.clone()), ..item }, file).await;
            }
            if is_moved {
                _ = delete_kept(&key).await;
            }
        }
    }

    /// Returns whether it is stored.
    async fn move_part(self, item: Item, file: Option<File>) -> bool {
        let is_same = |other: &Item| {
            (other.kind, &other.kept_key, other.changed_at) == (item.kind, &item.kept_key, item.changed_at)
        };
        if untrack(|| self.list(is_same)).iter().any(|other| other.saving == SaveState::Saved) {
            return true;
        }
        let id = self.free_id();
        if let Some(file) = self.begin_write(Item { id, ..item }, file) {
            self.write_contents(id, file).await;
        }
        untrack(|| self.get(id)).is_some_and(|item| item.saving == SaveState::Saved)
    }
}

fn parts(mut scenario: ScenarioFile, file: Option<File>) -> Vec<(Item, Option<File>)> {
    let (mut parts, mut graph_name) = (Vec::new(), "Partition".to_owned());
    if let Some(GraphSpec::Written(graph)) = scenario.graph.clone() {
        let item = Item::new(ItemKind::GraphFile, &graph.name, &graph.text);
        let file = file.inspect(|_| scenario.graph = None).unwrap_or_else(|| file_of(&graph.name, &graph.text));
        let digest = format!("{}-{}", file.last_modified(), file.size());
        graph_name.clone_from(&graph.name);
        parts.push((
            Item { digest, read_as: Some(GraphText { text: String::new(), ..graph }), text: None, ..item },
            Some(file),
        ));
    }
    if let PartitionSpec::Listed(worker_of) = &scenario.partition {
        // The number of workers was in the address alone.
        scenario.workers = worker_of.iter().max().map_or(1, |&most| usize::from(most) + 1);
        parts.push((Item::partition(&graph_name, worker_of, scenario.workers), None));
    }
    if let ProgramSpec::Written { file, text } = &scenario.program {
        parts.push((of_version_1(Item::new(ItemKind::Program, file, text)), None));
    }
    parts.extend(Item::exercise(&scenario).map(|item| (item, None)));
    parts
}
