//! Going back is exact, however few checkpoints the budget allows.

use superstep_base::{Random, test_seed};
use superstep_catalogue::CATALOGUE;
use superstep_debug::History;
use superstep_graph::Graph;
use superstep_model::{Options, Status};
use superstep_programs::Source;

use crate::support::{Barrier, built_in, catalogue, program};

/// Draws, prints, changes values in place, and adds and removes vertices and edges, for 24 supersteps.
const RESTLESS: &str = r#"
MISSING = "create"
AGGREGATORS = {"calls": "persistent sum", "luck": "max"}

def init(vertex):
    print("new")
    return {"heard": set(), "luck": 0}

def master(master):
    if master.superstep == 24:
        master.set("luck", "last")
        master.halt()

def compute(vertex, messages):
    vertex.value["heard"].update(messages)
    luck = vertex.random()
    vertex.value["luck"] = luck
    other = int(vertex.random() * 12)
    vertex.aggregate("calls", 1)
    vertex.aggregate("luck", luck)
    vertex.send(other, vertex.id)
    if luck < 0.15:
        vertex.request_remove_vertex(other)
    elif luck < 0.5:
        vertex.add_edge(other, [vertex.superstep])
    elif luck < 0.7:
        print(other)
        vertex.remove_edges(other)
        vertex.vote_to_halt()
"#;

fn finished(source: &Source, graph: &Graph, budget: usize) -> History {
    let mut history = History::new(source.start(graph, &Options::default()).unwrap(), budget);
    while history.extend() {}
    history
}

#[test]
fn any_state_comes_back_in_any_order() {
    let restless = Source::new("restless.py", RESTLESS).unwrap();
    for (source, graph) in [(restless, built_in("ring:6")), (catalogue("pagerank"), built_in("karate"))] {
        let mut run = source.start(&graph, &Options::default()).unwrap();
        let (mut states, mut steps, one) = (vec![Barrier::of(&*run)], Vec::new(), run.bytes());
        while let Some(step) = run.step().unwrap() {
            states.push(Barrier::of(&*run));
            steps.push((step, run.log().to_vec()));
        }
        assert!(steps.len() >= 24);
        for budget in [0, 5 * one, usize::MAX] {
            let mut history = finished(&source, &graph, budget);
            assert!(history.checkpoint_bytes() <= budget.max(one));
            assert_eq!(history.checkpoint_bytes() > one, budget > 0);
            assert_eq!(history.end(), Some(&Ok(Status::Halted)));
            assert_eq!(Barrier::of(&*history.last()), Barrier::of(&*run));
            let mut order: Vec<usize> = (0..steps.len()).collect();
            Random::new(test_seed(1)).shuffle(&mut order);
            for &s in &order[..12] {
                let watched = history.watch(s as u32);
                assert_eq!(Barrier::of(&*watched.before), states[s], "superstep {s}, budget {budget}");
                assert_eq!(Barrier::of(&*watched.after), states[s + 1], "superstep {s}, budget {budget}");
                assert_eq!((watched.step.unwrap().unwrap(), watched.record.log), steps[s]);
            }
            let mut visited = Vec::new();
            history.visit(0..=u32::MAX, |state| visited.push(Barrier::of(state)));
            assert_eq!(visited, states, "budget {budget}");
        }
    }
}

#[test]
fn a_failed_run_can_be_seen_up_to_its_failure() {
    let body = "vertex.value = vertex.superstep\nvertex.send_to_neighbors(1)\nif vertex.superstep == 3 and vertex.id == 2:\n    fail('stop')";
    let mut history = finished(&Source::new("my.py", &program("", body)).unwrap(), &built_in("ring:4"), 0);
    let error = history.end().unwrap().clone().unwrap_err();
    assert_eq!((history.supersteps(), error.fault().superstep), (3, Some(3)));
    let last = history.last();
    assert_eq!((0..4).map(|v| last.value(v).to_string()).collect::<String>(), "2222");
    assert_eq!(history.watch(3).step, Err(error));
}

#[test]
fn the_traffic_matrix_adds_up_to_each_workers_counts() {
    for (entry, combiner) in CATALOGUE.iter().flat_map(|entry| [(entry, true), (entry, false)]) {
        let mut options = Options::default();
        options.combiner = combiner;
        let start =
            Source::catalogue(entry.name).unwrap().start(&Graph::built_in(entry.graph).unwrap(), &options).unwrap();
        let mut history = History::new(start, 1 << 20);
        while history.supersteps() < 4 && history.extend() {}
        for superstep in 0..history.supersteps() {
            let watched = history.watch(superstep);
            let traffic = watched.record.traffic.unwrap().matrix;
            for (worker, load) in watched.step.unwrap().unwrap().workers.iter().enumerate() {
                let sum = |at: fn(usize, usize) -> usize| {
                    (0..4).filter(|&other| other != worker).map(|other| traffic[at(worker, other)]).sum::<u64>()
                };
                assert_eq!(
                    [sum(|a, b| 4 * a + b), sum(|a, b| 4 * b + a)],
                    [load.sent, load.received],
                    "{} in {superstep}",
                    entry.name
                );
            }
        }
    }
}
