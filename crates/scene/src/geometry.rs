//! The camera, and the geometry that `kurbo` lacks.

use kurbo::{CubicBez, ParamCurve, Point, QuadBez, Rect, Vec2};

/// Maps the layout's units to pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub scale: f64,
    pub origin: Point,
}

impl Camera {
    /// The camera that shows `target`, a point of the layout, at the pixel `at`.
    pub fn aimed(scale: f64, target: Point, at: Point) -> Self {
        Self { scale, origin: at - target.to_vec2() * scale }
    }

    /// It makes no calls, because it runs for each vertex before the browser has optimised anything.
    #[inline(always)]
    pub fn project(self, at: Point) -> Point {
        Point { x: self.origin.x + at.x * self.scale, y: self.origin.y + at.y * self.scale }
    }

    pub fn project_rect(self, rect: Rect) -> Rect {
        rect.scale_from_origin(self.scale) + self.origin.to_vec2()
    }

    pub fn unproject(self, at: Point) -> Point {
        ((at - self.origin) / self.scale).to_point()
    }
}

pub fn point([x, y]: [f32; 2]) -> Point {
    Point { x: x.into(), y: y.into() }
}

/// Unlike `Vec2::normalize`, it gives zero for zero.
pub fn unit(vector: Vec2) -> Vec2 {
    vector / vector.length().max(1e-6)
}

/// A quarter turn to the left, on the screen.
pub fn turn_left(vector: Vec2) -> Vec2 {
    -vector.turn_90()
}

pub fn grow(rect: Rect, by: f64) -> Rect {
    rect.inflate(by, by)
}

pub fn square(centre: Point, side: f64) -> Rect {
    Rect::from_center_size(centre, (side, side))
}

pub fn bounding_box(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    let mut points = points.into_iter();
    let first = points.next().map(|at| Rect::from_points(at, at))?;
    // In wasm `min` and `max` are calls, so the test saves time.
    Some(points.fold(first, |all, at| if all.contains(at) { all } else { all.union_pt(at) }))
}

/// Where a segment enters and leaves a rectangle, as shares of its length (Liang and Barsky).
pub fn clip(rect: Rect, from: Point, to: Point) -> Option<(f64, f64)> {
    let (mut enter, mut leave, along) = (0.0f64, 1.0f64, to - from);
    for (start, step, low, high) in [(from.x, along.x, rect.x0, rect.x1), (from.y, along.y, rect.y0, rect.y1)] {
        let step = if step == 0.0 { 1e-9 } else { step };
        let (a, b) = ((low - start) / step, (high - start) / step);
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    (enter < leave).then_some((enter, leave))
}

/// From the rim of one circle to that of another. Its middle is `bend` to the left of the straight line.
pub fn curve_between((from, from_radius): (Point, f64), (to, to_radius): (Point, f64), bend: f64) -> CubicBez {
    let control = from.midpoint(to) + turn_left(unit(to - from)) * (2.0 * bend);
    QuadBez::new(from + unit(control - from) * from_radius, control, to + unit(control - to) * to_radius).raise()
}

/// A loop on one `side` of a circle. A higher `rank` makes it larger.
pub fn self_loop(centre: Point, radius: f64, side: Vec2, rank: f64) -> CubicBez {
    let [out, back] = [0.52, -0.52].map(|turn| unit(side) * 0.855 + turn_left(unit(side)) * turn);
    let reach = radius * (3.0 + 1.5 * rank) + 4.0;
    CubicBez::new(centre + out * radius, centre + out * reach, centre + back * reach, centre + back * radius)
}

pub fn reversed(curve: CubicBez) -> CubicBez {
    CubicBez::new(curve.p3, curve.p2, curve.p1, curve.p0)
}

/// The length of the two chords through the curve's middle.
pub fn rough_length(curve: CubicBez) -> f64 {
    let middle = curve.eval(0.5);
    curve.p0.distance(middle) + middle.distance(curve.p3)
}

/// The curve, ending inside its arrow head.
pub fn arrow_shaft(curve: CubicBez, head_length: f64) -> CubicBez {
    CubicBez { p3: curve.p3 + unit(curve.p2 - curve.p3) * (0.8 * head_length), ..curve }
}

pub fn arrow_head(curve: CubicBez, length: f64) -> [Point; 3] {
    let (tip, back) = (curve.p3, unit(curve.p2 - curve.p3) * length);
    [tip, tip + back + turn_left(back) * 0.45, tip + back - turn_left(back) * 0.45]
}

/// 0 before `from`, 1 after `to`, and a smooth rise between.
pub fn ease(t: f64, from: f64, to: f64) -> f64 {
    let t = ((t - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
