//! `vertex.edges`, kept in step with the engine's edges while a call adds and removes some.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Program, VertexId};
use superstep_language::{HostObject, KeptObject, Object, VirtualMachine};
use superstep_model::EdgeOrigin;

use super::types::EdgeMember;
use super::{CallHost, Caller, HostKind, HostResult, id_object};
use crate::Script;

/// The out-edges that a call has seen. An edge's object holds its index in `all`.
pub(super) struct EdgeObjects {
    /// Those that were removed stay, since the program may still hold them.
    all: Vec<SeenEdge>,
    /// The indices of the vertex's edges, in order. `None` while that is all of them, as they are.
    order: Option<Vec<u32>>,
    /// The list that `vertex.edges` gives until an edge is added or removed.
    list: Option<KeptObject>,
}

struct SeenEdge {
    target: VertexId,
    value: Value,
    origin: EdgeOrigin,
    /// In place of `value`, once that was set, or was read and could be changed in place.
    object: Option<KeptObject>,
}

impl EdgeObjects {
    fn indices(&self) -> impl Iterator<Item = u32> {
        let unchanged = 0..if self.order.is_some() { 0 } else { self.all.len() as u32 };
        unchanged.chain(self.order.iter().flatten().copied())
    }

    fn order_mut(&mut self) -> &mut Vec<u32> {
        self.list = None;
        self.order.get_or_insert_with(|| (0..self.all.len() as u32).collect())
    }
}

impl CallHost<'_, '_> {
    fn edges(&mut self) -> &mut EdgeObjects {
        let seen = |target, value, origin| SeenEdge { target, value, origin, object: None };
        self.edges.get_or_insert_with(|| {
            let all = match &self.caller {
                Caller::Init(vertex, _) => {
                    vertex.edges().map(|edge| seen(edge.target, edge.value.into(), edge.origin)).collect()
                }
                Caller::Compute(vertex) => {
                    vertex.edges().map(|edge| seen(edge.target, edge.value, edge.origin)).collect()
                }
                Caller::Output(vertex, _) => {
                    (vertex.edges)().into_iter().map(|edge| seen(edge.target, edge.value, edge.origin)).collect()
                }
                Caller::Update(vertex, ..) => {
                    let arcs = vertex.context.outgoing;
                    let edge =
                        |arc| seen(VertexId(arcs.end(arc)), arcs.weight(arc).into(), EdgeOrigin::Loaded(arc as u32));
                    arcs.range(vertex.slot).map(edge).collect()
                }
                Caller::Master(_) | Caller::Merge => Vec::new(),
            };
            EdgeObjects { all, order: None, list: None }
        })
    }

    pub(super) fn edge_list(&mut self, machine: &mut VirtualMachine) -> Object {
        let edges = self.edges();
        if let Some(list) = edges.list {
            return machine.kept(list);
        }
        let objects = edges.indices().map(|index| Object::Host(HostObject::new(HostKind::Edge as usize, index)));
        let list = machine.new_list(objects.collect());
        edges.list = Some(machine.keep(list));
        list
    }

    pub(super) fn neighbor_list(&mut self, machine: &mut VirtualMachine) -> Object {
        let edges = self.edges();
        let targets: Vec<u32> = edges.indices().map(|index| edges.all[index as usize].target.0).collect();
        let ids = targets.into_iter().filter_map(|slot| self.id_of(slot)).map(|id| id_object(machine, id)).collect();
        machine.new_list(ids)
    }

    pub(super) fn out_degree(&mut self) -> usize {
        match &self.caller {
            Caller::Compute(vertex) => vertex.degree() as usize,
            Caller::Update(vertex, ..) => vertex.context.outgoing.degree(vertex.slot) as usize,
            _ => self.edges().all.len(),
        }
    }

    /// A new dict of what the graph's file says of an edge.
    pub(super) fn edge_data(&self, machine: &mut VirtualMachine, origin: EdgeOrigin) -> HostResult {
        let (Some((context, _)), EdgeOrigin::Loaded(arc)) = (self.place(), origin) else {
            return Ok(machine.new_dict(&[])?);
        };
        Ok(machine
            .to_object(&context.ids.graph.arc_data(self.script.loaded.declared.rules.undirected, arc as usize))?)
    }

    pub(super) fn edge_attribute(
        &mut self,
        machine: &mut VirtualMachine,
        index: u32,
        member: EdgeMember,
    ) -> HostResult {
        let edge = &mut self.edges().all[index as usize];
        Ok(match (member, edge.object) {
            (EdgeMember::Target, _) => {
                let target = edge.target.0;
                self.id_of(target).map_or(Object::None, |id| id_object(machine, id))
            }
            (EdgeMember::Weight, _) => {
                let origin = edge.origin;
                self.place().map_or(Object::None, |(context, _)| context.weight(origin).into())
            }
            (EdgeMember::Data, _) => {
                let origin = edge.origin;
                self.edge_data(machine, origin)?
            }
            (EdgeMember::Value, Some(kept)) => machine.kept(kept),
            (EdgeMember::Value, None) => {
                let object = machine.to_object(&edge.value)?;
                if !matches!(object, Object::Float(_) | Object::Int(_)) {
                    edge.object = Some(machine.keep(object));
                }
                object
            }
        })
    }

    pub(super) fn edge_value_to_set(&mut self, index: u32) -> Result<&mut Option<KeptObject>> {
        self.computing()?;
        Ok(&mut self.edges().all[index as usize].object)
    }

    pub(super) fn describe_edge(&self, index: u32) -> Option<String> {
        let edge = &self.edges.as_ref()?.all[index as usize];
        let value = if edge.object.is_some() { "…".into() } else { edge.value.brief(20) };
        Some(format!("<edge to {}, value {value}>", self.id_of(edge.target.0)?))
    }

    pub(super) fn add_edge(&mut self, target: VertexId, value: Value) -> Result<()> {
        let place = self.computing()?.add_edge(target, value.clone());
        if let Some(edges) = &mut self.edges {
            let index = edges.all.len() as u32;
            edges.order_mut().insert(place, index);
            edges.all.push(SeenEdge { target, origin: EdgeOrigin::Added(Script::weight(&value)), value, object: None });
        }
        Ok(())
    }

    pub(super) fn remove_edges(&mut self, target: VertexId) -> Result<()> {
        let places = self.computing()?.remove_edges(target);
        if let Some(edges) = &mut self.edges {
            edges.order_mut().drain(places);
        }
        Ok(())
    }

    /// Hands the values that the call has changed to the engine.
    pub(super) fn finish_edges(&mut self, machine: &mut VirtualMachine) -> Result<()> {
        let Some(edges) = self.edges.take() else { return Ok(()) };
        let count = edges.order.as_ref().map_or(edges.all.len(), Vec::len);
        if edges.list.and_then(|list| machine.as_items(machine.kept(list))).is_some_and(|list| list.len() != count) {
            let hint = "Call `vertex.add_edge(target)` or `vertex.remove_edges(target)`, or copy the list first.";
            return Err(Error::fail("changing the list `vertex.edges` does not change the graph").hint(hint.to_owned()));
        }
        for (place, index) in edges.indices().enumerate() {
            let SeenEdge { value: old, object: Some(kept), .. } = &edges.all[index as usize] else { continue };
            let new = machine.to_value(machine.kept(*kept))?;
            if new != *old {
                let vertex = self.computing()?;
                vertex.context.hold(old, &new)?;
                vertex.set_edge_value(place, new);
            }
        }
        Ok(())
    }
}
