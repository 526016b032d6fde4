//! What a processor holds, and the ways in which it communicates.

use serde::{Deserialize, Serialize};
use superstep_base::{TracebackFrame, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TransferKind {
    Put,
    /// The request, which weighs nothing.
    Get,
    /// What a list's owner sends back for a get.
    Reply,
    Send,
}

impl TransferKind {
    /// The method of `bsp` that it comes from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Put => "put",
            Self::Get | Self::Reply => "get",
            Self::Send => "send",
        }
    }
}

/// A processor that waits at `sync()`, has ended, or has not begun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcessorContents {
    /// Its open calls with their locals, outermost first.
    pub calls: Vec<TracebackFrame>,
    /// In the order in which they were first registered.
    pub lists: Vec<ListContents>,
}

/// The start of a registered list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListContents {
    pub name: String,
    pub length: usize,
    /// If its items are lists of one length, that length, and how many of each row's items are among the cells.
    pub columns: Option<(usize, usize)>,
    /// Its first items, or its first rows one after another. What is neither a number nor `None` is text, in brief.
    pub cells: Vec<Value>,
}

/// One item of a registered list, or one item of that item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListCell {
    pub list: String,
    pub index: usize,
    pub column: Option<usize>,
}

impl std::fmt::Display for ListCell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}[{}]", self.list, self.index)?;
        self.column.map_or(Ok(()), |column| write!(f, "[{column}]"))
    }
}
