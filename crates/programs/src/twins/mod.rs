//! Compiled twins of the hot catalogue programs. Each equals its text at every barrier, counts included.

mod labels;
mod max_value;
mod pagerank;
mod paths;

use superstep_base::{Result, Value};
use superstep_engine::{Inspectable, Simulation, Tuning, start_pregel};
use superstep_graph::Graph;
use superstep_model::Options;

use crate::Script;

/// A run of the twin of `script`. `None` if it has none, or if odd input leaves the text to say what happens.
pub(super) fn start(
    name: &str,
    script: &Script,
    graph: &Graph,
    options: &Options,
) -> Option<Result<Box<dyn Simulation>>> {
    fn run(twin: impl Inspectable, graph: &Graph, options: &Options) -> Option<Result<Box<dyn Simulation>>> {
        Some(start_pregel(twin, graph, options, Tuning::default()))
    }
    let number = |name| script.param(name)?.as_f64();
    let source = || graph.position(&script.param("source")?.to_string());
    let iterations = || match script.param("iterations")? {
        Value::Int(count) => u32::try_from(*count).ok(),
        Value::Float(f64::INFINITY) => Some(u32::MAX),
        _ => None,
    };
    match name {
        "max-value" => run(max_value::MaxValue::for_graph(graph)?, graph, options),
        "sssp" => run(paths::ShortestPaths::new(source()?, graph)?, graph, options),
        "bfs" => run(paths::Hops::new(source()?), graph, options),
        "wcc" => run(labels::Components(graph.clone()), graph, options),
        "label-propagation" => {
            run(labels::LabelPropagation { graph: graph.clone(), iterations: iterations()? }, graph, options)
        }
        "pagerank" | "pagerank-ldbc" => {
            let (damping, tolerance, shares_sinks) =
                (number("damping")?, number("tolerance")?, name == "pagerank-ldbc");
            run(pagerank::PageRank { iterations: iterations()?, damping, tolerance, shares_sinks }, graph, options)
        }
        _ => None,
    }
}
