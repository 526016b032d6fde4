//! Layouts in which distance on the page follows distance in hops.

use superstep_base::Random;
use superstep_wire::Point;

use super::distance;

/// The graph with direction ignored.
pub struct Neighbours {
    offsets: Vec<u32>,
    ends: Vec<u32>,
}

impl Neighbours {
    pub fn new(vertices: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let arcs = edges.flat_map(|(a, b)| [(a as usize, b), (b as usize, a)]);
        let mut offsets = vec![0u32; vertices + 1];
        arcs.clone().for_each(|(a, _)| offsets[a] += 1);
        (0..vertices).for_each(|v| offsets[v + 1] += offsets[v]);
        let mut ends = vec![0; offsets[vertices] as usize];
        arcs.for_each(|(a, b)| {
            offsets[a] -= 1;
            ends[offsets[a] as usize] = b;
        });
        Self { offsets, ends }
    }

    pub fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.ends[self.offsets[vertex as usize] as usize..self.offsets[vertex as usize + 1] as usize]
    }

    /// Breadth first, through vertices whose `hops` are still `u32::MAX`. Returns those that it reached.
    pub fn search(&self, from: u32, hops: &mut [u32]) -> Vec<u32> {
        let (mut reached, mut done) = (vec![from], 0);
        hops[from as usize] = 0;
        while let Some(&vertex) = reached.get(done) {
            done += 1;
            for &next in self.of(vertex) {
                if hops[next as usize] == u32::MAX {
                    hops[next as usize] = hops[vertex as usize] + 1;
                    reached.push(next);
                }
            }
        }
        reached
    }

    fn hops_from(&self, from: usize) -> Vec<f32> {
        let mut hops = vec![u32::MAX; self.vertices()];
        self.search(from as u32, &mut hops);
        hops.into_iter().map(|hops| hops as f32).collect()
    }
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Pivot MDS (Brandes and Pich): classical scaling of the distances to a few far-flung vertices.
/// Also returns the longest of those distances.
pub fn by_pivots(graph: &Neighbours) -> (Vec<Point>, u32) {
    let n = graph.vertices();
    let k = n.min(if n > 100_000 { 10 } else { 32 });
    let (mut nearest, mut columns, mut widest) = (vec![f32::INFINITY; n], Vec::new(), 0.0f32);
    for _ in 0..k {
        let hops = graph.hops_from((0..n).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b])).unwrap_or(0));
        nearest
            .iter_mut()
            .zip(&hops)
            .for_each(|(nearest, &hops)| (*nearest, widest) = (nearest.min(hops), widest.max(hops)));
        let mean = (dot(&hops, &hops) / n as f64) as f32;
        columns.push(hops.iter().map(|hops| hops * hops - mean).collect::<Vec<f32>>());
    }
    for v in 0..n {
        let mean = columns.iter().map(|column| column[v]).sum::<f32>() / k as f32;
        columns.iter_mut().for_each(|column| column[v] -= mean);
    }
    let products: Vec<Vec<f64>> = columns.iter().map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect();
    let first = strongest_axis(&products, &vec![0.0; k]);
    let axes = [&first, &strongest_axis(&products, &first)];
    let project = |v: usize| axes.map(|axis| columns.iter().zip(axis).map(|(column, x)| column[v] * *x as f32).sum());
    let mut points: Vec<Point> = (0..n).map(project).collect();

    let lengths = (0..n).flat_map(|a| graph.of(a as u32).iter().map(move |&b| (a, b as usize)));
    let total: f64 = lengths.map(|(a, b)| f64::from(distance(points[a], points[b]))).sum();
    let (scale, mut random) = ((graph.ends.len() as f64 / total.max(1e-9)) as f32, Random::new(0));
    // Vertices that the pivots cannot tell apart would land on one spot.
    points.iter_mut().flatten().for_each(|x| *x = *x * scale + 0.2 * random.unit() as f32);
    (points, widest as u32)
}

/// The leading eigenvector of `matrix` among those at right angles to `other`, by power iteration.
fn strongest_axis(matrix: &[Vec<f64>], other: &[f64]) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut random = Random::new(other.iter().any(|x| *x != 0.0).into());
    (0..100).fold(other.iter().map(|_| random.unit() - 0.5).collect(), |axis: Vec<f64>, _| {
        let next: Vec<f64> = matrix.iter().map(|row| dot(row, &axis)).collect();
        let along = dot(&next, other);
        let next: Vec<f64> = next.iter().zip(other).map(|(x, other)| x - along * other).collect();
        let length = dot(&next, &next).sqrt().max(1e-30);
        next.iter().map(|x| x / length).collect()
    })
}

/// Stress by stochastic descent (Zheng, Pawar and Goodman): moves pair after pair towards its distance in hops, ever more gently.
pub fn relieve_stress(graph: &Neighbours, points: &mut [Point]) {
    const ROUNDS: i32 = 30;
    let rows = (0..points.len()).map(|a| (a, graph.hops_from(a)));
    let mut pairs: Vec<_> =
        rows.flat_map(|(a, hops)| hops.into_iter().take(a).enumerate().map(move |(b, hops)| (a, b, hops))).collect();
    let widest = pairs.iter().fold(1.0f32, |most, pair| most.max(pair.2));
    let (first_step, mut random) = (widest * widest / 4.0, Random::new(0));
    for round in 0..ROUNDS {
        let step = first_step * (0.01 / first_step).powf(round as f32 / (ROUNDS - 1) as f32);
        random.shuffle(&mut pairs);
        for &(a, b, hops) in &pairs {
            let apart = distance(points[a], points[b]).max(1e-4);
            let share = (step / (hops * hops)).min(1.0) * (apart - hops) / (2.0 * apart);
            let shift = [0, 1].map(|i| share * (points[a][i] - points[b][i]));
            points[a] = [0, 1].map(|i| points[a][i] - shift[i]);
            points[b] = [0, 1].map(|i| points[b][i] + shift[i]);
        }
    }
}
