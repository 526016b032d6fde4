//! The catalogue's programs, each against an answer or a verifier of its own.
//! The best-known ones are in `classics`.

use std::collections::BTreeSet;

use petgraph::algo::tarjan_scc;
use superstep_base::Value;
use superstep_catalogue::CATALOGUE;
use superstep_graph::GraphBuilder;
use superstep_model::{Options, Status};

use crate::samples::{Sample, samples};
use crate::support::{assert_close, assert_says, built_in, catalogue, graph, numbers, options, values};

#[test]
fn every_showcase_halts_after_some_mail() {
    // The point of the colouring is that it never halts in sync.
    for entry in CATALOGUE.iter().filter(|entry| entry.name != "gas-coloring") {
        let report = catalogue(entry.name).run(&built_in(entry.graph), &Options::default()).unwrap();
        assert_eq!(report.status, Status::Halted, "{}", entry.name);
        assert!(report.steps.len() > 1 && report.steps.iter().any(|step| step.sent > 0), "{}", entry.name);
    }
}

#[test]
fn scc_agrees_with_tarjan() {
    for sample in samples().filter(|sample| sample.ids.len() < 100).chain([Sample::new(14, 40, 60, |_, _| true)]) {
        let mut wanted = vec![Value::None; sample.ids.len()];
        for component in tarjan_scc(&sample.petgraph()) {
            component.iter().for_each(|v| wanted[v.index()] = sample.id(component.iter().min().unwrap().index()));
        }
        assert_eq!(values(&sample.run(&catalogue("scc"))), wanted, "{}", sample.name);
    }
}

#[test]
fn pagerank_graphx_starts_at_one_and_sums_to_n() {
    for sample in samples() {
        let mut ranks = vec![1.0; sample.ids.len()];
        for _ in 0..4 {
            ranks = sample.spread(&ranks).0.iter().map(|sum| 0.15 + 0.85 * sum).collect();
        }
        let scale = ranks.len() as f64 / ranks.iter().sum::<f64>();
        let report = sample.run(&catalogue("pagerank-graphx").param("iterations", "4"));
        assert_close(&numbers(&report), &ranks.iter().map(|rank| rank * scale).collect::<Vec<_>>(), &sample.name);
    }
}

/// The ordered pairs of distinct neighbours of `v`.
fn pairs_around(sample: &Sample, v: usize) -> Vec<(usize, usize)> {
    let near = sample.neighbors(v);
    near.iter().flat_map(|&a| near.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b).collect()
}

#[test]
fn clustering_is_the_share_of_neighbour_pairs_with_an_arc() {
    for sample in samples() {
        let share = |v| {
            let pairs = pairs_around(&sample, v);
            pairs.iter().filter(|&&(a, b)| sample.has_arc(a, b)).count() as f64 / pairs.len().max(1) as f64
        };
        let wanted: Vec<_> = sample.vertices().map(share).collect();
        assert_close(&numbers(&sample.run(&catalogue("clustering"))), &wanted, &sample.name);
    }
}

#[test]
fn triangles_ignore_direction_loops_and_repeats() {
    for sample in samples() {
        let closes = |&(a, b): &(usize, usize)| a < b && (sample.has_arc(a, b) || sample.has_arc(b, a));
        let count = |v| Value::Int(pairs_around(&sample, v).into_iter().filter(closes).count() as i64);
        let wanted: Vec<_> = sample.vertices().map(count).collect();
        assert_eq!(values(&sample.run(&catalogue("triangles"))), wanted, "{}", sample.name);
    }
}

#[test]
fn k_core_is_what_peeling_leaves() {
    for (sample, k) in (1..=3).flat_map(|k| samples().map(move |sample| (sample, k))) {
        let near: Vec<_> = sample.vertices().map(|v| sample.neighbors(v)).collect();
        let mut core: BTreeSet<usize> = sample.vertices().collect();
        while let Some(&v) = core.iter().find(|&&v| near[v].intersection(&core).count() < k) {
            core.remove(&v);
        }
        let degree = |&v: &usize| (sample.ids[v].clone(), Value::Int(near[v].intersection(&core).count() as i64));
        let report = sample.run(&catalogue("k-core").param("k", &k.to_string()));
        assert_eq!(report.values, core.iter().map(degree).collect::<Vec<_>>(), "{}, k = {k}", sample.name);
    }
}

#[test]
fn the_independent_set_is_independent_and_maximal() {
    for (sample, seed) in samples().zip(0..) {
        let report = catalogue("independent-set").run(&sample.graph, &options(|o| o.seed = seed)).unwrap();
        let values = values(&report);
        for v in sample.vertices() {
            let beside_a_member = sample.neighbors(v).iter().any(|&u| values[u] == Value::Bool(true));
            assert_eq!(values[v], Value::Bool(!beside_a_member), "{}, vertex {v}", sample.name);
        }
    }
}

fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    let Value::Dict(pairs) = value else { panic!("{value} is no dict") };
    &pairs.iter().find(|(key, _)| *key == name.into()).unwrap().1
}

fn items(value: &Value) -> &[Value] {
    let (Value::List(items) | Value::Tuple(items)) = value else { panic!("{value} has no items") };
    items
}

#[test]
fn the_matching_is_mutual_and_maximal() {
    for seed in 0..12 {
        let sample = Sample::new(seed, 14, 10 + 5 * seed as usize, |a, b| (a + b) % 2 == 1);
        let report = catalogue("bipartite-matching").run(&sample.graph, &options(|o| o.seed = seed)).unwrap();
        assert_eq!(report.status, Status::Halted);
        let values = values(&report);
        let partner =
            |v: usize| Some(field(&values[v], "partner")).filter(|id| **id != Value::None).map(|id| sample.place(id));
        for v in sample.vertices() {
            let near = sample.neighbors(v);
            assert!(near.iter().all(|&u| field(&values[u], "side") != field(&values[v], "side")), "{}", sample.name);
            match partner(v) {
                Some(u) => assert!(near.contains(&u) && partner(u) == Some(v), "{}, vertex {v}", sample.name),
                None => assert!(near.iter().all(|&u| partner(u).is_some()), "{}, vertex {v}", sample.name),
            }
        }
    }
}

#[test]
fn matching_refuses_an_odd_cycle() {
    for ring in ["ring:3", "ring:9", "kite"] {
        assert_says(
            catalogue("bipartite-matching").run(&built_in(ring), &Options::default()).unwrap_err(),
            "not bipartite",
        );
    }
}

#[test]
fn semi_clusters_hold_their_vertex_and_have_the_papers_score() {
    for sample in samples().filter(|sample| sample.ids.len() < 15) {
        let (arcs, report) = (sample.both_ways(), sample.run(&catalogue("semi-clustering").param("iterations", "4")));
        for (v, clusters) in values(&report).iter().enumerate() {
            assert!((1..=3).contains(&items(clusters).len()), "{}", sample.name);
            let mut ranks = Vec::new();
            for cluster in items(clusters).iter().map(items) {
                let members: Vec<_> = items(&cluster[1]).iter().map(|id| sample.place(id)).collect();
                assert!(members.contains(&v) && members.len() <= 4 && members.is_sorted_by(|a, b| a < b));
                let weight = |inside: bool| {
                    let arcs = arcs.iter().filter(|(a, b, _)| members.contains(a) && members.contains(b) == inside);
                    arcs.map(|arc| arc.2).sum::<f64>()
                };
                let (inside, across, n) = (weight(true) / 2.0, weight(false), members.len() as f64);
                let score = if n == 1.0 { 1.0 } else { (inside - 0.2 * across) / (n * (n - 1.0) / 2.0) };
                let got = [0, 2, 3].map(|i| cluster[i].as_f64().unwrap());
                assert_close(&got, &[score, inside, across], &sample.name);
                ranks.push((n == 1.0, -got[0]));
            }
            assert!(ranks.is_sorted(), "{}: the best comes first", sample.name);
            assert_eq!(ranks[0].0, sample.neighbors(v).is_empty(), "{}: only a lone vertex stays alone", sample.name);
        }
    }
}

#[test]
fn prefix_sums_take_log_n_supersteps() {
    for (n, first_id, supersteps) in [(1, 0, 1), (2, 5, 2), (8, 0, 4), (9, -3, 5), (70, 1, 8)] {
        let (mut builder, terms) = (GraphBuilder::new(), (0..n).map(|i| i * i - 7));
        terms.clone().zip(first_id..).for_each(|(x, id)| builder.vertex(&id.to_string(), Value::Int(x)).unwrap());
        let report = catalogue("prefix-sum").run(&builder.directed(), &Options::default()).unwrap();
        let wanted: Vec<_> = (1..=n as usize).map(|count| Value::Int(terms.clone().take(count).sum())).collect();
        assert_eq!((values(&report), report.steps.len()), (wanted, supersteps));
    }
}

#[test]
fn broadcast_tells_each_vertex_once() {
    for (fanout, supersteps) in [("1", 14), ("2", 4), ("3", 4), ("13", 2), ("50", 2)] {
        let mut builder = GraphBuilder::new();
        (1..=14).for_each(|id| builder.vertex(&id.to_string(), Value::Int(id * 100)).unwrap());
        let report =
            catalogue("broadcast").param("fanout", fanout).run(&builder.directed(), &Options::default()).unwrap();
        assert_eq!((values(&report), report.steps.len()), (vec![Value::Int(100); 14], supersteps), "fanout {fanout}");
        assert_eq!(report.steps.iter().map(|step| step.sent).sum::<u64>(), 13);
    }
}

#[test]
fn the_classic_programs_refuse_ids_that_they_cannot_count_along() {
    for (name, edges) in [("prefix-sum", "a b"), ("broadcast", "a b"), ("prefix-sum", "1 2, 2 4")] {
        assert_says(catalogue(name).run(&graph(edges), &Options::default()).unwrap_err(), "numbered");
    }
}
