//! Scenarios as they are stored and shared: the file, the link, and the keys of an address.
//!
//! Invariant: what a release has stored opens in every later one. `tests/formats` keeps a sample of each version.

mod exercise;
mod file;
mod link;
mod schedules;
mod settings;

pub use exercise::{Budget, COMPARISONS, EXERCISES, Exercise, MOST_MARKED_GRAPHS, ReferenceResult};
pub use file::{BEATS, GraphSpec, GraphText, OpenLesson, PANELS, PartitionSpec, ProgramSpec, ScenarioFile, TABS};
pub use link::MOST_LINK_CHARACTERS;
pub use schedules::{SCHEDULE_EXAMPLES, ScheduleExample};
pub use superstep_catalogue::{CATALOGUE, Entry, WORDS};
