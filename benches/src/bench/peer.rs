//! The same questions put to petgraph, on its compressed rows.

use petgraph::algo::dijkstra;
use petgraph::csr::Csr;
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Bfs, EdgeRef, IntoEdgeReferences};
use superstep_graph::Graph;

use crate::loops::arcs;

pub struct Petgraph(Csr<(), f64>);

impl Petgraph {
    /// `joined` keeps each edge once, whichever way it runs, which is all that components need.
    pub fn new(graph: &Graph, joined: bool) -> Self {
        let mut arcs = arcs(graph, false);
        if joined {
            arcs.truncate(graph.summary().edges);
        }
        arcs.sort_unstable_by_key(|&(source, target, _)| (source, target));
        Self(Csr::from_sorted_edges(&arcs).expect("no edge is a repeat"))
    }

    /// `Bfs` gives the order alone, so the levels are told apart by the length of its queue.
    pub fn hops(&self) -> Vec<u32> {
        let (mut hops, mut bfs, mut level) = (vec![u32::MAX; self.0.node_count()], Bfs::new(&self.0, 0), 0);
        while !bfs.stack.is_empty() {
            for _ in 0..bfs.stack.len() {
                hops[bfs.next(&self.0).expect("the queue holds a vertex") as usize] = level;
            }
            level += 1;
        }
        hops
    }

    pub fn distances(&self) -> Vec<f64> {
        let mut distances = vec![f64::INFINITY; self.0.node_count()];
        for (vertex, distance) in dijkstra(&self.0, 0, None, |edge| *edge.weight()) {
            distances[vertex as usize] = distance;
        }
        distances
    }

    /// What `connected_components` does, and then each component's smallest id.
    pub fn components(&self) -> Vec<u32> {
        let mut sets = UnionFind::<u32>::new(self.0.node_count());
        for edge in self.0.edge_references() {
            sets.union(edge.source(), edge.target());
        }
        let mut smallest = vec![None; self.0.node_count()];
        (0..).zip(sets.into_labeling()).map(|(vertex, root)| *smallest[root as usize].get_or_insert(vertex)).collect()
    }
}
