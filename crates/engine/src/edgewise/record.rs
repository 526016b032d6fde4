//! What the activations of one step add to its [`Record`].

use superstep_base::Value;
use superstep_graph::Adjacency;
use superstep_model::{Model, Setup};

use super::compute::{Activations, EdgeModel};
use crate::simulation::DynamicModel;
use crate::{Activation, Data, EdgeProgram, EvaluatedTriplet, GatherCall, Record, ScatterCall, SentMessage, Storable};

/// A value or a message of the program `P`.
pub(crate) trait Shown<P>: Data + Storable {
    fn shown(&self, program: &P) -> Value;
}

impl<P> Shown<P> for Value {
    fn shown(&self, _: &P) -> Value {
        self.clone()
    }
}

impl<V: Shown<P>, P: EdgeProgram<Value = V, Message = V> + 'static> DynamicModel for EdgeModel<P> {
    fn show_value(&self, value: &V) -> Value {
        value.shown(&self.program)
    }

    fn show_message(&self, message: &V) -> Value {
        if self.program.model() == Model::Gas { true.into() } else { message.shown(&self.program) }
    }

    fn describe(&self, Activations { all, applied }: Activations<V, V>, setup: &Setup, record: &mut Record) {
        let all: Vec<_> = all.into_iter().map(|one| one.map(|value| self.show_value(&value))).collect();
        record.applied = applied;
        record.totals = all.iter().map(|one| (one.slot, one.total.clone().unwrap_or_default())).collect();
        record.mail.clear();
        match setup.model {
            Model::Gas => note_gas(&all, record),
            _ => note_graphx(&all, &setup.arcs().outgoing, record),
        }
        if let Some(activation) = all.first().filter(|_| setup.asynchronous) {
            record.locked = setup.neighbourhood(activation.slot);
        }
    }
}

fn note_gas(activations: &[Activation<Value, Value>], record: &mut Record) {
    for Activation { slot, read, gathered, evaluated, sent, .. } in activations {
        for (edge, value) in read.iter().zip(gathered.iter().cloned()) {
            record.gathers.push(GatherCall { vertex: *slot, other: edge.other(), inward: edge.inward, value });
        }
        let first = record.scatters.len();
        for edge in evaluated {
            record.scatters.push(ScatterCall {
                vertex: *slot,
                other: edge.other(),
                inward: edge.inward,
                signals: false,
            });
        }
        for message in sent {
            record.scatters[first + message.edge].signals = true;
            record.mail.push(SentMessage { sender: *slot, target: Some(message.target), message: true.into() });
        }
    }
}

fn note_graphx(activations: &[Activation<Value, Value>], outgoing: &Adjacency, record: &mut Record) {
    let mut all = Vec::new();
    for activation in activations {
        let first = all.len();
        all.extend(activation.evaluated.iter().map(|edge| {
            let value = outgoing.weight(edge.arc as usize);
            (edge.arc, EvaluatedTriplet { src: edge.source, dst: edge.target, value, messages: Vec::new() })
        }));
        for message in &activation.sent {
            all[first + message.edge].1.messages.push((message.target, message.message.clone()));
        }
    }
    all.sort_by_key(|(arc, _)| *arc);
    record.triplets = all.into_iter().map(|(_, triplet)| triplet).collect();
    for EvaluatedTriplet { src, dst, messages, .. } in &record.triplets {
        record.mail.extend(messages.iter().cloned().map(|(target, message)| {
            let sender = if target == *dst { *src } else { *dst };
            SentMessage { sender, target: Some(target), message }
        }));
    }
}
