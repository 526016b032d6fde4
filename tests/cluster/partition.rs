use superstep_base::{File, Random, Value, test_seed};
use superstep_graph::{Graph, GraphBuilder};
use superstep_partition::{Balance, MultilevelPhase, Partition, Quality, Walkthrough};

use crate::{assert_travels, graph, options, pagerank};

fn quality(graph: &Graph, workers: usize, partition: &Partition) -> Quality {
    Quality::of(graph, workers, &partition.assign(graph, workers).unwrap()).unwrap()
}

fn build(n: usize, edges: &[(usize, usize)]) -> Graph {
    let mut builder = GraphBuilder::new();
    (0..n).for_each(|v| builder.vertex(&v.to_string(), Value::None).unwrap());
    edges.iter().for_each(|(a, b)| builder.edge(&a.to_string(), &b.to_string(), None).unwrap());
    builder.directed()
}

/// With loops, repeats and isolated vertices.
fn random_edges(n: usize, most: usize, random: &mut Random) -> Vec<(usize, usize)> {
    (0..random.below(most)).map(|_| (random.below(n), random.below(n))).collect()
}

#[test]
fn the_cut_counts_records() {
    let graph = build(5, &[(0, 1), (1, 0), (0, 1), (2, 2), (1, 2), (3, 4)]);
    let Quality { cut, imbalance, sizes, .. } = Quality::of(&graph, 3, &[0, 1, 1, 1, 1]).unwrap();
    assert_eq!((cut, imbalance, sizes), (3, 2.4, vec![1, 4, 0]));
}

#[test]
fn every_method_keeps_its_balance_on_awkward_graphs() {
    let random = &mut Random::new(test_seed(5));
    let named = ["star:300", "line:1", "line:3", "complete:9", "tree:200", "power-law:400"].map(graph);
    let drawn = [2, 7, 23, 61, 250].map(|n| build(n, &random_edges(n, 2 * n, random)));
    for graph in named.iter().chain(&drawn).chain([&build(200, &[]), &build(0, &[])]) {
        let n = graph.num_vertices();
        for p in [1, 2, 3, 7, 70, 500] {
            for (method, percent) in [(Partition::Ldg, 100), (Partition::Fennel, 110), (Partition::Multilevel, 103)] {
                let sizes = quality(graph, p, &method).sizes;
                let most = n.div_ceil(p).max(n * percent / (100 * p));
                assert!(sizes.iter().all(|&size| size as usize <= most), "{method:?}, {n} on {p}: {sizes:?}");
                if method == Partition::Multilevel {
                    assert_eq!(sizes.iter().filter(|&&size| size > 0).count(), n.min(p));
                }
            }
        }
    }
}

#[test]
fn multilevel_finds_cuts_that_are_known() {
    let cut = |name: &str, workers| quality(&graph(name), workers, &Partition::Multilevel).cut;
    for (n, p) in [(64, 2), (64, 4), (64, 8), (60, 3), (60, 5), (100, 4), (48, 16), (1000, 8)] {
        assert_eq!((cut(&format!("ring:{n}"), p), cut(&format!("line:{n}"), p)), (p as u64, p as u64 - 1), "{n}");
    }
    assert_eq!([cut("grid:64", 2), cut("grid:64", 4), cut("star:64", 4), cut("karate", 2)], [8, 16, 48, 10]);
    // Straight lines would cut 40, 80 and 240.
    assert!([(2, 46), (4, 92), (16, 276)].into_iter().all(|(workers, most)| cut("grid:1600", workers) <= most));
}

#[test]
fn multilevel_is_near_the_best_of_all_bisections() {
    let (random, mut found, mut best) = (&mut Random::new(test_seed(1)), 0, 0);
    for _ in 0..25 {
        let edges = random_edges(12, 36, random);
        let cut = |side: u32| edges.iter().filter(|(a, b)| (side >> a ^ side >> b) & 1 == 1).count() as u64;
        best += (0..1u32 << 11).filter(|side| side.count_ones() == 6).map(cut).min().unwrap();
        found += quality(&build(12, &edges), 2, &Partition::Multilevel).cut;
    }
    assert!((best..=best + best / 50).contains(&found), "{found} against {best}");
}

#[test]
fn the_order_of_rows_has_no_say() {
    let random = &mut Random::new(test_seed(3));
    let mut edges = random_edges(300, 1200, random);
    let first = build(300, &edges);
    random.shuffle(&mut edges);
    for method in Partition::METHODS {
        assert_eq!(method.assign(&first, 5), method.assign(&build(300, &edges), 5));
    }
}

#[test]
fn streaming_follows_the_published_scores() {
    let (graph, n, p) = (graph("clusters:90,degree=6"), 90, 4);
    let alpha = (p as f64).sqrt() * graph.edges().len() as f64 / (n as f64).powf(1.5);
    for (method, limit) in [(Partition::Ldg, 23), (Partition::Fennel, 24)] {
        let walkthrough = Walkthrough::new(&graph, p, &method, Balance::Vertices).unwrap().unwrap();
        assert_travels(&walkthrough);
        let Walkthrough::Stream { capacity, choices } = walkthrough else { panic!() };
        let worker_of = method.assign(&graph, p).unwrap();
        assert_eq!((capacity, choices.len()), (limit, n));
        for (v, choice) in choices.iter().enumerate() {
            for worker in 0..p {
                let is_there = |other: usize| other < v && usize::from(worker_of[other]) == worker;
                let load = (0..v).filter(|&other| is_there(other)).count() as f64;
                let near = graph.edges().filter(|&(a, b, _)| a.max(b) == v && is_there(a.min(b))).count() as f64;
                let score = match method {
                    Partition::Ldg => near * (1.0 - load / f64::from(limit)),
                    _ => near - alpha * 1.5 * load.sqrt(),
                };
                assert_eq!((choice.loads[worker], choice.neighbors[worker]), (load as u32, near as u32));
                assert_eq!(choice.scores[worker].is_some(), load < f64::from(limit));
                assert!(choice.scores[worker].is_none_or(|given| (given - score).abs() < 1e-9));
            }
            let rank = |worker: usize| (choice.scores[worker], std::cmp::Reverse((choice.loads[worker], worker)));
            assert!((0..p).all(|other| rank(other) <= rank(choice.worker.into())));
            assert_eq!(choice.worker, worker_of[v]);
        }
    }
}

#[test]
fn the_levels_nest_and_lead_to_the_assignment() {
    let graph = graph("karate");
    let walkthrough = Walkthrough::new(&graph, 3, &Partition::Multilevel, Balance::Vertices).unwrap().unwrap();
    assert_travels(&walkthrough);
    let Walkthrough::Multilevel(stages) = walkthrough else { panic!() };
    let depth = stages.iter().map(|stage| stage.level).max().unwrap();
    let down = (0..=depth).map(|level| (MultilevelPhase::Coarsen, level));
    let way = down
        .chain([(MultilevelPhase::Split, depth)])
        .chain((0..=depth).rev().map(|level| (MultilevelPhase::Refine, level)));
    assert!(depth >= 1 && stages.iter().map(|stage| (stage.phase, stage.level)).eq(way));
    let follows =
        |fine: &[u32], coarse: Vec<u32>| (0..34).all(|a| (0..34).all(|b| fine[a] != fine[b] || coarse[a] == coarse[b]));
    for (before, stage) in stages.iter().zip(&stages[1..]) {
        assert_eq!(stage.group_of.iter().max(), Some(&(stage.groups - 1)));
        if stage.phase == MultilevelPhase::Coarsen {
            assert!(stage.groups < before.groups && follows(&before.group_of, stage.group_of.clone()));
        } else {
            assert!(follows(&stage.group_of, stage.worker_of.iter().map(|&worker| worker.into()).collect()));
            assert_eq!(stage.cut, Quality::of(&graph, 3, &stage.worker_of).unwrap().cut);
        }
    }
    assert_eq!(stages.last().unwrap().worker_of, Partition::Multilevel.assign(&graph, 3).unwrap());
    assert_eq!(Walkthrough::new(&graph, 3, &Partition::Hash, Balance::Vertices), Ok(None));
}

#[test]
fn a_partition_changes_counts_and_no_value() {
    let graph = graph("ring:8");
    let run = |partition| pagerank(3).run(&graph, &options(2, partition));
    let (hashed, given) =
        (run(Partition::Hash).unwrap(), run(Partition::Explicit(vec![1, 0, 0, 0, 0, 0, 1, 1])).unwrap());
    assert_eq!(hashed.values, given.values);
    assert_eq!((given.steps[0].w(), given.steps[0].h()), (5 * 3, 2));
    let refusal = |worker_of| run(Partition::Explicit(worker_of)).unwrap_err().to_string();
    assert_eq!(refusal(vec![0; 7]), "the partition places 7 vertices, but the graph has 8");
    assert!(refusal(vec![2; 8]).starts_with("there is no worker 2"));
}

#[test]
fn partition_files_are_read_or_refused_by_line() {
    let read = |text: &str| Partition::read(File { name: "g.part", bytes: text.as_bytes() }, &graph("line:3"), 2);
    assert_eq!(read("% three\r\n1\r\n 0\r\n1\r\n\r\n"), Ok(Partition::Explicit(vec![1, 0, 1])));
    for (text, start) in [
        ("0\n-1\n0\n", "g.part:2: `-1` is not a worker's number"),
        ("0\n1 0\n0\n", "g.part:2: `1 0` is not"),
        ("0\n0\n65536\n", "g.part:3: there is no worker 65536"),
        ("0\n1\n", "g.part:2: the file ends after 2 of the graph's 3 vertices"),
        ("", "g.part:1: the file ends after 0"),
        ("0\n1\n0\n1\n", "g.part:4: the file goes on past"),
    ] {
        let said = read(text).unwrap_err().to_string();
        assert!(said.starts_with(start), "{said}");
    }
}

#[test]
fn balancing_edges_evens_out_the_work_of_hubs() {
    let graph = Graph::built_in("power-law:3000,degree=8").unwrap();
    for method in [Partition::Range, Partition::Ldg, Partition::Fennel, Partition::Multilevel] {
        let [by_vertices, by_edges] = Balance::ALL.map(|balance| {
            let worker_of = method.assign_balancing(&graph, 8, balance).unwrap();
            let mut arcs = [0.0; 8];
            graph.edges().flat_map(|(a, b, _)| [a, b]).for_each(|end| arcs[usize::from(worker_of[end])] += 1.0);
            let imbalance = arcs.into_iter().fold(0.0, f64::max) * 8.0 / arcs.iter().sum::<f64>();
            assert_eq!(Quality::of(&graph, 8, &worker_of).unwrap().edge_imbalance, imbalance);
            imbalance
        });
        assert!(by_edges < 1.2 && by_edges < by_vertices, "{method:?}: {by_edges} against {by_vertices}");
    }
}
