//! The twins of `sssp.py` and `bfs.py`.

use superstep_base::{Result, Value};
use superstep_engine::{Combiner, Inspectable, NewVertex, Program, Vertex, VertexId};
use superstep_graph::Graph;

pub struct ShortestPaths {
    source: VertexId,
    weighted: bool,
}

impl ShortestPaths {
    /// `None` if a weight is negative, since only the text deals with those.
    pub fn new(source: usize, graph: &Graph) -> Option<Self> {
        let weighted = graph.summary().weighted;
        let is_negative = weighted && graph.edges().any(|(.., weight)| weight < 0.0);
        (!is_negative).then_some(Self { source: VertexId(source as u32), weighted })
    }
}

/// Python's `min`, which keeps the first of equals.
fn least(a: &f64, b: &f64) -> f64 {
    if b < a { *b } else { *a }
}

impl Program for ShortestPaths {
    type Value = f64;
    type Message = f64;
    type Edge = f64;

    fn init(&self, _: &NewVertex<'_>) -> Result<f64> {
        Ok(f64::INFINITY)
    }

    #[inline(always)]
    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[f64]) -> Result<()> {
        let mut best = messages.iter().fold(f64::INFINITY, |best, next| least(&best, next));
        if vertex.handle() == self.source {
            best = least(&best, &0.0);
        }
        if best < *vertex.value() {
            *vertex.value_mut() = best;
            // Equal messages wait in the outbox as one.
            if self.weighted {
                vertex.send_along_edges(|edge| best + edge.value);
            } else {
                vertex.send_to_neighbors(best + 1.0);
            }
        }
        vertex.vote_to_halt();
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<f64>> {
        Some(least)
    }
}

impl Inspectable for ShortestPaths {
    fn show_value(&self, distance: &f64) -> Value {
        Value::Float(*distance)
    }

    fn show_message(&self, distance: &f64) -> Value {
        Value::Float(*distance)
    }
}

pub struct Hops {
    source: VertexId,
}

const UNREACHED: u32 = u32::MAX;

impl Hops {
    pub fn new(source: usize) -> Self {
        Self { source: VertexId(source as u32) }
    }
}

impl Program for Hops {
    type Value = u32;
    type Message = u32;
    type Edge = f64;

    fn init(&self, _: &NewVertex<'_>) -> Result<u32> {
        Ok(UNREACHED)
    }

    #[inline(always)]
    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[u32]) -> Result<()> {
        let hops = if vertex.handle() == self.source { 0 } else { messages.iter().copied().min().unwrap_or(UNREACHED) };
        if hops < *vertex.value() {
            *vertex.value_mut() = hops;
            vertex.send_to_neighbors(hops + 1);
        }
        vertex.vote_to_halt();
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<u32>> {
        Some(|a: &u32, b: &u32| *a.min(b))
    }
}

impl Inspectable for Hops {
    fn show_value(&self, &hops: &u32) -> Value {
        if hops == UNREACHED { Value::Float(f64::INFINITY) } else { Value::Int(hops.into()) }
    }

    fn show_message(&self, hops: &u32) -> Value {
        self.show_value(hops)
    }
}
