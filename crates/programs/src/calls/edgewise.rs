//! Programs in the Gather-Apply-Scatter and GraphX models.

use superstep_base::{Result, Value};
use superstep_engine::{ActivationOf, EdgeProgram, GasProgram, GraphView, NewVertex, Triplet, Update};
use superstep_language::{Fallible, VirtualMachine};
use superstep_model::Model;

use crate::Script;
use crate::host::{CallHost, Caller};
use crate::load::Body;

/// A program, with the functions of its model.
pub(super) struct ModelCalls<'a, B> {
    pub script: &'a Script,
    pub body: &'a B,
}

impl<B> ModelCalls<'_, B> {
    /// As [`Script::call`], for the vertex that holds `value`.
    pub fn call<R>(
        &self,
        name: &str,
        vertex: &mut Update<'_>,
        (value, edge): (&Value, Option<&Triplet<'_, Value>>),
        body: impl FnOnce(&mut VirtualMachine, &mut CallHost<'_, '_>) -> Fallible<R>,
    ) -> Result<(R, Option<Value>)> {
        self.script.call(name, Caller::Update(vertex, value, edge), body)
    }
}

impl EdgeProgram for Script {
    type Value = Value;
    type Message = Value;

    fn model(&self) -> Model {
        self.loaded.declared.body.model()
    }

    fn undirected(&self) -> bool {
        self.loaded.declared.rules.undirected
    }

    fn first_value(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        self.call_init(vertex)
    }

    fn gather(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        let superstep = view.context.superstep;
        self.loaded.init_log.lines(activation.slot, superstep, |line| activation.totals.printed.push(line));
        match &self.loaded.declared.body {
            Body::Gas(body) => return GasProgram(ModelCalls { script: self, body }).gather(view, activation),
            Body::Graphx(body) if superstep == 0 => activation.total = Some(body.initial_message.clone()),
            _ => {}
        }
        Ok(())
    }

    fn apply(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        match &self.loaded.declared.body {
            Body::Gas(body) => GasProgram(ModelCalls { script: self, body }).apply(view, activation)?,
            Body::Graphx(body) => ModelCalls { script: self, body }.vprog(view, activation)?,
            _ => {}
        }
        view.context.hold(&activation.old, &activation.value)
    }

    fn scatter(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        match &self.loaded.declared.body {
            Body::Gas(body) => GasProgram(ModelCalls { script: self, body }).scatter(view, activation),
            Body::Graphx(body) => ModelCalls { script: self, body }.send_msg(view, activation),
            _ => Ok(()),
        }
    }

    fn message_words(&self, message: &Value) -> u64 {
        message.words()
    }

    fn value_words(&self, value: &Value) -> u64 {
        value.words()
    }

    fn merge(&self, a: Value, b: Value) -> Result<Value> {
        match &self.loaded.declared.body {
            Body::Gas(body) => self.call_merge("merge", body.merge, &a, &b),
            Body::Graphx(body) => self.call_merge("merge_msg", body.merge_msg, &a, &b),
            _ => Ok(a),
        }
    }
}
