//! Moves of the camera.

use kurbo::{Point, Rect, Size, Vec2};

use super::{MAX_GLIDING, Renderer};
use crate::geometry::{Camera, bounding_box, grow};

impl Renderer {
    pub(super) fn camera(&self) -> Camera {
        self.camera.unwrap_or_else(|| self.geometry.fit(self.size, self.shows_outliers))
    }

    /// The canvas, less a margin.
    pub(super) fn inset(&self, margin: f64) -> Rect {
        grow(self.size.to_rect(), -margin)
    }

    /// The middle of the canvas.
    pub fn middle(&self) -> Point {
        self.size.to_rect().center()
    }

    /// Keeps what is in the middle there. A canvas that is out of sight keeps its size, or else gets a usual one.
    pub fn resize(&mut self, size: Size) {
        let size = [size, self.size].into_iter().find(|size| size.min_side() > 0.0).unwrap_or(Size::new(900.0, 520.0));
        self.camera.iter_mut().for_each(|camera| camera.origin += (size - self.size).to_vec2() / 2.0);
        self.size = size;
    }

    pub fn fit(&mut self) {
        (self.camera, self.is_zoomed_by_user, self.shows_outliers) = (None, false, true);
    }

    pub fn pan(&mut self, by: Vec2) {
        let camera = self.camera();
        self.camera = Some(Camera { origin: camera.origin + by, ..camera });
    }

    /// Keeps what is at the pixel `about` in its place.
    pub fn zoom(&mut self, about: Point, factor: f64) {
        let (camera, fitted) = (self.camera(), self.geometry.fit(self.size, true).scale);
        let scale = (camera.scale * factor).clamp(fitted / 3.0, (600.0 / self.geometry.spacing).max(fitted));
        (self.camera, self.is_zoomed_by_user) = (Some(Camera::aimed(scale, camera.unproject(about), about)), true);
    }

    /// Brings a vertex to the middle, large enough to read, unless it can be read where it is.
    pub fn reveal(&mut self, vertex: u32) {
        let (camera, Some(&at)) = (self.camera(), self.geometry.points.get(vertex as usize)) else { return };
        let is_tiny = self.geometry.radius(camera) < 6.0 && self.geometry.points.len() > MAX_GLIDING;
        // Going along a chain of causes should keep the whole chain in view.
        let has_chain = self.input.as_ref().is_some_and(|input| input.chain.is_some());
        if is_tiny && !has_chain || !self.inset(20.0).contains(camera.project(at)) {
            self.camera = Some(Camera::aimed(camera.scale.max(50.0 / self.geometry.spacing), at, self.middle()));
        }
    }

    /// Zooms out until all these vertices are in view.
    pub(super) fn reveal_all(&mut self, vertices: impl Iterator<Item = u32>) {
        let points = vertices.filter_map(|vertex| self.geometry.points.get(vertex as usize).copied());
        let (Some(all), camera) = (bounding_box(points), self.camera()) else { return };
        if !self.inset(20.0).contains_rect(camera.project_rect(all)) {
            let fitting = 0.75 * (self.size.width / all.width()).min(self.size.height / all.height());
            self.camera = Some(Camera::aimed(camera.scale.min(fitting), all.center(), self.middle()));
        }
    }
}
