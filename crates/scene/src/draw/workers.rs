//! The workers: their regions, the barrier that they wait at, and their failures.

use kurbo::{Insets, Point, Rect, Vec2};

use super::context::{DETAILED_RADIUS, DrawContext};
use crate::builder::SceneBuilder;
use crate::geometry::{Camera, bounding_box};
use crate::labels::LabelPlacer;
use crate::position::Beat;
use crate::routing::GraphGeometry;
use crate::scene::{Font, Primitive};

/// A larger graph has regions only if its layout is by worker.
const MAX_BOXED: usize = 2000;
/// At most this many vertices are tinted with their worker's colour, or crossed out.
const MAX_MARKED: usize = 2500;
const CORNER_RADIUS: f64 = 14.0;
const FONT: Font = Font::new(12.0, 600);

/// A box on the screen for each worker. Empty if any two would overlap.
pub fn worker_regions(geometry: &GraphGeometry, centres: &[Point], camera: Camera) -> Vec<Rect> {
    if !geometry.boxes.is_empty() {
        return geometry.boxes.iter().map(|&rect| camera.project_rect(rect)).collect();
    }
    if centres.len() > MAX_BOXED {
        return Vec::new();
    }
    let radius = geometry.radius(camera);
    let padding = Insets::new(1.75 * radius, 1.25 * radius + 38.0, 1.75 * radius, 1.25 * radius + 30.0);
    let region = |worker: usize| {
        let own = centres.iter().zip(&geometry.worker_of).filter(|(_, own)| usize::from(**own) == worker);
        bounding_box(own.map(|(at, _)| *at)).map(|rect| rect + padding)
    };
    let are_apart = |rects: &[Rect]| (0..rects.len()).all(|a| (0..a).all(|b| !rects[a].overlaps(rects[b])));
    let regions: Option<Vec<Rect>> = (0..geometry.workers).map(region).collect();
    let Some(regions) = regions.filter(|regions| are_apart(regions)) else { return Vec::new() };
    // Side by side, they look best equally tall.
    let all = regions.iter().copied().reduce(|all, rect| all.union(rect)).unwrap_or_default();
    let tall: Vec<Rect> = regions.iter().map(|&rect| Rect { y0: all.y0, y1: all.y1, ..rect }).collect();
    if are_apart(&tall) { tall } else { regions }
}

/// Without regions, each vertex stands on a circle in its worker's tint.
pub fn draw_regions(cx: &DrawContext, out: &mut SceneBuilder, shown: &[u32], placer: &mut LabelPlacer) {
    let DrawContext { geometry, radius, ref regions, .. } = *cx;
    for (worker, &region) in (0..).zip(regions) {
        out.rect(region, CORNER_RADIUS).fill(cx.worker_tint(worker));
        let slowest = if cx.workers.slowest == Some(worker) { " · slowest" } else { "" };
        let titles = [format!("Worker {worker}{slowest}"), format!("Worker {worker}"), worker.to_string()];
        let mut measured = titles.iter().map(|title| (title, out.measure(title, FONT)));
        let Some((title, size)) = measured.find(|(_, size)| size.width + 20.0 < region.width()) else { continue };
        // A box that the layout made is full, and arrows fill the gaps between boxes, so its title goes on the outside.
        let is_in_last_row = regions.last().is_some_and(|last| last.y0 == region.y0 && regions[0].y0 < last.y0);
        let start = match geometry.boxes.is_empty() {
            true => region.origin() + (14.0, 17.0),
            false => Point::new(region.x0 + 6.0, if is_in_last_row { region.y1 + 11.0 } else { region.y0 - 10.0 }),
        };
        let at = start + (size.width / 2.0, 0.0);
        out.text(title, FONT, at, cx.theme.muted, None);
        placer.reserve(Rect::from_center_size(at, size));
    }
    if regions.is_empty() && geometry.workers > 1 && radius >= DETAILED_RADIUS && shown.len() <= MAX_MARKED {
        let circle = |&vertex: &u32| {
            Primitive::circle(
                cx.centre(vertex),
                (cx.radius_of(vertex) + (0.45 * radius).min(8.0)) * cx.opacity_of(vertex),
            )
        };
        for worker in 0..geometry.workers as u16 {
            let own = shown.iter().filter(|&&vertex| cx.worker_of(vertex) == worker);
            out.path(own.map(circle)).fill(cx.worker_tint(worker));
        }
    }
}

/// The barrier is a line that sweeps across the drawing, and stops at its right edge.
pub fn draw_barrier(cx: &DrawContext, out: &mut SceneBuilder) {
    if cx.beat != Some(Beat::Barrier) || cx.is_async {
        return;
    }
    let DrawContext { theme, size, .. } = *cx;
    let x = (size.width - 12.0) * cx.elapsed(Beat::Barrier, 0.0, 0.9);
    out.opacity = 0.07 * (1.0 - cx.elapsed(Beat::Barrier, 0.5, 1.0));
    out.rect(Rect::new(0.0, 0.0, x, size.height), 0.0).fill(theme.ink);
    out.opacity = 1.0;
    out.rect(Rect::new(x - 2.0, 20.0, x + 2.0, size.height - 44.0), 2.0).fill(theme.ink);
    let text = if cx.workers.checkpoint { "barrier · checkpoint" } else { "barrier" };
    out.text(text, FONT, Point::new(x + 3.0 - out.measure(text, FONT).width / 2.0, 9.0), theme.ink, None);
}

/// An outline for the worker that is pointed at or has failed, and a cross for each vertex of the failed one.
pub fn draw_highlights(cx: &DrawContext, out: &mut SceneBuilder, shown: &[u32]) {
    let (theme, failed) = (cx.theme, cx.failed_worker());
    for (worker, colour) in [(cx.workers.outlined, theme.accent), (failed, theme.bad)] {
        if let Some(&region) = worker.and_then(|worker| cx.regions.get(usize::from(worker))) {
            out.rect(region, CORNER_RADIUS).stroke(colour, 2.0);
        }
    }
    let Some(failed) = failed.filter(|_| cx.radius >= DETAILED_RADIUS) else { return };
    for &vertex in shown.iter().filter(|&&vertex| cx.worker_of(vertex) == failed).take(MAX_MARKED) {
        let (at, radius) = (cx.centre(vertex), cx.radius_of(vertex));
        out.circle(at, radius + 1.0).fill(theme.paper.mix(theme.bad, 0.12));
        let arms = [0.42, -0.42].map(|y| Vec2::new(0.42, y) * radius);
        out.path(arms.map(|arm| Primitive::segment(at - arm, at + arm))).stroke(theme.bad, (0.12 * radius).max(1.5));
    }
}
