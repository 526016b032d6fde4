//! The catalogue's best-known programs, against petgraph and plain loops.

use petgraph::algo::{bellman_ford, dijkstra, has_path_connecting};
use petgraph::unionfind::UnionFind;
use superstep::{GraphBuilder, Options, Run, Value};

use crate::samples::{Sample, samples};
use crate::support::{assert_close, assert_says, built_in, catalogue, graph, numbers, shown, values};

#[path = "../../examples/in_degree.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod example;

#[test]
fn max_value_is_the_largest_that_reaches_a_vertex() {
    for sample in samples() {
        let graph = sample.petgraph();
        let largest = |v: usize| {
            let from = sample.vertices().filter(|&u| has_path_connecting(&graph, u.into(), v.into(), None));
            let (first_value, u) = from.map(|u| (sample.first_values[u], u)).max().unwrap();
            first_value.map_or(sample.id(u), Value::Int)
        };
        let wanted: Vec<_> = sample.vertices().map(largest).collect();
        assert_eq!(values(&sample.run(&catalogue("max-value"))), wanted, "{}", sample.name);
    }
}

#[test]
fn sssp_and_bfs_agree_with_dijkstra() {
    for sample in samples() {
        let (graph, source) = (sample.petgraph(), sample.ids.len() / 2);
        for (name, weighted) in [("sssp", true), ("bfs", false)] {
            let found = dijkstra(&graph, source.into(), None, |edge| if weighted { *edge.weight() } else { 1.0 });
            let wanted: Vec<_> = graph.node_indices().map(|v| *found.get(&v).unwrap_or(&f64::INFINITY)).collect();
            let program = catalogue(name).param("source", &sample.ids[source].to_string());
            assert_eq!(numbers(&sample.run(&program)), wanted, "{name}, {}", sample.name);
        }
    }
}

#[test]
fn sssp_agrees_with_bellman_ford_on_negative_weights_and_cycles() {
    let mut cycles = 0;
    for seed in (0..48).step_by(2) {
        let (mut sample, mut builder) = (Sample::new(seed, 8, 16, |_, _| true), GraphBuilder::new());
        sample.ids.iter().for_each(|id| builder.vertex(&id.to_string(), Value::None).unwrap());
        for (a, b, weight) in &mut sample.arcs {
            *weight -= 2.5;
            builder.edge(&sample.ids[*a].to_string(), &sample.ids[*b].to_string(), Some(*weight)).unwrap();
        }
        let got = catalogue("sssp").run(&builder.directed(), &Options::default());
        match bellman_ford(&sample.petgraph(), 0.into()) {
            Ok(paths) => assert_eq!(numbers(&got.unwrap()), paths.distances, "{}", sample.name),
            Err(_) => {
                assert_says(got.unwrap_err(), "negative cycle");
                cycles += 1;
            }
        }
    }
    assert!((3..=21).contains(&cycles), "both outcomes must come up, but {cycles} of 24 had a cycle");
}

#[test]
fn a_path_through_every_vertex_is_no_negative_cycle() {
    let report = catalogue("sssp").run(&graph("0 1 -1, 1 2 -1, 2 3 -1, 3 0 3"), &Options::default());
    assert_eq!(shown(&report.unwrap()), "0=0.0 1=-1.0 2=-2.0 3=-3.0");
}

#[test]
fn wcc_agrees_with_union_find() {
    for sample in samples() {
        let mut sets = UnionFind::new(sample.ids.len());
        sample.arcs.iter().for_each(|&(a, b, _)| _ = sets.union(a, b));
        let smallest = |v| sample.id(sample.vertices().find(|&u| sets.equiv(u, v)).unwrap());
        let wanted: Vec<_> = sample.vertices().map(smallest).collect();
        assert_eq!(values(&sample.run(&catalogue("wcc"))), wanted, "{}", sample.name);
    }
}

/// The ranks after each update, from the start. petgraph's own PageRank is another dialect.
fn power_iteration(sample: &Sample, damping: f64, shares_sinks: bool) -> impl Iterator<Item = Vec<f64>> {
    let n = sample.ids.len() as f64;
    std::iter::successors(Some(vec![1.0 / n; sample.ids.len()]), move |ranks| {
        let (received, sunk) = sample.spread(ranks);
        let share = if shares_sinks { sunk / n } else { 0.0 };
        Some(received.iter().map(|sum| (1.0 - damping) / n + damping * (sum + share)).collect())
    })
}

const PAGERANKS: [(&str, bool); 2] = [("pagerank", false), ("pagerank-ldbc", true)];

#[test]
fn pagerank_makes_exactly_the_updates_asked_for() {
    for sample in samples() {
        for (name, shares_sinks) in PAGERANKS {
            let short = catalogue(name).param("iterations", "3").param("damping", "0.6");
            for (program, updates, damping) in [(catalogue(name), 30, 0.85), (short, 3, 0.6)] {
                let report = sample.run(&program);
                let wanted = power_iteration(&sample, damping, shares_sinks).nth(updates).unwrap();
                assert_close(&numbers(&report), &wanted, &sample.name);
                assert_eq!(report.steps.len(), updates + 1);
                assert!(!shares_sinks || (numbers(&report).iter().sum::<f64>() - 1.0).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn pagerank_stops_at_the_first_update_within_the_tolerance() {
    for sample in samples() {
        for (name, shares_sinks) in PAGERANKS {
            let ranks: Vec<_> = power_iteration(&sample, 0.85, shares_sinks).take(200).collect();
            let change = |i: usize| ranks[i].iter().zip(&ranks[i - 1]).map(|(a, b)| (a - b).abs()).sum::<f64>();
            let updates = (1..).find(|&i| change(i) < 0.001).unwrap();
            let report = sample.run(&catalogue(name).param("iterations", "500").param("tolerance", "0.001"));
            assert_eq!(report.steps.len(), updates + 1, "{name}, {}", sample.name);
            assert_close(&numbers(&report), &ranks[updates], &sample.name);
        }
    }
}

#[test]
fn label_propagation_takes_the_smallest_of_the_commonest_labels() {
    for sample in samples() {
        let (arcs, mut labels) = (sample.both_ways(), sample.vertices().collect::<Vec<_>>());
        for _ in 0..3 {
            let mut votes = vec![vec![0; labels.len()]; labels.len()];
            arcs.iter().for_each(|&(a, b, _)| votes[b][labels[a]] += 1);
            let winner = |v: usize| sample.vertices().rev().filter(|&l| votes[v][l] > 0).max_by_key(|&l| votes[v][l]);
            labels = sample.vertices().map(|v| winner(v).unwrap_or(labels[v])).collect();
        }
        let report = sample.run(&catalogue("label-propagation").param("iterations", "3"));
        assert_eq!(values(&report), labels.iter().map(|&v| sample.id(v)).collect::<Vec<_>>(), "{}", sample.name);
    }
}

#[test]
fn the_example_counts_in_degrees() {
    for sample in samples() {
        let mut run = Run::new(example::InDegree, &sample.graph, &Options::default()).unwrap();
        run.finish().unwrap();
        let degree = |v| sample.arcs.iter().filter(|arc| arc.1 == v).count() as u32;
        let wanted: Vec<_> = sample.vertices().map(degree).collect();
        assert_eq!(run.values().map(|(_, degree)| *degree).collect::<Vec<_>>(), wanted, "{}", sample.name);
        let largest = Value::Int(wanted.into_iter().max().unwrap().into());
        assert_eq!(run.aggregates().collect::<Vec<_>>(), [("largest", &largest)]);
    }
}

#[test]
fn a_clone_of_a_run_goes_on_by_itself() {
    let mut run = Run::new(example::InDegree, &built_in("web"), &Options::default()).unwrap();
    run.step().unwrap();
    let mut checkpoint = run.clone();
    let rest = run.finish().unwrap();
    assert_eq!((checkpoint.supersteps(), run.supersteps()), (1, 2));
    assert_eq!(checkpoint.finish().unwrap(), rest);
    assert!(checkpoint.values().eq(run.values()));
}
