//! Making a scene, in two steps: the graph is projected onto the screen, and then drawn.

use kurbo::{Point, Rect};

use super::Renderer;
use crate::builder::{Platform, SceneBuilder};
use crate::draw::{self, DrawContext, Layers, worker_regions};
use crate::geometry::{Camera, ease, grow};
use crate::input::{SceneInput, WorkerHighlights};
use crate::palette::{Rgb, ValueScale};
use crate::sampling::lines_to_draw;
use crate::scene::Scene;

const GLIDE_MILLISECONDS: f64 = 450.0;

/// The graph on the screen.
#[derive(Default)]
pub struct Projection {
    /// The camera, the view and the geometry's version that it holds for.
    key: Option<(Camera, Rect, u32)>,
    pub centres: Vec<Point>,
    in_view: Vec<bool>,
    /// The lines to draw one by one, unless too many are in view.
    lines: Option<Vec<usize>>,
}

/// A renderer whose projection is up to date. Projecting a large graph can take a whole frame, so the caller may drop
/// this and draw in the next one: the work is kept.
pub struct Projected<'a> {
    renderer: &'a mut Renderer,
    input: SceneInput,
    camera: Camera,
    view: Rect,
    now: f64,
}

impl Renderer {
    /// `None` without an input or a size.
    pub fn project(&mut self, now: f64) -> Option<Projected<'_>> {
        let input = self.input.clone().filter(|_| self.size.min_side() > 0.0)?;
        let camera = self.camera();
        // The margin takes in vertices that only reach into the canvas.
        let view = grow(self.size.to_rect(), 2.0 * self.geometry.radius(camera) + 8.0);
        let key = Some((camera, view, self.geometry.version));
        let Projection { key: earlier_key, centres, in_view, lines } = &mut self.projection;
        if std::mem::replace(earlier_key, key) != key || self.glide.is_some() {
            centres.clear();
            centres.extend(self.geometry.points.iter().map(|&at| camera.project(at)));
            self.glide.take_if(|(_, started)| now >= *started + GLIDE_MILLISECONDS);
            if let Some((starts, started)) = &self.glide {
                let share = ease(now - started, 0.0, GLIDE_MILLISECONDS);
                centres.iter_mut().zip(starts).for_each(|(centre, start)| *centre = start.lerp(*centre, share));
            }
            in_view.clear();
            in_view.extend(centres.iter().map(|&at| view.contains(at)));
            *lines = lines_to_draw(&self.geometry, centres, in_view, view);
        }
        if lines.is_some() {
            self.geometry.route();
        }
        Some(Projected { renderer: self, input, camera, view, now })
    }

    /// Whether the last projection had too many lines in view to draw each.
    pub fn has_many_lines(&self) -> bool {
        self.projection.key.is_some() && self.projection.lines.is_none()
    }

    /// The scene for a file: on the theme's paper, with its animations at their end and its bitmaps finished.
    /// `platform` must paint them at once.
    pub fn export(&mut self, platform: &dyn Platform) -> Option<Scene> {
        let paper = self.input.as_ref()?.theme.paper;
        if self.glide.take().is_some() {
            self.projection.key = None;
        }
        self.beat_started = None;
        self.layers = Layers::default();
        Some(self.project(platform.now())?.draw(platform, Some(paper)))
    }
}

impl Projected<'_> {
    /// The scene for the screen, on a transparent background.
    pub fn scene(self, platform: &dyn Platform) -> Scene {
        self.draw(platform, None)
    }

    fn draw(self, platform: &dyn Platform, background: Option<Rgb>) -> Scene {
        let Self { renderer, input, camera, view, now } = self;
        let SceneInput { graph, frame, theme, .. } = &input;
        let Projection { centres, in_view, lines, .. } = &renderer.projection;
        let is_known = |vertex: u32| (vertex as usize) < centres.len();
        let outlined = renderer.drop_target().map(|(_, worker)| worker).or(input.workers.outlined);
        let beat_length = 0.75 * input.beat_milliseconds;
        let context = DrawContext {
            platform,
            theme,
            scale: ValueScale {
                theme,
                look: input.look,
                range: frame.range,
                names: &graph.names,
                recoloured: &renderer.recoloured,
            },
            geometry: &renderer.geometry,
            graph,
            frame,
            input_version: renderer.input_version,
            model: input.info.outline.model,
            is_async: input.info.asynchronous,
            beat: input.position.beat(),
            beat_share: renderer.beat_started.map_or(1.0, |started| ((now - started) / beat_length).min(1.0)),
            selected: input.selected.filter(|&vertex| is_known(vertex)),
            workers: WorkerHighlights { outlined, ..input.workers },
            highlighted: input.highlighted.as_ref().map(|hit| &hit.slots[..]),
            chain: input.chain.as_deref(),
            camera,
            size: renderer.size,
            view,
            radius: renderer.geometry.radius(camera),
            centres,
            in_view,
            lines: lines.as_deref(),
            regions: match &renderer.dragged {
                Some((_, regions)) => regions.clone(),
                None if input.is_edited => Vec::new(),
                None => worker_regions(&renderer.geometry, centres, camera),
            },
        };
        let edit_drag = renderer.edit_drag.filter(|(from, _)| is_known(*from));
        let edit_drag = edit_drag.map(|(from, at)| (from, at, renderer.vertex_at(at).map(|vertex| vertex.slot)));

        let mut out = SceneBuilder::new(platform, renderer.size, background);
        match &input.partitioning {
            Some(progress) => draw::partitioning(&context, &mut out, progress),
            None => draw::run(&context, &mut out, &mut renderer.layers),
        }
        if let Some((from, at, over)) = edit_drag {
            draw::edit_drag(&context, &mut out, from, at, over);
        }
        out.note_changing(context.beat_share < 1.0 || renderer.glide.is_some());
        out.finish()
    }
}
