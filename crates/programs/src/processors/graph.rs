//! `bsp.graph` and `bsp.owner`: the user's graph, shared out among the processors.

use superstep_base::{Error, Result};
use superstep_graph::{Adjacency, Graph, Id};
use superstep_language::{ExceptionKind, HostObject, Interrupt, Object, VirtualMachine};
use superstep_model::Options;

use super::bsp::{BspHost, EDGE};
use crate::host::{BspEdgeMember, HostResult, described, id_object};

pub(super) struct PartitionedGraph {
    graph: Graph,
    undirected: bool,
    /// By position.
    owners: Vec<u16>,
    /// By pid: the positions of its vertices, ascending.
    parts: Vec<Vec<u32>>,
}

impl PartitionedGraph {
    pub fn new(graph: &Graph, undirected: bool, options: &Options) -> Result<Self> {
        let owners = options.assign(graph)?;
        let mut parts = vec![Vec::new(); options.workers];
        (0..).zip(&owners).for_each(|(position, &owner)| parts[usize::from(owner)].push(position));
        Ok(Self { graph: graph.clone(), undirected, owners, parts })
    }

    fn arcs(&self) -> &Adjacency {
        &self.graph.arcs(self.undirected).outgoing
    }

    pub fn target(&self, arc: u32) -> Id {
        self.graph.id(self.arcs().end(arc as usize) as usize)
    }
}

impl BspHost<'_> {
    pub(super) fn own_vertices(&mut self, machine: &mut VirtualMachine) -> HostResult {
        let Some(shared) = &self.text.graph else { return Ok(Object::None) };
        if let Some(kept) = self.memory.graph {
            return Ok(machine.kept(kept));
        }
        let entry = |&position: &u32| {
            let edges = shared.arcs().range(position).map(|arc| HostObject::new(EDGE, arc as u32).into());
            (id_object(machine, shared.graph.id(position as usize)), machine.new_list(edges.collect()))
        };
        let entries: Vec<_> = shared.parts[self.memory.pid as usize].iter().map(entry).collect();
        let dict = machine.new_dict(&entries)?;
        self.memory.graph = Some(machine.keep(dict));
        Ok(dict)
    }

    pub(super) fn edge_attribute(&self, machine: &mut VirtualMachine, arc: u32, member: BspEdgeMember) -> HostResult {
        let Some(shared) = &self.text.graph else { return Ok(Object::None) };
        Ok(match (member, self.memory.edge_values.get(&arc)) {
            (BspEdgeMember::Target, _) => id_object(machine, shared.target(arc)),
            (BspEdgeMember::Value, Some(kept)) => machine.kept(*kept),
            (BspEdgeMember::Value | BspEdgeMember::Weight, _) => shared.arcs().weight(arc as usize).into(),
        })
    }

    pub(super) fn owner(&self, machine: &VirtualMachine, id: Object) -> HostResult {
        let no_graph = || {
            Error::fail("`owner` needs a graph, and this run has none").hint("Name one after the program.".to_owned())
        };
        let shared = self.text.graph.as_ref().ok_or_else(no_graph)?;
        let names = shared.graph.names();
        let position = id.as_int().map_or_else(|| names.find_text(machine.as_str(id)?), |int| names.find_int(int));
        let unknown = || format!("{} is not the id of a vertex of this graph", described(machine, id));
        let position = position.ok_or_else(|| Interrupt::Raise(ExceptionKind::Key, unknown().into()))?;
        Ok(Object::Int(shared.owners[position].into()))
    }
}
