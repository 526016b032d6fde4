//! The native half of `./x bench`, with the command's allocator. Each result is checked before its time counts.
//!
//! Leaves `native.json` in the folder that it is given, with the graphs and their results for the other peers.

mod loops;
mod peer;
mod sparse;

use std::io::Result;
use std::path::{Path, PathBuf};

use rayon::ThreadPool;
use serde_json::{Value as Json, json};
use superstep_bench::{BenchCase, timed};
use superstep_graph::Graph;

use self::loops::Rows;
use self::peer::Petgraph;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const GRAPHS: [(&str, &str); 2] =
    [("power-law", "power-law:262144,degree=32,directed,weighted"), ("grid", "grid:262144,weighted")];
const SMALL_GRAPH: &str = "power-law:20000,degree=8,directed,weighted";
const ON_BOTH_GRAPHS: [&str; 5] = ["pagerank", "pagerank-loops", "bfs", "sssp", "wcc"];
const ON_POWER_LAW: [&str; 7] =
    ["label-propagation", "hits-tuples", "gas-pagerank", "gas-sssp", "gas-wcc", "graphx-sssp", "graphx-wcc"];

/// A name, and a way to time one round.
type Timing<'a> = (&'a str, &'a dyn Fn() -> f64);

/// The best time of each. They take turns, so that a busy moment does not fall on one alone.
fn best_times(timings: &[Timing<'_>]) -> Json {
    let (mut best, mut spent, mut rounds) = (vec![f64::INFINITY; timings.len()], 0.0, 0);
    while rounds < 2 || rounds < 15 && spent < 4.0 {
        for (best, (_, round)) in best.iter_mut().zip(timings) {
            let seconds = round();
            (*best, spent) = (best.min(seconds), spent + seconds);
        }
        rounds += 1;
    }
    timings.iter().map(|(name, _)| *name).zip(best).collect()
}

/// Times `work`, whose values must be the engine's to the bit. `u32::MAX` stands for infinity.
fn time_peer<T: Into<f64>>(case: &BenchCase, work: impl FnOnce() -> Vec<T>) -> f64 {
    let (seconds, values) = timed(work);
    let values = values.into_iter().map(T::into).map(|x| if x == f64::from(u32::MAX) { f64::INFINITY } else { x });
    assert!(values.eq(case.values()), "a peer's values differ from the engine's");
    seconds
}

fn figures(case: &BenchCase, recipe: &str, seconds: Json) -> Json {
    let (steps, calls) = (&case.report().steps, case.report().updates());
    let messages: u64 = steps.iter().map(|step| step.sent).sum();
    // Each call of `vprog` is two units of work, and each message and each triplet one.
    let work: u64 = steps.iter().flat_map(|step| &step.workers).map(|load| load.w).sum();
    json!({"triplets": work.saturating_sub(2 * calls + messages), "recipe": recipe, "digest": case.digest(), "supersteps": steps.len(), "calls": calls, "messages": messages, "seconds": seconds})
}

/// Our times on one thread and on two, beside those of the peers that compute the same.
fn beside_peers(program: &str, graph: &Graph, case: &BenchCase, pools: &[ThreadPool; 2]) -> Json {
    let [one, two] = pools.each_ref().map(|pool| move || pool.install(|| case.seconds(false)));
    let beside = |peers: &[Timing<'_>]| best_times(&[&[("one", &one as _), ("two", &two as _)], peers].concat());
    match program {
        "pagerank" | "pagerank-loops" => {
            let rows = Rows::incoming(graph);
            return beside(&[("loop", &|| time_peer(case, || rows.pagerank()))]);
        }
        "label-propagation" => {
            let rows = Rows::outgoing(graph, true);
            return beside(&[("loop", &|| time_peer(case, || rows.label_propagation()))]);
        }
        "bfs" | "sssp" | "wcc" => {}
        _ => return beside(&[]),
    }
    let (rows, petgraph) = (Rows::outgoing(graph, program == "wcc"), Petgraph::new(graph, program == "wcc"));
    match program {
        "bfs" => beside(&[
            ("loop", &|| time_peer(case, || rows.bfs_in_rounds())),
            ("petgraph", &|| time_peer(case, || petgraph.hops())),
        ]),
        "sssp" => beside(&[
            ("loop", &|| time_peer(case, || rows.bellman_ford_in_rounds())),
            ("petgraph", &|| time_peer(case, || petgraph.distances())),
        ]),
        _ => beside(&[
            ("loop", &|| time_peer(case, || rows.min_label_in_rounds())),
            ("petgraph", &|| time_peer(case, || petgraph.components())),
        ]),
    }
}

fn on_general_interpreter(program: &str, pools: &[ThreadPool; 2]) -> Json {
    let case = &BenchCase::generated(program, SMALL_GRAPH);
    let on = |pool: usize, general| move || pools[pool].install(|| case.seconds(general));
    figures(case, SMALL_GRAPH, best_times(&[("batches", &on(0, false)), ("one", &on(0, true)), ("two", &on(1, true))]))
}

fn save_floats(path: &Path, floats: impl IntoIterator<Item = f64>) -> Result<()> {
    std::fs::write(path, floats.into_iter().flat_map(f64::to_ne_bytes).collect::<Vec<_>>())
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let folder = PathBuf::from(args.next().expect("a folder is given, as `./x bench` does"));
    // For profiling: the names of the only cases to run, such as `grid.bfs` or `general.pagerank`.
    let only: Vec<String> = args.collect();
    let wanted = |name: &str| only.is_empty() || only.iter().any(|only| only == name);
    let pools = [1, 2].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().expect("threads can start"));
    let mut all = json!({});
    let mut note = |name: &str, figures: Json| {
        eprintln!("{name} {}", figures["seconds"]);
        all[name] = figures;
    };

    for (shape, recipe) in GRAPHS {
        let more = ON_POWER_LAW.iter().filter(|_| shape == "power-law");
        let cases = ON_BOTH_GRAPHS.iter().chain(more).map(|program| (program, format!("{shape}.{program}")));
        let mut generated = None;
        for (program, name) in cases.filter(|(_, name)| wanted(name)) {
            let graph = generated.get_or_insert_with(|| Graph::built_in(recipe).expect("the generator is known"));
            let case = BenchCase::on(program, graph);
            note(&name, figures(&case, recipe, beside_peers(program, graph, &case, &pools)));
            if ON_BOTH_GRAPHS.contains(program) {
                save_floats(&folder.join(name), case.values())?;
            }
        }
        if let Some(graph) = generated {
            let lines: String = graph.edges().map(|(source, target, _)| format!("{source} {target}\n")).collect();
            std::fs::write(folder.join(format!("{shape}.txt")), lines)?;
            save_floats(&folder.join(format!("{shape}.weights")), graph.edges().map(|(.., weight)| weight))?;
        }
    }
    for (program, name) in
        ["pagerank", "sssp", "label-propagation"].map(|program| (program, format!("general.{program}")))
    {
        if wanted(&name) {
            note(&name, on_general_interpreter(program, &pools));
        }
    }
    for (name, combiner) in [("sparse.combined", true), ("sparse.plain", false)] {
        if wanted(name) {
            let [few, many] = [1_000, 1_000_000].map(sparse::ring);
            let on = |ring| pools[0].install(|| sparse::seconds_a_superstep(ring, combiner));
            note(name, json!({"seconds": best_times(&[("thousand", &|| on(&few)), ("million", &|| on(&many))])}));
        }
    }
    std::fs::write(folder.join("native.json"), all.to_string())
}
