//! Calls `gather`, `merge`, `apply` and `scatter`.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Edges, Gas, NewVertex, Triplet, Update};
use superstep_language::{Access, Fallible, Object, VirtualMachine};

use super::edgewise::ModelCalls;
use crate::host::{CallHost, HostKind};
use crate::load::GasBody;

impl ModelCalls<'_, GasBody> {
    /// Calls a function on an edge, which must leave the vertex as it is.
    fn on_edge<R>(
        &self,
        name: &str,
        vertex: &mut Update<'_>,
        edge: &Triplet<'_, Value>,
        body: impl FnOnce(&mut VirtualMachine, &mut CallHost<'_, '_>) -> Fallible<R>,
    ) -> Result<R> {
        let (result, value) = self.call(name, vertex, (edge.own_value(), Some(edge)), body)?;
        if value.is_some_and(|value| value != *edge.own_value()) {
            let hint = "Set it in apply. The calls on a vertex's edges may run anywhere, and in any order.".to_owned();
            return Err(self
                .script
                .in_function(name, Error::fail(format!("{name} cannot change `vertex.value`")).hint(hint)));
        }
        Ok(result)
    }

    /// Whether the text might assign to a `.value`, or change this one in place. It errs towards yes.
    fn may_set(&self, value: &Value) -> bool {
        let mut attributes = self.script.facts().attributes.iter();
        matches!(value, Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Typed(_))
            || attributes.any(|attribute| attribute.name == "value" && attribute.access == Access::Written)
    }
}

impl Gas for ModelCalls<'_, GasBody> {
    type Value = Value;
    type Gathered = Value;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        self.script.call_init(vertex)
    }

    fn gather(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Value>) -> Result<Value> {
        self.on_edge("gather", vertex, edge, |machine, host| {
            let gathered =
                machine.call(host, self.body.gather, &[HostKind::Vertex.object(), HostKind::GasEdge.object()])?;
            machine.to_value(gathered)
        })
    }

    fn merge(&self, a: Value, b: Value) -> Result<Value> {
        self.script.call_merge("merge", self.body.merge, &a, &b)
    }

    fn apply(&self, vertex: &mut Update<'_>, old: &Value, total: Option<&Value>) -> Result<Value> {
        let (returned, value) = self.call("apply", vertex, (old, None), |machine, host| {
            let total = machine.to_object(total.unwrap_or(&Value::None))?;
            machine.call(host, self.body.apply, &[HostKind::Vertex.object(), total])
        })?;
        let value = value.unwrap_or_else(|| old.clone());
        if returned != Object::None && value == *old && !self.may_set(old) {
            let hint = "Write `vertex.value = …` in place of `return …`.".to_owned();
            let error = Error::fail("apply sets the value, and what it returns is ignored").hint(hint);
            return Err(self.script.in_function("apply", error));
        }
        Ok(value)
    }

    fn scatter(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Value>, old: &Value) -> Result<bool> {
        self.on_edge("scatter", vertex, edge, |machine, host| {
            let arguments = [HostKind::Vertex.object(), HostKind::GasEdge.object(), machine.to_object(old)?];
            let signals = machine.call(host, self.body.scatter, &arguments)?;
            machine.is_true(signals)
        })
    }

    fn gather_edges(&self) -> Edges {
        self.body.gather_edges
    }

    fn scatter_edges(&self) -> Edges {
        self.body.scatter_edges
    }
}
