//! Vertex ids, and the order that they put vertices in.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_base::Value;

/// A vertex's id. In one graph, all are integers or all are text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Id {
    Int(i64),
    Text(Arc<str>),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        match id {
            Id::Int(int) => Self::Int(int),
            Id::Text(text) => Self::Text(text),
        }
    }
}

/// The integer that `name` spells, if it spells it in the one plain way.
pub fn plain_integer(name: &str) -> Option<i64> {
    let plain = name == "0" || matches!(name.strip_prefix('-').unwrap_or(name).as_bytes(), [b'1'..=b'9', ..]);
    if plain { name.parse().ok() } else { None }
}

/// A graph's ids, ascending.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Names {
    Ints(Vec<i64>),
    Texts(Vec<Arc<str>>),
}

impl Names {
    pub fn count(&self) -> usize {
        match self {
            Self::Ints(ints) => ints.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn id(&self, position: usize) -> Id {
        match self {
            Self::Ints(ints) => Id::Int(ints[position]),
            Self::Texts(texts) => Id::Text(texts[position].clone()),
        }
    }

    /// The position of the vertex that a person would call `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        match self {
            Self::Ints(_) => self.find_int(plain_integer(name.trim())?),
            Self::Texts(_) => self.find_text(name.trim()),
        }
    }

    /// How many come before `id`, which need not be among them.
    pub fn count_below(&self, id: &Id) -> usize {
        match (self, id) {
            (Self::Ints(ints), Id::Int(int)) => ints.partition_point(|other| other < int),
            (Self::Texts(texts), Id::Text(text)) => texts.partition_point(|other| other < text),
            (Self::Ints(ints), Id::Text(_)) => ints.len(),
            (Self::Texts(_), Id::Int(_)) => 0,
        }
    }

    /// Whether these are texts that a file would give as integers.
    pub fn look_like_integers(&self) -> bool {
        matches!(self, Self::Texts(texts) if texts.iter().all(|text| plain_integer(text).is_some()))
    }

    pub fn find_int(&self, int: i64) -> Option<usize> {
        let Self::Ints(ints) = self else { return None };
        // Most files number their vertices without gaps.
        let guess = int.wrapping_sub(*ints.first()?) as usize;
        if ints.get(guess) == Some(&int) { Some(guess) } else { ints.binary_search(&int).ok() }
    }

    pub fn find_text(&self, text: &str) -> Option<usize> {
        let Self::Texts(texts) = self else { return None };
        texts.binary_search_by(|other| (**other).cmp(text)).ok()
    }
}

#[test]
fn only_plain_whole_numbers_are_integers() {
    assert_eq!(["0", "7", "-7"].map(plain_integer), [Some(0), Some(7), Some(-7)]);
    assert_eq!(["007", "+7", "-0", "7.0", "", "9223372036854775808"].map(plain_integer), [None; 6]);
}
