//! Ten tokens that go round a ring, evenly spaced, so that each superstep runs ten vertices however large the ring is.

use superstep_base::Result;
use superstep_bench::timed;
use superstep_engine::{Combiner, NewVertex, Program, Run, Vertex};
use superstep_graph::Graph;
use superstep_model::Options;

const TOKENS: usize = 10;
/// Short of a whole lap of the large ring, on which every token therefore meets only cold memory.
const SUPERSTEPS: u32 = 50_000;

struct Tokens;

impl Program for Tokens {
    /// The tokens that it starts with.
    type Value = u32;
    type Message = u32;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<u32> {
        Ok(vertex.position().is_some_and(|position| position % (vertex.num_vertices() / TOKENS) == 0).into())
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[u32]) -> Result<()> {
        let held = std::mem::take(vertex.value_mut()) + messages.iter().sum::<u32>();
        if held > 0 {
            vertex.send_to_neighbors(held);
        }
        vertex.vote_to_halt();
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<u32>> {
        Some(|a: &u32, b: &u32| a + b)
    }
}

pub fn ring(vertices: usize) -> Graph {
    Graph::built_in(&format!("ring:{vertices},directed")).expect("the generator is known")
}

/// The mean, less superstep 0, in which every vertex runs.
pub fn seconds_a_superstep(ring: &Graph, combiner: bool) -> f64 {
    let mut options = Options::default();
    (options.combiner, options.max_supersteps) = (combiner, 1 + SUPERSTEPS);
    let mut run = Run::new(Tokens, ring, &options).expect("the run starts");
    run.step().expect("the program cannot fail");
    let (seconds, ran) = timed(|| std::iter::from_fn(|| run.step().ok()?).map(|step| step.ran).sum::<u64>());
    assert_eq!(ran, TOKENS as u64 * u64::from(SUPERSTEPS), "a token was lost");
    seconds / f64::from(SUPERSTEPS)
}
