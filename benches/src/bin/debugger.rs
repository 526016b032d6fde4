//! Times "why" and a jump to any superstep against the whole run, on graphs of 100,000 edges.

use superstep_answers::Question;
use superstep_base::{Random, Result};
use superstep_debug::{Debugger, History};
use superstep_graph::Graph;
use superstep_model::Options;
use superstep_programs::Source;
use web_time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As in the page.
const HISTORY_BYTES: usize = 192 << 20;
const SAMPLES: usize = 15;
const POWER_LAW: &str = "power-law:25000,degree=8,weighted";
const CASES: [(&str, &str); 4] =
    [("pagerank", POWER_LAW), ("sssp", POWER_LAW), ("wcc", POWER_LAW), ("bfs", "grid:50176")];

/// The milliseconds that each round took, ascending.
fn timed<R>(rounds: usize, mut work: impl FnMut() -> Result<R>) -> Result<Vec<f64>> {
    let mut round = |_| {
        let started = Instant::now();
        work().map(|_| started.elapsed().as_secs_f64() * 1e3)
    };
    let mut times = (0..rounds).map(&mut round).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn measure(source: &Source, graph: &Graph) -> Result<String> {
    let (options, mut random) = (Options::default(), Random::new(0));
    source.prepare(graph);
    let run = timed(3, || source.run(graph, &options))?[0];
    let record = || {
        let mut history = History::new(source.start(graph, &options)?, HISTORY_BYTES);
        while history.extend() {}
        Ok(history)
    };
    let recorded = timed(3, record)?[0];
    let mut history = record()?;
    let (debugger, supersteps) = (Debugger::new(source, &history)?, history.supersteps() as usize);
    // A jump is what the page does to show a superstep: it gets both barriers, and the mail between them.
    let jumps = timed(SAMPLES, || history.watch(random.below(supersteps) as u32).step)?;
    let whys = timed(SAMPLES, || {
        let vertex = random.below(graph.num_vertices()) as u32;
        let chain = debugger.why(Question::Value { vertex, after: Some(u32::MAX) }).finish(&mut history)?;
        assert_eq!(chain.links.last().map(|link| link.vertex.slot), Some(vertex), "the chain ends elsewhere");
        Ok(())
    })?;
    let ratios = |times: &[f64]| {
        let (median, worst) = (times[SAMPLES / 2], times[SAMPLES - 1]);
        format!("{:>8.2}{:>8.2}{worst:>9.1}", median / run, worst / run)
    };
    Ok(format!("{run:>9.1}{:>9.2}{}{}", recorded / run, ratios(&jumps), ratios(&whys)))
}

fn main() -> Result<()> {
    println!("Times as multiples of the whole run, and the worst in milliseconds");
    println!("{:32}{:>9}{:>9}{:>25}{:>25}", "", "run", "with", "jump", "why");
    println!("{:32}{:>9}{:>9}{}", "", "ms", "history", "  median   worst       ms".repeat(2));
    for (name, recipe) in CASES {
        let (graph, source) = (Graph::built_in(recipe)?, Source::catalogue(name)?);
        let shape = recipe.split(':').next().unwrap_or(recipe);
        for (form, source) in [("batches", source.clone()), ("general", source.interpreted())] {
            println!("{:32}{}", format!("{name}, {form}, {shape}"), measure(&source, &graph)?);
        }
    }
    Ok(())
}
