//! A compiled twin must be its text at every barrier, and must stand in for nothing else.

use superstep_base::Value;
use superstep_catalogue::{CATALOGUE, entry};
use superstep_engine::{Record, Simulation};
use superstep_graph::{Graph, GraphBuilder};
use superstep_model::Options;
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::samples::samples;
use crate::support::{Barrier, built_in, catalogue, graph, options, shown};

const TWINS: [&str; 7] = ["sssp", "bfs", "max-value", "wcc", "pagerank", "pagerank-ldbc", "label-propagation"];

/// Sender, target and message, however the sends were made.
fn mail(run: &dyn Simulation, record: &Record) -> Vec<(u32, u32, Value)> {
    let sends = record.mail.iter();
    sends
        .flat_map(|send| send.targets(run.setup()).iter().map(|&target| (send.sender, target, send.message.clone())))
        .collect()
}

fn assert_twins(source: &Source, graph: &Graph, options: &Options, case: &str) {
    let text = source.clone().interpreted();
    assert!(source.uses_twin(graph) && !text.uses_twin(graph), "{case}");
    let (mut twin, mut text) = (source.start(graph, options).unwrap(), text.start(graph, options).unwrap());
    assert_eq!(
        (twin.setup().combines, twin.setup().symmetric()),
        (text.setup().combines, text.setup().symmetric()),
        "{case}"
    );
    loop {
        assert_eq!((Barrier::of(&*twin), twin.status()), (Barrier::of(&*text), text.status()), "{case}");
        let (mut of_twin, mut of_text) = (Record::default(), Record::default());
        let (step, wanted) = (twin.recorded_step(&mut of_twin), text.recorded_step(&mut of_text));
        // Only the interpreter knows which part of the line failed.
        assert_eq!(step, wanted.map_err(|error| error.with(|fault| fault.columns = None)), "{case}");
        assert_eq!((mail(&*twin, &of_twin), of_twin.seen), (mail(&*text, &of_text), of_text.seen), "{case}");
        if !matches!(step, Ok(Some(_))) {
            return assert_eq!(twin.status(), text.status(), "{case}");
        }
    }
}

#[test]
fn these_are_all_the_twins() {
    let names = CATALOGUE.iter().map(|entry| entry.name).filter(|name| catalogue(name).uses_twin(&built_in("karate")));
    assert_eq!(names.collect::<Vec<_>>(), TWINS);
}

#[test]
fn each_twin_is_its_text_at_every_barrier() {
    for (sample, i) in samples().zip(0..) {
        let partition = if i % 3 == 0 { Partition::Range } else { Partition::Hash };
        let options = options(|o| (o.workers, o.partition, o.combiner) = (1 + i % 5, partition, i % 3 != 2));
        for name in TWINS {
            let counts = name.starts_with("pagerank") || name == "label-propagation";
            let source = if counts { catalogue(name).param("iterations", "4") } else { catalogue(name) };
            assert_twins(&source, &sample.graph, &options, &format!("{name}, {}", sample.name));
        }
    }
}

#[test]
fn the_pagerank_twins_follow_their_parameters() {
    let settings = [("tolerance", "0.02"), ("tolerance", "9"), ("damping", "0"), ("damping", "1"), ("iterations", "0")];
    for name in ["pagerank", "pagerank-ldbc"] {
        for (key, value) in settings {
            let case = format!("{name}, {key}={value}");
            assert_twins(&catalogue(name).param(key, value), &built_in("web"), &Options::default(), &case);
        }
    }
}

#[test]
fn a_negative_weight_is_left_to_the_text() {
    let (graph, source) = (graph("s a 1, a b 2, b a -3"), catalogue("sssp").param("source", "s"));
    assert!(!source.uses_twin(&graph));
    let error = source.run(&graph, &Options::default()).unwrap_err().to_string();
    assert!(
        error.starts_with(
            "sssp.py:13: negative cycle
  at vertex b, superstep 6, inbox [1"
        ),
        "{error}"
    );
}

fn ring_of(first_values: [Value; 3]) -> Graph {
    let mut builder = GraphBuilder::new();
    for (value, v) in first_values.into_iter().zip(0..) {
        builder.edge(&v.to_string(), &((v + 1) % 3).to_string(), None).unwrap();
        builder.vertex(&v.to_string(), value).unwrap();
    }
    builder.directed()
}

#[test]
fn max_value_keeps_the_kind_of_each_number() {
    let graph = ring_of([Value::Int(7), Value::Float(7.0), Value::None]);
    assert_twins(&catalogue("max-value"), &graph, &Options::default(), "7 and 7.0");
}

#[test]
fn odd_input_is_left_to_the_text() {
    let mixed = ring_of([Value::Int(7), "seven".into(), Value::None]);
    assert!(!catalogue("max-value").uses_twin(&mixed));
    assert!(catalogue("max-value").run(&mixed, &Options::default()).unwrap_err().fault().while_running);
}

#[test]
fn the_text_decides_and_not_its_name() {
    let (text, graph) = (entry("bfs").unwrap().text, built_in("line:3"));
    assert!(Source::new("copy.py", text).unwrap().uses_twin(&graph));
    assert!(!Source::new("bfs.py", &format!("{text}# mine\n")).unwrap().uses_twin(&graph));
    let edited = Source::new("bfs.py", &text.replace("hops + 1", "hops + 10")).unwrap();
    assert_eq!(shown(&edited.run(&graph, &Options::default()).unwrap()), "0=0 1=10 2=20");
}
