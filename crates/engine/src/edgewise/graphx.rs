//! Which triplets Spark's `Pregel` evaluates.

use super::view::IncidentEdge;
use crate::{Edges, GraphView};

/// The ends of an edge that must have had mail, for `send_msg` to run on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActiveDirection {
    Either,
    /// The source.
    Out,
    /// The target.
    In,
    Both,
}

impl ActiveDirection {
    /// The triplets to evaluate for `slot`, which has run. Each goes with its source if that ran, and else with its
    /// target, so a superstep takes time in proportion to its activity and evaluates none twice.
    pub fn triplets<V>(self, view: &GraphView<'_, V>, slot: u32) -> Vec<IncidentEdge> {
        let mut incident =
            view.incident(slot, if matches!(self, Self::Out | Self::Both) { Edges::Out } else { Edges::All });
        incident.retain(|edge| match edge.inward {
            true => !view.vertices.is_due(edge.source),
            false => matches!(self, Self::Either | Self::Out) || view.vertices.is_due(edge.target),
        });
        incident
    }
}
