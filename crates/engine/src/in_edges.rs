//! A vertex's in-edges, as at the start of the superstep.
//!
//! Those of the graph as loaded come from the arrays that mail is pulled along. Only edges that a program has changed
//! need an index, and only a program whose [`Rules`](crate::Rules) ask for in-edges gets one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_model::{EdgeOrigin, Ids};

use crate::block::{BLOCK, Block, has, locate};
use crate::compute_model::ComputeModel;
use crate::{Context, VertexId};

/// An in-edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InEdge {
    pub source: VertexId,
    /// As loaded, or as added.
    pub weight: f64,
    #[doc(hidden)]
    pub origin: EdgeOrigin,
}

/// The out-edges of the vertices that no longer have the graph's own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RewiredEdges {
    /// Those vertices, as a mask for each block.
    sources: Vec<u64>,
    /// Target, source and origin, by target.
    edges: Vec<(u32, u32, EdgeOrigin)>,
}

impl RewiredEdges {
    pub fn of<P: ComputeModel>(blocks: &[Block<P>]) -> Arc<Self> {
        let mut all = Self { sources: vec![0; blocks.len()], edges: Vec::new() };
        for (index, block) in blocks.iter().enumerate() {
            for (i, own) in block.edges.iter().enumerate().filter_map(|(i, own)| Some((i, own.as_ref()?))) {
                all.sources[index] |= 1 << i;
                all.edges.extend(own.iter().map(|edge| (edge.target.0, (index * BLOCK + i) as u32, edge.origin)));
            }
            // A checkpoint has nothing on the vertices that were removed.
            all.sources[index] |= !block.exists;
        }
        all.edges.sort_by_key(|(target, ..)| *target);
        Arc::new(all)
    }

    /// `sources` are among so many `slots`, and `edges` are all of theirs that matter.
    pub fn new(slots: u32, sources: &[u32], mut edges: Vec<(u32, u32, EdgeOrigin)>) -> Self {
        let mut masks = vec![0; (slots as usize).div_ceil(BLOCK)];
        sources.iter().map(|&slot| locate(slot)).for_each(|(index, i)| masks[index] |= 1 << i);
        edges.sort_by_key(|(target, ..)| *target);
        Self { sources: masks, edges }
    }

    fn has_source(&self, slot: u32) -> bool {
        let (index, i) = locate(slot);
        has(self.sources[index], i)
    }

    fn add_those_into(&self, slot: u32, ids: &Ids, edges: &mut Vec<(u32, EdgeOrigin)>) {
        edges.retain(|(source, _)| !self.has_source(*source));
        let from = &self.edges[self.edges.partition_point(|(target, ..)| *target < slot)..];
        edges.extend(from.iter().take_while(|edge| edge.0 == slot).map(|&(_, source, origin)| (source, origin)));
        edges.sort_by(|a, b| ids.order(a.0, b.0));
    }
}

impl Context<'_> {
    /// The source and the place of each arc into `slot` in the graph as loaded, in arc order.
    pub fn arcs_into(&self, slot: u32) -> impl Iterator<Item = (u32, u32)> {
        let sources = if slot < self.ids.own { self.arcs.sources(slot) } else { &[] };
        sources.chunk_by(|a, b| a == b).flat_map(move |parallel| {
            let (source, outgoing) = (parallel[0], self.outgoing);
            let first = outgoing.range(source).start + outgoing.ends(source).partition_point(|&end| end < slot);
            (first..first + parallel.len()).map(move |arc| (source, arc as u32))
        })
    }

    /// By source, and then in that source's order.
    pub fn in_edges(&self, slot: u32) -> Vec<InEdge> {
        let mut edges: Vec<_> = self.arcs_into(slot).map(|(source, arc)| (source, EdgeOrigin::Loaded(arc))).collect();
        if let Some(rewired) = self.rewired {
            rewired.add_those_into(slot, self.ids, &mut edges);
        }
        let edge = |(source, origin)| InEdge { source: VertexId(source), weight: self.weight(origin), origin };
        edges.into_iter().map(edge).collect()
    }

    pub fn in_degree(&self, slot: u32) -> usize {
        match self.rewired {
            None if slot < self.ids.own => self.arcs.sources(slot).len(),
            _ => self.in_edges(slot).len(),
        }
    }
}
