//! Graphs as loaded: names, labels, attributes, edge records and adjacency arrays. A run never changes one.
//!
//! Also where graphs come from, other than files: a builder, examples, generators, petgraph, and the editor's sketch.

mod adjacency;
mod arcs;
mod attributes;
mod builder;
mod captured;
mod convert;
mod exact;
mod examples;
mod generate;
mod graph;
mod json;
mod labels;
mod limits;
mod names;
mod numbering;
mod numbers;
mod points;
mod sketch;

pub use adjacency::Adjacency;
pub use arcs::{Arcs, GROUP};
pub use attributes::{AttributeType, Attributes};
pub use builder::GraphBuilder;
pub use captured::CapturedCall;
pub use exact::{from_exact_json, to_exact_json};
pub use examples::{EXAMPLES, Example};
pub use generate::{Generator, Shape};
pub use graph::{Graph, GraphSummary, PackedGraph, ReadGraph};
pub use json::json_value;
pub use labels::Labels;
pub use limits::Limit;
pub use names::{Id, Names, plain_integer};
pub use numbers::{DecimalMark, ambiguous_weight, has_two_readings, not_a_weight};
pub use points::Point;
pub use sketch::{Sketch, SketchEdge, SketchVertex};
