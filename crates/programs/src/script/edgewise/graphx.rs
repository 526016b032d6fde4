//! Calls `vprog` and `send_msg`.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Activation, GraphView, Update};
use superstep_graph::Id;

use super::declared::GraphxBody;
use super::{Calls, objects};
use crate::script::convert::{from_object, id_object, raised, to_object};

impl Calls<'_, GraphxBody> {
    pub(super) fn vprog(&self, view: &GraphView<'_, Value>, activation: &mut Activation<Value, Value>) -> Result<()> {
        let (id, message) = (view.context.ids.id(activation.slot), activation.total.as_ref().unwrap_or(&Value::None));
        let value = self.call("vprog", &mut Update::new(view, activation.slot, &mut activation.totals), |eval| {
            let arguments = [id_object(id, eval.heap()), to_object(&activation.old, eval)?, to_object(message, eval)?];
            from_object(eval.eval_function(self.body.vprog.to_value(), &arguments, &[])?, eval.heap()).map_err(raised)
        });
        activation.value =
            value.map_err(|error| error.with(|fault| fault.inbox = Some(format!("[{}]", message.brief(160)))))?;
        Ok(())
    }

    pub(super) fn send_msg(
        &self,
        view: &GraphView<'_, Value>,
        activation: &mut Activation<Value, Value>,
    ) -> Result<()> {
        for edge in self.body.direction.triplets(view, activation.slot) {
            activation.evaluated.push(edge);
            let ends = [edge.target, edge.source].map(|slot| (slot, view.context.ids.id(slot)));
            let messages =
                self.call("send_msg", &mut Update::new(view, activation.slot, &mut activation.totals), |eval| {
                    let triplet = objects::triplet(&view.triplet(edge), eval)?;
                    let returned = eval.eval_function(self.body.send_msg.to_value(), &[triplet], &[])?;
                    addressed(&from_object(returned, eval.heap()).map_err(raised)?, &ends).map_err(raised)
                })?;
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
