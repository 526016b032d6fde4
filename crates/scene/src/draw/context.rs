//! A frame at one instant of one beat, seen through the camera: what every part of the picture is drawn from.

use std::ops::Range;

use kurbo::{CubicBez, Point, Rect, Size};
use superstep_wire::{Cell, Chain, EdgeLines, Frame, GraphInfo, Marks, Model};

use crate::builder::Platform;
use crate::geometry::{Camera, curve_between, ease, reversed, self_loop};
use crate::input::WorkerHighlights;
use crate::palette::{Rgb, Theme, ValueScale, worker_colour};
use crate::position::Beat;
use crate::routing::GraphGeometry;
use crate::sampling::batches;

/// From this radius, in pixels, a vertex has room for its value.
pub const LEGIBLE_RADIUS: f64 = 11.5;
/// From this radius, a vertex is more than a dot, and edges have arrow heads.
pub const DETAILED_RADIUS: f64 = 3.5;

pub struct DrawContext<'a> {
    pub platform: &'a dyn Platform,
    pub theme: &'a Theme,
    pub scale: ValueScale<'a>,
    pub geometry: &'a GraphGeometry,
    pub graph: &'a GraphInfo,
    pub frame: &'a Frame,
    pub input_version: u32,
    pub model: Model,
    pub is_async: bool,
    /// `None` before superstep 0.
    pub beat: Option<Beat>,
    /// How much of the beat has played, from 0 to 1.
    pub beat_share: f64,
    pub selected: Option<u32>,
    pub workers: WorkerHighlights,
    pub highlighted: Option<&'a [u32]>,
    pub chain: Option<&'a Chain>,
    pub camera: Camera,
    /// Of the canvas.
    pub size: Size,
    /// The canvas with a margin.
    pub view: Rect,
    /// Of a usual vertex.
    pub radius: f64,
    /// By vertex: its place on the screen, and whether that is in `view`.
    pub centres: &'a [Point],
    pub in_view: &'a [bool],
    /// The lines to draw one by one, unless too many are in view.
    pub lines: Option<&'a [usize]>,
    /// Each worker's box on the screen. Empty if they would overlap.
    pub regions: Vec<Rect>,
}

impl DrawContext<'_> {
    /// How far the part of one of Pregel's beats from `from` to `to` has played. GAS has the same moves in another
    /// order: gathers travel as mail does, they land as the vertex computes, and then signals travel.
    pub fn played(&self, beat: Beat, from: f64, to: f64) -> f64 {
        let t = self.beat_share;
        match (self.model, self.beat, beat) {
            (Model::Gas, Some(Beat::Send), Beat::Compute) => ease(t, 0.4 + 0.6 * from, 0.4 + 0.6 * to),
            (Model::Gas, Some(Beat::Send), Beat::Barrier) => ease(t, 0.6 * from, 0.6 * to),
            (Model::Gas, Some(Beat::Send), Beat::Send) | (Model::Gas, Some(Beat::Barrier), Beat::Compute) => 1.0,
            (Model::Gas, Some(_), Beat::Send) => ease(t, from, to),
            (Model::Gas, ..) => 0.0,
            _ => self.elapsed(beat, from, to),
        }
    }

    /// The same in the order of the clock, whatever the model: 1 in a later beat, and 0 in an earlier.
    pub fn elapsed(&self, beat: Beat, from: f64, to: f64) -> f64 {
        if self.beat == Some(beat) { ease(self.beat_share, from, to) } else { f64::from(self.beat > Some(beat)) }
    }

    pub fn has_scattered(&self) -> bool {
        self.elapsed(Beat::Barrier, 0.6, 1.0) > 0.5
    }

    /// The worker that has failed at this instant.
    pub fn failed_worker(&self) -> Option<u16> {
        self.workers.failing.filter(|_| self.beat == Some(Beat::Compute) && self.elapsed(Beat::Compute, 0.7, 1.0) > 0.5)
    }

    pub fn marks(&self, vertex: u32) -> Marks {
        self.frame.marks[vertex as usize]
    }

    pub fn centre(&self, vertex: u32) -> Point {
        self.centres[vertex as usize]
    }

    pub fn is_in_view(&self, vertex: u32) -> bool {
        self.in_view[vertex as usize]
    }

    pub fn worker_of(&self, vertex: u32) -> u16 {
        self.geometry.worker_of[vertex as usize]
    }

    pub fn crosses_workers(&self, [from, to]: [u32; 2]) -> bool {
        self.worker_of(from) != self.worker_of(to)
    }

    /// The vertices that exist and are in view.
    pub fn shown_vertices(&self) -> Vec<u32> {
        let mut shown = Vec::with_capacity(self.centres.len());
        batches(self.centres.len()).for_each(|vertices| self.add_shown(vertices, &mut shown));
        shown
    }

    #[inline(never)]
    fn add_shown(&self, vertices: Range<usize>, shown: &mut Vec<u32>) {
        for vertex in vertices.start as u32..vertices.end as u32 {
            let stays = self.marks(vertex).has(Marks::EXISTED) && self.marks(vertex).has(Marks::EXISTS);
            if self.is_in_view(vertex) && (stays || self.opacity_of(vertex) > 0.0) {
                shown.push(vertex);
            }
        }
    }

    /// What is added or removed fades in or out at the barrier.
    fn fade(&self, existed: bool, exists: bool) -> f64 {
        match (existed, exists) {
            (false, true) => self.played(Beat::Barrier, 0.0, 0.6),
            (true, false) => 1.0 - self.played(Beat::Barrier, 0.0, 0.6),
            _ => f64::from(exists),
        }
    }

    pub fn opacity_of(&self, vertex: u32) -> f64 {
        self.fade(self.marks(vertex).has(Marks::EXISTED), self.marks(vertex).has(Marks::EXISTS))
    }

    pub fn line_opacity(&self, line: usize) -> f64 {
        let kind = self.geometry.lines.kinds[line];
        self.fade(kind & EdgeLines::ADDED == 0, kind & EdgeLines::REMOVED == 0)
    }

    /// 1 for a vertex that runs in this superstep and 0 for one that does not. It rises as mail wakes a vertex.
    pub fn activity(&self, vertex: u32) -> f64 {
        let marks = self.marks(vertex);
        match marks.has(Marks::RAN) {
            _ if self.beat.is_none() || !marks.has(Marks::EXISTED) => 1.0,
            true if marks.has(Marks::WAS_ACTIVE) => 1.0,
            true => self.played(Beat::Compute, 0.0, 0.35),
            false => 0.0,
        }
    }

    pub fn value(&self, vertex: u32) -> &Cell {
        let marks = self.marks(vertex);
        let is_new =
            marks.has(Marks::EXISTS) && (self.played(Beat::Compute, 0.1, 0.6) > 0.5 || !marks.has(Marks::EXISTED));
        &(if is_new { &self.frame.after } else { &self.frame.before })[vertex as usize]
    }

    pub fn radius_of(&self, vertex: u32) -> f64 {
        let radius = |cells: &[Cell]| self.scale.radius(&cells[vertex as usize], self.radius);
        match self.played(Beat::Compute, 0.1, 0.7) {
            0.0 => radius(&self.frame.before),
            1.0 => radius(&self.frame.after),
            played => radius(&self.frame.before) * (1.0 - played) + radius(&self.frame.after) * played,
        }
    }

    /// From the rim of one vertex to that of another. `bend` is in the layout's units, or the rank of a loop.
    pub fn curve(&self, [from, to]: [u32; 2], bend: f64) -> CubicBez {
        let rim = |vertex: u32| (self.centre(vertex), self.radius_of(vertex) + 0.07 * self.radius);
        if from == to {
            self_loop(rim(from).0, rim(from).1, self.geometry.loop_side(from), bend)
        } else {
            curve_between(rim(from), rim(to), bend * self.camera.scale)
        }
    }

    pub fn line_curve(&self, line: usize) -> CubicBez {
        self.curve(self.geometry.lines.ends[line], self.geometry.bend(line))
    }

    /// A line's curve, starting at the given one of its ends.
    pub fn line_curve_from(&self, line: usize, start: u32) -> CubicBez {
        if self.geometry.lines.ends[line][0] == start { self.line_curve(line) } else { reversed(self.line_curve(line)) }
    }

    /// Along the first line that joins two vertices, or else straight.
    pub fn curve_along_edge(&self, [from, to]: [u32; 2]) -> CubicBez {
        let first = |a, b| self.geometry.lines_between(a, b)?.first().copied();
        match first(from, to).or_else(|| first(to, from)) {
            Some(line) => self.line_curve_from(line, from),
            None => self.curve([from, to], 0.0),
        }
    }

    pub fn worker_tint(&self, worker: u16) -> Rgb {
        let strength = if self.regions.is_empty() { 0.19 } else { 0.07 };
        self.theme.paper.mix(worker_colour(worker), strength * if self.theme.dark { 1.25 } else { 1.0 })
    }

    pub fn background_at(&self, at: Point) -> Rgb {
        let worker = self.regions.iter().position(|region| region.contains(at));
        worker.map_or(self.theme.paper, |worker| self.worker_tint(worker as u16))
    }

    /// Whether lines and messages between workers give way to one arrow for each pair of workers.
    pub fn is_bundled(&self) -> bool {
        self.lines.is_none() && !self.geometry.boxes.is_empty()
    }
}
