//! Writes a graph, or the results of a run.

mod cut_off;
mod messages;
mod sheet;
mod snapshot;
mod tables;
mod worksheet;

pub(crate) use self::cut_off::STATUS;
pub use self::cut_off::cut_off_note;
pub use self::messages::MessageLog;
pub use self::sheet::{write_for_clipboard, write_rows};
pub use self::snapshot::Snapshot;
pub use self::worksheet::Worksheet;
