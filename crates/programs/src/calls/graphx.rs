//! Calls `vprog` and `send_msg`.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Activation, GraphView, Update};
use superstep_graph::Id;

use super::edgewise::ModelCalls;
use crate::host::{HostKind, id_object};
use crate::load::GraphxBody;

impl ModelCalls<'_, GraphxBody> {
    pub(super) fn vprog(&self, view: &GraphView<'_, Value>, activation: &mut Activation<Value, Value>) -> Result<()> {
        let Activation { slot, old, total, totals, .. } = activation;
        let (id, message) = (view.context.ids.id(*slot), total.as_ref().unwrap_or(&Value::None));
        let called = self.call("vprog", &mut Update::new(view, *slot, totals), (old, None), |machine, host| {
            let arguments = [
                id_object(machine, id),
                machine.to_object(old)?,
                machine.to_object(message)?,
                HostKind::Vertex.object(),
            ];
            let value = machine.call(host, self.body.vprog, &arguments[..3 + usize::from(self.body.takes_vertex)])?;
            machine.to_value(value)
        });
        let (value, set) =
            called.map_err(|error| error.with(|fault| fault.inbox = Some(format!("[{}]", message.brief(160)))))?;
        if set.is_some_and(|set| set != *old && set != value) {
            let hint = "Write `return …` in place of `vertex.value = …`.".to_owned();
            let error = Error::fail("vprog gives the new value by returning it").hint(hint);
            return Err(self.script.in_function("vprog", error));
        }
        activation.value = value;
        Ok(())
    }

    pub(super) fn send_msg(
        &self,
        view: &GraphView<'_, Value>,
        activation: &mut Activation<Value, Value>,
    ) -> Result<()> {
        for edge in self.body.direction.triplets(view, activation.slot) {
            activation.evaluated.push(edge);
            let (triplet, mut vertex) =
                (view.triplet(edge), Update::new(view, activation.slot, &mut activation.totals));
            let (returned, _) =
                self.call("send_msg", &mut vertex, (&Value::None, Some(&triplet)), |machine, host| {
                    let returned = machine.call(host, self.body.send_msg, &[HostKind::Triplet.object()])?;
                    machine.to_value(returned)
                })?;
            view.context.hold_until_barrier(returned.heap_bytes())?;
            let ends = [edge.target, edge.source].map(|slot| (slot, view.context.ids.id(slot)));
            let messages = addressed(&returned, &ends).map_err(|error| self.script.in_function("send_msg", error))?;
            messages.into_iter().for_each(|(target, message)| activation.send(target, message));
        }
        Ok(())
    }
}

/// Reads what `send_msg` returned. A call that ends without `return` sends nothing.
fn addressed(returned: &Value, ends: &[(u32, Id); 2]) -> Result<Vec<(u32, Value)>> {
    let misshapen = || {
        let hint = "Write `return [(triplet.dst, message)]`, or `return []` to send nothing.".to_owned();
        Error::fail(format!("send_msg returns a list of (id, message), not {}", returned.brief(60))).hint(hint)
    };
    let address = |pair: &Value| {
        let Some([id, message]) = pair.items() else { return Err(misshapen()) };
        let (slot, _) = ends.iter().find(|(_, end)| Value::from(end.clone()) == *id).ok_or_else(|| {
            let hint = "As in Spark, a message is for `triplet.src` or `triplet.dst`.".to_owned();
            let (id, [(_, dst), (_, src)]) = (id.brief(40), ends);
            Error::fail(format!("the triplet from {src} to {dst} cannot send to {id}")).hint(hint)
        })?;
        Ok((*slot, message.clone()))
    };
    match returned {
        Value::None => Ok(Vec::new()),
        _ => returned.items().ok_or_else(misshapen)?.iter().map(address).collect(),
    }
}
