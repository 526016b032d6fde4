//! Threads change no bit, on graphs that are large enough to be split among them.

use std::sync::Mutex;
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use superstep::{NewVertex, Options, Program, Result, Run, Vertex};
use superstep_engine::{Tuning, start_pregel};
use superstep_reference::{Action, Recipe, assert_agrees};

use crate::support::{built_in, catalogue, on_threads};

const LARGE: &str = "power-law:4200,degree=6";

/// Notes the threads that call it, and holds the first back until a second has come.
#[derive(Default)]
struct Rendezvous(Mutex<Vec<ThreadId>>);

impl Program for &Rendezvous {
    type Value = ();
    type Message = ();
    type Edge = f64;

    fn init(&self, _: &NewVertex<'_>) -> Result<()> {
        Ok(())
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, _: &[()]) -> Result<()> {
        let (own, started) = (std::thread::current().id(), Instant::now());
        let is_first_call = {
            let mut threads = self.0.lock().unwrap();
            let is_new = !threads.contains(&own);
            threads.extend(is_new.then_some(own));
            is_new && threads.len() == 1
        };
        while is_first_call && self.0.lock().unwrap().len() == 1 && started.elapsed() < Duration::from_secs(20) {
            std::thread::yield_now();
        }
        vertex.vote_to_halt();
        Ok(())
    }
}

#[test]
fn the_large_graph_is_split_among_threads() {
    let program = Rendezvous::default();
    on_threads(2, || Run::new(&program, &built_in(LARGE), &Options::default()).unwrap().finish().unwrap());
    assert_eq!(program.0.lock().unwrap().len(), 2);
}

#[test]
fn each_route_agrees_with_the_interpreter_when_it_is_split() {
    let graph = built_in(LARGE);
    // Mail is pulled, accumulated and pushed.
    for (action, combines) in
        [(Action::Broadcast, true), (Action::SendAlongEdges, true), (Action::SendAlongEdges, false)]
    {
        let (actions, ids) = (vec![(action, 1.0), (Action::Aggregate, 0.5)], vec![graph.id(0)]);
        let recipe =
            Recipe { actions, combines, undirected: false, missing: superstep::Missing::Error, extended: false, ids };
        let run = start_pregel(recipe.clone(), &graph, &Options::default(), Tuning::default()).unwrap();
        assert_agrees(run, &recipe, &graph, 3);
    }
}

#[test]
fn programs_of_every_model_give_one_report_on_any_number_of_threads() {
    let options = Options::default().with(|options| options.max_supersteps = 2);
    // An interpreted program is split into single blocks, so a smaller graph does for it.
    let interpreted = ["pagerank-graphx", "gas-pagerank", "graphx-wcc"].map(|name| (name, "power-law:400"));
    for (name, graph) in [("pagerank-ldbc", LARGE), ("label-propagation", LARGE)].into_iter().chain(interpreted) {
        let graph = built_in(graph);
        let report = |threads| on_threads(threads, || catalogue(name).run(&graph, &options).unwrap());
        assert_eq!(report(1), report(4), "{name}");
    }
}
