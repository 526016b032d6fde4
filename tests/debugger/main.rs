//! The debugger, held to answers that are worked out without it.

#![cfg(feature = "cli")]

mod breakpoints;
mod command;
mod diagnosis;
mod labels;
mod models;
mod processors;
mod shrinking;
mod stepping;
mod verdicts;
mod why;

use superstep_answers::CallSite;
use superstep_base::Result;
use superstep_debug::{Debugger, History, Job};
use superstep_graph::{Graph, GraphBuilder};
use superstep_model::Options;
use superstep_programs::Source;

/// A run under the debugger.
struct Case {
    graph: Graph,
    debugger: Debugger,
    history: History,
}

impl Case {
    fn new(source: &Source, graph: &Graph) -> Self {
        Self::with(source, graph, &limited(80), 64 << 20)
    }

    fn with(source: &Source, graph: &Graph, options: &Options, budget: usize) -> Self {
        let history = History::new(source.start(graph, options).unwrap(), budget);
        Self { graph: graph.clone(), debugger: Debugger::new(source, &history).unwrap(), history }
    }

    fn slot(&self, name: &str) -> u32 {
        self.graph.position(name).unwrap() as u32
    }

    fn attempt<T>(&mut self, ask: impl FnOnce(&Debugger) -> Job<T>) -> Result<T> {
        ask(&self.debugger).finish(&mut self.history)
    }

    fn ask<T>(&mut self, ask: impl FnOnce(&Debugger) -> Job<T>) -> T {
        self.attempt(ask).unwrap()
    }
}

fn compute(vertex: u32, superstep: u32) -> CallSite {
    CallSite::Compute { vertex, superstep }
}

fn limited(max_supersteps: u32) -> Options {
    let mut options = Options::default();
    options.max_supersteps = max_supersteps;
    options
}

fn graph(name: &str) -> Graph {
    Graph::built_in(name).unwrap()
}

/// A directed graph from text such as `A B 2, B C`.
fn edges(text: &str) -> Graph {
    let mut builder = GraphBuilder::new();
    for edge in text.split(',').map(|edge| edge.split_whitespace().collect::<Vec<_>>()) {
        builder.edge(edge[0], edge[1], edge.get(2).map(|weight| weight.parse().unwrap())).unwrap();
    }
    builder.directed()
}

fn catalogue(name: &str) -> Source {
    Source::catalogue(name).unwrap()
}

/// Line 1 is the one after the opening quote.
fn program(text: &str) -> Source {
    Source::new("test.py", text.trim_start()).unwrap()
}

fn bug_path(name: &str) -> String {
    format!("{}/tests/programs/bugs/{name}.py", env!("CARGO_MANIFEST_DIR"))
}

fn bug(name: &str) -> Source {
    Source::new(name, &std::fs::read_to_string(bug_path(name)).unwrap()).unwrap()
}
