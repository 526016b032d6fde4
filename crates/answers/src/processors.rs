//! The debugger's answers about processor programs.

use serde::{Deserialize, Serialize};

/// Who last wrote a cell of a registered list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellWriter {
    /// The processor that made the put, or the cell's own.
    pub pid: u32,
    pub superstep: u32,
    pub line: usize,
    pub text: String,
}
