//! The user's own programs, in the browser's storage. Each has its own key, so two tabs never overwrite each other's.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use superstep_wire::ProgramText;
use web_sys::Storage;

const PREFIX: &str = "superstep.draft.";
const OPEN: &str = "superstep.open-draft";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct ProgramDraft {
    /// When it was made, in milliseconds.
    pub id: u64,
    pub program: ProgramText,
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    version: u32,
    file: String,
    text: String,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// A draft of a later version is left in storage, unread.
pub fn load_all() -> Vec<ProgramDraft> {
    let Some(storage) = storage() else { return Vec::new() };
    let load = |index| {
        let key = storage.key(index).ok()??;
        let id = key.strip_prefix(PREFIX)?.parse().ok()?;
        let StoredDraft { version, file, text } = serde_json::from_str(&storage.get_item(&key).ok()??).ok()?;
        (version == VERSION).then_some(ProgramDraft { id, program: ProgramText { file, text } })
    };
    let mut drafts: Vec<ProgramDraft> = (0..storage.length().unwrap_or(0)).filter_map(load).collect();
    drafts.sort_by_key(|draft| draft.id);
    drafts
}

/// `None` if the browser would not keep it.
pub fn store(draft: &ProgramDraft) -> Option<()> {
    let ProgramText { file, text } = draft.program.clone();
    let json = serde_json::to_string(&StoredDraft { version: VERSION, file, text }).ok()?;
    storage()?.set_item(&format!("{PREFIX}{}", draft.id), &json).ok()
}

pub fn remove(id: u64) {
    storage().and_then(|storage| storage.remove_item(&format!("{PREFIX}{id}")).ok());
}

/// The draft that was in the editor last, unless a catalogue program has been since.
pub fn last_open() -> Option<u64> {
    storage()?.get_item(OPEN).ok()??.parse().ok()
}

pub fn set_last_open(id: Option<u64>) {
    storage().and_then(|storage| {
        id.map_or_else(|| storage.remove_item(OPEN), |id| storage.set_item(OPEN, &id.to_string())).ok()
    });
}
