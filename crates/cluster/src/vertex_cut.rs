//! A vertex cut, as PowerGraph and GraphX make: edges go to workers, and a vertex is mirrored wherever it has one.

use superstep_answers::{EdgePlacement, VertexCut};
use superstep_base::{Random, counted, grouped};
use superstep_engine::Simulation;

/// A piece looks at about this many workers, over all its edges.
const PIECE: usize = 400_000;
/// The greedy method fills no worker beyond this many times the mean.
const SLACK: f64 = 1.1;

pub struct VertexCutJob {
    placement: EdgePlacement,
    /// Until the end, `masters` is the run's partition and `mirrors` has all the copies.
    cut: VertexCut,
    /// By slot, ascending.
    ghosts: Vec<Vec<u16>>,
    placed: usize,
}

fn insert(workers: &mut Vec<u16>, worker: u16) {
    if let Err(place) = workers.binary_search(&worker) {
        workers.insert(place, worker);
    }
}

impl VertexCutJob {
    /// Cuts the graph of `run`, as loaded, for as many workers as that has.
    pub fn new(run: &dyn Simulation, placement: EdgePlacement) -> Self {
        let (graph, count) = (run.setup().graph(), run.setup().graph().num_vertices());
        let cut = VertexCut {
            edges: graph.edges().map(|(a, b, _)| ([a as u32, b as u32], 0)).collect(),
            sizes: vec![0; run.setup().options.workers],
            masters: (0..count as u32).map(|slot| run.worker(slot).unwrap_or(0)).collect(),
            mirrors: vec![Vec::new(); count],
            ..VertexCut::default()
        };
        Self { placement, cut, ghosts: vec![Vec::new(); count], placed: 0 }
    }

    /// Places some edges. Returns whether there are more.
    pub fn advance(&mut self) -> bool {
        let until = self.cut.edges.len().min(self.placed + PIECE / self.cut.sizes.len().max(8));
        for edge in self.placed..until {
            let ends = self.cut.edges[edge].0.map(|end| end as usize);
            let (worker, cut) = (self.choose(ends), &mut self.cut);
            cut.edges[edge].1 = worker;
            cut.sizes[usize::from(worker)] += 1;
            ends.iter().for_each(|&end| insert(&mut cut.mirrors[end], worker));
            let homes = ends.map(|end| cut.masters[end]);
            if homes[0] != homes[1] {
                cut.edge_cut += 1;
                insert(&mut self.ghosts[ends[0]], homes[1]);
                insert(&mut self.ghosts[ends[1]], homes[0]);
            }
        }
        self.placed = until;
        until < self.cut.edges.len()
    }

    fn choose(&self, [a, b]: [usize; 2]) -> u16 {
        let VertexCut { edges, sizes, mirrors, .. } = &self.cut;
        if self.placement == EdgePlacement::Hash {
            return Random::new(a as u64).keyed(b as u64).below(sizes.len()) as u16;
        }
        let room = (SLACK * edges.len() as f64 / sizes.len() as f64).ceil() as u64;
        let new_copies =
            |worker: u16| [a, b].iter().filter(|&&end| mirrors[end].binary_search(&worker).is_err()).count();
        let badness = |&(worker, &size): &(u16, &u64)| (size >= room, new_copies(worker), size);
        (0..).zip(sizes).min_by_key(badness).map_or(0, |(worker, _)| worker)
    }

    /// Does what is left.
    pub fn finish(mut self) -> VertexCut {
        while self.advance() {}
        let Self { mut cut, ghosts, .. } = self;
        for (master, copies) in cut.masters.iter_mut().zip(&mut cut.mirrors).filter(|(_, copies)| !copies.is_empty()) {
            *master = copies.remove(copies.binary_search(master).unwrap_or(0));
        }
        let factor =
            |others: &[Vec<u16>]| 1.0 + others.iter().map(Vec::len).sum::<usize>() as f64 / others.len().max(1) as f64;
        (cut.replication, cut.edge_cut_replication) = (factor(&cut.mirrors), factor(&ghosts));
        cut.text = format!(
            "The vertex cut splits {} and no edge, with {:.2} copies of each vertex. The edge cut splits {} of {}, \
             and would need {:.2} copies to have every neighbour at hand.",
            counted(cut.mirrors.iter().filter(|mirrors| !mirrors.is_empty()).count(), "vertex"),
            cut.replication,
            grouped(cut.edge_cut),
            counted(cut.edges.len(), "edge"),
            cut.edge_cut_replication
        );
        cut
    }
}
