//! Compares a run with the interpreter.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use superstep_base::{Value, test_seed};
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::Options;
use superstep_partition::Partition;

use crate::Recipe;
use crate::interpreter::{Node, Reference};

/// Holds `run` bit-equal to the interpreter at every barrier.
pub fn assert_agrees(mut run: Box<dyn Simulation>, recipe: &Recipe, graph: &Graph, threads: usize) {
    let options = run.setup().options.clone();
    let mut reference = Reference::new(recipe, graph, &options);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let float = |value: &Value| value.as_f64().unwrap();
    loop {
        // Going on from a fork shows that a checkpoint holds all there is.
        run = run.fork();
        let step = pool.install(|| run.step()).map_err(|error| error.fault().vertex.clone().unwrap());
        assert_eq!(step, reference.step().map_err(|id| id.to_string()));
        if !matches!(step, Ok(Some(_))) {
            return;
        }
        let nodes = run.vertices().into_iter().map(|v| {
            let edge =
                |((target, value), origin)| (run.setup().id(target), float(&value), run.context(&[]).weight(origin));
            let edges = run.edges(v).into_iter().zip(run.edge_origins(v)).map(edge).collect();
            let inbox = run.inbox(v).iter().map(float).collect();
            (run.setup().id(v), Node { value: float(&run.value(v)), active: run.vertex_status(v).active, inbox, edges })
        });
        assert_eq!(nodes.collect::<Vec<_>>(), reference.nodes.clone().into_iter().collect::<Vec<_>>());
        let aggregates = &reference.aggregates[..3 + usize::from(recipe.extended)];
        assert_eq!(run.aggregates().iter().map(float).collect::<Vec<_>>(), aggregates);
    }
}

pub fn options() -> impl Strategy<Value = Options> {
    (prop_oneof![4 => 1..9usize, 1 => 31..35usize], any::<bool>(), prop::bool::weighted(0.8), any::<u64>()).prop_map(
        |(workers, range, combiner, seed)| {
            let partition = if range { Partition::Range } else { Partition::Hash };
            let mut options = Options::default().on_workers(workers, partition);
            (options.combiner, options.seed) = (combiner, seed);
            options
        },
    )
}

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(test_seed(2010)),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    }
}
