//! The twins of `sssp.py` and `bfs.py`.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Combiner, Inspectable, NewVertex, Program, Vertex, VertexId};
use superstep_graph::Graph;

use crate::script::{Script, inbox_text};

pub struct ShortestPaths {
    source: VertexId,
    weighted: bool,
    negative_cycle: Error,
}

impl ShortestPaths {
    pub fn new(source: usize, graph: &Graph, script: &Script) -> Self {
        let negative_cycle = script.at_text(Error::fail("negative cycle"), "fail(");
        Self { source: VertexId(source as u32), weighted: graph.summary().weighted, negative_cycle }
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
            if vertex.superstep() as usize >= vertex.num_vertices() {
                let inbox: Vec<Value> = messages.iter().map(|message| self.show_message(message)).collect();
                return Err(self.negative_cycle.clone().with(|fault| fault.inbox = Some(inbox_text(&inbox))));
            }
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
