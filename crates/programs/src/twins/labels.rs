//! The twins of `wcc.py` and `label-propagation.py`. A label is held as a position, which sorts as its id does.

use std::cmp::Reverse;

use superstep_base::{Result, Value};
use superstep_engine::{Combiner, Inspectable, NewVertex, Program, Rules, Vertex};
use superstep_graph::Graph;

pub struct Components(pub Graph);

impl Program for Components {
    type Value = u32;
    type Message = u32;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<u32> {
        Ok(vertex.slot)
    }

    #[inline(always)]
    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[u32]) -> Result<()> {
        let best = messages.iter().copied().fold(*vertex.value(), u32::min);
        if vertex.superstep() == 0 || best < *vertex.value() {
            *vertex.value_mut() = best;
            vertex.send_to_neighbors(best);
        }
        vertex.vote_to_halt();
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<u32>> {
        Some(|a: &u32, b: &u32| *a.min(b))
    }

    fn rules(&self) -> Rules {
        Rules::default().undirected()
    }
}

impl Inspectable for Components {
    fn show_value(&self, &label: &u32) -> Value {
        self.0.id(label as usize).into()
    }

    fn show_message(&self, label: &u32) -> Value {
        self.show_value(label)
    }
}

pub struct LabelPropagation {
    pub graph: Graph,
    pub iterations: u32,
}

impl Program for LabelPropagation {
    type Value = u32;
    type Message = u32;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<u32> {
        Ok(vertex.slot)
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[u32]) -> Result<()> {
        let mut votes = messages.to_vec();
        votes.sort_unstable();
        if let Some(most) = votes.chunk_by(u32::eq).min_by_key(|same| Reverse(same.len())) {
            *vertex.value_mut() = most[0];
        }
        let (me, label) = (vertex.handle(), *vertex.value());
        if vertex.superstep() == self.iterations {
            vertex.vote_to_halt();
        } else if vertex.edges().all(|edge| edge.target != me) {
            vertex.send_to_neighbors(label);
        } else {
            let others: Vec<_> = vertex.edges().map(|edge| edge.target).filter(|&target| target != me).collect();
            others.into_iter().for_each(|target| vertex.send(target, label));
        }
        Ok(())
    }

    fn rules(&self) -> Rules {
        Rules::default().undirected()
    }
}

impl Inspectable for LabelPropagation {
    fn show_value(&self, &label: &u32) -> Value {
        self.graph.id(label as usize).into()
    }

    fn show_message(&self, label: &u32) -> Value {
        self.show_value(label)
    }
}
