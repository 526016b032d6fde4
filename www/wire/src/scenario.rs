//! All that decides a run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_formats::ReadOptions;
use superstep_graph::Sketch;
use superstep_model::Options;
use superstep_partition::Partition;

/// More could not be told apart in a drawing.
pub const MAX_WORKERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub graph: GraphChoice,
    pub program: ProgramText,
    /// As typed. Those that the program lacks are ignored, since an edit can remove one at any time.
    pub params: Vec<(String, String)>,
    pub options: Options,
}

impl Scenario {
    /// A partition that was made for another graph is given up.
    pub fn set_graph(&mut self, graph: GraphChoice) {
        let vertices = |graph: &GraphChoice| {
            let drawn = graph.drawn.iter().flat_map(|sketch| &sketch.vertices).map(|vertex| vertex.name.clone());
            let mut read = graph.read.clone();
            read.directed = None;
            (graph.name.clone(), graph.file, read, drawn.collect::<Vec<_>>())
        };
        let is_another = vertices(&self.graph) != vertices(&graph);
        if is_another && matches!(self.options.partition, Partition::Explicit(_)) {
            self.options.partition = Partition::default();
        }
        self.graph = graph;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphChoice {
    /// A built-in graph's name, or a file's.
    pub name: String,
    /// The key under which the file was handed to the host.
    pub file: Option<u32>,
    /// A graph that the page holds itself.
    pub drawn: Option<Arc<Sketch>>,
    /// Only its direction counts for a built-in graph.
    pub read: ReadOptions,
}

impl GraphChoice {
    pub fn built_in(name: &str) -> Self {
        Self { name: name.to_owned(), file: None, drawn: None, read: ReadOptions::default() }
    }

    pub fn drawing(name: &str, sketch: Sketch) -> Self {
        Self { drawn: Some(Arc::new(sketch)), ..Self::built_in(name) }
    }

    pub fn is_built_in(&self) -> bool {
        self.file.is_none() && self.drawn.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramText {
    pub file: String,
    pub text: String,
}
