//! What a program's text declares.

use serde::{Deserialize, Serialize};
use superstep_base::Value;

/// The way in which a program is split into functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Model {
    /// `compute`.
    #[default]
    Pregel,
    /// `gather`, `merge`, `apply` and `scatter`.
    Gas,
    /// `vprog`, `send_msg` and `merge_msg`.
    Graphx,
    /// `main`, which each processor runs once.
    Processors,
}

/// A function at the top of the file, and its lines, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// The line of its `def`.
    pub first: usize,
    pub last: usize,
}

/// What a program's text declares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// `PARAMS`, with their defaults.
    pub params: Vec<(String, Value)>,
    /// `merge` and `merge_msg` count as one. Switching those off changes the counts alone.
    pub has_combiner: bool,
    pub has_output: bool,
    pub undirected: bool,
    /// Whether a call can behave differently in two supersteps that start from the same state.
    pub reads_superstep: bool,
    pub reads_random: bool,
    /// Whether the text might read an edge's weight. It errs towards yes.
    pub reads_weights: bool,
    pub model: Model,
    /// False for a processor program that mentions neither `graph` nor `owner`.
    pub reads_graph: bool,
    /// Whether `w` is the number of statements run, as it is for a processor program that never mentions `work`.
    pub counts_statements: bool,
    /// In the order of the text.
    pub functions: Vec<Function>,
    /// The lines on which a statement inside a function starts, ascending. A docstring is no statement.
    pub statement_lines: Vec<usize>,
}

impl Outline {
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().rfind(|function| function.name == name)
    }
}
