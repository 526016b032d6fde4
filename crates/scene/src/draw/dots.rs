//! Vertices that are too many to draw one by one. Each is a dot of a few pixels in a bitmap.

use kurbo::Point;
use superstep_wire::{Cell, Look};

use super::context::DrawContext;
use super::layer::{Layer, LayerKey, RasterJob};
use crate::builder::SceneBuilder;
use crate::geometry::Camera;
use crate::palette::Rgb;
use crate::position::Beat;
use crate::sampling::sample;
use crate::scene::Bitmap;

const MAX_DOTS: usize = 20_000;
/// Where size shows the value, about this many of the largest dots are drawn besides the sample.
const MAX_LARGE: usize = 2500;
/// Together they cover about this many pixels at most.
const LARGE_PIXELS: f64 = 60_000.0;

pub type DotLayer = Layer<DotJob>;

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, vertices: &[u32], layer: &mut DotLayer) {
    let played = [Beat::Compute, Beat::Barrier].map(|beat| cx.played(beat, 0.0, 1.0));
    let key = LayerKey::new(cx, (cx.input_version, played));
    // A stale job is not cancelled, or else no bitmap would be finished during an animation.
    layer.work(cx, key, || DotJob {
        camera: cx.camera,
        bitmap: Bitmap::blank(cx.size),
        remaining: choose(cx, vertices),
    });
    layer.draw(cx, out, key);
}

pub struct DotJob {
    camera: Camera,
    bitmap: Bitmap,
    /// The vertices still to draw, from the last, each with the greatest radius that it may have.
    remaining: Vec<(u32, f64)>,
}

impl DotJob {
    #[inline(never)]
    fn draw_batch(&mut self, cx: &DrawContext) {
        for (vertex, max_radius) in self.remaining.drain(self.remaining.len().saturating_sub(200)..).rev() {
            if let Some(&at) = cx.geometry.points.get(vertex as usize) {
                let (radius, colour) = radius_and_colour(cx, vertex);
                fill_circle(&mut self.bitmap, self.camera.project(at), radius.min(max_radius), colour);
            }
        }
    }
}

impl RasterJob for DotJob {
    /// The input's version, and how far the compute and barrier beats have played.
    type Style = (u32, [f64; 2]);
    const SLICE_MILLISECONDS: f64 = 16.0;

    fn advance(&mut self, cx: &DrawContext, deadline: f64) -> Option<Bitmap> {
        while !self.remaining.is_empty() && cx.platform.now() < deadline {
            self.draw_batch(cx);
        }
        self.remaining.is_empty().then(|| std::mem::take(&mut self.bitmap))
    }
}

/// A sample of the small dots looks the same as all of them. The largest go on top, and shrink if they are many.
fn choose(cx: &DrawContext, vertices: &[u32]) -> Vec<(u32, f64)> {
    let DrawContext { frame, scale, radius, .. } = *cx;
    let sample = sample(vertices.len(), MAX_DOTS).map(|i| vertices[i]);
    let cells = if cx.played(Beat::Compute, 0.1, 0.7) < 0.5 { &frame.before } else { &frame.after };
    let mut large = Vec::new();
    if scale.look == Look::Size {
        let mut numbers: Vec<f64> =
            sample.clone().map(|vertex| cells[vertex as usize].number().unwrap_or(0.0)).collect();
        let rank = numbers.len().saturating_sub(MAX_LARGE * numbers.len() / vertices.len() + 1);
        let at_rank = *numbers.select_nth_unstable_by(rank, f64::total_cmp).1;
        let threshold = at_rank.max(scale.value_of_radius(1.5 * radius, radius));
        let is_large = |vertex: &u32| matches!(cells[*vertex as usize], Cell::Number(number) if number > threshold);
        large.extend(vertices.iter().copied().filter(is_large).take(2 * MAX_LARGE));
    }
    let largest = (LARGE_PIXELS / large.len() as f64).sqrt().max(radius) / 2.0 + 0.5;
    let [largest, usual] = [largest, 1.5 * radius].map(|most| most.max(radius + 0.85));
    let mut chosen: Vec<_> = sample.map(|vertex| (vertex, usual)).collect();
    chosen.extend(large.into_iter().map(|vertex| (vertex, largest)));
    chosen.reverse();
    chosen
}

/// How a vertex looks as a dot. One that ran is larger and stronger.
pub fn radius_and_colour(cx: &DrawContext, vertex: u32) -> (f64, Rgb) {
    let activity = cx.activity(vertex);
    let colour = cx.scale.colour(cx.value(vertex)).mix(cx.theme.paper, 0.3 * (1.0 - activity));
    let extra = if cx.scale.look == Look::Size { 0.0 } else { 0.25 + 0.6 * activity };
    (cx.radius_of(vertex) + extra, colour)
}

fn fill_circle(bitmap: &mut Bitmap, centre: Point, radius: f64, colour: Rgb) {
    let span = |middle: f64, limit: usize| (middle - radius) as usize..((middle + radius + 1.0) as usize).min(limit);
    let columns = span(centre.x, bitmap.width);
    for y in span(centre.y, bitmap.height) {
        for x in columns.clone() {
            let coverage = radius + 0.5 - Point::new(x as f64 + 0.5, y as f64 + 0.5).distance(centre);
            if coverage > 0.0 {
                blend(&mut bitmap.pixels[y * bitmap.width + x], colour, coverage);
            }
        }
    }
}

/// Porter and Duff's "over".
fn blend(pixel: &mut [u8; 4], colour: Rgb, coverage: f64) {
    let [r, g, b, below] = *pixel;
    let alpha = if coverage >= 1.0 { 1.0 } else { coverage + f64::from(below) / 255.0 * (1.0 - coverage) };
    let Rgb([r, g, b]) = if coverage >= alpha { colour } else { Rgb([r, g, b]).mix(colour, coverage / alpha) };
    *pixel = [r, g, b, (255.0 * alpha) as u8];
}
