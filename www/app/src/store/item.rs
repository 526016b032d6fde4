//! One thing that the user made or opened. This is a stored format, which `docs/page.md` describes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_scenario::{GraphText, ScenarioFile};
use superstep_wire::{ProgramText, abridged};

pub(super) const VERSION: u32 = 2;

/// When the item was made, in milliseconds, or a little later if that id was taken.
pub type ItemId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemKind {
    Program,
    /// A graph from the editor, as node-link JSON.
    Drawing,
    /// A graph that was opened or pasted, byte for byte.
    GraphFile,
    /// As a METIS partition file.
    Partition,
    /// As a scenario file.
    Exercise,
    /// As Markdown.
    Lesson,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Item {
    #[serde(skip)]
    pub id: ItemId,
    #[serde(skip)]
    pub saving: SaveState,
    pub version: u32,
    pub kind: ItemKind,
    pub name: String,
    /// In milliseconds.
    pub changed_at: u64,
    /// Equal for equal contents.
    pub digest: String,
    /// Of a graph or a partition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertices: Option<usize>,
    /// Of a partition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workers: Option<usize>,
    /// How a graph file is read. Its `text` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_as: Option<GraphText>,
    /// 1 for a program of version 1, until it has been rewritten.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_version: Option<u32>,
    /// The key that a version-1 address has for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_key: Option<String>,
    /// `None` if the contents are in IndexedDB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SaveState {
    #[default]
    Saved,
    Writing,
    /// It is only in this tab's memory.
    Failed(StorageFailure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageFailure {
    Full,
    Blocked,
}

/// FNV-1a, which is the same in every release, and the length.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    std::hash::Hasher::write(&mut hasher, bytes.as_ref());
    format!("{:016x}-{}", std::hash::Hasher::finish(&hasher), bytes.as_ref().len())
}

impl Item {
    pub fn new(kind: ItemKind, name: &str, text: &str) -> Self {
        Self {
            id: 0,
            saving: SaveState::Writing,
            version: VERSION,
            kind,
            name: name.to_owned(),
            changed_at: js_sys::Date::now() as u64,
            digest: digest(text),
            vertices: None,
            workers: None,
            read_as: None,
            text_version: None,
            kept_key: None,
            text: Some(text.into()),
        }
    }

    pub fn partition(name: &str, worker_of: &[u16], workers: usize) -> Self {
        let text: String = worker_of.iter().map(|worker| format!("{worker}\n")).collect();
        Self { vertices: Some(worker_of.len()), workers: Some(workers), ..Self::new(ItemKind::Partition, name, &text) }
    }

    /// Named after its prompt. `None` if the scenario has no exercise.
    pub fn exercise(scenario: &ScenarioFile) -> Option<Self> {
        let title = scenario.exercise.as_ref()?.prompt.trim().lines().next().unwrap_or("Exercise");
        Some(Self::new(ItemKind::Exercise, &abridged(title, 40), &scenario.as_set().write()))
    }

    /// Named after its first heading.
    pub fn lesson(markdown: &str) -> Self {
        let title = markdown.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or("Lesson");
        Self::new(ItemKind::Lesson, &abridged(title.trim(), 40), markdown)
    }

    /// `None` for any other kind of item.
    pub fn program(&self) -> Option<ProgramText> {
        let text = self.text.as_deref().filter(|_| self.kind == ItemKind::Program)?;
        Some(ProgramText { file: self.name.clone(), text: text.to_owned() })
    }

    /// The name of a file that holds it, and that the page opens again.
    pub fn file_name(&self) -> String {
        let extension = match self.kind {
            ItemKind::Program | ItemKind::GraphFile => "",
            ItemKind::Drawing | ItemKind::Exercise => ".json",
            ItemKind::Partition => ".part",
            ItemKind::Lesson => ".md",
        };
        format!("{}{extension}", self.name)
    }
}
