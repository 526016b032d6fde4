//! Where vertices stand, and how each line gets from one to another, in the layout's units.

use std::cell::Cell;
use std::sync::Arc;

use kurbo::{ParamCurve, Point, Rect, Size, Vec2};
use superstep_wire::{Arrangement, EdgeLines, Frame, RunInfo};

use crate::geometry::{Camera, bounding_box, curve_between, point, unit};
use crate::outliers::box_without_outliers;

/// No more lines than this are drawn one by one.
pub const MAX_CURVES: usize = 2500;
/// Lines go round vertices that are in their way in graphs up to this many lines.
const MAX_ROUTED: usize = 120;
/// Parallel lines are drawn apart in graphs up to this many lines.
const MAX_INDEXED: usize = 300_000;
const MAX_RADIUS: f64 = 33.0;

#[derive(Default)]
pub struct GraphGeometry {
    pub points: Vec<Point>,
    pub worker_of: Vec<u16>,
    pub workers: usize,
    /// The usual distance from a vertex to its nearest.
    pub spacing: f64,
    /// A graph that is being edited is fitted with room to grow.
    pub is_edited: bool,
    /// Each worker's box, if the layout groups vertices by worker.
    pub boxes: Vec<Rect>,
    pub lines: Arc<EdgeLines>,
    /// The number of lines at each vertex, up to 65,535.
    pub degrees: Vec<u16>,
    /// Goes up at each change, so that what is cached can be told to be stale.
    pub version: u32,
    /// Each line's lower and higher end, and its index, sorted.
    index: Vec<([u32; 2], u32)>,
    /// How far each line bends to its left. For a loop, its rank among the vertex's loops.
    bends: Vec<f64>,
    /// The bounding box of points and boxes, the same without outliers, and the version that they hold for.
    extent: Cell<(Rect, Option<Rect>, u32)>,
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl GraphGeometry {
    pub fn set_layout(&mut self, arrangement: &Arrangement) {
        self.points = arrangement.points.iter().map(|&at| point(at)).collect();
        self.spacing = arrangement.spacing.into();
        self.boxes = arrangement.boxes.iter().map(|&[low, high]| Rect::from_points(point(low), point(high))).collect();
        self.bends.clear();
        self.version += 1;
    }

    /// Takes in the vertices and lines that the run has added. Those that the user has dragged stay where they are.
    pub fn set_frame(&mut self, info: &RunInfo, lines: &Arc<EdgeLines>, frame: &Frame) {
        let loaded = info.worker_of.len();
        self.points.truncate(loaded + frame.added.len());
        let new = frame.added.iter().skip(self.points.len().saturating_sub(loaded));
        self.points.extend(new.map(|added| point(added.point)));
        let mut worker_of = info.worker_of.clone();
        worker_of.extend(frame.added.iter().map(|added| added.worker.unwrap_or(0)));
        if worker_of != self.worker_of {
            self.worker_of = worker_of;
            self.version += 1;
        }
        self.workers = info.workers;
        let lines = frame.lines.as_ref().unwrap_or(lines);
        if !Arc::ptr_eq(lines, &self.lines) {
            self.lines = lines.clone();
            self.degrees = vec![0; self.worker_of.len()];
            for &end in lines.ends.as_flattened() {
                self.degrees.get_mut(end as usize).into_iter().for_each(|degree| *degree = degree.saturating_add(1));
            }
            self.index.clear();
            self.bends.clear();
            self.version += 1;
        }
    }

    pub fn move_vertex(&mut self, vertex: u32, to: Point) {
        self.points[vertex as usize] = to;
        if self.lines.ends.len() <= MAX_ROUTED {
            self.bends.clear();
        }
        self.version += 1;
    }

    /// Whether there are too many lines to draw them all one by one.
    pub fn is_large(&self) -> bool {
        self.lines.ends.len() > MAX_CURVES
    }

    /// The radius of a usual vertex, in pixels.
    pub fn radius(&self, camera: Camera) -> f64 {
        (self.spacing * camera.scale * 0.27).clamp(1.0, MAX_RADIUS)
    }

    /// The camera that shows everything. Without `with_outliers` it leaves those out, if the rest is then much larger.
    pub fn fit(&self, size: Size, with_outliers: bool) -> Camera {
        if self.extent.get().2 != self.version {
            let rects = bounding_box(self.points.iter().copied()).into_iter().chain(self.boxes.iter().copied());
            let all = rects.reduce(|all, rect| all.union(rect)).unwrap_or_default();
            self.extent.set((all, box_without_outliers(&self.points, &self.lines.ends), self.version));
        }
        let (all, most, _) = self.extent.get();
        let (whole, needs_all) = (self.fit_to(all, size), with_outliers || self.is_edited || !self.boxes.is_empty());
        let closer = most.filter(|_| !needs_all).map(|most| self.fit_to(most, size));
        closer.filter(|closer| closer.scale > 1.4 * whole.scale).unwrap_or(whole)
    }

    /// The camera that shows `all`, with room for names and for the workers' regions.
    fn fit_to(&self, all: Rect, size: Size) -> Camera {
        let max_scale = if self.is_edited { 135.0 } else { 260.0 } / self.spacing;
        // The margin depends on the radius, which depends on the scale, so this iterates to a fixed point.
        let mut camera = Camera::default();
        for round in 0..6 {
            let radius = if self.boxes.is_empty() { self.radius(camera) } else { 0.0 };
            let margin = Size::new(26.0 + 1.7 * radius, 22.0 + 1.6 * radius.min(14.0) + 1.2 * radius);
            let inner = size - 2.0 * margin;
            let scale = (inner.width / all.width()).min(inner.height / all.height()).max(1e-6).min(max_scale);
            camera.scale = if round == 0 { scale } else { camera.scale.midpoint(scale) };
        }
        Camera::aimed(camera.scale, all.center(), size.to_rect().center())
    }

    /// Works out the bends, if they are not known. Only a scene with few lines in it needs them.
    pub fn route(&mut self) {
        let ends = &self.lines.ends;
        if self.bends.len() == ends.len() || ends.len() > MAX_INDEXED {
            return;
        }
        if self.index.is_empty() {
            self.index = ends.iter().zip(0..).map(|(&ends, line)| (sorted(ends), line)).collect();
            self.index.sort_unstable();
        }
        let mut bends = vec![0.0; ends.len()];
        for parallel in self.index.chunk_by(|a, b| a.0 == b.0) {
            let [low, high] = parallel[0].0;
            let middle = if ends.len() <= MAX_ROUTED && low != high { self.avoiding_bend(low, high) } else { 0.0 };
            let gap = self.spacing * (0.9 / parallel.len() as f64).min(0.26);
            for (rank, &(_, line)) in parallel.iter().enumerate() {
                let bend = middle + gap * (rank as f64 - (parallel.len() - 1) as f64 / 2.0);
                bends[line as usize] = match ends[line as usize][0] == low {
                    _ if low == high => rank.min(8) as f64,
                    true => bend,
                    false => -bend,
                };
            }
        }
        self.bends = bends;
    }

    /// The least bend that keeps a line clear of other vertices, or else the one that does best.
    fn avoiding_bend(&self, from: u32, to: u32) -> f64 {
        let (a, b) = (self.points[from as usize], self.points[to as usize]);
        let enough = 0.36 * self.spacing;
        let clearance = |bend: f64| {
            let curve = curve_between((a, 0.0), (b, 0.0), bend);
            let others = (0..).zip(&self.points).filter(|(other, _)| ![from, to].contains(other));
            let gaps = others.flat_map(|(_, &at)| (1..24).map(move |i| curve.eval(f64::from(i) / 24.0).distance(at)));
            gaps.fold(enough, f64::min)
        };
        let (mut best, mut best_clearance) = (0.0, f64::NEG_INFINITY);
        for share in [0.0, 0.08, -0.08, 0.14, -0.14, 0.2, -0.2, 0.26, -0.26, 0.32, -0.32] {
            let bend = share * a.distance(b);
            let clearance = clearance(bend);
            if clearance > best_clearance + 0.05 * enough {
                (best, best_clearance) = (bend, clearance);
            }
            if best_clearance >= enough {
                break;
            }
        }
        best
    }

    /// Where a vertex's loops go: the upper left, unless another side is clearer of its lines.
    pub fn loop_side(&self, vertex: u32) -> Vec2 {
        let lines = self.lines.ends.iter().take(MAX_ROUTED).filter(|ends| ends.contains(&vertex) && ends[0] != ends[1]);
        let headings = lines.map(|&[a, b]| unit(self.points[(a + b - vertex) as usize] - self.points[vertex as usize]));
        let gap = |side: &Vec2| headings.clone().map(|heading| (heading - unit(*side)).length()).fold(1.1, f64::min);
        let sides = [(1.0, 1.0), (1.0, 0.0), (-1.0, 1.0), (0.0, -1.0), (-1.0, 0.0), (-1.0, -1.0)].map(Vec2::from);
        sides.into_iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default()
    }

    pub fn bend(&self, line: usize) -> f64 {
        self.bends.get(line).copied().unwrap_or(0.0)
    }

    /// The first lines that lead from one vertex to another. `None` if the lines are not indexed.
    pub fn lines_between(&self, from: u32, to: u32) -> Option<Vec<usize>> {
        let key = sorted([from, to]);
        let first = self.index.partition_point(|(ends, _)| *ends < key);
        let parallel =
            self.index[first..].iter().take_while(|(ends, _)| *ends == key).take(16).map(|&(_, line)| line as usize);
        let leads =
            |&line: &usize| self.lines.ends[line][0] == from || self.lines.kinds[line] & EdgeLines::DIRECTED == 0;
        (self.index.len() == self.lines.ends.len()).then(|| parallel.filter(leads).collect())
    }
}
