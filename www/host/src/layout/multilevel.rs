//! Forces on a large graph, level by level: neighbours are merged until few are left, and each finer level starts from
//! the positions of the coarser one. So communities part early, while that is cheap.

use std::collections::HashMap;

use fjadra::{Link, ManyBody, Simulation, SimulationBuilder};
use superstep_base::Random;
use superstep_wire::Point;

use super::component::{FORCE_UNIT, particles, positions};
use super::distances::Neighbours;

const COARSEST: usize = 60;
/// A level with more vertices gets no forces: each vertex stands near the one that it was merged into.
const MOST_FOR_FORCES: usize = 20_000;
/// The ticks of a level, times its vertices.
const WORK_PER_LEVEL: f64 = 130_000.0;

struct Level {
    vertices: usize,
    /// Each pair once, with the number of edges between them.
    edges: Vec<(u32, u32, f32)>,
}

pub struct Multilevel {
    /// The finest first. The last is the one that has positions.
    levels: Vec<Level>,
    /// For each level but the last: the vertex of the next that each was merged into.
    parents: Vec<Vec<u32>>,
    points: Vec<Point>,
    forces: Option<Simulation>,
}

impl Level {
    fn degrees(&self) -> Vec<f32> {
        let mut degrees = vec![0.0; self.vertices];
        self.edges.iter().for_each(|&(a, b, weight)| [a, b].iter().for_each(|&end| degrees[end as usize] += weight));
        degrees
    }

    /// Merges each vertex with the neighbour that it has most in common with, for their degrees.
    fn coarsen(&self) -> (Self, Vec<u32>) {
        let (degrees, mut random) = (self.degrees(), Random::new(self.vertices as u64));
        let mut best = vec![(0.0, 0); self.vertices];
        for &(a, b, weight) in &self.edges {
            let affinity = weight / (degrees[a as usize] * degrees[b as usize]) * (1.0 + 0.01 * random.unit() as f32);
            for (end, other) in [(a as usize, b), (b as usize, a)] {
                best[end] = if affinity > best[end].0 { (affinity, other) } else { best[end] };
            }
        }
        let (mut parents, mut vertices) = (vec![u32::MAX; self.vertices], 0);
        let mut order: Vec<usize> = (0..self.vertices).collect();
        order.sort_by(|&a, &b| best[b].0.total_cmp(&best[a].0));
        for vertex in order {
            let other = best[vertex].1 as usize;
            if parents[vertex] == u32::MAX && parents[other] == u32::MAX {
                (parents[other], vertices) = (vertices, vertices + 1);
            }
            if parents[vertex] == u32::MAX {
                parents[vertex] = parents[other];
            }
        }
        let mut merged = HashMap::<(u32, u32), f32, foldhash::fast::FixedState>::default();
        for &(a, b, weight) in &self.edges {
            let (a, b) = (parents[a as usize], parents[b as usize]);
            if a != b {
                *merged.entry((a.min(b), a.max(b))).or_default() += weight;
            }
        }
        let mut edges: Vec<_> = merged.into_iter().map(|((a, b), weight)| (a, b, weight)).collect();
        edges.sort_unstable_by_key(|&(a, b, _)| (a, b));
        (Self { vertices: vertices as usize, edges }, parents)
    }

    /// `heat` is the strength that the forces start with, from 0 to 1.
    fn forces(&self, points: &[Point], heat: f64) -> Simulation {
        let (degrees, ticks) = (self.degrees(), (WORK_PER_LEVEL / self.vertices as f64).clamp(10.0, 200.0));
        let strength =
            |&(a, b, weight): &(u32, u32, f32)| f64::from(weight / degrees[a as usize].min(degrees[b as usize]));
        let strengths: Vec<f64> = self.edges.iter().map(strength).collect();
        let links = Link::new(self.edges.iter().map(|&(a, b, _)| (a as usize, b as usize)));
        SimulationBuilder::default()
            .with_alpha(heat)
            .with_alpha_min(0.05)
            .with_alpha_decay(1.0 - (0.05 / heat).powf(1.0 / ticks))
            .build(particles(points))
            .add_force("edges", links.distance(FORCE_UNIT).strength(move |_: &_, link: usize| strengths[link]))
            .add_force("repulsion", ManyBody::new())
    }
}

/// The positions of a finer level. It has as much room for each vertex, and merged ones stand in a disc.
fn spread(points: &[Point], parents: &[u32]) -> Vec<Point> {
    let (scale, mut placed) = ((parents.len() as f32 / points.len() as f32).sqrt(), vec![0.0f32; points.len()]);
    let place = |&parent: &u32| {
        let nth = placed[parent as usize];
        placed[parent as usize] += 1.0;
        // The golden angle fills a disc evenly.
        let ((sin, cos), radius) = ((2.399_963 * nth + parent as f32).sin_cos(), 0.45 * (nth + 0.5).sqrt());
        let [x, y] = points[parent as usize];
        [scale * x + radius * cos, scale * y + radius * sin]
    };
    parents.iter().map(place).collect()
}

impl Multilevel {
    /// The graph is connected.
    pub fn new(graph: &Neighbours) -> Self {
        let vertices = graph.vertices();
        let pairs =
            (0..vertices as u32).flat_map(|a| graph.of(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b, 1.0)));
        let (mut levels, mut parents) = (vec![Level { vertices, edges: pairs.collect() }], Vec::new());
        while let Some(last) = levels.last().filter(|last| last.vertices > COARSEST) {
            let (coarser, merged) = last.coarsen();
            levels.push(coarser);
            parents.push(merged);
        }
        let coarsest = &levels[parents.len()];
        let points = spread(&[[0.0; 2]], &vec![0; coarsest.vertices]);
        Self { forces: Some(coarsest.forces(&points, 1.0)), levels, parents, points }
    }

    /// One tick. Returns whether more are to come.
    pub fn tick(&mut self) -> bool {
        let Some(forces) = &mut self.forces else { return false };
        forces.tick(1);
        self.points = positions(forces);
        if self.forces.take_if(|forces| forces.is_finished()).is_some()
            && let Some(parents) = self.parents.pop_if(|parents| parents.len() <= MOST_FOR_FORCES)
        {
            self.levels.pop();
            self.points = spread(&self.points, &parents);
            self.forces = self.levels.last().map(|level| level.forces(&self.points, 0.6));
        }
        self.forces.is_some()
    }

    /// Of the finest level, however far the forces have got.
    pub fn points(&self) -> Vec<Point> {
        self.parents.iter().rev().fold(self.points.clone(), |points, parents| spread(&points, parents))
    }
}
