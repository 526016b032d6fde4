//! What all the calls of one superstep see.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use superstep_base::{Random, Result, Value};
use superstep_graph::{Adjacency, Arcs, Id};
use superstep_model::{EdgeOrigin, Ids};

use crate::block::{BLOCK, OwnEdges};
use crate::in_edges::RewiredEdges;
use crate::memory::MemoryCount;
use crate::{Aggregator, aggregates};

/// Stands for an id during one run. The vertex need not exist.
///
/// Handles have no order, for those of added vertices are given out as threads ask. Compare ids or positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexId(#[doc(hidden)] pub u32);

/// An out-edge.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge<E> {
    pub target: VertexId,
    pub value: E,
    #[doc(hidden)]
    pub origin: EdgeOrigin,
}

/// What is the same for every vertex of a superstep.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub ids: &'a Ids,
    pub outgoing: &'a Adjacency,
    pub arcs: &'a Arcs,
    /// `None` while the edges are those of the graph as loaded, and for a program that reads no in-edges.
    pub(crate) rewired: Option<&'a Arc<RewiredEdges>>,
    pub aggregators: &'a [Aggregator],
    pub aggregates: &'a [Value],
    /// The number that the calls see. Under `async` that is the updated vertex's earlier updates.
    pub superstep: u32,
    /// The number of the step, under either schedule.
    pub step: u32,
    pub asynchronous: bool,
    pub num_vertices: usize,
    pub num_edges: usize,
    pub seed: u64,
    /// `None` for calls that are only made again.
    pub(crate) memory: Option<&'a MemoryCount>,
}

impl Context<'_> {
    /// The out-edges of `slot`: its own if it has changed them, and otherwise the graph's.
    #[inline]
    pub(crate) fn edges<'e, E: Clone + From<f64>>(
        &'e self,
        slot: u32,
        own: &'e [OwnEdges<E>],
    ) -> impl ExactSizeIterator<Item = Edge<E>> + 'e {
        let own = own.get(slot as usize % BLOCK).and_then(Option::as_ref);
        let arcs = own.map_or_else(|| self.outgoing.range(slot), |own| 0..own.len());
        arcs.map(move |arc| match own {
            Some(own) => own[arc].clone(),
            None => Edge {
                target: VertexId(self.outgoing.end(arc)),
                value: self.outgoing.weight(arc).into(),
                origin: EdgeOrigin::Loaded(arc as u32),
            },
        })
    }

    /// The weight that an edge was loaded or added with.
    pub fn weight(&self, origin: EdgeOrigin) -> f64 {
        match origin {
            EdgeOrigin::Loaded(arc) => self.outgoing.weight(arc as usize),
            EdgeOrigin::Added(weight) => weight,
        }
    }

    #[inline(always)]
    pub(crate) fn edges_as_loaded<E: From<f64>>(&self, slot: u32) -> impl ExactSizeIterator<Item = Edge<E>> {
        let (weights, first) = (self.outgoing.weights(slot), self.outgoing.range(slot).start);
        let edge = move |(i, &end)| Edge {
            target: VertexId(end),
            value: weights.get(i).map_or(1.0, |&w| w).into(),
            origin: EdgeOrigin::Loaded((first + i) as u32),
        };
        self.outgoing.ends(slot).iter().enumerate().map(edge)
    }

    /// The out-edges of `slot`, copied from the graph at the first change.
    pub(crate) fn edges_mut<'e, E: Clone + From<f64>>(
        &self,
        slot: u32,
        own: &'e mut Vec<OwnEdges<E>>,
    ) -> &'e mut VecDeque<Edge<E>> {
        own.resize(BLOCK, None);
        Arc::make_mut(own[slot as usize % BLOCK].get_or_insert_with(|| Arc::new(self.edges(slot, &[]).collect())))
    }

    /// Where the edges to `target` stand, or would stand, among `edges`.
    pub(crate) fn edges_to<E>(&self, target: VertexId, edges: &VecDeque<Edge<E>>) -> Range<usize> {
        let order = |edge: &Edge<E>| self.ids.order(edge.target.0, target.0);
        edges.partition_point(|edge| order(edge).is_lt())..edges.partition_point(|edge| order(edge).is_le())
    }

    #[inline]
    pub fn aggregated(&self, name: &str) -> Result<&Value> {
        Ok(&self.aggregates[aggregates::find(self.aggregators, name)?])
    }

    /// The stream of random numbers for one vertex in this superstep.
    pub fn random(&self, slot: u32) -> Random {
        let random = Random::new(self.seed).keyed(self.superstep.into());
        match self.ids.id(slot) {
            Id::Int(int) => random.keyed(int as u64),
            Id::Text(text) => text.bytes().fold(random, |random, byte| random.keyed(byte.into())),
        }
    }
}

/// What [`Program::init`] knows about a vertex.
pub struct NewVertex<'a> {
    #[doc(hidden)]
    pub context: &'a Context<'a>,
    #[doc(hidden)]
    pub slot: u32,
    /// Whether it is there from the start, with the graph's edges, and was not created by mail.
    pub(crate) loaded: bool,
}

impl NewVertex<'_> {
    pub fn handle(&self) -> VertexId {
        VertexId(self.slot)
    }

    pub fn id(&self) -> Id {
        self.context.ids.id(self.slot)
    }

    /// Its place in the order of the graph as loaded, if that has it.
    pub fn position(&self) -> Option<usize> {
        (self.slot < self.context.ids.own).then_some(self.slot as usize)
    }

    /// The first value that the graph gives it, or [`Value::None`].
    pub fn given(&self) -> &Value {
        if self.loaded { self.context.ids.graph.first_value(self.slot as usize) } else { &Value::None }
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<f64>> + '_ {
        let count = if self.loaded { usize::MAX } else { 0 };
        self.context.edges(if self.loaded { self.slot } else { 0 }, &[]).take(count)
    }

    pub fn num_vertices(&self) -> usize {
        self.context.num_vertices
    }

    pub fn num_edges(&self) -> usize {
        self.context.num_edges
    }
}
