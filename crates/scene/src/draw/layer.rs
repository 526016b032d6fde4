//! A bitmap that is made a slice in each frame, so that a slow machine shows it late and does not stall. Meanwhile the
//! last finished one is moved and stretched to follow the camera.

use std::sync::Arc;

use kurbo::{Point, Rect, Size};

use super::context::DrawContext;
use crate::builder::SceneBuilder;
use crate::geometry::Camera;
use crate::scene::Bitmap;

/// A scene that has taken this long gives each of its bitmaps only the shortest slice.
const FRAME_MILLISECONDS: f64 = 40.0;
const MIN_SLICE_MILLISECONDS: f64 = 4.0;

/// The making of one bitmap.
pub trait RasterJob {
    /// What the bitmap depends on, besides the camera and the geometry.
    type Style: Copy + PartialEq;
    const SLICE_MILLISECONDS: f64;

    /// Works until the deadline. Returns the bitmap once it is finished.
    fn advance(&mut self, cx: &DrawContext, deadline: f64) -> Option<Bitmap>;
}

/// All that a bitmap depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct LayerKey<Style> {
    camera: Camera,
    size: Size,
    geometry_version: u32,
    style: Style,
}

impl<Style> LayerKey<Style> {
    pub fn new(cx: &DrawContext, style: Style) -> Self {
        Self { camera: cx.camera, size: cx.size, geometry_version: cx.geometry.version, style }
    }
}

pub struct Layer<Job: RasterJob> {
    finished: Option<(LayerKey<Job::Style>, Arc<Bitmap>)>,
    job: Option<(LayerKey<Job::Style>, Job)>,
}

impl<Job: RasterJob> Default for Layer<Job> {
    fn default() -> Self {
        Self { finished: None, job: None }
    }
}

impl<Job: RasterJob> Layer<Job> {
    fn is_finished(&self, wanted: LayerKey<Job::Style>) -> bool {
        self.finished.as_ref().is_some_and(|(key, _)| *key == wanted)
    }

    /// Whether the finished bitmap has the vertices where they now are, though perhaps through another camera.
    pub fn has_geometry_of(&self, cx: &DrawContext) -> bool {
        self.finished.as_ref().is_some_and(|(key, _)| key.geometry_version == cx.geometry.version)
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// Gives a slice of time to the job under way, or else to a new one if the bitmap is not the wanted one.
    pub fn work(&mut self, cx: &DrawContext, wanted: LayerKey<Job::Style>, start: impl FnOnce() -> Job) {
        if self.job.is_none() && self.is_finished(wanted) {
            return;
        }
        let (key, job) = self.job.get_or_insert_with(|| (wanted, start()));
        let now = cx.platform.now();
        let slice = (cx.started + FRAME_MILLISECONDS - now).clamp(MIN_SLICE_MILLISECONDS, Job::SLICE_MILLISECONDS);
        if let Some(bitmap) = job.advance(cx, now + slice) {
            self.finished = Some((*key, Arc::new(bitmap)));
            self.job = None;
        }
    }

    pub fn draw(&self, cx: &DrawContext, out: &mut SceneBuilder, wanted: LayerKey<Job::Style>) {
        out.note_changing(!self.is_finished(wanted));
        let Some((LayerKey { camera, size, .. }, bitmap)) = &self.finished else { return };
        let rect = if *camera == cx.camera {
            size.ceil().to_rect()
        } else {
            let corner = size.to_vec2().to_point();
            cx.camera.project_rect(Rect::from_points(camera.unproject(Point::ZERO), camera.unproject(corner)))
        };
        out.image(bitmap.clone(), rect);
    }
}
