//! One picture: a frame at one instant of one beat, through the camera. The less there is in view, the more is told of it.

use std::ops::Range;
use std::sync::Arc;

use superstep_wire::{Cell, Chain, Frame, GraphInfo, Letter, Lines, Marks, Model};

use super::geometry::{Camera, Curve, Point, Rect, Room, ease, point};
use super::palette::{Rgb, Scale, Theme};
use super::pen::Pen;
use super::raster::Haze;
use super::scene::Scene;
use super::specks::Specks;
use super::thinning::batches;
use super::{edges, edgewise, focus, mail, placing, regions, vertices};
use crate::browser::now;
use crate::state::{Beat, Placing};

/// From this radius, in pixels, a vertex has room for its value.
pub const LEGIBLE: f32 = 11.5;
/// From this radius, it has room for a shape.
pub const SHAPED: f32 = 3.5;

const MOST_NAMES: usize = 400;
/// A picture that has taken this long gives its bitmaps little more time.
const FRAME_MILLISECONDS: f64 = 40.0;

/// What there is to say of the workers.
#[derive(Clone, Debug, Default)]
pub struct Workers {
    pub slowest: Option<u16>,
    pub lit: Option<u16>,
    /// It dies in this superstep.
    pub killed: Option<u16>,
    /// Whether a checkpoint is taken at this barrier.
    pub checkpoint: bool,
    pub marks_cut: bool,
    pub placing: Option<Arc<Placing>>,
}

/// The parts of a large picture that take more than one frame to make.
#[derive(Default)]
pub struct Bitmaps {
    haze: Haze,
    specks: Specks,
    lit_specks: Specks,
}

impl Bitmaps {
    pub fn forget(&mut self) {
        self.haze.forget();
        self.specks.forget();
        self.lit_specks.forget();
    }
}

pub struct Picture<'a> {
    pub pen: &'a Pen,
    pub theme: &'a Theme,
    pub scale: Scale<'a>,
    pub scene: &'a Scene,
    pub graph: &'a GraphInfo,
    pub frame: &'a Frame,
    pub model: Model,
    pub is_async: bool,
    /// `None` before superstep 0.
    pub beat: Option<Beat>,
    /// How much of the beat has played, from 0 to 1.
    pub t: f32,
    /// Counts the changes of what is shown, but for the camera and the clock.
    pub edition: u32,
    /// When work on this picture began.
    pub started: f64,
    pub selected: Option<u32>,
    pub workers: &'a Workers,
    /// The vertices in the spotlight, if there is one.
    pub lit: Option<&'a [u32]>,
    pub chain: Option<&'a Chain>,
    pub camera: Camera,
    pub view: Rect,
    /// Of a usual vertex.
    pub radius: f32,
    /// Each vertex's place on the screen.
    pub spots: &'a [Point],
    /// The lines in view, if they are few.
    pub curves: Option<&'a [usize]>,
    /// Each worker's box on the screen, if they do not overlap.
    pub regions: Vec<Rect>,
}

impl Picture<'_> {
    /// Returns whether a bitmap needs more time.
    pub fn paint(&self, Bitmaps { haze, specks, lit_specks }: &mut Bitmaps) -> bool {
        if let Some(placing) = &self.workers.placing {
            placing::paint(self, placing);
            return false;
        }
        let mut shown = Vec::with_capacity(self.spots.len());
        batches(self.spots.len()).for_each(|vertices| self.add_shown(vertices, &mut shown));
        let mut room = Room::default();
        if self.radius >= LEGIBLE {
            shown.iter().for_each(|&vertex| {
                room.take(Rect::around(self.spots[vertex as usize], point(1.8, 1.8) * self.size(vertex)))
            });
        }
        regions::paint(self, &shown, &mut room);
        let unfinished = self.curves.is_none() && haze.paint(self);
        edgewise::paint_triplets(self);
        edgewise::paint_lock(self);
        let routes = mail::routes(self);
        edges::paint(self, &routes);
        vertices::paint(self, &shown, specks);
        edgewise::paint_places(self);
        let named = if self.radius >= LEGIBLE && shown.len() <= MOST_NAMES { &shown[..] } else { &[] };
        let names = vertices::place_names(self, named, &mut room);
        vertices::paint_names(self, &names);
        mail::paint_inboxes(self, &mut room);
        let resting = mail::place(self, &routes, &mut room);
        edges::paint_weights(self, &mut room);
        mail::paint(self, &routes, &resting);
        regions::paint_traffic(self);
        regions::paint_barrier(self);
        focus::paint(self, names, lit_specks);
        regions::paint_fates(self, &shown);
        unfinished || specks.is_late || lit_specks.is_late
    }

    #[inline(never)]
    fn add_shown(&self, vertices: Range<usize>, shown: &mut Vec<u32>) {
        for vertex in vertices.start as u32..vertices.end as u32 {
            let lasts = self.marks(vertex).has(Marks::EXISTED) && self.marks(vertex).has(Marks::EXISTS);
            if self.view.holds(self.spots[vertex as usize]) && (lasts || self.presence(vertex) > 0.0) {
                shown.push(vertex);
            }
        }
    }

    /// When a bitmap that would like this many milliseconds must stop.
    pub fn deadline(&self, milliseconds: f64) -> f64 {
        (self.started + FRAME_MILLISECONDS).max(now() + 4.0).min(now() + milliseconds)
    }

    /// How far the given part of one of Pregel's beats has played. GAS is drawn with the same moves in another order:
    /// gathers travel as mail does, they land as the vertex computes, and then signals travel.
    pub fn played(&self, beat: Beat, from: f32, to: f32) -> f32 {
        match (self.model, self.beat, beat) {
            (Model::Gas, Some(Beat::Send), Beat::Compute) => ease(self.t, 0.4 + 0.6 * from, 0.4 + 0.6 * to),
            (Model::Gas, Some(Beat::Send), Beat::Barrier) => ease(self.t, 0.6 * from, 0.6 * to),
            (Model::Gas, Some(Beat::Send), Beat::Send) | (Model::Gas, Some(Beat::Barrier), Beat::Compute) => 1.0,
            (Model::Gas, Some(_), Beat::Send) => ease(self.t, from, to),
            (Model::Gas, ..) => 0.0,
            _ => self.elapsed(beat, from, to),
        }
    }

    pub fn has_scattered(&self) -> bool {
        self.elapsed(Beat::Barrier, 0.6, 1.0) > 0.5
    }

    pub fn letters(&self) -> &[Letter] {
        if self.model == Model::Gas && self.beat < Some(Beat::Barrier) {
            &self.frame.gathers
        } else {
            &self.frame.letters
        }
    }

    /// How far the given part of `beat` has played: all of it in a later beat, and none in an earlier.
    pub fn elapsed(&self, beat: Beat, from: f32, to: f32) -> f32 {
        if self.beat == Some(beat) { ease(self.t, from, to) } else { f32::from(self.beat > Some(beat)) }
    }

    pub fn marks(&self, vertex: u32) -> Marks {
        self.frame.marks[vertex as usize]
    }

    /// How much there is of something that was there or not, and that the barrier leaves there or not.
    fn lasting(&self, was: bool, is: bool) -> f32 {
        match (was, is) {
            (false, true) => self.played(Beat::Barrier, 0.0, 0.6),
            (true, false) => 1.0 - self.played(Beat::Barrier, 0.0, 0.6),
            _ => f32::from(is),
        }
    }

    pub fn presence(&self, vertex: u32) -> f32 {
        self.lasting(self.marks(vertex).has(Marks::EXISTED), self.marks(vertex).has(Marks::EXISTS))
    }

    /// 1 for a vertex that runs in this superstep. Before the first, all are about to.
    pub fn vigour(&self, vertex: u32) -> f32 {
        let marks = self.marks(vertex);
        match marks.has(Marks::RAN) {
            _ if self.beat.is_none() || !marks.has(Marks::EXISTED) => 1.0,
            true if marks.has(Marks::WAS_ACTIVE) => 1.0,
            true => self.played(Beat::Compute, 0.0, 0.35),
            false => 0.0,
        }
    }

    pub fn line_presence(&self, line: usize) -> f32 {
        let kind = self.scene.lines.kinds[line];
        self.lasting(kind & Lines::ADDED == 0, kind & Lines::REMOVED == 0)
    }

    pub fn value(&self, vertex: u32) -> &Cell {
        let marks = self.marks(vertex);
        let is_new =
            marks.has(Marks::EXISTS) && (self.played(Beat::Compute, 0.1, 0.6) > 0.5 || !marks.has(Marks::EXISTED));
        &(if is_new { &self.frame.after } else { &self.frame.before })[vertex as usize]
    }

    pub fn size(&self, vertex: u32) -> f32 {
        let radius = |cells: &[Cell]| self.scale.radius(&cells[vertex as usize], self.radius);
        match self.played(Beat::Compute, 0.1, 0.7) {
            0.0 => radius(&self.frame.before),
            1.0 => radius(&self.frame.after),
            played => radius(&self.frame.before) * (1.0 - played) + radius(&self.frame.after) * played,
        }
    }

    pub fn name(&self, vertex: u32) -> String {
        match (vertex as usize).checked_sub(self.graph.names.count()) {
            Some(added) => self.frame.added[added].name.clone(),
            None => self.graph.labels.drawn(&self.graph.names, vertex as usize),
        }
    }

    /// The worker that is dead at this instant.
    pub fn killed(&self) -> Option<u16> {
        self.workers.killed.filter(|_| self.beat == Some(Beat::Compute) && self.elapsed(Beat::Compute, 0.7, 1.0) > 0.5)
    }

    pub fn crosses(&self, sender: u32, target: u32) -> bool {
        self.scene.worker_of[sender as usize] != self.scene.worker_of[target as usize]
    }

    /// The way from one vertex to another.
    pub fn way(&self, [from, to]: [u32; 2], bend: f32) -> Curve {
        let disc = |vertex: u32| (self.spots[vertex as usize], self.size(vertex) + 0.07 * self.radius);
        if from == to {
            Curve::looped(disc(from).0, disc(from).1, self.scene.free_side(from), bend)
        } else {
            Curve::between(disc(from), disc(to), bend * self.camera.scale)
        }
    }

    pub fn curve(&self, line: usize) -> Curve {
        self.way(self.scene.lines.ends[line], self.scene.bend(line))
    }

    /// The first line that joins two vertices, from the one to the other, or else the straight way.
    pub fn along(&self, [from, to]: [u32; 2]) -> Curve {
        let first = |a, b| self.scene.ways(a, b).and_then(|lines| lines.first().copied());
        match first(from, to).or_else(|| first(to, from)) {
            Some(line) if self.scene.lines.ends[line][0] == from => self.curve(line),
            Some(line) => self.curve(line).reversed(),
            None => self.way([from, to], 0.0),
        }
    }

    /// The colour behind a point.
    pub fn ground(&self, at: Point) -> Rgb {
        self.regions
            .iter()
            .position(|region| region.holds(at))
            .map_or(self.theme.paper, |worker| regions::tint(self, worker as u16))
    }

    /// Whether crossing lines and messages give way to one arrow for each pair of workers.
    pub fn is_bundled(&self) -> bool {
        self.curves.is_none() && !self.scene.boxes.is_empty()
    }
}
