//! Vertices that are too many to draw one by one. Each is a dot of a few pixels in a bitmap.

use superstep_wire::{Cell, Look};

use super::context::DrawContext;
use super::layer::{Layer, LayerKey};
use crate::builder::SceneBuilder;
use crate::palette::Rgb;
use crate::position::Beat;
use crate::sampling::sample;

const MAX_DOTS: usize = 20_000;
/// Where size shows the value, about this many of the largest dots are drawn besides the sample.
const MAX_LARGE: usize = 2500;
/// Together they cover about this many pixels at most.
const LARGE_PIXELS: f64 = 60_000.0;

/// Its style is the input's version, and how far the compute and barrier beats have played.
pub type DotLayer = Layer<(u32, [f64; 2])>;

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, vertices: &[u32], layer: &mut DotLayer) {
    let played = [Beat::Compute, Beat::Barrier].map(|beat| cx.played(beat, 0.0, 1.0));
    let key = LayerKey::new(cx, (cx.input_version, played));
    let dot = |(vertex, most): (u32, f64)| {
        let ((radius, colour), at) = (radius_and_colour(cx, vertex), cx.centre(vertex));
        [at.x as f32, at.y as f32, radius.min(most) as f32, colour.code() as f32]
    };
    layer.order(cx, key, None, || choose(cx, vertices).into_iter().map(dot).collect());
    layer.draw(cx, out, key);
}

/// A sample of the small dots looks the same as all of them. The largest go on top, and shrink if they are many.
/// Each comes with the greatest radius that it may have.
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
    chosen
}

/// How a vertex looks as a dot. One that ran is larger and stronger.
pub fn radius_and_colour(cx: &DrawContext, vertex: u32) -> (f64, Rgb) {
    let activity = cx.activity(vertex);
    let colour = cx.scale.colour(cx.value(vertex)).mix(cx.theme.paper, 0.3 * (1.0 - activity));
    let extra = if cx.scale.look == Look::Size { 0.0 } else { 0.25 + 0.6 * activity };
    (cx.radius_of(vertex) + extra, colour)
}
