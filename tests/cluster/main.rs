//! Partitioners, failures, reruns and the cost lab, held to answers that are worked out apart from them.
#![cfg(feature = "cli")]

mod command;
mod determinism;
mod failures;
mod lab;
mod partition;
mod reference;
mod scaling;

use superstep_base::Result;
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::Options;
use superstep_partition::Partition;
use superstep_programs::Source;

fn graph(name: &str) -> Graph {
    Graph::built_in(name).unwrap()
}

fn options(workers: usize, partition: Partition) -> Options {
    let mut options = Options::default();
    (options.workers, options.partition) = (workers, partition);
    options
}

/// PageRank with this many updates.
fn pagerank(iterations: u32) -> Source {
    Source::catalogue("pagerank").unwrap().param("iterations", &iterations.to_string())
}

fn starter(source: Source, graph: &Graph) -> impl Fn(&Options) -> Result<Box<dyn Simulation>> + Send + use<> {
    let graph = graph.clone();
    move |options| source.start(&graph, options)
}

/// The page gets its data this way.
fn assert_travels<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(data: &T) {
    assert_eq!(&postcard::from_bytes::<T>(&postcard::to_stdvec(data).unwrap()).unwrap(), data);
}
