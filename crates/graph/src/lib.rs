//! Graphs as loaded: names, labels, edge records and adjacency arrays. A run never changes one.
//!
//! Also where graphs come from, other than files: a builder, examples, generators, petgraph, and the editor's sketch.

mod adjacency;
mod arcs;
mod builder;
mod convert;
mod examples;
mod generate;
mod graph;
mod labels;
mod limits;
mod names;
mod numbering;
mod points;
mod sketch;
mod weight;

pub use adjacency::Adjacency;
pub use arcs::{Arcs, GROUP};
pub use builder::GraphBuilder;
pub use examples::{EXAMPLES, Example};
pub use generate::{Generator, Shape};
pub use graph::{Graph, GraphSummary, ReadGraph};
pub use labels::Labels;
pub use limits::Limit;
pub use names::{Id, Names, plain_integer};
pub use points::Point;
pub use sketch::{Sketch, SketchEdge, SketchVertex};
pub use weight::{ambiguous_weight, could_group_thousands, parse_weight};
