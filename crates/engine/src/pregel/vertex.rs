//! A vertex's view of a run, during one call.

use std::ops::Range;

use superstep_base::{Random, Result, Value};
use superstep_graph::Id;
use superstep_model::{EdgeOrigin, LogLine};

use crate::block::{BLOCK, OwnEdges};
use crate::mail::{ALL_NEIGHBORS, Sent};
use crate::outbox::Outbox;
use crate::topology::TopologyChange;
use crate::{Context, Edge, Fold, InEdge, Program, VertexId, aggregates};

/// What [`Program::compute`] can see and do.
pub struct Vertex<'a, P: Program> {
    #[doc(hidden)]
    pub context: &'a Context<'a>,
    #[doc(hidden)]
    pub slot: u32,
    /// In the graph as loaded.
    degree: u32,
    pub(super) value: &'a mut P::Value,
    pub(super) edges: &'a mut Vec<OwnEdges<P::Edge>>,
    pub(super) outbox: &'a mut Outbox<P>,
    pub(super) random: Option<Random>,
    pub(super) halted: bool,
    #[doc(hidden)]
    pub sent: u64,
    pub(super) work: u64,
}

impl<'a, P: Program> Vertex<'a, P> {
    #[inline(always)]
    pub(super) fn new(
        context: &'a Context<'a>,
        slot: u32,
        (value, edges): (&'a mut P::Value, &'a mut Vec<OwnEdges<P::Edge>>),
        outbox: &'a mut Outbox<P>,
    ) -> Self {
        let degree = context.outgoing.degree(slot);
        Self { context, slot, degree, value, edges, outbox, random: None, halted: false, sent: 0, work: 0 }
    }

    /// What this call adds to `w`.
    #[inline(always)]
    pub(super) fn work_with(&self, inbox: &[P::Message]) -> u64 {
        self.work.saturating_add(1 + inbox.len() as u64 + self.sent)
    }

    pub fn handle(&self) -> VertexId {
        VertexId(self.slot)
    }

    pub fn id(&self) -> Id {
        self.id_of(self.handle())
    }

    pub fn id_of(&self, vertex: VertexId) -> Id {
        self.context.ids.id(vertex.0)
    }

    /// The handle for any id of the graph's kind, whether or not such a vertex exists.
    pub fn handle_of(&self, id: &Id) -> Result<VertexId> {
        self.context.ids.slot(id).map(VertexId)
    }

    pub fn value(&self) -> &P::Value {
        self.value
    }

    pub fn value_mut(&mut self) -> &mut P::Value {
        self.value
    }

    pub fn superstep(&self) -> u32 {
        self.context.superstep
    }

    /// At the start of this superstep.
    pub fn num_vertices(&self) -> usize {
        self.context.num_vertices
    }

    /// Arcs, at the start of this superstep.
    pub fn num_edges(&self) -> usize {
        self.context.num_edges
    }

    /// Out-edges, by target and then by age.
    #[inline(always)]
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<P::Edge>> + '_ {
        self.context.edges(self.slot, self.edges)
    }

    /// The length of [`Vertex::edges`], in fewer instructions.
    #[inline(always)]
    #[doc(hidden)]
    pub fn degree(&self) -> u32 {
        if self.has_changed_edges() { self.edges().len() as u32 } else { self.degree }
    }

    #[inline]
    #[doc(hidden)]
    pub fn has_changed_edges(&self) -> bool {
        self.edges.get(self.slot as usize % BLOCK).is_some_and(Option::is_some)
    }

    /// The weight that one of its edges was loaded or added with, whatever its value is now.
    pub fn weight(&self, edge: &Edge<P::Edge>) -> f64 {
        self.context.weight(edge.origin)
    }

    /// In-edges, by source. They are as at the start of this superstep if the program's rules ask for
    /// [`in_edges`](crate::Rules::in_edges), and otherwise as loaded.
    pub fn in_edges(&self) -> Vec<InEdge> {
        self.context.in_edges(self.slot)
    }

    /// The length of [`Vertex::in_edges`].
    pub fn in_degree(&self) -> usize {
        self.context.in_degree(self.slot)
    }

    /// What the graph's file calls it, or else its id as text.
    pub fn label(&self) -> String {
        self.context.ids.label(self.slot)
    }

    fn new_edge(target: VertexId, value: P::Edge) -> Edge<P::Edge> {
        Edge { target, origin: EdgeOrigin::Added(P::weight(&value)), value }
    }

    /// Sets the value of the `index`-th out-edge, if there is one.
    pub fn set_edge_value(&mut self, index: usize, value: P::Edge) {
        if let Some(edge) = self.context.edges_mut(self.slot, self.edges).get_mut(index) {
            edge.value = value;
        }
    }

    /// Adds an out-edge at once, after any others to that target. Returns its index.
    pub fn add_edge(&mut self, target: VertexId, value: P::Edge) -> usize {
        let edges = self.context.edges_mut(self.slot, self.edges);
        let index = self.context.edges_to(target, edges).end;
        edges.insert(index, Self::new_edge(target, value));
        self.outbox.arcs_added += 1;
        self.outbox.rewired = true;
        index
    }

    /// Removes all out-edges to `target` at once. Returns the indices that they had.
    pub fn remove_edges(&mut self, target: VertexId) -> Range<usize> {
        let edges = self.context.edges_mut(self.slot, self.edges);
        let indices = self.context.edges_to(target, edges);
        self.outbox.arcs_added -= edges.drain(indices.clone()).len() as isize;
        self.outbox.rewired |= !indices.is_empty();
        indices
    }

    #[inline]
    pub fn send(&mut self, target: VertexId, message: P::Message) {
        self.outbox.mail.push(Sent { sender: self.slot, target: target.0, message });
        self.outbox.pullable = false;
        self.sent += 1;
    }

    /// Sends one message along each out-edge.
    #[inline(always)]
    pub fn send_to_neighbors(&mut self, message: P::Message) {
        if let Some(Some(own)) = self.edges.get(self.slot as usize % BLOCK) {
            self.sent += self.outbox.send_along_own(self.slot, own, move |_| message.clone());
            return;
        }
        if self.degree > 0 {
            let sent = Sent { sender: self.slot, target: ALL_NEIGHBORS, message };
            // What is alive across a call that may grow the outbox would be kept in memory, and not in registers.
            if self.outbox.mail.len() < self.outbox.mail.capacity() {
                self.outbox.mail.push(sent);
            } else {
                self.outbox.grow_with(sent);
            }
            self.outbox.pullable &= self.sent == 0;
            self.sent += u64::from(self.degree);
        }
    }

    /// Sends along each out-edge the message that is made from it.
    #[inline(always)]
    pub fn send_along_edges(&mut self, message: impl FnMut(&Edge<P::Edge>) -> P::Message) {
        self.sent += match self.edges.get(self.slot as usize % BLOCK) {
            Some(Some(own)) => self.outbox.send_along_own(self.slot, own, message),
            _ => self.outbox.send_along(self.slot, self.context.edges_as_loaded(self.slot), message),
        };
    }

    /// Sleeps from the next superstep on, until mail comes.
    pub fn vote_to_halt(&mut self) {
        self.halted = true;
    }

    /// Contributes to an aggregator.
    #[inline(always)]
    pub fn aggregate(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let index = aggregates::find(self.context.aggregators, name)?;
        let aggregator = &self.context.aggregators[index];
        match value.into() {
            Value::Float(next) if aggregator.fold() == Some(Fold::Sum) => self.add_to_sum(index, next),
            value => self.outbox.contribute(self.slot, (index, aggregator), value),
        }
    }

    /// Contributes to the aggregator that was declared `index`-th, which is a sum.
    #[inline(always)]
    #[doc(hidden)]
    pub fn add_to_sum(&mut self, index: usize, next: f64) -> Result<()> {
        if let Some(Some(Value::Float(total))) = self.outbox.partial.get_mut(index) {
            *total += next;
            return Ok(());
        }
        self.outbox.contribute(self.slot, (index, &self.context.aggregators[index]), Value::Float(next))
    }

    /// [`Vertex::aggregated`] for the aggregator that was declared `index`-th, which is a sum of floats.
    #[inline(always)]
    #[doc(hidden)]
    pub fn sum(&self, index: usize) -> f64 {
        if let Some(Value::Float(sum)) = self.context.aggregates.get(index) { *sum } else { 0.0 }
    }

    /// What the aggregator came to in the last superstep, or what the master has set it to.
    #[inline]
    pub fn aggregated(&self, name: &str) -> Result<&Value> {
        self.context.aggregated(name)
    }

    /// At the barrier, adds an active vertex unless it exists.
    pub fn request_add_vertex(&mut self, vertex: VertexId, value: P::Value) {
        self.outbox.requests.push((self.slot, TopologyChange::AddVertex(vertex.0, value)));
    }

    /// At the barrier, removes a vertex with its out-edges. Edges into it stay.
    pub fn request_remove_vertex(&mut self, vertex: VertexId) {
        self.outbox.requests.push((self.slot, TopologyChange::RemoveVertex(vertex.0)));
    }

    /// At the barrier, adds an edge.
    pub fn request_add_edge(&mut self, source: VertexId, target: VertexId, value: P::Edge) {
        self.outbox.requests.push((self.slot, TopologyChange::AddEdge(source.0, Self::new_edge(target, value))));
    }

    /// At the barrier, removes all edges from `source` to `target`.
    pub fn request_remove_edges(&mut self, source: VertexId, target: VertexId) {
        self.outbox.requests.push((self.slot, TopologyChange::RemoveEdges(source.0, target)));
    }

    /// In [0, 1). Decided by the run's seed, the id, the superstep and the number of earlier draws in this call.
    pub fn random(&mut self) -> f64 {
        self.random.get_or_insert_with(|| self.context.random(self.slot)).unit()
    }

    /// Declares extra local work, which counts towards `w`.
    pub fn work(&mut self, units: u64) {
        self.work = self.work.saturating_add(units);
    }

    /// Adds a line to this call's log.
    pub fn print(&mut self, text: impl Into<String>) {
        self.outbox.log.push(LogLine::new(self.superstep(), Some(self.id()), text.into()));
    }
}
