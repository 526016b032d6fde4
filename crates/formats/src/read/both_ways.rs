//! Finds pairs that a file lists both ways, which are two edges in an undirected graph.

use foldhash::HashSet;
use superstep_base::abridged;
use superstep_graph::Graph;

/// Of more edges than this, only a sample is looked for, so that the table stays in the cache.
const MOST_SOUGHT: usize = 100_000;
const SAMPLE: usize = 4096;

/// The names of one such pair.
pub fn example(graph: &Graph) -> Option<[String; 2]> {
    let step = Some(graph.summary().edges).filter(|&edges| edges > MOST_SOUGHT).map_or(1, |edges| edges / SAMPLE) | 1;
    let key = |a: usize, b: usize| (a as u64) << 32 | b as u64;
    let reverses: HashSet<u64> = graph.edges().step_by(step).map(|(a, b, _)| key(b, a)).collect();
    let (a, b, _) = graph.edges().find(|&(a, b, _)| a != b && reverses.contains(&key(a, b)))?;
    Some([a, b].map(|end| abridged(&graph.id(end).to_string(), 40)))
}
