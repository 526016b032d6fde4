//! What stands behind `vertex`, `edge`, `master` and `triplet` during one call.

mod edges;
mod in_edges;
mod log;
mod master;
mod triplet;
mod types;
mod vertex;

use superstep_base::{Error, Random, Result, Value};
use superstep_engine::{Context, FinalVertex, Master, NewVertex, Triplet, Update, Vertex};
use superstep_graph::Id;
use superstep_language::{Embedder, HostObject, Interrupt, KeptObject, Object, VirtualMachine};

use self::edges::EdgeObjects;
use self::in_edges::InEdgeObjects;
pub(crate) use self::log::PrintedLines;
pub(crate) use self::types::{BspEdgeMember, BspMember, HOST_TYPES, HostKind};
use self::types::{EdgeMember, GasEdgeMember, InEdgeMember, MasterMember, VertexMember, triplet_method};
pub(crate) use self::vertex::work_units;
use crate::{Script, explain};

/// One call may hand this much to the engine as messages and requests, and as much again as printed text.
pub(crate) const CALL_OUTPUT_BYTES: usize = 128 << 20;

pub(crate) type HostResult<T = Object> = Result<T, Interrupt>;

/// On whose behalf the program runs.
pub(crate) enum Caller<'a, 'b> {
    /// With the place for the lines that it prints.
    Init(&'a NewVertex<'b>, &'a mut Vec<String>),
    Compute(&'a mut Vertex<'b, Script>),
    /// With the place for the lines that it prints.
    Output(&'a FinalVertex<'b>, &'a mut Vec<String>),
    /// `master` or `idle`.
    Master(&'a mut Master<'b>),
    /// A function of a GAS or GraphX program, with the vertex's value, and the edge if it is called for one.
    Update(&'a mut Update<'b>, &'a Value, Option<&'a Triplet<'a, Value>>),
    /// `combine`, `merge`, `merge_msg` or the function of an aggregator.
    Merge,
}

pub(crate) struct CallHost<'a, 'b> {
    script: &'a Script,
    caller: Caller<'a, 'b>,
    /// `vertex.value`, once the program has read or set it.
    value: Option<KeptObject>,
    edges: Option<EdgeObjects>,
    in_edges: Option<InEdgeObjects>,
    /// The values at the source and the target of a triplet, once they have been read.
    ends: [Option<KeptObject>; 2],
    /// The last tuple that was sent and that nothing can change, and its copy. Sending it again shares the copy.
    last_sent: Option<(KeptObject, Value)>,
    /// For `init` and `output`. The engine keeps the others' streams.
    random: Option<Random>,
    printed: PrintedLines,
    /// What it has handed to the engine, and the part of that which lies outside the engine's own lists.
    output_bytes: usize,
    heap_bytes: usize,
}

pub(crate) fn id_object(machine: &mut VirtualMachine, id: Id) -> Object {
    match id {
        Id::Int(int) => Object::Int(int),
        Id::Text(text) => machine.new_str(&text),
    }
}

fn count_object(count: impl TryInto<i64>) -> Object {
    Object::Int(count.try_into().unwrap_or(i64::MAX))
}

/// `the float 2.5`, for a message.
pub(crate) fn described(machine: &VirtualMachine, object: Object) -> String {
    match object {
        Object::None => "None".into(),
        _ => format!("the {} {}", machine.type_name(object), machine.brief(object, 40)),
    }
}

fn text_argument(machine: &VirtualMachine, object: Object) -> Result<&str> {
    let refusal = || Error::fail(format!("an aggregator's name is text, not {}", described(machine, object)));
    machine.as_str(object).ok_or_else(refusal)
}

impl<'a, 'b> CallHost<'a, 'b> {
    #[inline]
    pub fn new(script: &'a Script, caller: Caller<'a, 'b>) -> Self {
        Self {
            script,
            caller,
            value: None,
            edges: None,
            in_edges: None,
            ends: [None; 2],
            last_sent: None,
            random: None,
            printed: PrintedLines::default(),
            output_bytes: 0,
            heap_bytes: 0,
        }
    }

    /// The superstep and the slot of a vertex's call.
    fn place(&self) -> Option<(&Context<'b>, u32)> {
        match &self.caller {
            Caller::Init(vertex, _) => Some((vertex.context, vertex.slot)),
            Caller::Output(vertex, _) => Some((vertex.context, vertex.slot)),
            Caller::Compute(vertex) => Some((vertex.context, vertex.slot)),
            Caller::Update(vertex, ..) => Some((&vertex.context, vertex.slot)),
            Caller::Master(_) | Caller::Merge => None,
        }
    }

    fn id_of(&self, slot: u32) -> Option<Id> {
        self.place().map(|(context, _)| context.ids.id(slot))
    }

    /// The vertex's value when the call began.
    fn old_value(&self) -> Option<&Value> {
        match &self.caller {
            Caller::Init(vertex, _) => Some(vertex.given()),
            Caller::Output(vertex, _) => Some(&vertex.value),
            Caller::Compute(vertex) => Some(vertex.value()),
            Caller::Update(_, value, _) => Some(value),
            Caller::Master(_) | Caller::Merge => None,
        }
    }

    /// The vertex's value as it stands, if that is a value.
    pub fn current_value(&self, machine: &mut VirtualMachine) -> Option<Value> {
        match self.value {
            Some(kept) => machine.to_value(machine.kept(kept)).ok(),
            None => self.old_value().cloned(),
        }
    }

    pub fn value_in_brief(&self, machine: &VirtualMachine) -> Option<String> {
        match self.value {
            Some(kept) => Some(machine.brief(machine.kept(kept), 200)),
            None => self.old_value().map(crate::shown),
        }
    }

    /// The messages or signals of this vertex so far.
    pub fn sent(&self) -> usize {
        match &self.caller {
            Caller::Compute(vertex) => vertex.sent as usize,
            Caller::Update(vertex, ..) => vertex.totals.sent,
            _ => 0,
        }
    }

    fn params(&self, machine: &mut VirtualMachine) -> HostResult {
        Ok(self.script.loaded.declared.params_object.map_or_else(|| machine.new_dict(&[]), Ok)?)
    }

    /// Hands what was printed to the caller's log.
    #[inline]
    pub fn flush_log(&mut self) -> Result<()> {
        if self.printed.is_empty() {
            return Ok(());
        }
        for line in std::mem::take(&mut self.printed).finish()? {
            self.heap_bytes += line.len();
            match &mut self.caller {
                Caller::Init(_, printed) | Caller::Output(_, printed) => printed.push(line),
                Caller::Compute(vertex) => vertex.print(line),
                Caller::Master(master) => master.print(line),
                Caller::Update(vertex, ..) => vertex.print(line),
                Caller::Merge => {
                    let hint = "Print where the values are made, or where their total is used.".to_owned();
                    return Err(Error::fail("print has no log in a function that merges").hint(hint));
                }
            }
        }
        Ok(())
    }

    /// Hands changed edge values to the engine. Returns the vertex's value, if the call has touched that.
    #[inline]
    pub fn finish(&mut self, machine: &mut VirtualMachine) -> Result<Option<Value>> {
        self.finish_edges(machine)?;
        if let Some((context, _)) = self.place() {
            context.hold_until_barrier(self.heap_bytes)?;
        }
        Ok(self.value.map(|kept| machine.to_value(machine.kept(kept))).transpose()?)
    }
}

impl Embedder for CallHost<'_, '_> {
    fn get(&mut self, machine: &mut VirtualMachine, object: HostObject, member: usize) -> HostResult {
        match HostKind::of(object) {
            HostKind::Vertex => self.vertex_attribute(machine, VertexMember::at(member)),
            HostKind::Edge => self.edge_attribute(machine, object.index(), EdgeMember::at(member)),
            HostKind::InEdge => self.in_edge_attribute(machine, object.index(), InEdgeMember::at(member)),
            HostKind::Master => self.master_member(machine, MasterMember::at(member), &[]),
            HostKind::GasEdge | HostKind::Triplet => self.triplet_attribute(machine, GasEdgeMember::at(member)),
        }
    }

    /// Only `vertex.value` and `edge.value` can be set.
    fn set(&mut self, machine: &mut VirtualMachine, object: HostObject, _: usize, value: Object) -> HostResult<()> {
        let place = match HostKind::of(object) {
            HostKind::Edge => self.edge_value_to_set(object.index())?,
            _ => &mut self.value,
        };
        match *place {
            Some(kept) => machine.replace_kept(kept, value),
            None => *place = Some(machine.keep(value)),
        }
        Ok(())
    }

    fn call(
        &mut self,
        machine: &mut VirtualMachine,
        object: HostObject,
        member: usize,
        arguments: &[Object],
    ) -> HostResult {
        match HostKind::of(object) {
            HostKind::Master => self.master_member(machine, MasterMember::at(member), arguments),
            HostKind::Triplet => self.vertex_method(machine, triplet_method(member), arguments),
            _ => self.vertex_method(machine, VertexMember::at(member), arguments),
        }
    }

    fn print(&mut self, text: &str) {
        self.printed.write(text);
    }

    fn random(&mut self) -> HostResult<f64> {
        Ok(match &mut self.caller {
            Caller::Init(NewVertex { context, slot, .. }, _) | Caller::Output(FinalVertex { context, slot, .. }, _) => {
                self.random.get_or_insert_with(|| context.random(*slot)).unit()
            }
            Caller::Master(master) => master.random(),
            Caller::Compute(vertex) => vertex.random(),
            Caller::Update(vertex, ..) => vertex.random(),
            Caller::Merge => {
                return Err(Error::fail("random numbers come from a vertex's stream, and no vertex is running").into());
            }
        })
    }

    fn line(&mut self, machine: &mut VirtualMachine, line: usize) -> HostResult<()> {
        if let Some(tracer) = &self.script.tracer {
            tracer.note(self, machine, line);
        }
        Ok(())
    }

    fn describe(&mut self, object: HostObject) -> Option<String> {
        match HostKind::of(object) {
            HostKind::Vertex => Some(format!("<vertex {}>", self.id_of(self.place()?.1)?)),
            HostKind::Edge => self.describe_edge(object.index()),
            HostKind::InEdge => self.describe_in_edge(object.index()),
            HostKind::Master => None,
            HostKind::GasEdge | HostKind::Triplet => self.describe_triplet(),
        }
    }

    fn hint(&mut self, object: HostObject, attribute: &str) -> Option<String> {
        explain::attribute_hint(HostKind::of(object).owner(), attribute)
    }
}
