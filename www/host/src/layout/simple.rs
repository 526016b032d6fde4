//! The layouts that take no search: a circle, a grid, and layers from a source.

use std::f32::consts::TAU;

use superstep_engine::Simulation;
use superstep_wire::Point;

use super::ASPECT;

/// In vertex order, clockwise from the top.
pub fn circle(count: usize) -> Vec<Point> {
    let (radius, angle) = ((count as f32 / TAU).max(0.7), |i| TAU * i as f32 / count as f32);
    (0..count).map(|i| [radius * angle(i).sin(), -radius * angle(i).cos()]).collect()
}

/// In vertex order, row by row. A square number of vertices makes a square.
pub fn grid(count: usize) -> Vec<Point> {
    let columns =
        if count.isqrt().pow(2) == count { count.isqrt() } else { (count as f32 * ASPECT).sqrt().round() as usize };
    (0..count).map(|i| [(i % columns) as f32, (i / columns) as f32]).collect()
}

/// A column for each number of hops from `source`, and a last one for the vertices that it cannot reach.
pub fn layers(start: &dyn Simulation, source: u32) -> Vec<Point> {
    let count = start.setup().graph().num_vertices();
    let mut is_new = vec![true; count];
    let mut discover = |vertex: &u32| is_new.get_mut(*vertex as usize).is_some_and(std::mem::take);
    let (mut layers, mut layer) = (Vec::new(), Vec::from_iter(Some(source).filter(&mut discover)));
    while !layer.is_empty() {
        let next = layer
            .iter()
            .flat_map(|&vertex| start.edges(vertex))
            .map(|(target, _)| target)
            .filter(&mut discover)
            .collect();
        layers.push(std::mem::replace(&mut layer, next));
    }
    layers.extend(Some((0..count as u32).filter(discover).collect::<Vec<_>>()).filter(|rest| !rest.is_empty()));

    // A crowded layer is folded into several columns.
    let rows = (count.isqrt() * 2).max(12);
    let tallest = layers.iter().map(|layer| layer.len().min(rows)).max().unwrap_or(1) as f32;
    let folds: usize = layers.iter().map(|layer| layer.len().div_ceil(rows) - 1).sum();
    let gap = ((ASPECT * tallest - folds as f32) / layers.len().max(2) as f32).max(1.4).max(0.1 * tallest);
    let (mut points, mut x) = (vec![[0.0; 2]; count], 0.0);
    for layer in &layers {
        for column in layer.chunks(rows) {
            let middle = (column.len() - 1) as f32 / 2.0;
            column.iter().zip(0..).for_each(|(&vertex, row)| points[vertex as usize] = [x, row as f32 - middle]);
            x += 1.0;
        }
        x += gap - 1.0;
    }
    points
}

#[test]
fn layers_follow_the_hops() {
    use superstep_graph::Graph;
    use superstep_model::Options;
    use superstep_programs::Source;
    let start =
        Source::catalogue("bfs").unwrap().start(&Graph::built_in("detour").unwrap(), &Options::default()).unwrap();
    let [a, b, c, d, e, f] = layers(&*start, 2).iter().map(|point| point[0]).collect::<Vec<_>>()[..] else { panic!() };
    assert!(c < b && b == e && e < d && d == f && f < a);
}
