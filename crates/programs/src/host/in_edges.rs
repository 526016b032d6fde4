//! `vertex.in_edges`.

use superstep_base::Value;
use superstep_engine::InEdge;
use superstep_language::{HostObject, KeptObject, Object, VirtualMachine};

use super::types::InEdgeMember;
use super::{CallHost, HostKind, HostResult, id_object};

/// The in-edges of a call that has asked for them. An edge's object holds its index in `all`.
pub(super) struct InEdgeObjects {
    all: Vec<InEdge>,
    objects: KeptObject,
}

impl CallHost<'_, '_> {
    pub(super) fn in_edge_list(&mut self, machine: &mut VirtualMachine) -> Object {
        if let Some(known) = &self.in_edges {
            return machine.kept(known.objects);
        }
        let all = self.place().map_or_else(Vec::new, |(context, slot)| context.in_edges(slot));
        let object = |index| Object::Host(HostObject::new(HostKind::InEdge as usize, index));
        let objects = machine.new_list((0..all.len() as u32).map(object).collect());
        self.in_edges = Some(InEdgeObjects { all, objects: machine.keep(objects) });
        objects
    }

    fn in_edge(&self, index: u32) -> Option<InEdge> {
        Some(self.in_edges.as_ref()?.all[index as usize])
    }

    pub(super) fn in_edge_attribute(
        &self,
        machine: &mut VirtualMachine,
        index: u32,
        member: InEdgeMember,
    ) -> HostResult {
        let Some(edge) = self.in_edge(index) else { return Ok(Object::None) };
        Ok(match member {
            InEdgeMember::Source => self.id_of(edge.source.0).map_or(Object::None, |id| id_object(machine, id)),
            InEdgeMember::Weight => edge.weight.into(),
            InEdgeMember::Data => self.edge_data(machine, edge.origin)?,
        })
    }

    pub(super) fn describe_in_edge(&self, index: u32) -> Option<String> {
        let edge = self.in_edge(index)?;
        Some(format!("<edge from {}, weight {}>", self.id_of(edge.source.0)?, Value::Float(edge.weight)))
    }
}
