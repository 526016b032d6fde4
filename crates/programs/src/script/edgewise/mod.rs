//! Scripts in the Gather-Apply-Scatter and GraphX models.

pub(super) mod declared;
mod gas;
mod graphx;
mod objects;

use starlark::eval::Evaluator;
use starlark::values::FrozenValue;
use superstep_base::{Error, Result, Value};
use superstep_engine::{ActivationOf, EdgeProgram, GasProgram, GraphView, NewVertex, Program, Update};
use superstep_model::Model;

use self::declared::Body;
use super::caller::Caller;
use super::convert::{from_object, to_object};
use crate::Script;
use crate::script::convert::raised;

/// The calls that a script makes in one step.
struct Calls<'a, B> {
    script: &'a Script,
    body: &'a B,
    step: u32,
    asynchronous: bool,
}

impl<B> Calls<'_, B> {
    fn call<R>(
        &self,
        name: &str,
        vertex: &mut Update<'_>,
        body: impl for<'v> FnOnce(&mut Evaluator<'v, '_, '_>) -> starlark::Result<R>,
    ) -> Result<R> {
        let (ids, slot) = (vertex.context.ids, vertex.slot);
        let place = |error: Error| error.at_vertex(ids.id(slot)).in_step(self.step, self.asynchronous);
        self.script.call(name, &place, Caller::Update(vertex, self.step), body)
    }
}

impl Script {
    fn calls<'a, B>(&'a self, body: &'a B, view: &GraphView<'_, Value>) -> Calls<'a, B> {
        Calls { script: self, body, step: view.context.step, asynchronous: view.context.asynchronous }
    }

    fn call_merge(&self, name: &str, function: FrozenValue, [a, b]: [Value; 2]) -> Result<Value> {
        self.call(name, &|error| error, Caller::Merge, |eval| {
            let arguments = [to_object(&a, eval)?, to_object(&b, eval)?];
            from_object(eval.eval_function(function.to_value(), &arguments, &[])?, eval.heap()).map_err(raised)
        })
    }

    /// Whether the text might assign to a `.value`, or change one in place. It errs towards yes.
    fn may_set_value(&self) -> bool {
        self.code().split(".value").skip(1).any(|rest| {
            let rest = rest.trim_start_matches([' ', '+', '-', '*', '/', '|', '&', '%', '^']);
            rest.starts_with(['[', '.']) || rest.starts_with('=') && !rest.starts_with("==")
        })
    }
}

impl EdgeProgram for Script {
    type Value = Value;
    type Message = Value;

    fn model(&self) -> Model {
        self.exports.body.model()
    }

    fn undirected(&self) -> bool {
        self.rules.undirected
    }

    fn first_value(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        Program::init(self, vertex)
    }

    fn gather(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        let earlier = view.context.superstep;
        self.init_log.lines(activation.slot, earlier, |line| activation.totals.printed.push(line));
        match &self.exports.body {
            Body::Gas(body) => return GasProgram(self.calls(body, view)).gather(view, activation),
            Body::Graphx(body) if earlier == 0 => activation.total = Some(body.initial_message.clone()),
            _ => {}
        }
        Ok(())
    }

    fn apply(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        match &self.exports.body {
            Body::Gas(body) => GasProgram(self.calls(body, view)).apply(view, activation),
            Body::Graphx(body) => self.calls(body, view).vprog(view, activation),
            Body::Pregel(_) => Ok(()),
        }
    }

    fn scatter(&self, view: &GraphView<'_, Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        match &self.exports.body {
            Body::Gas(body) => GasProgram(self.calls(body, view)).scatter(view, activation),
            Body::Graphx(body) => self.calls(body, view).send_msg(view, activation),
            Body::Pregel(_) => Ok(()),
        }
    }

    fn merge(&self, a: Value, b: Value) -> Result<Value> {
        match &self.exports.body {
            Body::Gas(body) => self.call_merge("merge", body.merge, [a, b]),
            Body::Graphx(body) => self.call_merge("merge_msg", body.merge_msg, [a, b]),
            Body::Pregel(_) => Ok(a),
        }
    }
}
