//! Graph files and exports, with one reader or writer in each file. They work on bytes, so a browser runs them too.
//!
//! Options and summaries are plain data, which the page uses. The readers and writers need the feature `io`.

#[cfg(feature = "io")]
mod cells;
mod exports;
mod options;
#[cfg(feature = "io")]
mod read;
mod summary;
#[cfg(feature = "io")]
mod write;

pub use exports::{Format, GraphExport, Table, WorksheetExport};
pub use options::{ENCODINGS, GraphFormat, ReadOptions};
#[cfg(feature = "io")]
pub use read::{
    Decoders, Sheets, WEIGHT_NAMES, are_unix_times, heads_times, is_part, load, probe_format, read, read_parts,
};
pub use summary::{Column, Columns, DirectionSource, Doubt, LoadSummary, Loaded, Reading};
#[cfg(feature = "io")]
pub use write::{MessageLog, Snapshot, Worksheet, cut_off_note, write_for_clipboard, write_rows};
