//! Tells each shard the in-edges of its vertices, once a program that reads them has changed the graph.

use std::sync::Arc;

use superstep_base::Result;
use superstep_graph::Id;
use superstep_model::EdgeOrigin;

use super::{Shard, from_bytes, to_bytes};
use crate::ValueProgram;
use crate::block::locate;
use crate::in_edges::RewiredEdges;

/// Each source that no longer has the graph's own edges, with those that it has into one shard: the target, and the
/// weight of an edge that was added.
type Rewiring = Vec<(Id, Vec<(Id, Option<f64>)>)>;

impl<P: ValueProgram> Shard<P> {
    /// By the shard that gets it, for [`Self::take_rewiring`].
    pub fn rewiring(&self) -> Vec<Vec<u8>> {
        let (setup, vertices) = (&self.run.shared.setup, &self.run.vertices);
        let (ids, mut all) = (&setup.ids, vec![Rewiring::new(); self.count()]);
        for slot in self.owned().chain((ids.own..ids.slots()).filter(|&slot| vertices.exists(slot))) {
            let (index, i) = locate(slot);
            let own = vertices.blocks[index].edges.get(i).and_then(Option::as_ref);
            if own.is_none() && vertices.exists(slot) {
                continue;
            }
            let source = ids.id(slot);
            let loaded = if slot < ids.own { setup.arcs().outgoing.ends(slot) } else { &[] };
            let now = own.into_iter().flat_map(|own| own.iter()).map(|edge| (edge.target.0, Some(edge.origin)));
            // A shard must also hear of a source whose edges into it have all gone.
            for (target, origin) in loaded.iter().map(|&target| (target, None)).chain(now) {
                let rewiring = &mut all[self.owner(target)];
                let begun = rewiring.pop_if(|(last, _)| *last == source);
                let (_, edges) = rewiring.push_mut(begun.unwrap_or_else(|| (source.clone(), Vec::new())));
                let added = |origin| if let EdgeOrigin::Added(weight) = origin { Some(weight) } else { None };
                edges.extend(origin.map(|origin| (ids.id(target), added(origin))));
            }
        }
        all.iter().map(to_bytes).collect()
    }

    pub fn take_rewiring(&mut self, of_shards: &[&[u8]]) -> Result<()> {
        let setup = &self.run.shared.setup;
        let (ids, outgoing) = (&setup.ids, &setup.arcs().outgoing);
        let (mut sources, mut edges) = (Vec::new(), Vec::new());
        for bytes in of_shards {
            for (source, own) in from_bytes::<Rewiring>(bytes)? {
                let source = *sources.push_mut(ids.slot(&source)?);
                for parallel in own.chunk_by(|a, b| a.0 == b.0) {
                    let target = ids.slot(&parallel[0].0)?;
                    // Parallel edges are removed together and added at the end, so the loaded ones keep their places.
                    let first =
                        || outgoing.range(source).start + outgoing.ends(source).partition_point(|&end| end < target);
                    for (nth, (_, added)) in parallel.iter().enumerate() {
                        let origin =
                            added.map_or_else(|| EdgeOrigin::Loaded((first() + nth) as u32), EdgeOrigin::Added);
                        edges.push((target, source, origin));
                    }
                }
            }
        }
        self.run.vertices.rewired = Some(Arc::new(RewiredEdges::new(ids.slots(), &sources, edges)));
        Ok(())
    }
}
