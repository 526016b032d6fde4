//! The twin of `max-value.py`.

use std::cmp::Ordering;

use superstep_base::{Result, Value};
use superstep_engine::{Inspectable, NewVertex, Program, Vertex};
use superstep_graph::Graph;

pub struct MaxValue;

fn first_value(given: &Value, id: impl FnOnce() -> Value) -> Value {
    if *given == Value::None { id() } else { given.clone() }
}

impl MaxValue {
    /// `None` if the first values cannot be compared, which is the text's error to report.
    pub fn for_graph(graph: &Graph) -> Option<Self> {
        let mut values = (0..graph.num_vertices()).map(|v| first_value(graph.first_value(v), || graph.id(v).into()));
        let first = values.next().filter(|first| first.items().is_none() && first.compare(first).is_some())?;
        values.all(|value| value.compare(&first).is_some()).then_some(Self)
    }
}

impl Program for MaxValue {
    type Value = Value;
    type Message = Value;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        Ok(first_value(vertex.given(), || vertex.id().into()))
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[Value]) -> Result<()> {
        let exceeds = |a: &Value, b: &Value| a.compare(b) == Some(Ordering::Greater);
        let best =
            messages.iter().fold(vertex.value(), |best, next| if exceeds(next, best) { next } else { best }).clone();
        if vertex.superstep() == 0 || exceeds(&best, vertex.value()) {
            *vertex.value_mut() = best.clone();
            vertex.send_to_neighbors(best);
        } else {
            vertex.vote_to_halt();
        }
        Ok(())
    }
}

impl Inspectable for MaxValue {
    fn show_value(&self, value: &Value) -> Value {
        value.clone()
    }

    fn show_message(&self, message: &Value) -> Value {
        message.clone()
    }
}
