//! Puts, gets and sends, and the bundles in which they travel.

use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_base::Value;
use superstep_model::TransferKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub kind: TransferKind,
    /// Whether a put's `data` is the list of its items, and not its one item.
    pub is_slice: bool,
    pub target: u16,
    /// The name of a registered list. A send has none.
    pub list: Option<Arc<str>>,
    pub offset: u32,
    /// The number of the list's items that it writes or reads.
    pub count: u32,
    pub data: Value,
    /// The line that made it, or for a reply that made the get.
    pub line: u32,
    /// How many transfers its processor had made before it in this superstep. A reply has its get's.
    pub nth: u32,
}

impl Transfer {
    pub fn list(&self) -> &str {
        self.list.as_deref().unwrap_or_default()
    }

    /// The items of the list that it writes or reads.
    pub fn range(&self) -> Range<usize> {
        self.offset as usize..(self.offset as usize).saturating_add(self.count as usize)
    }

    pub fn words(&self) -> u64 {
        if self.kind == TransferKind::Get { 0 } else { self.data.words() }
    }

    /// `parts[2]`, or `parts[2:4]`.
    pub fn place(&self) -> String {
        match self.range() {
            range if range.len() == 1 => format!("{}[{}]", self.list(), range.start),
            range => format!("{}[{}:{}]", self.list(), range.start, range.end),
        }
    }

    /// What a put writes to the item `index` of its list.
    pub fn item(&self, index: usize) -> Option<&Value> {
        let nth = self.range().contains(&index).then(|| index - self.offset as usize)?;
        if self.is_slice { self.data.items()?.get(nth) } else { Some(&self.data) }
    }
}

/// Transfers from one processor to another, in the order made. All the bundles of a sender share one list.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Transfer>", into = "Vec<Transfer>")]
pub struct Bundle {
    all: Option<Arc<Vec<Transfer>>>,
    range: Range<u32>,
}

impl Bundle {
    /// `all` is sorted by target. Gives each target's bundle.
    pub(super) fn split(all: &Arc<Vec<Transfer>>) -> impl Iterator<Item = (u16, Self)> {
        let mut end = 0;
        all.chunk_by(|a, b| a.target == b.target).map(move |same| {
            let range = end..end + same.len() as u32;
            end = range.end;
            (same[0].target, Self { all: Some(all.clone()), range })
        })
    }
}

impl Deref for Bundle {
    type Target = [Transfer];

    fn deref(&self) -> &[Transfer] {
        self.all.as_ref().map_or(&[], |all| &all[self.range.start as usize..self.range.end as usize])
    }
}

impl From<Vec<Transfer>> for Bundle {
    fn from(all: Vec<Transfer>) -> Self {
        Self { range: 0..all.len() as u32, all: Some(Arc::new(all)) }
    }
}

impl From<Bundle> for Vec<Transfer> {
    fn from(bundle: Bundle) -> Self {
        bundle.to_vec()
    }
}
