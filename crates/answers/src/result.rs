//! What a run has found, in a few lines.

use serde::{Deserialize, Serialize};

/// One column of the results. A program whose results are dicts has one for each key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultColumn {
    /// Empty for a whole value.
    pub name: String,
    pub sentence: String,
    /// What the `rows` are, such as `Highest`.
    pub heading: String,
    pub rows: Vec<ResultRow>,
    /// Empty unless the values are numbers, and too many to list.
    pub histogram: Vec<HistogramBin>,
}

/// A vertex with its value, or a group with its size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultRow {
    pub label: String,
    pub amount: String,
    /// Of the largest row's amount.
    pub share: f64,
    /// The vertex, or the first of the group.
    pub slot: u32,
    pub is_group: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistogramBin {
    pub from: f64,
    /// Only the last bin holds this number itself.
    pub to: f64,
    pub count: usize,
}
