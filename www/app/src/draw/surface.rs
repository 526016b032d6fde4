//! When a canvas is painted: once in an animation frame, for as long as its scene changes.

use std::cell::{Cell, RefCell};

use leptos::prelude::{request_animation_frame, window};
use superstep_scene::kurbo::Vec2;
use superstep_scene::{REST_MILLISECONDS, Renderer};

use super::painter::{CanvasPainter, OnScreen};
use crate::browser::now;

/// A canvas that has been shifted by this share of its width is painted again.
const MAX_SHIFT: f64 = 0.2;
/// A projection that takes longer than this gets a frame to itself.
const SLOW_MILLISECONDS: f64 = 20.0;

#[derive(Default)]
pub struct Surface {
    pub renderer: RefCell<Renderer>,
    pub painter: RefCell<Option<CanvasPainter>>,
    is_frame_requested: Cell<bool>,
    last_busy: Cell<f64>,
    /// A scene that is slow to paint is panned by shifting the canvas element. This is how far, and when last.
    shift: Cell<Option<(Vec2, f64)>>,
}

impl Surface {
    pub fn change(&'static self, change: impl FnOnce(&mut Renderer)) {
        change(&mut self.renderer.borrow_mut());
        self.shift.set(None);
        self.request_frame();
    }

    pub fn pan(&'static self, by: Vec2) {
        self.renderer.borrow_mut().pan(by);
        self.shift.set(self.shift.get().map(|(shift, _)| (shift + by, now())));
        self.request_frame();
    }

    pub fn request_frame(&'static self) {
        if !self.is_frame_requested.replace(true) {
            request_animation_frame(move || {
                self.is_frame_requested.set(false);
                if self.painter.borrow_mut().as_mut().is_some_and(|painter| self.show_frame(painter)) {
                    self.request_frame();
                }
            });
        }
    }

    /// Returns whether another frame is needed.
    fn show_frame(&self, painter: &mut CanvasPainter) -> bool {
        let (renderer, style, started) = (&mut *self.renderer.borrow_mut(), painter.canvas.style(), now());
        if let Some((shift, at)) = self.shift.get()
            && started < at + REST_MILLISECONDS
            && shift.length() < MAX_SHIFT * renderer.size.width
        {
            _ = style.set_property("translate", &format!("{}px {}px", shift.x, shift.y));
            return true;
        }
        let Some(projected) = renderer.project(started) else { return false };
        // While the camera moves, every frame needs a new projection, so waiting for the next would never paint.
        let was_idle = started > self.last_busy.replace(now()) + REST_MILLISECONDS;
        if was_idle && now() > started + SLOW_MILLISECONDS {
            return true;
        }
        let scene = projected.scene(&OnScreen(painter));
        _ = style.remove_property("translate");
        // The page may be zoomed, as it is on a projector.
        let zoom = (painter.canvas.get_bounding_client_rect().width() / scene.size.width).max(1.0);
        painter.show(&scene, window().device_pixel_ratio() * zoom);
        self.shift.set(renderer.has_many_lines().then_some((Vec2::ZERO, f64::NEG_INFINITY)));
        self.last_busy.set(now());
        scene.is_changing
    }
}
