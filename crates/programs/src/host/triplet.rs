//! The `edge` of `gather` and `scatter`, and the `triplet` of `send_msg`.

use superstep_base::Value;
use superstep_language::{Object, VirtualMachine};

use super::types::GasEdgeMember;
use super::{CallHost, Caller, HostResult, count_object, id_object};

impl CallHost<'_, '_> {
    pub(super) fn triplet_attribute(&mut self, machine: &mut VirtualMachine, member: GasEdgeMember) -> HostResult {
        let Caller::Update(vertex, _, Some(edge)) = &self.caller else { return Ok(Object::None) };
        // End 0 is the source, and end 1 the target.
        let (end, is_value) = match member {
            GasEdgeMember::Value | GasEdgeMember::Weight => return Ok(edge.value.into()),
            GasEdgeMember::Data => return self.edge_data(machine, edge.origin),
            GasEdgeMember::SourceDegree => return Ok(count_object(edge.source_degree)),
            GasEdgeMember::Source => (0, false),
            GasEdgeMember::Target => (1, false),
            GasEdgeMember::Other => (usize::from(!edge.inward), false),
            GasEdgeMember::SourceValue => (0, true),
            GasEdgeMember::TargetValue => (1, true),
            GasEdgeMember::OtherValue => (usize::from(!edge.inward), true),
        };
        if !is_value {
            return Ok(id_object(machine, vertex.context.ids.id([edge.source, edge.target][end].0)));
        }
        if let Some(kept) = self.ends[end] {
            return Ok(machine.kept(kept));
        }
        let object = machine.to_object([edge.source_value, edge.target_value][end])?;
        self.ends[end] = Some(machine.keep(object));
        Ok(object)
    }

    pub(super) fn describe_triplet(&self) -> Option<String> {
        let Caller::Update(vertex, _, Some(edge)) = &self.caller else { return None };
        let ends = [(edge.source, edge.source_value), (edge.target, edge.target_value)];
        let [source, target] =
            ends.map(|(end, value)| format!("{} ({})", vertex.context.ids.id(end.0), value.brief(20)));
        Some(format!("<{source} to {target}, value {}>", Value::Float(edge.value)))
    }
}
