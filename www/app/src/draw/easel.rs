//! What lasts from one picture to the next: the scene, the camera, and the clocks of the animations.

use std::sync::Arc;

use superstep_wire::{Arrangement, Chain, Frame, GraphInfo, Hit, Lines, Look, Marks, RunInfo};

use super::geometry::{Camera, Curve, Point, Rect, ease, point};
use super::palette::{Scale, Theme};
use super::pen::Pen;
use super::picture::{Bitmaps, Picture, Workers};
use super::regions;
use super::scene::Scene;
use super::thinning::few_lines;
use crate::browser::now;
use crate::state::{Position, Stroke};

/// Up to this many vertices glide to a new arrangement.
const MOST_GLIDING: usize = 600;
const GLIDE_MILLISECONDS: f64 = 450.0;

/// All that a picture is made from.
#[derive(Clone)]
pub struct Subject {
    pub graph: Arc<GraphInfo>,
    pub info: Arc<RunInfo>,
    pub lines: Arc<Lines>,
    pub arrangement: Arc<Arrangement>,
    pub frame: Arc<Frame>,
    pub position: Position,
    pub look: Look,
    pub selected: Option<u32>,
    pub workers: Workers,
    pub lit: Option<Arc<Hit>>,
    pub chain: Option<Arc<Chain>>,
    pub is_edited: bool,
    pub theme: Theme,
    /// 0 for no animation.
    pub beat_milliseconds: f64,
}

#[derive(Default)]
pub struct Easel {
    pub size: Point,
    subject: Option<Subject>,
    scene: Scene,
    bitmaps: Bitmaps,
    edition: u32,
    /// `None` while the drawing is fitted to the canvas.
    steered: Option<Camera>,
    /// Whether it was the user who steered it.
    is_zoomed: bool,
    /// While editing: the vertex that a drag began on, and where the pointer is.
    band: Option<(u32, Point)>,
    spots: Vec<Point>,
    /// The lines in view, if they are few.
    curves: Option<Vec<usize>>,
    /// The camera, view and version of the scene that `spots` and `curves` hold for.
    projected: Option<(Camera, Rect, u32)>,
    /// Where vertices were, and when they set off.
    glide: (Vec<Point>, f64),
    beat_started: f64,
    /// The vertex in hand, and the workers' regions as they were when it was picked up.
    dragged: Option<(u32, Vec<Rect>)>,
}

impl Easel {
    pub fn show(&mut self, subject: Subject) {
        let earlier = self.subject.take();
        let same_graph = earlier.as_ref().filter(|earlier| Arc::ptr_eq(&earlier.graph, &subject.graph));
        if same_graph.is_none_or(|earlier| !Arc::ptr_eq(&earlier.arrangement, &subject.arrangement)) {
            // An edit must not move the drawing under the pointer. It may have changed the unit.
            let held = earlier
                .as_ref()
                .filter(|earlier| earlier.is_edited && subject.is_edited && same_graph.is_none())
                .map(|_| self.camera());
            let held = held.map(|camera| Camera {
                scale: camera.scale * self.scene.spacing / subject.arrangement.spacing,
                ..camera
            });
            let view = Rect { low: Point::default(), high: self.size }.grown(-12.0);
            let shows_all =
                |camera: &Camera| subject.arrangement.points.iter().all(|&at| view.holds(camera.project(at.into())));
            let is_restyled = |earlier: &Subject| earlier.arrangement.style != subject.arrangement.style;
            if same_graph.is_none_or(is_restyled) || self.scene.boxes.len() != subject.arrangement.boxes.len() {
                self.steered = held.filter(|camera| shows_all(camera) || self.is_zoomed);
                self.bitmaps.forget();
            }
            let glides = same_graph.is_some() && self.spots.len() <= MOST_GLIDING && subject.beat_milliseconds > 0.0;
            self.glide = (if glides { self.spots.clone() } else { Vec::new() }, now());
            // While a large graph's layout settles, the selected vertex must not drift out of view.
            if same_graph.is_some()
                && self.spots.len() > MOST_GLIDING
                && let (Some(camera), Some(vertex)) = (&mut self.steered, subject.selected)
                && let Some(&from) = self.scene.points.get(vertex as usize)
                && let Some(&to) = subject.arrangement.points.get(vertex as usize)
            {
                camera.origin = camera.origin + (from - Point::from(to)) * camera.scale;
            }
            self.scene.arrange(&subject.arrangement);
        }
        self.scene.is_edited = subject.is_edited;
        self.scene.follow(&subject.info, &subject.lines, &subject.frame);
        match same_graph.map(|earlier| earlier.position) {
            Some(position) if position == subject.position => {}
            Some(position) if position.moved(1) == subject.position => self.beat_started = now(),
            _ => self.beat_started = f64::NEG_INFINITY,
        }
        let shown_before = earlier.as_ref().and_then(|earlier| earlier.chain.as_ref());
        if let Some(chain) = subject.chain.as_ref().filter(|chain| shown_before != Some(chain)) {
            self.frame(chain);
        }
        (self.subject, self.edition) = (Some(subject), self.edition + 1);
    }

    pub fn camera(&self) -> Camera {
        self.steered.unwrap_or_else(|| self.scene.fit(self.size))
    }

    pub fn fit(&mut self) {
        (self.steered, self.is_zoomed) = (None, false);
    }

    pub fn pan(&mut self, by: Point) {
        let camera = self.camera();
        self.steered = Some(Camera { origin: camera.origin + by, ..camera });
    }

    pub fn zoom(&mut self, about: Point, factor: f32) {
        let (camera, fitted) = (self.camera(), self.scene.fit(self.size).scale);
        let scale = (camera.scale * factor).clamp(fitted / 3.0, (600.0 / self.scene.spacing).max(fitted));
        (self.steered, self.is_zoomed) = (Some(camera.zoomed(about, scale / camera.scale)), true);
    }

    /// Brings a vertex to the middle, large enough to read, unless it can be read where it is.
    pub fn reveal(&mut self, vertex: u32) {
        let (camera, Some(&at)) = (self.camera(), self.scene.points.get(vertex as usize)) else { return };
        let view = Rect { low: Point::default(), high: self.size }.grown(-20.0);
        // A chain has been framed, and going along it should not lose that.
        let has_chain = self.subject.as_ref().is_some_and(|subject| subject.chain.is_some());
        if self.scene.radius(camera) < 6.0 && self.spots.len() > MOST_GLIDING && !has_chain
            || !view.holds(camera.project(at))
        {
            let scale = camera.scale.max(50.0 / self.scene.spacing);
            self.steered = Some(Camera { scale, origin: self.size * 0.5 - at * scale });
        }
    }

    /// Steps back until all of a chain is in view.
    fn frame(&mut self, chain: &Chain) {
        let points = chain.links.iter().filter_map(|link| self.scene.points.get(link.vertex.slot as usize).copied());
        let (Some(all), camera) = (Rect::holding(points), self.camera()) else { return };
        let view = Rect { low: Point::default(), high: self.size }.grown(-20.0);
        if [all.low, all.high].iter().any(|&corner| !view.holds(camera.project(corner))) {
            let scale = camera.scale.min(0.75 * self.size.x / all.size().x).min(0.75 * self.size.y / all.size().y);
            self.steered = Some(Camera { scale, origin: self.size * 0.5 - all.centre() * scale });
        }
    }

    /// The vertex under a pointer, and whether it is large enough to be dragged.
    pub fn vertex_at(&self, at: Point) -> Option<(u32, bool)> {
        let (radius, frame) = (self.scene.radius(self.camera()), &self.subject.as_ref()?.frame);
        let drawn =
            (0..).zip(&self.spots).zip(&frame.marks).filter(|(_, marks)| marks.has(Marks::EXISTED | Marks::EXISTS));
        let gaps = drawn.map(|((vertex, &spot), _)| (vertex, (spot - at).length()));
        let (vertex, _) = gaps.filter(|(_, gap)| *gap < radius.max(6.0) + 3.0).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((vertex, radius >= 4.0))
    }

    pub fn drag(&mut self, vertex: u32, by: Point) {
        let camera = *self.steered.insert(self.camera());
        self.dragged.get_or_insert_with(|| (vertex, regions::boxes(&self.scene, &self.spots, camera)));
        if let Some(&at) = self.scene.points.get(vertex as usize) {
            self.scene.drag(vertex, at + by * (1.0 / camera.scale));
        }
    }

    pub fn is_edited(&self) -> bool {
        self.scene.is_edited
    }

    pub fn stretch(&mut self, from: u32, to: Point) {
        self.band = Some((from, to));
    }

    /// What a press that ends `at` has done to a graph that is being edited.
    pub fn stroke(&mut self, at: Point, is_click: bool) -> Option<Stroke> {
        let (under, Point { x, y }) = (self.vertex_at(at).map(|(vertex, _)| vertex), self.camera().unproject(at));
        let is_near = |ends: &(usize, &[u32; 2])| {
            let [from, to] = ends.1.map(|end| (self.spots[end as usize], 0.0));
            let curve = Curve::between(from, to, self.scene.bend(ends.0) * self.camera().scale);
            (1..40).any(|i| (curve.at(i as f32 / 40.0) - at).length() < 8.0)
        };
        let edge = || self.scene.lines.ends.iter().enumerate().find(is_near).map(|(_, ends)| Stroke::PickEdge(*ends));
        let stroke = match (self.band, under) {
            (Some((from, _)), Some(to)) if from != to => Some(Stroke::Link([from, to])),
            (Some((from, _)), _) => Some(Stroke::Move(from, [x, y])),
            (None, _) if !is_click => None,
            (None, Some(vertex)) => Some(Stroke::Pick(vertex)),
            (None, None) => edge().or(Some(Stroke::Add([x, y]))),
        };
        self.band = None;
        stroke
    }

    /// Paints it whole, at once. A drawing that is out of sight has no size of its own.
    pub fn print(&mut self, pen: &Pen) {
        let size = self.size;
        self.size = if size.x > 0.0 { size } else { point(900.0, 520.0) };
        self.beat_started = f64::NEG_INFINITY;
        let started = now();
        while self.paint(pen) && now() < started + 2000.0 {}
        self.size = size;
    }

    /// The vertex in hand and the worker that it is over, if that is not its own.
    fn drop_target(&self) -> Option<(u32, u16)> {
        let (vertex, regions) = self.dragged.as_ref()?;
        let at = self.camera().project(*self.scene.points.get(*vertex as usize)?);
        let worker = regions.iter().position(|region| region.holds(at))? as u16;
        (self.scene.worker_of[*vertex as usize] != worker).then_some((*vertex, worker))
    }

    pub fn let_go(&mut self) -> Option<(u32, u16)> {
        let target = self.drop_target();
        self.dragged = None;
        target
    }

    /// Whether the last picture had too many lines to draw each.
    pub fn is_hazy(&self) -> bool {
        self.projected.is_some() && self.curves.is_none()
    }

    /// The camera, and the canvas with a margin for what reaches into it.
    fn view(&self) -> (Camera, Rect) {
        let camera = self.camera();
        (camera, Rect { low: point(0.0, 0.0), high: self.size }.grown(2.0 * self.scene.radius(camera) + 8.0))
    }

    /// Puts vertices and lines on the screen. Returns whether they are still gliding.
    pub fn project(&mut self) -> bool {
        if self.subject.is_none() || self.size.x <= 0.0 || self.size.y <= 0.0 {
            return false;
        }
        let (camera, view) = self.view();
        let glided = ease(((now() - self.glide.1) / GLIDE_MILLISECONDS) as f32, 0.0, 1.0);
        let wanted = Some((camera, view, self.scene.version));
        if std::mem::replace(&mut self.projected, wanted) != wanted || !self.glide.0.is_empty() {
            self.spots.clear();
            self.spots.extend(self.scene.points.iter().map(|&at| camera.project(at)));
            self.spots.iter_mut().zip(&self.glide.0).for_each(|(spot, from)| *spot = from.towards(*spot, glided));
            self.curves = few_lines(&self.scene, &self.spots, view);
        }
        if self.curves.is_some() {
            self.scene.route();
        }
        glided < 1.0 && !self.glide.0.is_empty()
    }

    /// Returns whether the next picture will differ.
    pub fn paint(&mut self, pen: &Pen) -> bool {
        let (started, is_gliding, (camera, view)) = (now(), self.project(), self.view());
        let Some(subject) = self.subject.as_ref().filter(|_| self.size.x > 0.0 && self.size.y > 0.0) else {
            return false;
        };
        let radius = self.scene.radius(camera);
        let Subject { graph, frame, theme, look, .. } = subject;
        let t = ((now() - self.beat_started) / (0.75 * subject.beat_milliseconds)).min(1.0) as f32;
        let workers = Workers {
            lit: self.drop_target().map(|(_, worker)| worker).or(subject.workers.lit),
            ..subject.workers.clone()
        };
        let picture = Picture {
            pen,
            theme,
            graph,
            frame,
            camera,
            view,
            radius,
            curves: self.curves.as_deref(),
            started,
            t,
            edition: self.edition,
            scale: Scale { theme, look: *look, range: frame.range, names: &graph.names },
            scene: &self.scene,
            model: subject.info.outline.model,
            is_async: subject.info.asynchronous,
            beat: subject.position.beat(),
            selected: subject.selected.filter(|&vertex| (vertex as usize) < self.spots.len()),
            workers: &workers,
            lit: subject.lit.as_ref().map(|hit| &hit.slots[..]),
            chain: subject.chain.as_deref(),
            spots: &self.spots,
            regions: match &self.dragged {
                Some((_, regions)) => regions.clone(),
                None if subject.is_edited => Vec::new(),
                None => regions::boxes(&self.scene, &self.spots, camera),
            },
        };
        let band = self
            .band
            .filter(|(from, _)| (*from as usize) < self.spots.len())
            .map(|(from, at)| (from, at, self.vertex_at(at)));
        pen.start(self.size);
        let unfinished = picture.paint(&mut self.bitmaps);
        match band {
            Some((from, _, Some((to, _)))) if from != to => {
                let curve = picture.way([from, to], 0.0);
                pen.begin().shaft(curve, 13.0).stroke(theme.accent, 3.0).begin().head(curve, 13.0).fill(theme.accent);
            }
            Some((from, at, _)) => pen
                .begin()
                .curve(Curve::between((self.spots[from as usize], radius), (at, radius), 0.0))
                .disc(at, radius)
                .dashes(theme.accent, 1.5, 4.0),
            None => {}
        }
        unfinished || t < 1.0 || is_gliding
    }
}
