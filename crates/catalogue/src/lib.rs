//! The built-in programs as text, and the names that programs are written with.
//!
//! No interpreter is needed here, so the page can list both before the engine has arrived.

mod programs;
mod ranges;
mod vocabulary;

pub use programs::{CATALOGUE, Entry, Look, entry};
pub use ranges::{ParamRange, param_range};
pub use vocabulary::{WORDS, Word, names};
