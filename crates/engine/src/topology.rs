//! Changes to the graph at the barrier, and mail for vertices that are missing.

use std::sync::Arc;

use superstep_base::{Error, Result, Value};

use crate::block::{BLOCK, Block, locate};
use crate::compute_model::ComputeModel;
use crate::mail::Sent;
use crate::vertices::Vertices;
use crate::{Context, Edge, Missing, NewVertex, VertexId};

pub(crate) enum TopologyChange<P: ComputeModel> {
    RemoveEdges(u32, VertexId),
    RemoveVertex(u32),
    AddVertex(u32, P::Value),
    AddEdge(u32, Edge<P::Edge>),
}

impl<P: ComputeModel> Clone for TopologyChange<P> {
    fn clone(&self) -> Self {
        match self {
            Self::RemoveEdges(source, target) => Self::RemoveEdges(*source, *target),
            Self::RemoveVertex(slot) => Self::RemoveVertex(*slot),
            Self::AddVertex(slot, value) => Self::AddVertex(*slot, value.clone()),
            Self::AddEdge(source, edge) => Self::AddEdge(*source, edge.clone()),
        }
    }
}

impl<P: ComputeModel> TopologyChange<P> {
    /// The one vertex that it changes.
    pub fn subject(&self) -> u32 {
        let (Self::RemoveEdges(slot, _) | Self::RemoveVertex(slot) | Self::AddVertex(slot, _) | Self::AddEdge(slot, _)) =
            self;
        *slot
    }

    /// The Pregel paper's order.
    fn rank(&self) -> u8 {
        match self {
            Self::RemoveEdges(..) => 0,
            Self::RemoveVertex(_) => 1,
            Self::AddVertex(..) => 2,
            Self::AddEdge(..) => 3,
        }
    }
}

/// The vertices during a barrier, with what it takes to create one.
pub(crate) struct Topology<'a, P: ComputeModel> {
    pub vertices: &'a mut Vertices<P>,
    pub program: &'a P,
    pub context: &'a Context<'a>,
    pub missing: Missing,
}

impl<P: ComputeModel> Topology<'_, P> {
    /// `requests` are in sender order.
    pub fn apply(&mut self, mut requests: Vec<(u32, TopologyChange<P>)>) -> Result<()> {
        requests.sort_by_key(|(_, change)| change.rank());
        let context = self.context;
        for (sender, change) in requests {
            match change {
                TopologyChange::RemoveEdges(source, target) if self.vertices.exists(source) => {
                    let edges = context.edges_mut(source, &mut self.vertices.blocks[locate(source).0].edges);
                    self.vertices.totals.arcs -= edges.drain(context.edges_to(target, edges)).len();
                }
                TopologyChange::RemoveVertex(slot) if self.vertices.exists(slot) => self.remove(slot),
                TopologyChange::AddVertex(slot, value) if !self.vertices.exists(slot) => self.add(slot, value),
                TopologyChange::AddEdge(source, edge) if self.ensure_exists(source, sender, "a new edge from")? => {
                    let edges = context.edges_mut(source, &mut self.vertices.blocks[locate(source).0].edges);
                    edges.insert(context.edges_to(edge.target, edges).end, edge);
                    self.vertices.totals.arcs += 1;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Deals with mail for missing vertices, so that all that is left can be delivered.
    pub fn resolve_missing(&mut self, mail: &mut [Vec<Sent<P::Message>>]) -> Result<()> {
        for sends in mail {
            for sent in std::mem::take(sends) {
                for &target in sent.targets(self.context.outgoing) {
                    if self.ensure_exists(target, sent.sender, "mail for")? {
                        sends.push(Sent { target, ..sent.clone() });
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `slot` exists, after applying the program's `MISSING`.
    pub fn ensure_exists(&mut self, slot: u32, sender: u32, what: &str) -> Result<bool> {
        let ids = self.context.ids;
        match self.missing {
            _ if self.vertices.exists(slot) => {}
            Missing::Drop => return Ok(false),
            Missing::Create => {
                let value = self.program.init(&NewVertex { context: self.context, slot, loaded: false });
                self.add(slot, value.map_err(|error| error.at_vertex(ids.id(slot)))?);
            }
            Missing::Error => {
                let message =
                    format!("there is {what} {}, but no such vertex exists", Value::from(ids.id(slot)).repr());
                let hint = "If that is meant to happen, put `MISSING = \"drop\"` or `MISSING = \"create\"` at the top.";
                return Err(Error::fail(message).hint(hint.to_owned()).at_vertex(ids.id(sender)));
            }
        }
        Ok(true)
    }

    fn add(&mut self, slot: u32, value: P::Value) {
        let (index, i) = locate(slot);
        let Vertices { blocks, frontier, placement, totals, changed, .. } = self.vertices;
        blocks.resize_with(blocks.len().max(index + 1), || Block::new(Vec::new()));
        let block = &mut blocks[index];
        block.exists |= 1 << i;
        block.active |= 1 << i;
        block.values[i] = value;
        block.edges.resize(BLOCK, None);
        block.edges[i] = Some(Arc::default());
        frontier.push(index);
        Arc::make_mut(placement).add(slot as usize, &self.context.ids.id(slot));
        totals.vertices += 1;
        *changed = true;
    }

    fn remove(&mut self, slot: u32) {
        let (index, i) = locate(slot);
        let Vertices { blocks, totals, changed, .. } = self.vertices;
        let block = &mut blocks[index];
        block.exists &= !(1 << i);
        block.active &= !(1 << i);
        block.values[i] = P::Value::default();
        totals.arcs -= self.context.edges(slot, &block.edges).len();
        block.edges.resize(BLOCK, None);
        block.edges[i] = Some(Arc::default());
        totals.vertices -= 1;
        *changed = true;
    }
}
