//! What lasts from one scene to the next: the input, the camera, the bitmaps and the animations' clocks.

mod navigation;
mod pointer;
mod projection;

use std::collections::HashMap;
use std::sync::Arc;

use kurbo::{Point, Rect, Size};
use superstep_wire::Look;

pub use self::pointer::{EditGesture, PointedVertex};
pub use self::projection::Projected;
use self::projection::Projection;
use crate::draw::Layers;
use crate::geometry::{Camera, point};
use crate::groups;
use crate::input::SceneInput;
use crate::routing::GraphGeometry;

/// Up to this many vertices glide to a new layout.
const MAX_GLIDING: usize = 600;

#[derive(Default)]
pub struct Renderer {
    /// Of the canvas.
    pub size: Size,
    input: Option<SceneInput>,
    /// Goes up with each input.
    input_version: u32,
    geometry: GraphGeometry,
    recoloured: HashMap<u64, u64>,
    projection: Projection,
    layers: Layers,
    /// `None` while the drawing is fitted to the canvas.
    camera: Option<Camera>,
    is_zoomed_by_user: bool,
    /// Whether the user has asked for the whole graph to be fitted.
    shows_outliers: bool,
    /// While vertices glide to a new layout: where they were on the screen, and when they set off.
    glide: Option<(Vec<Point>, f64)>,
    /// `None` if the beat is shown at its end, without animation.
    beat_started: Option<f64>,
    /// The vertex that is being dragged, and the workers' regions as they were when the drag began.
    dragged: Option<(u32, Vec<Rect>)>,
    /// While editing: the vertex that a drag began on, and where the pointer is.
    edit_drag: Option<(u32, Point)>,
}

impl Renderer {
    /// Takes a new input at the time `now`. A step to the next beat starts its animation.
    pub fn set_input(&mut self, input: SceneInput, now: f64) {
        let earlier = self.input.take();
        let same_graph = earlier.as_ref().filter(|earlier| Arc::ptr_eq(&earlier.graph, &input.graph));
        match same_graph {
            Some(earlier) if Arc::ptr_eq(&earlier.arrangement, &input.arrangement) => {}
            Some(earlier) => self.change_layout(earlier, &input, now),
            None => self.change_graph(&input),
        }
        self.geometry.is_edited = input.is_edited;
        self.geometry.set_frame(&input.info, &input.lines, &input.frame);
        if same_graph.is_none_or(|it| !Arc::ptr_eq(&it.frame, &input.frame) || it.look != input.look) {
            let states = [&input.frame.before[..], &input.frame.after];
            self.recoloured = match input.look {
                Look::Labels => groups::recoloured(states, &self.geometry.lines, &input.graph.names),
                _ => HashMap::new(),
            };
        }
        match same_graph.map(|earlier| earlier.position) {
            Some(position) if position == input.position => {}
            Some(position) if position.moved(1) == input.position => self.beat_started = Some(now),
            _ => self.beat_started = None,
        }
        let earlier_chain = earlier.as_ref().and_then(|earlier| earlier.chain.as_ref());
        if let Some(chain) = input.chain.as_ref().filter(|chain| earlier_chain != Some(chain)) {
            self.reveal_all(chain.links.iter().map(|link| link.vertex.slot));
        }
        self.input = Some(input);
        self.input_version += 1;
    }

    fn change_graph(&mut self, input: &SceneInput) {
        // An edit must not move the drawing under the pointer, though it may have changed the layout's unit.
        let kept = (self.geometry.is_edited && input.is_edited).then(|| {
            let camera = self.camera();
            Camera { scale: camera.scale * self.geometry.spacing / f64::from(input.arrangement.spacing), ..camera }
        });
        let view = self.inset(12.0);
        let shows_all =
            |camera: &Camera| input.arrangement.points.iter().all(|&at| view.contains(camera.project(point(at))));
        self.camera = kept.filter(|camera| self.is_zoomed_by_user || shows_all(camera));
        (self.layers, self.glide, self.shows_outliers) = (Layers::default(), None, false);
        self.geometry.set_layout(&input.arrangement);
    }

    fn change_layout(&mut self, earlier: &SceneInput, input: &SceneInput, now: f64) {
        let layout = &input.arrangement;
        if earlier.arrangement.style != layout.style || self.geometry.boxes.len() != layout.boxes.len() {
            (self.camera, self.layers) = (None, Layers::default());
        }
        let centres = &self.projection.centres;
        let is_small = centres.len() <= MAX_GLIDING;
        self.glide = (is_small && !centres.is_empty() && input.beat_milliseconds > 0.0).then(|| (centres.clone(), now));
        // While a large graph's layout settles, the selected vertex must not drift out of view.
        if !is_small
            && let (Some(camera), Some(vertex)) = (&mut self.camera, input.selected)
            && let Some(&from) = self.geometry.points.get(vertex as usize)
            && let Some(&to) = layout.points.get(vertex as usize)
        {
            camera.origin += (from - point(to)) * camera.scale;
        }
        self.geometry.set_layout(layout);
    }
}
