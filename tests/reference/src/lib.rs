//! Random programs, and a naive interpreter that the engine, the language and the cluster are held to.

mod agreement;
mod interpreter;
mod recipe;

pub use agreement::{assert_agrees, config, options};
pub use recipe::{Action, MASTER_HALTS_AT, Recipe, cases};
