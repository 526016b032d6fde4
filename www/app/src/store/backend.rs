//! Where items are written: a record for each in `localStorage`, and large contents in IndexedDB.
//!
//! `localStorage` is synchronous, so an edit is stored before a reload can come, and it tells other tabs of each change.

use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use web_sys::{File, Storage};

use super::item::{Item, ItemId, StorageFailure, VERSION};

const PREFIX: &str = "superstep.item.";

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = writeFile, catch)]
    async fn put_file(key: &str, file: &File) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = readFile, catch)]
    async fn get_file(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = deleteFile, catch)]
    async fn delete_file(key: &str) -> Result<JsValue, JsValue>;
}

fn failure(error: JsValue) -> StorageFailure {
    let is_full = error.dyn_ref::<js_sys::Error>().is_some_and(|error| error.name() == "QuotaExceededError");
    if is_full { StorageFailure::Full } else { StorageFailure::Blocked }
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    local()?.get_item(key).ok()?
}

/// `None` removes the key.
pub fn set(key: &str, value: Option<&str>) -> Result<(), StorageFailure> {
    let storage = local().ok_or(StorageFailure::Blocked)?;
    value.map_or_else(|| storage.remove_item(key), |value| storage.set_item(key, value)).map_err(failure)
}

/// The ids in the keys that start with `prefix`.
pub(super) fn ids_under(prefix: &str) -> Vec<ItemId> {
    let Some(storage) = local() else { return Vec::new() };
    let id = |index| storage.key(index).ok()??.strip_prefix(prefix)?.parse().ok();
    (0..storage.length().unwrap_or(0)).filter_map(id).collect()
}

pub(super) fn id_in(key: &str) -> Option<ItemId> {
    key.strip_prefix(PREFIX)?.parse().ok()
}

pub(super) fn has_record(id: ItemId) -> bool {
    get(&format!("{PREFIX}{id}")).is_some()
}

/// A record that is damaged, or of a later version, is left in storage unread.
pub(super) fn read_record(id: ItemId) -> Option<Item> {
    let item: Item = serde_json::from_str(&get(&format!("{PREFIX}{id}"))?).ok()?;
    (item.version == VERSION).then_some(Item { id, ..item })
}

pub(super) fn read_records() -> Vec<Item> {
    ids_under(PREFIX).into_iter().filter_map(read_record).collect()
}

pub(super) fn write_record(item: &Item) -> Result<(), StorageFailure> {
    set(&format!("{PREFIX}{}", item.id), Some(&serde_json::to_string(item).expect("an item is plain data")))
}

pub(super) async fn write_file(id: ItemId, file: &File) -> Result<(), StorageFailure> {
    put_file(&id.to_string(), file).await.map(drop).map_err(failure)
}

pub(super) async fn read_file(id: ItemId) -> Option<File> {
    get_file(&id.to_string()).await.ok()?.dyn_into().ok()
}

/// Storage that refuses this has nothing to delete.
pub(super) async fn delete(id: ItemId) {
    _ = set(&format!("{PREFIX}{id}"), None);
    _ = delete_file(&id.to_string()).await;
}
