//! Places in a drawing. `y` grows downwards, and the unit is free.

pub type Point = [f32; 2];

pub(crate) const UNPLACED: Point = [f32::NAN; 2];

/// Leaves room for the squares of distances in an `f32`.
pub(crate) fn is_placed(point: &Point) -> bool {
    point.iter().all(|x| x.abs() < 1e15)
}

/// Fills in the missing positions. Returns none if fewer than half are given, or if all are the same.
pub(crate) fn drawing(mut points: Vec<Point>) -> Vec<Point> {
    let placed = points.iter().filter(|point| is_placed(point)).count();
    // Some programs write 0, 0 for a graph that was never laid out.
    if placed * 2 < points.len() || points.len() > 1 && points.iter().all(|point| *point == points[0]) {
        return Vec::new();
    }
    complete(&mut points);
    points
}

/// Puts the vertices without a place in rows below the others.
pub(crate) fn complete(points: &mut [Point]) {
    let placed = || points.iter().copied().filter(is_placed);
    let corner = |pick: fn(f32, f32) -> f32| placed().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
    let (Some(low), Some(high)) = (corner(f32::min), corner(f32::max)) else { return };
    let across = points.len().isqrt() + 1;
    let extent = (high[0] - low[0]).max(high[1] - low[1]);
    let step = if extent > 0.0 { extent / (across - 1) as f32 } else { 1.0 };
    for (i, point) in points.iter_mut().filter(|point| !is_placed(point)).enumerate() {
        *point = [low[0] + (i % across) as f32 * step, high[1] + (1 + i / across) as f32 * step];
    }
}
