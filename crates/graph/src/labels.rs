//! What vertices are called in a drawing, where a file gives them more than an id.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, counted, listed};

use crate::Names;

/// By position. Empty when no vertex has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels(pub(crate) Vec<Option<Arc<str>>>);

impl Labels {
    pub fn get(&self, position: usize) -> Option<&str> {
        self.0.get(position)?.as_deref()
    }

    /// How many vertices have one.
    pub fn count(&self) -> usize {
        self.0.iter().flatten().count()
    }

    /// What is drawn for a vertex: its label, or else its name.
    pub fn drawn(&self, names: &Names, position: usize) -> String {
        self.get(position).map_or_else(|| names.id(position).to_string(), str::to_owned)
    }

    /// The vertex with this name, or else the only one with this label. A label that several share is an error.
    pub fn find(&self, names: &Names, text: &str) -> Result<Option<usize>> {
        if let Some(position) = names.find(text) {
            return Ok(Some(position));
        }
        let matches: Vec<usize> = (0..self.0.len()).filter(|&v| self.get(v) == Some(text.trim())).collect();
        if matches.len() < 2 {
            return Ok(matches.first().copied());
        }
        let some = listed(matches.iter().take(3).map(|&v| format!("`{}`", names.id(v))));
        Err(Error::input(format!("{} have the label `{text}`", counted(matches.len(), "vertex")))
            .hint(format!("Give one's name. Among them are {some}.")))
    }
}

/// One line of plain text, as a label is drawn and typed.
pub(crate) fn on_one_line(label: &str) -> String {
    let words = label.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
