//! Runs a program's functions for many vertices at once.
//!
//! Each call of a batch is a *lane*, and each variable is a column with one entry for each lane. The function's tree
//! is walked once for the whole batch, so finding out what to do next, and with which types, costs nothing per vertex.
//!
//! - A column whose entries have one type is an array of bare numbers. Any other has a tag on each entry, so `None`,
//!   `inf` and integers can stand side by side. Types are those that the batch happens to have: nothing is inferred.
//! - An `if` splits the lanes, and each branch works on its own lanes alone.
//! - A loop whose turns do not depend on each other gets one lane for each turn. Any other goes in lockstep.
//! - Tuples, lists, sets, dicts and records live in a heap that is emptied after each batch.
//!
//! Invariant: a batch gives what the general interpreter would, or it stops with no effect. `None` means that
//! throughout: an error, an overflow, a limit that may be near, or something that has no column form.
//!
//! `compile` makes the `tree` from Python's syntax, and `run` walks it.

mod column;
mod compile;
mod heap;
mod item;
mod lanes;
mod ordering;
mod packing;
mod program;
mod run;
mod tree;

pub use self::program::ColumnProgram;
