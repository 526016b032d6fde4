//! Scenarios as they are stored and shared: the file, the link, and the keys of an address.
//!
//! Invariant: what a release has stored opens in every later one. `tests/formats` keeps a sample of each version.

mod file;
mod link;
mod schedules;
mod settings;

pub use file::{BEATS, Exercise, GraphSpec, GraphText, PANELS, PartitionSpec, ProgramSpec, ScenarioFile, TABS};
pub use link::MOST_LINK_CHARACTERS;
pub use schedules::{SCHEDULE_EXAMPLES, ScheduleExample};
pub use superstep_catalogue::{CATALOGUE, Entry, WORDS};
