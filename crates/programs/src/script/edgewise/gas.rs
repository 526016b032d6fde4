//! Calls `gather`, `merge`, `apply` and `scatter`.

use starlark::eval::Evaluator;
use starlark::values::Value as Object;
use superstep_base::{Error, Result, Value};
use superstep_engine::{Edges, Gas, NewVertex, Program, Triplet, Update};

use super::declared::GasBody;
use super::{Calls, objects};
use crate::script::convert::{from_object, raised, to_object};
use crate::script::vertex::VertexObject;

/// Calls a function on an edge, which must leave the vertex as it is.
fn on_edge<'v>(
    (name, function): (&str, Object<'v>),
    edge: &Triplet<'_, Value>,
    old: Option<&Value>,
    eval: &mut Evaluator<'v, '_, '_>,
) -> starlark::Result<Object<'v>> {
    let vertex = VertexObject::alloc(edge.own_value(), false, eval)?;
    let arguments = [vertex, objects::gas_edge(edge, eval)?, to_object(old.unwrap_or(&Value::None), eval)?];
    let returned = eval.eval_function(function, &arguments[..2 + usize::from(old.is_some())], &[])?;
    if VertexObject::finish(vertex, eval.heap()).map_err(raised)? != *edge.own_value() {
        let hint = "Set it in apply. The calls on a vertex's edges may run anywhere, and in any order.".to_owned();
        return Err(raised(Error::fail(format!("{name} cannot change `vertex.value`")).hint(hint)));
    }
    Ok(returned)
}

impl Gas for Calls<'_, GasBody> {
    type Value = Value;
    type Gathered = Value;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        Program::init(self.script, vertex)
    }

    fn gather(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Value>) -> Result<Value> {
        self.call("gather", vertex, |eval| {
            from_object(on_edge(("gather", self.body.gather.to_value()), edge, None, eval)?, eval.heap())
                .map_err(raised)
        })
    }

    fn merge(&self, a: Value, b: Value) -> Result<Value> {
        self.script.call_merge("merge", self.body.merge, [a, b])
    }

    fn apply(&self, vertex: &mut Update<'_>, old: &Value, total: Option<&Value>) -> Result<Value> {
        self.call("apply", vertex, |eval| {
            let arguments = [VertexObject::alloc(old, false, eval)?, to_object(total.unwrap_or(&Value::None), eval)?];
            let returned = eval.eval_function(self.body.apply.to_value(), &arguments, &[])?;
            let value = VertexObject::finish(arguments[0], eval.heap()).map_err(raised)?;
            if !returned.is_none() && value == *old && !self.script.may_set_value() {
                let hint = "Write `vertex.value = …` in place of `return …`.".to_owned();
                return Err(raised(Error::fail("apply sets the value, and what it returns is ignored").hint(hint)));
            }
            Ok(value)
        })
    }

    fn scatter(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Value>, old: &Value) -> Result<bool> {
        self.call("scatter", vertex, |eval| {
            Ok(on_edge(("scatter", self.body.scatter.to_value()), edge, Some(old), eval)?.to_bool())
        })
    }

    fn gather_edges(&self) -> Edges {
        self.body.gather_edges
    }

    fn scatter_edges(&self) -> Edges {
        self.body.scatter_edges
    }
}
