//! Ways to draw fewer things than there are, and have it look the same.

use std::collections::HashSet;
use std::ops::Range;

use kurbo::{Point, Rect};
use superstep_wire::EdgeLines;

use crate::geometry::clip;
use crate::routing::{GraphGeometry, MAX_CURVES};

/// Lines are drawn one by one only up to this total length in pixels. Without a GPU, a canvas can take 50 ms over it.
const MAX_TOTAL_LENGTH: f64 = 200_000.0;
/// Lines from one vertex that leave the view within this many pixels of each other are drawn as one.
const MERGE_PIXELS: f64 = 7.0;

/// At most `most` of the numbers below `count`, ascending, one from each stretch. A fixed step could match the period
/// of the hash partition, and pick from one worker only.
pub fn sample(count: usize, most: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let stride = count.div_ceil(most).max(1);
    (0..count / stride).map(move |i| i * stride + ((i as u32).wrapping_mul(0x9e37_79b1) >> 12) as usize % stride)
}

/// A browser optimises a function only between its calls, so a long loop runs as many calls of a short one.
pub fn batches(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(4096).map(move |first| first..count.min(first + 4096))
}

/// The lines to draw one by one: all of a small graph's, or else those with an end in view. `None` if they are too many.
pub fn lines_to_draw(geometry: &GraphGeometry, centres: &[Point], in_view: &[bool], view: Rect) -> Option<Vec<usize>> {
    let ends = &geometry.lines.ends;
    if !geometry.is_large() {
        return Some((0..ends.len()).collect());
    }
    let mut lines = Vec::new();
    for batch in batches(ends.len()) {
        add_in_view(ends, batch, in_view, &mut lines);
        if lines.len() > MAX_CURVES {
            return None;
        }
    }
    (merge_leaving(&mut lines, &geometry.lines, centres, view) <= MAX_TOTAL_LENGTH).then_some(lines)
}

#[inline(never)]
fn add_in_view(ends: &[[u32; 2]], batch: Range<usize>, in_view: &[bool], lines: &mut Vec<usize>) {
    for line in batch {
        let [a, b] = ends[line];
        if in_view[a as usize] || in_view[b as usize] {
            lines.push(line);
        }
    }
}

/// Keeps one of each group of lines that leave the view together. Returns the length in view of all that are kept.
pub fn merge_leaving(chosen: &mut Vec<usize>, lines: &EdgeLines, centres: &[Point], view: Rect) -> f64 {
    let (mut seen, mut length) = (HashSet::new(), 0.0);
    chosen.retain(|&line| {
        let ends = lines.ends[line];
        let [from, to] = ends.map(|end| centres[end as usize]);
        let (enter, leave) = clip(view, from, to).unwrap_or_default();
        let mut is_new = |end: u32, Point { x, y }: Point, outward: bool| {
            seen.insert((end, (x / MERGE_PIXELS) as i32, (y / MERGE_PIXELS) as i32, outward, lines.kinds[line]))
        };
        let is_kept = match (view.contains(from), view.contains(to)) {
            (true, false) => is_new(ends[0], from.lerp(to, leave), true),
            (false, true) => is_new(ends[1], from.lerp(to, enter), false),
            _ => true,
        };
        length += if is_kept { (leave - enter) * from.distance(to) } else { 0.0 };
        is_kept
    });
    length
}
