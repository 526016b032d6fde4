//! Getting a graph: the picker, what was read from a file, and editing by hand.

mod editor;
mod menu;
mod reading;

pub use self::editor::editor;
pub use self::menu::graph_menu;
pub use self::reading::{file_summary, reading, remedies};
