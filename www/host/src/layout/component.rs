//! The layout of one connected component. An edge is about 1 long.

use std::cmp::Reverse;

use fjadra::{Collide, Simulation, SimulationBuilder};
use superstep_graph::Graph;
use superstep_wire::Point;

use super::distance;
use super::distances::{self, Neighbours};
use super::multilevel::Multilevel;

/// Stress takes time for every pair of vertices.
const MOST_FOR_STRESS: usize = 400;
/// A graph that is wider than this many hops is a mesh or a map. Pivots unfold those well, and forces would crumple them.
const MESH_HOPS: u32 = 24;
/// The length of an edge in the units that the forces are tuned for.
pub const FORCE_UNIT: f64 = 30.0;

pub struct Component {
    pub vertices: Vec<u32>,
    points: Vec<Point>,
    forces: Option<Multilevel>,
}

/// The graph's components, the largest first, each with its first picture.
pub fn split(graph: &Graph) -> Vec<Component> {
    let all = Neighbours::new(graph.num_vertices(), graph.edges().map(|(a, b, _)| (a as u32, b as u32)));
    let (mut hops, mut local) = (vec![u32::MAX; graph.num_vertices()], vec![0; graph.num_vertices()]);
    let mut components = Vec::new();
    for first in 0..graph.num_vertices() as u32 {
        if hops[first as usize] == u32::MAX {
            let vertices = all.search(first, &mut hops);
            vertices.iter().zip(0..).for_each(|(&vertex, i)| local[vertex as usize] = i);
            let edges = vertices.iter().flat_map(|&a| all.of(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
            let neighbours =
                Neighbours::new(vertices.len(), edges.map(|(a, b)| (local[a as usize], local[b as usize])));
            components.push(Component::new(vertices, &neighbours));
        }
    }
    components.sort_by_key(|component| Reverse(component.vertices.len()));
    components
}

impl Component {
    fn new(vertices: Vec<u32>, neighbours: &Neighbours) -> Self {
        let n = vertices.len();
        if n <= 2 {
            return Self { vertices, points: [[0.0, 0.0], [1.0, 0.0]][..n].to_vec(), forces: None };
        }
        let (mut points, hops) = distances::by_pivots(neighbours);
        let mut forces = None;
        if n <= MOST_FOR_STRESS {
            distances::relieve_stress(neighbours, &mut points);
            keep_apart(&mut points, 0.62);
            lay_flat(&mut points);
        } else if hops < MESH_HOPS {
            forces = Some(Multilevel::new(neighbours));
        }
        Self { vertices, points, forces }
    }

    pub fn is_settling(&self) -> bool {
        self.forces.is_some()
    }

    /// One tick of the forces. Returns whether there was one to do.
    pub fn settle(&mut self) -> bool {
        let Some(forces) = &mut self.forces else { return false };
        if !forces.tick() {
            (self.points, self.forces) = (forces.points(), None);
        }
        true
    }

    pub fn points(&self) -> Vec<Point> {
        let mut points = self.forces.as_ref().map_or_else(|| self.points.clone(), Multilevel::points);
        if points.len() > MOST_FOR_STRESS {
            pull_in_outliers(&mut points);
        }
        points
    }
}

pub fn particles(points: &[Point]) -> impl Iterator<Item = [f64; 2]> {
    points.iter().map(|point| point.map(|x| f64::from(x) * FORCE_UNIT))
}

pub fn positions(forces: &Simulation) -> Vec<Point> {
    forces.positions().map(|point| point.map(|x| (x / FORCE_UNIT) as f32)).collect()
}

/// Pushes points apart until few are closer than `gap`.
pub fn keep_apart(points: &mut Vec<Point>, gap: f32) {
    let collide = Collide::new().radius(move |_| f64::from(gap) * FORCE_UNIT / 2.0).iterations(2);
    let mut forces =
        SimulationBuilder::default().with_velocity_decay(0.7).build(particles(points)).add_force("collide", collide);
    forces.tick(60);
    *points = positions(&forces);
}

fn centre(points: &[Point]) -> Point {
    [0, 1].map(|i| (points.iter().map(|point| f64::from(point[i])).sum::<f64>() / points.len() as f64) as f32)
}

/// Turns the long axis horizontal, with the first vertex on the left.
fn lay_flat(points: &mut [Point]) {
    let [x0, y0] = centre(points);
    let moment = |of: fn(f32, f32) -> f32| points.iter().map(|[x, y]| of(x - x0, y - y0)).sum::<f32>();
    let (sin, cos) = (0.5 * (2.0 * moment(|x, y| x * y)).atan2(moment(|x, y| x * x - y * y))).sin_cos();
    let side = -((points[0][0] - x0) * cos + (points[0][1] - y0) * sin).signum();
    points.iter_mut().for_each(|[x, y]| (*x, *y) = (side * (*x * cos + *y * sin), *y * cos - *x * sin));
}

/// A few stragglers far out would shrink all the rest to a dot.
fn pull_in_outliers(points: &mut [Point]) {
    let centre = centre(points);
    let mut radii: Vec<f32> = points.iter().map(|&point| distance(point, centre)).collect();
    let rim = 1.2 * *radii.select_nth_unstable_by(points.len() * 19 / 20, f32::total_cmp).1;
    for point in points.iter_mut().filter(|point| distance(**point, centre) > rim) {
        let radius = distance(*point, centre);
        *point = [0, 1].map(|i| centre[i] + (point[i] - centre[i]) * (rim / radius).powf(0.8));
    }
}
