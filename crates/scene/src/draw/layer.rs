//! A bitmap that the platform paints in its own time. Meanwhile the last finished one is moved and stretched to follow
//! the camera.

use std::sync::Arc;

use kurbo::{Point, Rect, Size};
use superstep_raster::Raster;

use super::context::DrawContext;
use crate::builder::SceneBuilder;
use crate::geometry::Camera;
use crate::scene::{Bitmap, BitmapSlot};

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

#[derive(Default)]
pub struct Layer<Style> {
    finished: Option<(LayerKey<Style>, Arc<Bitmap>)>,
    ordered: Option<(LayerKey<Style>, BitmapSlot)>,
}

impl<Style: Copy + PartialEq> Layer<Style> {
    fn is_finished(&self, wanted: LayerKey<Style>) -> bool {
        self.finished.as_ref().is_some_and(|(key, _)| *key == wanted)
    }

    /// Whether the finished bitmap has the vertices where they now are, though perhaps through another camera.
    pub fn has_geometry_of(&self, cx: &DrawContext) -> bool {
        self.finished.as_ref().is_some_and(|(key, _)| key.geometry_version == cx.geometry.version)
    }

    fn collect(&mut self) {
        if let Some((key, done)) = self.ordered.take_if(|(_, done)| done.get().is_some()) {
            self.finished = done.get().map(|bitmap| (key, bitmap.clone()));
        }
    }

    /// Orders the wanted bitmap. One that is under way is finished first, or else none would be during an animation.
    pub fn order(
        &mut self,
        cx: &DrawContext,
        wanted: LayerKey<Style>,
        colour: Option<u32>,
        shapes: impl FnOnce() -> Vec<[f32; 4]>,
    ) {
        self.collect();
        if self.ordered.is_none() && !self.is_finished(wanted) {
            let ([width, height], done) = (Bitmap::sides(cx.size), Arc::default());
            cx.platform.paint(Raster { width, height, line_colour: colour, shapes: shapes() }, Arc::clone(&done));
            self.ordered = Some((wanted, done));
        }
    }

    pub fn draw(&mut self, cx: &DrawContext, out: &mut SceneBuilder, wanted: LayerKey<Style>) {
        self.collect();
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
