//! The adjacency of a run: out-edges, and in-edges for pulling messages.

use crate::Adjacency;

/// In-edges are handed out for this many neighbouring vertices at a time.
pub const GROUP: usize = 64;

#[derive(Debug)]
pub struct Arcs {
    pub outgoing: Adjacency,
    /// `None` when every arc has its reverse, so that `outgoing` serves for both.
    incoming: Option<Incoming>,
}

/// Each group's rows are sorted by length, so that the branch at a row's end is predicted and the loads of
/// successive rows overlap.
#[derive(Debug)]
struct Incoming {
    rows: Adjacency,
    /// Within the group: each row's vertex, and each vertex's row.
    vertex_of: Vec<u8>,
    row_of: Vec<u8>,
}

impl Arcs {
    pub(crate) fn symmetric(outgoing: Adjacency) -> Self {
        Self { outgoing, incoming: None }
    }

    pub(crate) fn directed(outgoing: Adjacency) -> Self {
        let rows = outgoing.flipped(false);
        let mut vertex_of: Vec<u8> = (0..rows.vertices()).map(|vertex| (vertex % GROUP) as u8).collect();
        let mut row_of = vertex_of.clone();
        for (group, first) in vertex_of.chunks_mut(GROUP).zip((0..).step_by(GROUP)) {
            group.sort_by_key(|&i| rows.degree((first + usize::from(i)) as u32));
            (0..).zip(group).for_each(|(row, i)| row_of[first + usize::from(*i)] = row);
        }
        Self { outgoing, incoming: Some(Incoming { rows: rows.reordered(GROUP, &vertex_of), vertex_of, row_of }) }
    }

    /// The sources of the arcs into `vertex`, ascending.
    #[inline]
    pub fn sources(&self, vertex: u32) -> &[u32] {
        match &self.incoming {
            Some(own) => own.rows.ends(vertex - vertex % GROUP as u32 + u32::from(own.row_of[vertex as usize])),
            None => self.outgoing.ends(vertex),
        }
    }

    /// For each vertex of a group, its place in the group and its sources, in the order that is quickest to read.
    #[inline]
    pub fn sources_in(&self, group: usize) -> impl Iterator<Item = (usize, &[u32])> {
        const IN_ORDER: &[u8; GROUP] = &{
            let (mut places, mut i) = ([0; GROUP], 0);
            while i < GROUP {
                (places[i], i) = (i as u8, i + 1);
            }
            places
        };
        let (first, end) = (group * GROUP, self.outgoing.vertices().min((group + 1) * GROUP));
        let (rows, places) = match &self.incoming {
            Some(own) => (&own.rows, &own.vertex_of[first..end]),
            None => (&self.outgoing, &IN_ORDER[..]),
        };
        places.iter().map(|&i| usize::from(i) % GROUP).zip(rows.rows(first as u32..end as u32))
    }
}

#[test]
fn each_vertex_has_its_own_sources_however_they_are_asked_for() {
    let mut random = superstep_base::Random::new(superstep_base::test_seed(0));
    for vertices in [1, 63, 64, 65, 300] {
        let arcs: Vec<_> =
            (0..900).map(|_| (random.below(vertices) as u32, random.below(vertices) as u32, 1.0)).collect();
        let built = Arcs::directed(Adjacency::outgoing(vertices, false, arcs.iter().copied()));
        let mut by_group = vec![None; vertices];
        for group in 0..vertices.div_ceil(GROUP) {
            built.sources_in(group).for_each(|(i, sources)| by_group[group * GROUP + i] = Some(sources));
        }
        for (vertex, from_group) in (0..).zip(by_group) {
            let mut sources: Vec<u32> = arcs.iter().filter(|arc| arc.1 == vertex).map(|arc| arc.0).collect();
            sources.sort();
            assert_eq!((built.sources(vertex), from_group), (&sources[..], Some(&sources[..])));
        }
    }
}
