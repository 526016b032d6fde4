//! The graph and its values, as the functions on edges see them.

use superstep_graph::Arcs;
use superstep_model::EdgeOrigin;

use crate::{Context, Edges, MergeOrder, VertexId};

/// An arc, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub struct IncidentEdge {
    /// Its place in arc order: by source, then in out-edge order.
    pub arc: u32,
    pub source: u32,
    pub target: u32,
    /// Whether it is seen from its target.
    pub inward: bool,
}

impl IncidentEdge {
    pub fn other(self) -> u32 {
        if self.inward { self.source } else { self.target }
    }
}

/// An edge with the values at both its ends.
#[derive(Debug)]
#[non_exhaustive]
pub struct Triplet<'a, V> {
    pub source: VertexId,
    pub target: VertexId,
    /// The edge's weight.
    pub value: f64,
    pub source_value: &'a V,
    pub target_value: &'a V,
    /// The number of the source's out-edges.
    pub source_degree: usize,
    /// Whether it is an in-edge of the vertex that is being updated.
    pub inward: bool,
    #[doc(hidden)]
    pub origin: EdgeOrigin,
}

impl<'a, V> Triplet<'a, V> {
    /// The far end.
    pub fn other(&self) -> VertexId {
        if self.inward { self.source } else { self.target }
    }

    pub fn other_value(&self) -> &'a V {
        if self.inward { self.source_value } else { self.target_value }
    }

    /// The value of the vertex that is being updated.
    pub fn own_value(&self) -> &'a V {
        if self.inward { self.target_value } else { self.source_value }
    }
}

/// The vertices during one half of a step.
pub(super) trait VertexValues<V>: Sync {
    fn value(&self, slot: u32) -> &V;
    /// Whether it runs in this step.
    fn is_due(&self, slot: u32) -> bool;
}

/// What all the calls of one half of a step see.
pub struct GraphView<'a, V> {
    pub context: Context<'a>,
    pub(super) arcs: &'a Arcs,
    pub(super) vertices: &'a dyn VertexValues<V>,
    /// Whether each gathered value is to be kept.
    pub(super) observed: bool,
    pub(super) order: MergeOrder,
}

impl<'a, V> GraphView<'a, V> {
    /// In-edges by source, then out-edges by target.
    pub(super) fn incident(&self, slot: u32, edges: Edges) -> Vec<IncidentEdge> {
        let (outgoing, mut incident) = (&self.arcs.outgoing, Vec::new());
        if matches!(edges, Edges::In | Edges::All) {
            let edge = |(source, arc)| IncidentEdge { arc, source, target: slot, inward: true };
            incident.extend(self.context.arcs_into(slot).map(edge));
        }
        if matches!(edges, Edges::Out | Edges::All) {
            let edge =
                |arc: usize| IncidentEdge { arc: arc as u32, source: slot, target: outgoing.end(arc), inward: false };
            incident.extend(outgoing.range(slot).map(edge));
        }
        incident
    }

    pub fn triplet(&self, IncidentEdge { arc, source, target, inward }: IncidentEdge) -> Triplet<'a, V> {
        Triplet {
            source: VertexId(source),
            target: VertexId(target),
            value: self.arcs.outgoing.weight(arc as usize),
            source_value: self.vertices.value(source),
            target_value: self.vertices.value(target),
            source_degree: self.arcs.outgoing.range(source).len(),
            inward,
            origin: EdgeOrigin::Loaded(arc),
        }
    }
}
