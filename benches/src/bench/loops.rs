//! The algorithms as one would write them by hand: serial loops over flat arrays, with no supersteps and no counts.

use std::cmp::Reverse;
use std::ops::Range;

use superstep_graph::Graph;

/// PageRank's updates, as in the catalogue.
pub const UPDATES: usize = 30;

/// `(near, far, weight)`.
pub type Arc = (u32, u32, f64);

/// The graph's arcs. `both_ways` adds the reverses even if it is directed.
pub fn arcs(graph: &Graph, both_ways: bool) -> Vec<Arc> {
    let mut arcs: Vec<Arc> = graph.edges().map(|(a, b, weight)| (a as u32, b as u32, weight)).collect();
    if both_ways || !graph.summary().directed {
        arcs.extend(graph.edges().map(|(a, b, weight)| (b as u32, a as u32, weight)));
    }
    arcs
}

/// Arcs grouped by their near end, and sorted by the far one.
pub struct Rows {
    offsets: Vec<u32>,
    ends: Vec<u32>,
    weights: Vec<f64>,
    /// How often each vertex is a far end.
    degrees: Vec<u32>,
}

impl Rows {
    pub fn outgoing(graph: &Graph, both_ways: bool) -> Self {
        Self::new(graph.num_vertices(), arcs(graph, both_ways))
    }

    pub fn incoming(graph: &Graph) -> Self {
        Self::new(graph.num_vertices(), arcs(graph, false).into_iter().map(|(a, b, weight)| (b, a, weight)).collect())
    }

    fn new(vertices: usize, mut arcs: Vec<Arc>) -> Self {
        arcs.sort_unstable_by_key(|&(near, far, _)| u64::from(near) << 32 | u64::from(far));
        let mut degrees = vec![0; vertices];
        arcs.iter().for_each(|&(_, far, _)| degrees[far as usize] += 1);
        let offsets = (0..=vertices as u32).map(|v| arcs.partition_point(|arc| arc.0 < v) as u32).collect();
        let (ends, weights) = arcs.into_iter().map(|(_, far, weight)| (far, weight)).unzip();
        Self { offsets, ends, weights, degrees }
    }

    #[inline]
    fn row(&self, vertex: usize) -> Range<usize> {
        self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize
    }

    /// Over incoming rows.
    #[inline(never)]
    pub fn pagerank(&self) -> Vec<f64> {
        let n = self.degrees.len() as f64;
        let (mut ranks, mut shares) = (vec![1.0 / n; self.degrees.len()], vec![0.0; self.degrees.len()]);
        for _ in 0..UPDATES {
            for ((share, rank), &degree) in shares.iter_mut().zip(&ranks).zip(&self.degrees) {
                *share = rank / f64::from(degree);
            }
            for (rank, row) in ranks.iter_mut().zip(self.offsets.windows(2)) {
                let sources = &self.ends[row[0] as usize..row[1] as usize];
                *rank = (1.0 - 0.85) / n + 0.85 * sources.iter().map(|&source| shares[source as usize]).sum::<f64>();
            }
        }
        ranks
    }

    /// Hops from vertex 0, or `u32::MAX`.
    #[inline(never)]
    pub fn bfs_in_rounds(&self) -> Vec<u32> {
        let (mut hops, mut frontier, mut reached) = (vec![u32::MAX; self.degrees.len()], vec![0], Vec::new());
        hops[0] = 0;
        for round in 1.. {
            for vertex in frontier.drain(..) {
                for &target in &self.ends[self.row(vertex as usize)] {
                    if hops[target as usize] == u32::MAX {
                        hops[target as usize] = round;
                        reached.push(target);
                    }
                }
            }
            if reached.is_empty() {
                break;
            }
            std::mem::swap(&mut frontier, &mut reached);
        }
        hops
    }

    /// Ten rounds, in which each vertex sorts its neighbours' labels and takes the first of the commonest.
    #[inline(never)]
    pub fn label_propagation(&self) -> Vec<u32> {
        let (mut labels, mut heard): (Vec<u32>, _) = ((0..self.degrees.len() as u32).collect(), Vec::new());
        for _ in 0..10 {
            let commonest = |vertex: usize| {
                heard.clear();
                let others = self.ends[self.row(vertex)].iter().filter(|&&other| other as usize != vertex);
                heard.extend(others.map(|&other| labels[other as usize]));
                heard.sort_unstable();
                heard.chunk_by(u32::eq).min_by_key(|same| Reverse(same.len())).map_or(labels[vertex], |same| same[0])
            };
            labels = (0..labels.len()).map(commonest).collect();
        }
        labels
    }

    /// Sweeps until no label falls. A new label is seen only in the next sweep, as in a superstep.
    #[inline(never)]
    pub fn min_label_in_rounds(&self) -> Vec<u32> {
        let (mut labels, mut before): (Vec<u32>, _) = ((0..self.degrees.len() as u32).collect(), Vec::new());
        while labels != before {
            std::mem::swap(&mut labels, &mut before);
            labels.clear();
            labels.extend((0..before.len()).map(|vertex| self.least_near(vertex, &before)));
        }
        labels
    }

    #[inline]
    fn least_near(&self, vertex: usize, labels: &[u32]) -> u32 {
        self.ends[self.row(vertex)].iter().fold(labels[vertex], |least, &other| least.min(labels[other as usize]))
    }

    /// The algorithm that `sssp` is: in each round, the vertices whose distance fell relax their out-edges.
    #[inline(never)]
    pub fn bellman_ford_in_rounds(&self) -> Vec<f64> {
        let (mut distances, mut listed) = (vec![f64::INFINITY; self.degrees.len()], vec![false; self.degrees.len()]);
        let (mut frontier, mut fallen) = (vec![(0, 0.0)], Vec::new());
        distances[0] = 0.0;
        while !frontier.is_empty() {
            for (vertex, distance) in frontier.drain(..) {
                let row = self.row(vertex);
                for (&target, weight) in self.ends[row.clone()].iter().zip(&self.weights[row]) {
                    if distance + weight < distances[target as usize] {
                        distances[target as usize] = distance + weight;
                        if !std::mem::replace(&mut listed[target as usize], true) {
                            fallen.push(target as usize);
                        }
                    }
                }
            }
            fallen.iter().for_each(|&vertex| listed[vertex] = false);
            frontier.extend(fallen.drain(..).map(|vertex| (vertex, distances[vertex])));
        }
        distances
    }
}
