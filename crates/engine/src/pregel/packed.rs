//! Single calls of a program whose values are kept packed.

use std::mem::{swap, take};

use superstep_base::{Result, Value};

use crate::batch::PackedProgram;
use crate::mail::Sent;
use crate::outbox::Outbox;
use crate::topology::TopologyChange;
use crate::{Codec, Combiner, Inspectable, Master, NewVertex, Packed, Program, Rules, Vertex};

impl<P: Program<Value = Value, Message = Value, Edge = Value>> Program for PackedProgram<P> {
    type Value = Packed;
    type Message = Packed;
    type Edge = Value;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Packed> {
        self.general.init(vertex).map(|value| self.codec().wrap(value))
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[Packed]) -> Result<()> {
        let (codec, outbox) = (self.codec(), &mut *vertex.outbox);
        let messages: Vec<Value> = messages.iter().map(|message| codec.value(message)).collect();
        let (mut value, mut own) = (codec.value(vertex.value), Outbox::<P>::empty());
        swap(&mut own.partial, &mut outbox.partial);
        let mut unpacked = Vertex::new(vertex.context, vertex.slot, (&mut value, vertex.edges), &mut own);
        let called = self.general.compute(&mut unpacked, &messages);
        (vertex.halted, vertex.sent, vertex.work) = (unpacked.halted, unpacked.sent, unpacked.work);

        *vertex.value = codec.wrap(value);
        outbox.partial = take(&mut own.partial);
        outbox.contributions.append(&mut own.contributions);
        outbox.log.append(&mut own.log);
        outbox.pullable &= own.pullable;
        outbox.arcs_added += own.arcs_added;
        outbox.rewired |= own.rewired;
        let sent = |Sent { sender, target, message }| Sent { sender, target, message: codec.wrap(message) };
        outbox.mail.extend(own.mail.into_iter().map(sent));
        outbox.requests.extend(own.requests.into_iter().map(|(sender, change)| match change {
            TopologyChange::RemoveEdges(source, target) => (sender, TopologyChange::RemoveEdges(source, target)),
            TopologyChange::RemoveVertex(slot) => (sender, TopologyChange::RemoveVertex(slot)),
            TopologyChange::AddVertex(slot, value) => (sender, TopologyChange::AddVertex(slot, codec.wrap(value))),
            TopologyChange::AddEdge(source, edge) => (sender, TopologyChange::AddEdge(source, edge)),
        }));
        called
    }

    fn combiner(&self) -> Option<impl Combiner<Packed>> {
        self.general.combiner().map(|general| PackedCombiner(general, self.codec()))
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        self.general.master(master)
    }

    fn idle(&self, master: &mut Master<'_>) -> Result<()> {
        self.general.idle(master)
    }

    fn rules(&self) -> Rules {
        self.general.rules()
    }
}

impl<P: Program<Value = Value, Message = Value, Edge = Value> + 'static> Inspectable for PackedProgram<P> {
    fn show_value(&self, value: &Packed) -> Value {
        self.codec().value(value)
    }

    fn show_message(&self, message: &Packed) -> Value {
        self.codec().value(message)
    }
}

struct PackedCombiner<'a, C>(C, &'a Codec);

impl<C: Combiner<Value>> Combiner<Packed> for PackedCombiner<'_, C> {
    fn fold<'a>(&self, first: &'a Packed, rest: impl Iterator<Item = &'a Packed>) -> Result<Packed> {
        let Self(general, codec) = self;
        let rest: Vec<Value> = rest.map(|message| codec.value(message)).collect();
        general.fold(&codec.value(first), rest.iter()).map(|merged| codec.wrap(merged))
    }
}
