//! Single calls of a GAS or GraphX program whose values are kept packed.

use std::mem::take;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use superstep_base::{Result, Value};
use superstep_model::Model;

use super::record::Shown;
use super::view::VertexValues;
use crate::batch::PackedProgram;
use crate::{Activation, Codec, EdgeProgram, GraphView, Master, NewVertex, Packed, Rules};

/// The values that one vertex's calls read, each unpacked when it is asked for.
struct UnpackedValues<'a> {
    packed: &'a dyn VertexValues<Packed>,
    codec: &'a Codec,
    slot: u32,
    own: OnceLock<Value>,
    /// A place for the far end of each edge, in the order of asking.
    others: OnceLock<Vec<OnceLock<Value>>>,
    edges: usize,
    asked: AtomicUsize,
}

impl VertexValues<Value> for UnpackedValues<'_> {
    fn value(&self, slot: u32) -> &Value {
        let others = || self.others.get_or_init(|| vec![OnceLock::new(); self.edges]);
        let place = if slot == self.slot { &self.own } else { &others()[self.asked.fetch_add(1, Relaxed)] };
        place.get_or_init(|| self.codec.value(self.packed.value(slot)))
    }

    fn is_due(&self, slot: u32) -> bool {
        self.packed.is_due(slot)
    }
}

type ActivationPart<P> = fn(&P, &GraphView<'_, Value>, &mut Activation<Value, Value>) -> Result<()>;

impl<P> PackedProgram<P> {
    fn call_unpacked(
        &self,
        part: ActivationPart<P>,
        &GraphView { context, arcs, vertices: packed, observed, order }: &GraphView<'_, Packed>,
        activation: &mut Activation<Packed, Packed>,
    ) -> Result<()> {
        let (codec, slot) = (self.codec(), activation.slot);
        let (edges, (own, others, asked)) = (arcs.sources(slot).len() + arcs.outgoing.ends(slot).len(), <_>::default());
        let vertices = &UnpackedValues { packed, codec, slot, own, others, edges, asked };
        let mut unpacked = take(activation).map(|packed| codec.value(&packed));
        let called = part(&self.general, &GraphView { context, arcs, vertices, observed, order }, &mut unpacked);
        *activation = unpacked.map(|value| codec.wrap(value));
        called
    }
}

impl<P: EdgeProgram<Value = Value, Message = Value>> EdgeProgram for PackedProgram<P> {
    type Value = Packed;
    type Message = Packed;

    fn model(&self) -> Model {
        self.general.model()
    }

    fn edge_rules(&self) -> Rules {
        self.general.edge_rules()
    }

    fn call_master(&self, master: &mut Master<'_>) -> Result<()> {
        self.general.call_master(master)
    }

    fn call_idle(&self, master: &mut Master<'_>) -> Result<()> {
        self.general.call_idle(master)
    }

    fn first_value(&self, vertex: &NewVertex<'_>) -> Result<Packed> {
        self.general.first_value(vertex).map(|value| self.codec().wrap(value))
    }

    fn gather(&self, view: &GraphView<'_, Packed>, activation: &mut Activation<Packed, Packed>) -> Result<()> {
        self.call_unpacked(P::gather, view, activation)
    }

    fn apply(&self, view: &GraphView<'_, Packed>, activation: &mut Activation<Packed, Packed>) -> Result<()> {
        self.call_unpacked(P::apply, view, activation)
    }

    fn scatter(&self, view: &GraphView<'_, Packed>, activation: &mut Activation<Packed, Packed>) -> Result<()> {
        self.call_unpacked(P::scatter, view, activation)
    }

    fn merge(&self, a: Packed, b: Packed) -> Result<Packed> {
        let codec = self.codec();
        self.general.merge(codec.value(&a), codec.value(&b)).map(|merged| codec.wrap(merged))
    }

    fn message_words(&self, message: &Packed) -> u64 {
        self.general.message_words(&self.codec().value(message))
    }
}

impl<P> Shown<PackedProgram<P>> for Packed {
    fn shown(&self, program: &PackedProgram<P>) -> Value {
        program.codec().value(self)
    }
}
