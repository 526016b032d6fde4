//! A graph as partitioners see it: undirected, without loops, and with whole weights on vertices and edges.

use superstep_graph::Graph;

use crate::Balance;

#[derive(Clone, Copy, Default)]
pub(super) struct LevelEdge {
    pub to: u32,
    /// The edge records that it stands for. Edges' values are ignored, since each record carries one message.
    pub weight: u32,
}

#[derive(Clone)]
pub(super) struct Level {
    offsets: Vec<u32>,
    edges: Vec<LevelEdge>,
    /// What the graph's own vertices that each vertex stands for count for.
    pub sizes: Vec<u32>,
}

/// Items `0..keys.len()`, by key: where each key's items start, and the items.
fn by_key(keys: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0u32; count + 2];
    keys.iter().for_each(|&key| starts[key as usize + 2] += 1);
    (2..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
    let mut items = vec![0; keys.len()];
    for (item, &key) in keys.iter().enumerate() {
        items[starts[key as usize + 1] as usize] = item as u32;
        starts[key as usize + 1] += 1;
    }
    starts.pop();
    (starts, items)
}

impl Level {
    /// Parallel edges stay apart. Edges are sorted, so that the order of a file's rows changes nothing.
    pub fn of(graph: &Graph, balance: Balance) -> Self {
        let n = graph.num_vertices();
        let arcs = graph.edges().filter(|(a, b, _)| a != b).flat_map(|(a, b, _)| [(a, b), (b, a)]);
        let mut offsets = vec![0u32; n + 2];
        arcs.clone().for_each(|(near, _)| offsets[near + 2] += 1);
        (2..n + 2).for_each(|i| offsets[i] += offsets[i - 1]);
        let mut edges = vec![LevelEdge::default(); offsets[n + 1] as usize];
        arcs.for_each(|(near, far)| {
            edges[offsets[near + 1] as usize] = LevelEdge { to: far as u32, weight: 1 };
            offsets[near + 1] += 1;
        });
        offsets.pop();
        offsets
            .windows(2)
            .for_each(|ends| edges[ends[0] as usize..ends[1] as usize].sort_unstable_by_key(|edge| edge.to));
        Self { offsets, edges, sizes: balance.sizes(graph) }
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    /// Twice the number of edges.
    pub fn arcs(&self) -> usize {
        self.edges.len()
    }

    pub fn total_size(&self) -> u32 {
        self.sizes.iter().sum()
    }

    #[inline]
    pub fn edges(&self, vertex: usize) -> &[LevelEdge] {
        &self.edges[self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize]
    }

    /// The level in which each of the `groups` groups is one vertex.
    pub fn contracted(&self, group_of: &[u32], groups: usize) -> Self {
        let (starts, members) = by_key(group_of, groups);
        let (mut offsets, mut sizes) = (Vec::with_capacity(groups + 1), vec![0; groups]);
        let mut edges: Vec<LevelEdge> = Vec::with_capacity(self.edges.len());
        // One past where the latest edge to each group stands.
        let mut latest = vec![0u32; groups];
        for (group, range) in starts.windows(2).enumerate() {
            let first = edges.len() as u32;
            offsets.push(first);
            for &member in &members[range[0] as usize..range[1] as usize] {
                sizes[group] += self.sizes[member as usize];
                for edge in self.edges(member as usize) {
                    let to = group_of[edge.to as usize];
                    let place = &mut latest[to as usize];
                    if *place > first {
                        edges[*place as usize - 1].weight += edge.weight;
                    } else if to as usize != group {
                        edges.push(LevelEdge { to, weight: edge.weight });
                        *place = edges.len() as u32;
                    }
                }
            }
        }
        offsets.push(edges.len() as u32);
        edges.shrink_to_fit();
        Self { offsets, edges, sizes }
    }

    /// The vertices `kept`, with the edges between them.
    pub fn restricted(&self, kept: &[u32]) -> Self {
        let mut renamed = vec![None; self.len()];
        kept.iter().zip(0..).for_each(|(&old, new)| renamed[old as usize] = Some(new));
        let (mut offsets, mut edges) = (vec![0], Vec::new());
        for &old in kept {
            let inner = |edge: &LevelEdge| Some(LevelEdge { to: renamed[edge.to as usize]?, ..*edge });
            edges.extend(self.edges(old as usize).iter().filter_map(inner));
            offsets.push(edges.len() as u32);
        }
        Self { offsets, edges, sizes: kept.iter().map(|&old| self.sizes[old as usize]).collect() }
    }
}
