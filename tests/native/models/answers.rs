//! The catalogue against other ways to the same answers, the Rust trait, and what a step shows of itself.

use petgraph::algo::dijkstra;
use superstep_base::{Result, Value};
use superstep_debug::History;
use superstep_engine::{Edges, Gas, GasRun, GatherCall, NewVertex, Record, ScatterCall, Triplet, Update};
use superstep_model::{Function, Model, Options, QueueOrder, Status};
use superstep_programs::Source;

use super::asynchronous;
use crate::samples::samples;
use crate::support::{Barrier, Folder, assert_says, built_in, catalogue, graph, numbers, values};

fn schedules() -> [Options; 3] {
    [Options::default(), asynchronous(QueueOrder::Fifo, 0), asynchronous(QueueOrder::Random, 3)]
}

#[test]
fn all_models_give_the_answers_of_pregel() {
    for sample in samples().filter(|sample| sample.ids.len() < 100) {
        for (name, pregel) in [("gas-sssp", "sssp"), ("graphx-sssp", "sssp"), ("gas-wcc", "wcc"), ("graphx-wcc", "wcc")]
        {
            let wanted = values(&sample.run(&catalogue(pregel)));
            for options in schedules() {
                let got = catalogue(name).run(&sample.graph, &options).unwrap();
                assert_eq!(values(&got), wanted, "{name} on {}", sample.name);
            }
        }
    }
}

#[test]
fn gas_pagerank_reaches_the_fixed_point() {
    let web = built_in("web");
    let wanted = numbers(&catalogue("pagerank").param("iterations", "300").run(&web, &Options::default()).unwrap());
    for options in schedules() {
        let got = numbers(&catalogue("gas-pagerank").run(&web, &options).unwrap());
        assert!(got.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-7), "{got:?}");
    }
}

/// Hops from the first vertex, along edges either way.
struct HopCount;

impl Gas for HopCount {
    type Value = u32;
    type Gathered = u32;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<u32> {
        Ok(if vertex.position() == Some(0) { 0 } else { u32::MAX })
    }

    fn gather(&self, _: &mut Update<'_>, edge: &Triplet<'_, u32>) -> Result<u32> {
        Ok(edge.other_value().saturating_add(1))
    }

    fn merge(&self, a: u32, b: u32) -> Result<u32> {
        Ok(a.min(b))
    }

    fn apply(&self, _: &mut Update<'_>, old: &u32, total: Option<&u32>) -> Result<u32> {
        Ok(*old.min(total.unwrap_or(old)))
    }

    fn scatter(&self, _: &mut Update<'_>, edge: &Triplet<'_, u32>, old: &u32) -> Result<bool> {
        Ok(edge.own_value() < old)
    }

    fn gather_edges(&self) -> Edges {
        Edges::All
    }

    fn scatter_edges(&self) -> Edges {
        Edges::All
    }
}

#[test]
fn a_rust_program_agrees_with_dijkstra_under_each_schedule() {
    let graph = built_in("power-law:3000");
    let oracle = petgraph::graph::UnGraph::<(), ()>::from_edges(graph.edges().map(|(a, b, _)| (a as u32, b as u32)));
    let hops = dijkstra(&oracle, 0.into(), None, |_| 1);
    for options in schedules() {
        let mut run = GasRun::new(HopCount, &graph, &options).unwrap();
        assert!(run.finish().unwrap() >= 3000 && run.status() == Some(Status::Halted));
        for (v, (_, got)) in (0u32..).zip(run.values()) {
            assert_eq!(*got, hops.get(&petgraph::graph::NodeIndex::from(v)).copied().unwrap_or(u32::MAX));
        }
    }
}

#[test]
fn a_record_shows_gathers_totals_signals_and_locks() {
    let graph = graph("a b 2, b c 3, d b 9, d e 1");
    let mut run = catalogue("gas-sssp").start(&graph, &asynchronous(QueueOrder::Fifo, 0)).unwrap();
    let mut record = Record::default();
    (0..2).for_each(|_| drop(run.recorded_step(&mut record)));
    let gather = |other, value: f64| GatherCall { vertex: 1, other, inward: true, value: value.into() };
    assert_eq!(record.gathers, [gather(0, 2.0), gather(3, f64::INFINITY)]);
    assert_eq!(record.totals, [(1, Value::Float(2.0))]);
    assert_eq!(record.scatters, [ScatterCall { vertex: 1, other: 2, inward: false, signals: true }]);
    assert_eq!((record.locked, run.queue(), run.due()), (vec![1, 0, 2, 3], vec![2, 3, 4], vec![2]));

    let (mut run, mut record) =
        (catalogue("graphx-sssp").start(&graph, &Options::default()).unwrap(), Record::default());
    (0..2).for_each(|_| drop(run.recorded_step(&mut record)));
    let triplets: Vec<_> = record.triplets.into_iter().map(|t| (t.src, t.dst, t.value, t.messages)).collect();
    assert_eq!(triplets, [(1, 2, 3.0, vec![(2, Value::Float(5.0))])]);
}

#[test]
fn an_outline_tells_the_model_and_the_lines_of_each_function() {
    let text = "GATHER_EDGES = 'none'\ndef apply(vertex, total):\n    # why\n    pass\n\n# next\ndef scatter(v, e, old): pass\n";
    let outline = Source::new("my.py", text).unwrap().outline().clone();
    let function = |name: &str, first, last| Function { name: name.into(), first, last };
    assert_eq!(
        (outline.model, outline.functions),
        (Model::Gas, vec![function("apply", 2, 4), function("scatter", 7, 7)])
    );
    assert_eq!(["wcc", "graphx-wcc"].map(|name| catalogue(name).outline().model), [Model::Pregel, Model::Graphx]);
}

#[test]
fn history_goes_back_by_update_and_keeps_no_steps() {
    let mut run = catalogue("gas-pagerank").start(&built_in("web"), &asynchronous(QueueOrder::Random, 2)).unwrap();
    let (mut history, mut states) = (History::new(run.fork(), 4000), vec![(Barrier::of(&*run), run.queue())]);
    while run.step().unwrap().is_some() {
        states.push((Barrier::of(&*run), run.queue()));
        history.extend();
    }
    assert!(history.step_log().steps.is_empty() && history.step_log().updated.len() + 1 == states.len());
    for (update, wanted) in states.iter().enumerate().rev().step_by(7) {
        let state = history.state(update as u32);
        assert_eq!(&(Barrier::of(&*state), state.queue()), wanted);
    }
}

#[test]
fn the_command_counts_updates_under_async() {
    let text = "GATHER_EDGES = 'none'\ndef apply(vertex, total): vertex.value = vertex.superstep\ndef scatter(v, e, old): return True\n";
    let folder = Folder::with(&[("my.py", text)]);
    let json = folder.json("run my.py ring:5 --schedule async --max-supersteps 3");
    let got = ["status", "updates", "supersteps", "cost", "steps"].map(|key| json[key].to_string());
    assert_eq!((got.join(" "), json["values"]["4"].as_i64()), ("\"limit\" 15 null null []".into(), Some(2)));
    for (arguments, wanted) in [
        ("run sssp detour --schedule async", "only a Gather-Apply-Scatter program"),
        ("run gas-sssp detour --schedule asinc", "Did you mean `async`?"),
        ("run gas-sssp detour --schedule async --fail 0@1", "no barriers"),
    ] {
        let output = folder.superstep(arguments);
        assert_eq!(output.status, Some(2));
        assert_says(output.stderr, wanted);
    }
}
