//! The few vertices far out that would shrink all the rest, as islands do on a map of airports.

use kurbo::{Point, Rect};

use crate::geometry::bounding_box;

/// In a smaller graph every vertex matters, and in a larger one this would hold a frame up.
const VERTICES: std::ops::RangeInclusive<usize> = 100..=2000;
const MOST_LINES: usize = 50_000;

/// The box of all but the farthest 3 in 100. A vertex is left out only if lines lead to it from the rest, and so show
/// that there is more.
pub fn box_without_outliers(points: &[Point], lines: &[[u32; 2]]) -> Option<Rect> {
    let count = Some(points.len()).filter(|count| VERTICES.contains(count) && lines.len() <= MOST_LINES)?;
    let centre = points.iter().fold(Point::ZERO, |sum, at| sum + at.to_vec2() / count as f64);
    let mut nearest: Vec<usize> = (0..count).collect();
    nearest.sort_by(|&a, &b| points[a].distance_squared(centre).total_cmp(&points[b].distance_squared(centre)));
    let mut unreached = nearest.split_off(count - count * 3 / 100);
    let mut is_reached = vec![true; count];
    unreached.iter().for_each(|&vertex| is_reached[vertex] = false);
    let known = lines.iter().map(|ends| ends.map(|end| end as usize)).filter(|&[a, b]| a.max(b) < count);
    let outer: Vec<[usize; 2]> = known.filter(|&[a, b]| !is_reached[a] || !is_reached[b]).collect();
    while let Some(&[a, b]) = outer.iter().find(|&&[a, b]| is_reached[a] != is_reached[b]) {
        (is_reached[a], is_reached[b]) = (true, true);
    }
    unreached.retain(|&vertex| !is_reached[vertex]);
    bounding_box(nearest.into_iter().chain(unreached).map(|vertex| points[vertex]))
}
