//! What the native benchmarks and those in the browser share: a program on a generated graph, ready to be timed.

use superstep_graph::Graph;
use superstep_model::{Options, Report};
use superstep_programs::Source;
use web_time::Instant;
// The host brings the allocator and the thread pool that the page uses.
#[cfg(target_arch = "wasm32")]
extern crate superstep_host as _;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

const OWN_PROGRAMS: [(&str, &str); 2] = [
    ("pagerank-loops", include_str!("../programs/pagerank-loops.py")),
    ("hits-tuples", include_str!("../programs/hits-tuples.py")),
];

/// The seconds that `work` took, and its result.
pub fn timed<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct BenchCase {
    source: Source,
    graph: Graph,
    /// The first run's, which every later one must equal.
    report: Report,
}

impl BenchCase {
    /// Runs one of the catalogue or of [`OWN_PROGRAMS`] once, which also builds the graph's adjacency arrays.
    pub fn on(program: &str, graph: &Graph) -> Self {
        let own = OWN_PROGRAMS.iter().find(|(name, _)| *name == program);
        let source = own.map_or_else(|| Source::catalogue(program), |(name, text)| Source::new(name, text));
        let source = source.expect("the program loads");
        let report = source.run(graph, &Options::default()).expect("the program runs");
        Self { source, graph: graph.clone(), report }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl BenchCase {
    pub fn generated(program: &str, recipe: &str) -> Self {
        Self::on(program, &Graph::built_in(recipe).expect("the generator is known"))
    }

    /// Times one whole run on the current pool, from the first values to the report.
    pub fn seconds(&self, general: bool) -> f64 {
        let source = if general { self.source.clone().interpreted() } else { self.source.clone() };
        let (seconds, report) = timed(|| source.run(&self.graph, &Options::default()));
        assert!(report.is_ok_and(|report| report == self.report), "this run differs from the first");
        seconds
    }

    /// The values at the end, in vertex order.
    pub fn values(&self) -> Vec<f64> {
        self.report.values.iter().map(|(_, value)| value.as_f64().expect("the values are numbers")).collect()
    }

    /// Source and target of each edge, back to back.
    pub fn ends(&self) -> Vec<u32> {
        self.graph.edges().flat_map(|(source, target, _)| [source as u32, target as u32]).collect()
    }

    /// A hash of the values' bits and of every worker's counts, the same on any machine.
    pub fn digest(&self) -> String {
        let loads = self.report.steps.iter().flat_map(|step| &step.workers);
        let numbers = self.report.values.iter().filter_map(|(_, value)| value.as_f64());
        let words = numbers.map(f64::to_bits).chain(loads.flat_map(|l| [l.w, l.sent, l.received]));
        format!("{:016x}", words.fold(0u64, |hash, word| (hash.rotate_left(5) ^ word).wrapping_mul(0x0100_0000_01b3)))
    }
}
