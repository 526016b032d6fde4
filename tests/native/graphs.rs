//! The named examples, the generators, and conversions to and from petgraph.

use std::collections::BTreeSet;

use petgraph::algo::{connected_components, is_bipartite_undirected};
use petgraph::graph::{DiGraph, UnGraph};
use superstep::{Graph, Id, Machine, Options, Partition};
use superstep_graph::{EXAMPLES, Generator, Shape};

use crate::samples::samples;
use crate::support::{assert_says, built_in, catalogue, options, shown};

fn degrees(graph: &Graph) -> Vec<usize> {
    let mut degrees = vec![0; graph.num_vertices()];
    graph.edges().flat_map(|(a, b, _)| [a, b]).for_each(|v| degrees[v] += 1);
    degrees
}

fn pairs(name: &str) -> Vec<(usize, usize)> {
    built_in(name).edges().map(|(a, b, _)| (a, b)).collect()
}

#[test]
fn karate_is_zacharys_club() {
    let graph = built_in("karate");
    let summary = graph.summary();
    assert_eq!((summary.vertices, summary.edges, summary.directed, graph.components()), (34, 78, false, 1));
    let published =
        [16, 9, 10, 6, 3, 4, 4, 4, 5, 2, 3, 1, 2, 5, 2, 2, 2, 2, 2, 3, 2, 2, 2, 5, 3, 3, 2, 4, 3, 4, 4, 6, 12, 17];
    assert_eq!(degrees(&graph), published);
    let corners = catalogue("triangles").run(&graph, &Options::default()).unwrap().values;
    assert_eq!(corners.iter().filter_map(|(_, count)| count.as_f64()).sum::<f64>(), 3.0 * 45.0);
}

#[test]
fn figure_2_goes_as_in_the_paper() {
    let mut run = catalogue("max-value").start(&built_in("figure2"), &Options::default()).unwrap();
    let mut rows = Vec::new();
    while run.step().unwrap().is_some() {
        // The paper shades the vertices that have voted to halt.
        let cell =
            |v| if run.vertex_status(v).active { format!("{}", run.value(v)) } else { format!("({})", run.value(v)) };
        rows.push((0..4).map(cell).collect::<Vec<_>>().join(" "));
    }
    assert_eq!(rows, ["3 6 2 1", "6 (6) (2) 6", "(6) (6) 6 (6)", "(6) (6) (6) (6)"]);
}

#[test]
fn the_first_screen_costs_159() {
    let options = options(|o| (o.workers, o.partition, o.combiner) = (2, Partition::Range, false));
    let report = catalogue("sssp").run(&built_in("detour"), &options).unwrap();
    let costs: Vec<_> = report.steps.iter().map(|step| Machine::default().cost(step)).collect();
    assert_eq!(costs, [30.0, 40.0, 37.0, 29.0, 23.0]);
    assert_eq!(shown(&report), "A=0.0 B=5.0 C=2.0 D=6.0 E=7.0 F=8.0");
}

#[test]
fn an_example_places_all_its_vertices_or_none() {
    for example in EXAMPLES {
        let graph = built_in(example.name);
        assert!([0, graph.num_vertices()].contains(&graph.points().len()), "{}", example.name);
    }
}

#[test]
fn the_regular_shapes_have_their_edges() {
    assert_eq!(pairs("line:4"), [(0, 1), (1, 2), (2, 3)]);
    assert_eq!(pairs("ring:4"), [(0, 1), (1, 2), (2, 3), (3, 0)]);
    assert_eq!(pairs("star:4"), [(0, 1), (0, 2), (0, 3)]);
    assert_eq!(pairs("tree:6"), [(0, 1), (0, 2), (1, 3), (1, 4), (2, 5)]);
    assert_eq!(pairs("complete:3"), [(0, 1), (0, 2), (1, 2)]);
    assert_eq!(pairs("grid:6"), [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]);
}

#[test]
fn every_generator_gives_a_simple_graph_of_the_size_asked_for() {
    for (_, shape) in Shape::ALL {
        for (n, degree) in [1, 2, 3, 5, 17, 70].into_iter().flat_map(|n| [0, 1, 4, 1000].map(|degree| (n, degree))) {
            let name = format!("{shape}:{n},degree={degree},weighted");
            let graph = built_in(&name);
            let distinct: BTreeSet<_> = graph.edges().map(|(a, b, _)| (a.min(b), a.max(b))).collect();
            assert_eq!((graph.num_vertices(), distinct.len()), (n, graph.edges().len()), "{name}");
            assert!(graph.edges().all(|(a, b, w)| a != b && w.fract() == 0.0 && (1.0..=9.0).contains(&w)), "{name}");
            assert!(graph.points().iter().flatten().all(|x| x.is_finite()), "{name}");
        }
    }
}

#[test]
fn the_seed_decides_a_random_shape() {
    for (_, shape) in Shape::ALL.into_iter().filter(|(shape, _)| shape.is_random()) {
        let edges = |seed| pairs(&format!("{shape}:200,degree=6,seed={seed}"));
        assert_eq!(edges(1), edges(1), "{shape}");
        assert_ne!(edges(1), edges(2), "{shape}");
        assert!((590..=600).contains(&edges(1).len()), "{shape} has {} edges", edges(1).len());
    }
}

#[test]
fn the_random_shapes_deserve_their_names() {
    let share = |name: &str, holds: fn(usize, usize) -> bool| {
        let edges = pairs(name);
        edges.iter().filter(|&&(a, b)| holds(a, b)).count() as f64 / edges.len() as f64
    };
    assert_eq!(share("bipartite:400", |a, b| a < 200 && b >= 200), 1.0);
    assert!((0.85..0.99).contains(&share("clusters:400", |a, b| a / 100 == b / 100)));
    assert!((0.8..0.97).contains(&share("small-world:400", |a, b| (400 + b - a) % 400 <= 2)));
    let hub = |name| degrees(&built_in(name)).into_iter().max().unwrap();
    assert!(hub("power-law:2000") > 3 * hub("random:2000"));
}

#[test]
fn a_generator_reads_back_from_its_text() {
    let generator: Generator = "power-law:50,weighted,seed=9,directed,degree=6".parse().unwrap();
    assert_eq!(generator.to_string(), "power-law:50,degree=6,seed=9,directed,weighted");
    assert_eq!(generator.to_string().parse(), Ok(generator));
    assert!(generator.generate().unwrap().summary().directed);
}

#[test]
fn a_bad_name_or_size_is_explained() {
    for (name, wanted) in [
        ("karat", "Did you mean `karate`?"),
        ("gird:100", "Did you mean `grid`?"),
        ("ring:0", "from 1 to"),
        ("ring:many", "`many` is not a setting"),
        ("ring:9,colour=red", "`colour=red` is not a setting"),
        ("line:99999999999", "from 1 to"),
        ("complete:100000", "past the limit"),
    ] {
        assert_says(Graph::built_in(name).unwrap_err(), wanted);
    }
}

#[test]
fn petgraph_gets_every_arc_and_gives_it_back() {
    for sample in samples() {
        let converted = sample.graph.to_petgraph();
        assert!(converted.node_weights().eq(&sample.ids), "{}", sample.name);
        let mut wanted = sample.arcs.clone();
        wanted.sort_by_key(|&(a, b, _)| (a, b));
        let back = Graph::from_petgraph(&converted, |_, id| id.clone(), |weight| Some(*weight)).unwrap();
        assert_eq!(back.edges().collect::<Vec<_>>(), wanted, "{}", sample.name);
        assert_eq!(sample.graph.components(), connected_components(&converted), "{}", sample.name);
    }
    assert!(is_bipartite_undirected(&built_in("grid:12").to_petgraph(), 0.into()));
}

#[test]
fn nodes_from_petgraph_are_put_in_vertex_order() {
    let mut roads = UnGraph::new_undirected();
    let [z, a, _] = ["z", "a", "m"].map(|name| roads.add_node(name));
    roads.add_edge(z, a, ());
    let graph = Graph::from_petgraph(&roads, |_, name| *name, |()| None).unwrap();
    assert_eq!((graph.id(0), graph.position("z")), (Id::Text("a".into()), Some(2)));
    assert_eq!(graph.edges().collect::<Vec<_>>(), [(2, 0, 1.0)]);
    assert!(!graph.summary().directed && !graph.summary().weighted);

    let twins = DiGraph::<(), ()>::from_edges([(0, 1)]);
    assert_says(Graph::from_petgraph(&twins, |_, ()| "x", |()| None).unwrap_err(), "both named `x`");
}
