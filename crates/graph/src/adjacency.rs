//! Arcs in flat arrays, grouped by one end and sorted by the other.

use std::ops::Range;

const BUCKETS: usize = 128;

#[derive(Debug)]
pub struct Adjacency {
    offsets: Vec<u32>,
    ends: Vec<u32>,
    /// Empty when every weight is 1.
    weights: Vec<f64>,
}

impl Adjacency {
    /// Groups `(near, far, weight)` by `near`, keeping the order within each group.
    ///
    /// Writing each arc straight to its place would miss the cache nearly every time in a large graph. So arcs first go
    /// to a few hundred buckets of vertices, and then each bucket is put in order while it fits in the cache.
    fn grouped(vertices: usize, weighted: bool, arcs: impl Iterator<Item = (u32, u32, f64)> + Clone) -> Self {
        let shift = (vertices / BUCKETS).max(1).ilog2().clamp(4, u16::BITS);
        let mut next = vec![0; (vertices >> shift) + 1];
        arcs.clone().for_each(|(near, ..)| next[near as usize >> shift] += 1);
        let count = starts(&mut next, 0) as usize;
        let (ends, weights) = (vec![0; count], vec![0.0; if weighted { count } else { 0 }]);
        let (mut all, mut within) = (Self { offsets: vec![0; vertices + 1], ends, weights }, vec![0u16; count]);
        arcs.for_each(|(near, far, weight)| {
            let at = advance(&mut next[near as usize >> shift]);
            (all.ends[at], within[at]) = (far, (near & ((1 << shift) - 1)) as u16);
            if weighted {
                all.weights[at] = weight;
            }
        });
        let (mut start, mut ends, mut weights) = (0, Vec::new(), Vec::new());
        // Each vertex's next place is counted up to its end, which is the offset of the vertex after it.
        for (places, end) in all.offsets[1..].chunks_mut(1 << shift).zip(next) {
            let bucket = start as usize..end as usize;
            within[bucket.clone()].iter().for_each(|&near| places[near as usize] += 1);
            start = starts(places, start);
            all.ends[bucket.clone()].clone_into(&mut ends);
            all.weights.get(bucket.clone()).unwrap_or_default().clone_into(&mut weights);
            for (i, (&near, &far)) in within[bucket].iter().zip(&ends).enumerate() {
                let at = advance(&mut places[near as usize]);
                all.ends[at] = far;
                if weighted {
                    all.weights[at] = weights[i];
                }
            }
        }
        all
    }

    /// Out-edges by target, then in the order given. Two counting sorts make that order in linear time.
    pub fn outgoing(vertices: usize, weighted: bool, arcs: impl Iterator<Item = (u32, u32, f64)> + Clone) -> Self {
        Self::grouped(vertices, weighted, arcs.map(|(source, target, weight)| (target, source, weight)))
            .flipped(weighted)
    }

    /// The same arcs, grouped by their other end.
    pub fn flipped(&self, weighted: bool) -> Self {
        Self::grouped(self.offsets.len() - 1, weighted, self.arcs().map(|(near, far, weight)| (far, near, weight)))
    }

    /// Moves the rows about within each group of `size`. `order` gives each new row's old place in its group.
    /// There must be no weights.
    pub(crate) fn reordered(mut self, size: usize, order: &[u8]) -> Self {
        let (mut offsets, mut ends) = (Vec::new(), Vec::new());
        for (first, group) in (0..).step_by(size).zip(order.chunks(size)) {
            offsets.clear();
            ends.clear();
            let start = self.offsets[first];
            for &i in group {
                offsets.push(start + ends.len() as u32);
                ends.extend_from_slice(self.ends((first + usize::from(i)) as u32));
            }
            self.offsets[first..][..group.len()].copy_from_slice(&offsets);
            self.ends[start as usize..][..ends.len()].copy_from_slice(&ends);
        }
        self
    }

    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32, f64)> + Clone {
        (0..self.offsets.len() as u32 - 1)
            .flat_map(move |v| self.range(v).map(move |arc| (v, self.ends[arc], self.weight(arc))))
    }

    pub fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn range(&self, vertex: u32) -> Range<usize> {
        self.offsets[vertex as usize] as usize..self.offsets[vertex as usize + 1] as usize
    }

    #[inline]
    pub fn ends(&self, vertex: u32) -> &[u32] {
        &self.ends[self.range(vertex)]
    }

    /// The ends of each of these vertices.
    #[inline]
    pub fn rows(&self, vertices: Range<u32>) -> impl Iterator<Item = &[u32]> {
        let (offsets, ends) = (&self.offsets[vertices.start as usize..=vertices.end as usize], &self.ends[..]);
        offsets.windows(2).map(move |row| &ends[row[0] as usize..row[1] as usize])
    }

    /// 0 for a vertex that the graph does not have.
    #[inline]
    pub fn degree(&self, vertex: u32) -> u32 {
        self.offsets.get(vertex as usize..vertex as usize + 2).map_or(0, |row| row[1] - row[0])
    }

    /// The degree of each of these vertices.
    pub fn degrees(&self, vertices: &[u32]) -> Vec<u64> {
        let follow_on = vertices.iter().zip(vertices.iter().skip(1)).fold(true, |all, (a, b)| all & (a + 1 == *b));
        match vertices.first().filter(|_| follow_on) {
            Some(&first) => {
                let offsets = &self.offsets[first as usize..][..=vertices.len()];
                offsets.iter().zip(&offsets[1..]).map(|(start, end)| u64::from(end - start)).collect()
            }
            None => vertices.iter().map(|&vertex| self.degree(vertex).into()).collect(),
        }
    }

    pub fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Empty when every weight is 1.
    #[inline]
    pub fn weights(&self, vertex: u32) -> &[f64] {
        self.weights.get(self.range(vertex)).unwrap_or_default()
    }

    #[inline]
    pub fn end(&self, arc: usize) -> u32 {
        self.ends[arc]
    }

    #[inline]
    pub fn weight(&self, arc: usize) -> f64 {
        self.weights.get(arc).copied().unwrap_or(1.0)
    }
}

/// Turns counts into the places at which each starts, and returns the place after the last.
fn starts(counts: &mut [u32], first: u32) -> u32 {
    counts.iter_mut().fold(first, |start, count| start + std::mem::replace(count, start))
}

#[inline]
fn advance(place: &mut u32) -> usize {
    *place += 1;
    *place as usize - 1
}

#[test]
fn arcs_are_in_the_order_of_a_stable_sort() {
    let mut random = superstep_base::Random::new(superstep_base::test_seed(0));
    for vertices in [1, 15, 16, 17, 300, 9000] {
        let mut arc = |i| (random.below(vertices) as u32, random.below(vertices.min(40)) as u32, f64::from(i));
        let mut arcs: Vec<_> = (0..3000).map(&mut arc).collect();
        let outgoing = Adjacency::outgoing(vertices, true, arcs.iter().copied());
        arcs.sort_by_key(|&(source, target, _)| (source, target));
        assert_eq!(outgoing.arcs().collect::<Vec<_>>(), arcs);
    }
}
