//! The attributes and methods of `vertex`.

use superstep_base::{Error, Result, Value};
use superstep_engine::{Vertex, VertexId};
use superstep_graph::Id;
use superstep_language::{Embedder, Object, VirtualMachine};

use super::types::VertexMember;
use super::{
    CALL_OUTPUT_BYTES, CallHost, Caller, HostKind, HostResult, count_object, described, id_object, text_argument,
};
use crate::Script;

/// What a message or a request costs beside its value's own memory.
const ENTRY_BYTES: usize = 32;

fn id_from(machine: &VirtualMachine, object: Object) -> Result<Id> {
    let int = if let Object::Int(int) = object { Some(Id::Int(int)) } else { None };
    int.or_else(|| machine.as_str(object).map(|text| Id::Text(text.into()))).ok_or_else(|| {
        let is_edge = matches!(object, Object::Host(host) if HostKind::of(host) == HostKind::Edge);
        let is_in_edge = matches!(object, Object::Host(host) if HostKind::of(host) == HostKind::InEdge);
        let error = Error::fail(format!("an id is an integer or text, not {}", described(machine, object)));
        let end = is_edge.then_some("target").or(is_in_edge.then_some("source"));
        error.hint(end.map(|end| format!("Write `edge.{end}`.")))
    })
}

fn is_immutable(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => items.iter().all(is_immutable),
        _ => matches!(value, Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Text(_)),
    }
}

pub(crate) fn work_units(machine: &VirtualMachine, units: Object) -> Result<u64> {
    let number =
        if let Object::Float(float) = units { Some(float.get()) } else { units.as_int().map(|int| int as f64) };
    number.filter(|units| units.fract() == 0.0 && (0.0..=1e12).contains(units)).map(|units| units as u64).ok_or_else(
        || {
            let message = format!("work takes a whole number from 0 to a trillion, not {}", described(machine, units));
            Error::fail(message).hint("`round(x)` makes a float whole.".to_owned())
        },
    )
}

impl<'b> CallHost<'_, 'b> {
    /// The vertex of `compute`, for what only that may do.
    pub(super) fn computing(&mut self) -> Result<&mut Vertex<'b, Script>> {
        let (message, hint) = match &mut self.caller {
            Caller::Compute(vertex) => return Ok(vertex),
            Caller::Update(..) => (
                "only a program with `compute` can do this",
                "A GAS vertex reads its neighbours in gather, and wakes one by returning True from scatter. \
                 It has no mail or votes, and cannot change the graph.",
            ),
            Caller::Output(..) => {
                ("output only returns a result, and cannot do this", "The run has ended by then. Move it to compute.")
            }
            _ => (
                "init only returns a first value, and cannot do this",
                "Move it to compute, under `if vertex.superstep == 0:`.",
            ),
        };
        Err(Error::fail(message).hint(hint.to_owned()))
    }

    pub(super) fn vertex_attribute(&mut self, machine: &mut VirtualMachine, member: VertexMember) -> HostResult {
        let Some((&context, slot)) = self.place() else { return Ok(Object::None) };
        Ok(match member {
            VertexMember::Value => match self.value {
                Some(kept) => machine.kept(kept),
                None => {
                    let object = machine.to_object(self.old_value().unwrap_or(&Value::None))?;
                    self.value = Some(machine.keep(object));
                    object
                }
            },
            VertexMember::Id => id_object(machine, context.ids.id(slot)),
            VertexMember::Edges => self.edge_list(machine),
            VertexMember::Neighbors => self.neighbor_list(machine),
            VertexMember::OutDegree => count_object(self.out_degree()),
            VertexMember::InEdges => self.in_edge_list(machine),
            VertexMember::InDegree => count_object(context.in_degree(slot)),
            VertexMember::Label => machine.new_str(&context.ids.label(slot)),
            VertexMember::Data => machine.to_object(&context.ids.graph.vertex_data(slot as usize))?,
            VertexMember::Superstep => count_object(context.superstep),
            VertexMember::NumVertices => count_object(context.num_vertices),
            VertexMember::NumEdges => count_object(context.num_edges),
            _ => self.params(machine)?,
        })
    }

    fn handle(&mut self, machine: &VirtualMachine, id: Object) -> Result<VertexId> {
        self.computing()?.handle_of(&id_from(machine, id)?)
    }

    /// Counts towards the limit on what one call hands to the engine.
    fn count_output(&mut self, entries: usize, heap_bytes: usize) -> Result<()> {
        self.heap_bytes += heap_bytes;
        self.output_bytes = self.output_bytes.saturating_add(entries.saturating_mul(ENTRY_BYTES) + heap_bytes);
        let most =
            CALL_OUTPUT_BYTES.max(self.place().map_or(0, |(context, _)| context.num_edges.saturating_mul(ENTRY_BYTES)));
        match self.output_bytes > most {
            true => {
                Err(Error::limit(format!("this call is past the limit of {} MB of messages and requests", most >> 20)))
            }
            false => Ok(()),
        }
    }

    /// A copy for the engine to keep. An argument that was left out is an edge's default value.
    fn output(&mut self, machine: &mut VirtualMachine, object: Object) -> HostResult<Value> {
        if let Some((_, copy)) = self.last_sent.as_ref().filter(|(kept, _)| machine.kept(*kept) == object) {
            let copy = copy.clone();
            self.count_output(1, 0)?;
            return Ok(copy);
        }
        let copy = object.given().map_or(Ok(Value::Int(1)), |object| machine.to_value(object))?;
        self.count_output(1, copy.heap_bytes())?;
        if matches!(copy, Value::Tuple(_)) && is_immutable(&copy) {
            let kept = self.last_sent.as_ref().map(|(kept, _)| *kept);
            kept.into_iter().for_each(|kept| machine.replace_kept(kept, object));
            self.last_sent = Some((kept.unwrap_or_else(|| machine.keep(object)), copy.clone()));
        }
        Ok(copy)
    }

    pub(super) fn vertex_method(
        &mut self,
        machine: &mut VirtualMachine,
        method: VertexMember,
        arguments: &[Object],
    ) -> HostResult {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(Object::Missing);
        let (first, second) = (argument(0), argument(1));
        match method {
            VertexMember::Send => {
                let (target, message) = (self.handle(machine, first)?, self.output(machine, second)?);
                self.computing()?.send(target, message);
            }
            VertexMember::SendToNeighbors => {
                let message = self.output(machine, first)?;
                let vertex = self.computing()?;
                // Along the graph's own edges, a broadcast is one entry.
                let entries = if vertex.has_changed_edges() { vertex.degree() as usize } else { 0 };
                vertex.send_to_neighbors(message);
                self.count_output(entries, 0)?;
            }
            VertexMember::VoteToHalt => self.computing()?.vote_to_halt(),
            VertexMember::Aggregate => {
                let value = machine.to_value(second)?;
                match &mut self.caller {
                    Caller::Update(vertex, ..) => {
                        let bytes = value.heap_bytes();
                        vertex.aggregate(text_argument(machine, first)?, value)?;
                        self.count_output(1, bytes)?;
                    }
                    _ => self.computing()?.aggregate(text_argument(machine, first)?, value)?,
                }
            }
            VertexMember::Aggregated => {
                let name = text_argument(machine, first)?;
                let value = match &self.caller {
                    Caller::Update(vertex, ..) => vertex.aggregated(name)?,
                    Caller::Output(vertex, _) => vertex.context.aggregated(name)?,
                    _ => self.computing()?.aggregated(name)?,
                };
                return Ok(machine.to_object(value)?);
            }
            VertexMember::AddEdge => {
                let (target, value) = (self.handle(machine, first)?, self.output(machine, second)?);
                self.add_edge(target, value)?;
            }
            VertexMember::RemoveEdges => {
                let target = self.handle(machine, first)?;
                self.remove_edges(target)?;
            }
            VertexMember::RequestAddVertex => {
                let (id, value) = (self.handle(machine, first)?, self.output(machine, second)?);
                self.computing()?.request_add_vertex(id, value);
            }
            VertexMember::RequestRemoveVertex => {
                let id = self.handle(machine, first)?;
                self.count_output(1, 0)?;
                self.computing()?.request_remove_vertex(id);
            }
            VertexMember::RequestAddEdge => {
                let (source, target) = (self.handle(machine, first)?, self.handle(machine, second)?);
                let value = self.output(machine, argument(2))?;
                self.computing()?.request_add_edge(source, target, value);
            }
            VertexMember::RequestRemoveEdges => {
                let (source, target) = (self.handle(machine, first)?, self.handle(machine, second)?);
                self.count_output(1, 0)?;
                self.computing()?.request_remove_edges(source, target);
            }
            VertexMember::Random => return Ok(self.random()?.into()),
            VertexMember::Work => match (work_units(machine, first)?, &mut self.caller) {
                (units, Caller::Update(vertex, ..)) => vertex.work(units),
                (units, _) => self.computing()?.work(units),
            },
            attribute => return self.vertex_attribute(machine, attribute),
        }
        Ok(Object::None)
    }
}
