//! Seeded, untidy graphs, each with a plain copy from which to work out answers without the engine.

use std::collections::BTreeSet;

use petgraph::graph::DiGraph;
use superstep_base::{Random, Value, test_seed};
use superstep_graph::{Graph, GraphBuilder, Id};
use superstep_model::{Options, Report};
use superstep_programs::Source;

pub struct Sample {
    /// Says which sample a failure is about.
    pub name: String,
    pub graph: Graph,
    /// Ascending. All else here names a vertex by its place in this list.
    pub ids: Vec<Id>,
    pub first_values: Vec<Option<i64>>,
    /// An undirected edge is here once each way.
    pub arcs: Vec<(usize, usize, f64)>,
    pub directed: bool,
}

/// Each mix of directed or not and of integer or text ids, sparse and dense. The last spans several of the engine's blocks.
pub fn samples() -> impl Iterator<Item = Sample> {
    let small = (0..12).map(|seed| Sample::new(seed, 5 + seed as usize, [4, 14, 45][seed as usize / 4], |_, _| true));
    [Sample::new(20, 1, 1, |_, _| true)].into_iter().chain(small).chain([Sample::new(12, 140, 260, |_, _| true)])
}

impl Sample {
    /// Loops, parallel edges and vertices without edges come up by chance, among the pairs that are `allowed`.
    pub fn new(seed: u64, vertices: usize, edges: usize, allowed: fn(usize, usize) -> bool) -> Self {
        let (directed, text) = (seed & 1 == 0, seed & 2 != 0);
        let id = |v: usize| if text { Id::Text(format!("v{v}").into()) } else { Id::Int(3 * v as i64 - 4) };
        let mut ids: Vec<Id> = (0..vertices).map(id).collect();
        ids.sort();
        let (mut random, mut builder, mut arcs) = (Random::new(test_seed(seed)), GraphBuilder::new(), Vec::new());
        for _ in 0..edges {
            let (a, b, weight) = (random.below(vertices), random.below(vertices), random.below(40) as f64 / 4.0);
            if allowed(a, b) {
                builder.edge(&ids[a].to_string(), &ids[b].to_string(), Some(weight)).unwrap();
                arcs.push((a, b, weight));
                arcs.extend((!directed && a != b).then_some((b, a, weight)));
            }
        }
        let first_values: Vec<_> =
            ids.iter().map(|_| seed.is_multiple_of(3).then(|| random.below(50) as i64)).collect();
        for (id, first) in ids.iter().zip(&first_values) {
            builder.vertex(&id.to_string(), first.map_or(Value::None, Value::Int)).unwrap();
        }
        let graph = if directed { builder.directed() } else { builder.undirected() };
        Self { name: format!("sample {seed}"), graph, ids, first_values, arcs, directed }
    }

    #[track_caller]
    pub fn run(&self, source: &Source) -> Report {
        let report = source.run(&self.graph, &Options::default()).unwrap();
        assert_eq!(report.status, superstep_model::Status::Halted, "{}", self.name);
        report
    }

    pub fn vertices(&self) -> std::ops::Range<usize> {
        0..self.ids.len()
    }

    pub fn id(&self, v: usize) -> Value {
        self.ids[v].clone().into()
    }

    pub fn place(&self, id: &Value) -> usize {
        self.vertices().find(|&v| self.id(v) == *id).unwrap()
    }

    pub fn petgraph(&self) -> DiGraph<(), f64, usize> {
        let mut graph = DiGraph::default();
        self.vertices().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(&self.arcs);
        graph
    }

    pub fn has_arc(&self, source: usize, target: usize) -> bool {
        self.arcs.iter().any(|&(a, b, _)| (a, b) == (source, target))
    }

    /// In the simple undirected graph.
    pub fn neighbors(&self, v: usize) -> BTreeSet<usize> {
        let touching = self.arcs.iter().filter(|&&(a, b, _)| (a == v) != (b == v));
        touching.map(|&(a, b, _)| a + b - v).collect()
    }

    /// The arcs that a program sees under `UNDIRECTED`, less the loops.
    pub fn both_ways(&self) -> Vec<(usize, usize, f64)> {
        let arcs = self.arcs.iter().copied().filter(|(a, b, _)| a != b);
        arcs.clone().chain(arcs.filter(|_| self.directed).map(|(a, b, weight)| (b, a, weight))).collect()
    }

    /// What each vertex is given when all split their `ranks` among their arcs, and the rank of those without any.
    pub fn spread(&self, ranks: &[f64]) -> (Vec<f64>, f64) {
        let (mut degrees, mut received) = (vec![0.0; ranks.len()], vec![0.0; ranks.len()]);
        self.arcs.iter().for_each(|&(a, ..)| degrees[a] += 1.0);
        self.arcs.iter().for_each(|&(a, b, _)| received[b] += ranks[a] / degrees[a]);
        (received, self.vertices().filter(|&v| degrees[v] == 0.0).map(|v| ranks[v]).sum())
    }
}

#[test]
fn the_samples_are_untidy() {
    for directed in [true, false] {
        let any = |has: fn(&Sample) -> bool| samples().any(|sample| sample.directed == directed && has(&sample));
        assert!(any(|sample| sample.arcs.iter().any(|(a, b, _)| a == b)), "a loop");
        assert!(
            any(|s| s.arcs.iter().map(|&(a, b, _)| (a, b)).collect::<BTreeSet<_>>().len() < s.arcs.len()),
            "a repeat"
        );
        assert!(any(|sample| sample.vertices().any(|v| sample.neighbors(v).is_empty())), "a lone vertex");
        assert!(any(|sample| matches!(sample.ids[0], Id::Text(_))), "text ids");
    }
}
