//! Vertices: solid if they ran, hollow and dashed if they slept, and with a pause sign once they have voted to halt.

use kurbo::{Point, Rect, Size, Vec2};
use superstep_wire::{Cell, Marks, Model, abridged};

use super::context::{DETAILED_RADIUS, DrawContext, LEGIBLE_RADIUS};
use super::dots::{self, DotLayer};
use crate::builder::SceneBuilder;
use crate::palette::Rgb;
use crate::position::Beat;
use crate::scene::{Font, Primitive};

/// With more vertices in view, they go into a bitmap.
const MAX_CIRCLES: usize = 2500;
const MIN_FONT_SIZE: f64 = 8.5;

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, shown: &[u32], layer: &mut DotLayer) {
    if shown.len() > MAX_CIRCLES {
        dots::draw(cx, out, shown, layer);
    } else {
        *layer = DotLayer::default();
        shown.iter().for_each(|&vertex| draw_vertex(cx, out, vertex));
    }
    out.opacity = 1.0;
    if let Some(vertex) = cx.selected {
        let ring = out.circle(cx.centre(vertex), cx.radius_of(vertex) * 1.1 + 4.0);
        if cx.radius < LEGIBLE_RADIUS {
            ring.stroke(cx.theme.paper, 5.0);
        }
        ring.stroke(cx.theme.ink, 2.0);
    }
    if cx.radius >= 6.0 && shown.len() <= MAX_CIRCLES {
        shown.iter().for_each(|&vertex| draw_pause_sign(cx, out, vertex));
    }
}

fn draw_vertex(cx: &DrawContext, out: &mut SceneBuilder, vertex: u32) {
    let (theme, at) = (cx.theme, cx.centre(vertex));
    if cx.radius < DETAILED_RADIUS {
        let (radius, colour) = dots::radius_and_colour(cx, vertex);
        out.circle(at, radius).fill(colour);
        return;
    }
    let (opacity, activity, value) = (cx.opacity_of(vertex), cx.activity(vertex), cx.value(vertex));
    let (radius, colour) = (cx.radius_of(vertex) * (0.4 + 0.6 * opacity), cx.scale.colour(value));
    let pulse = cx.played(Beat::Compute, 0.0, 0.9);
    if cx.marks(vertex).has(Marks::RAN) && pulse < 1.0 {
        out.opacity = 0.35 * (1.0 - pulse);
        out.circle(at, radius * (1.0 + 0.6 * pulse)).fill(colour);
    }
    out.opacity = opacity;
    let is_legible = cx.radius >= LEGIBLE_RADIUS;
    let fill = theme.paper.mix(colour, if is_legible { 0.1 } else { 0.25 }).mix(colour, activity);
    let circle = out.circle(at, radius).fill(fill);
    if activity < 1.0 {
        circle.dashed(colour, (0.07 * cx.radius).clamp(1.0, 1.8), (0.2 * radius).clamp(2.0, 5.0));
    }
    if is_legible {
        let ink = if activity > 0.5 { fill.contrast() } else { theme.ink.mix(theme.muted, 0.5) };
        draw_value(out, value, at, radius, ink);
    }
}

/// Writes the longest form of a value that fits in a circle. A fraction is rounded to fit, and anything else is cut.
fn draw_value(out: &mut SceneBuilder, value: &Cell, at: Point, radius: f64, colour: Rgb) {
    let text = value.text();
    let largest = (0.74 * radius).max(11.0) * if text == "∞" { 1.25 } else { 1.0 };
    let fitted = |text: &str| largest.min(largest * 1.6 * radius / out.measure(text, Font::bold(largest)).width);
    let without_zero = |text: &str| text.strip_prefix("0.").map_or(text.to_owned(), |digits| format!(".{digits}"));
    let short = without_zero(&text);
    let fraction = value.number().filter(|number| (0.005..100.0).contains(&number.abs()));
    let rounded = [3, 2].into_iter().filter_map(|digits| Some(without_zero(&format!("{:.digits$}", fraction?))));
    let cut = (3..10).rev().map(|most| abridged(&short, most));
    let forms = [text, short.clone()].into_iter().chain(rounded).chain(cut);
    if let Some((size, text)) = forms.map(|text| (fitted(&text), text)).find(|(size, _)| *size >= MIN_FONT_SIZE) {
        out.text(&text, Font::bold(size), at, colour, None);
    }
}

/// The sign appears with the vote to halt, and goes when mail wakes the vertex.
fn draw_pause_sign(cx: &DrawContext, out: &mut SceneBuilder, vertex: u32) {
    let (theme, marks) = (cx.theme, cx.marks(vertex));
    let voted = if marks.has(Marks::RAN) { cx.played(Beat::Compute, 0.6, 1.0) } else { 1.0 };
    let woken = if marks.has(Marks::HAS_MAIL) { cx.played(Beat::Barrier, 0.6, 1.0) } else { 0.0 };
    let halted = match cx.model {
        Model::Pregel | Model::Processors => f64::from(!marks.has(Marks::ACTIVE)) * (voted - woken),
        Model::Gas if !cx.is_async => {
            f64::from(!marks.has(if cx.has_scattered() { Marks::ACTIVE } else { Marks::WAS_ACTIVE }))
        }
        _ => 0.0,
    };
    let radius = (0.22 * cx.radius + 2.6) * halted * cx.opacity_of(vertex);
    if radius <= 0.0 || cx.failed_worker() == Some(cx.worker_of(vertex)) {
        return;
    }
    let at = cx.centre(vertex) + Vec2::new(0.76, -0.76) * cx.radius_of(vertex);
    out.circle(at, radius).stroke(theme.paper, 0.25 * radius).fill(theme.ink.mix(theme.muted, 0.4));
    let bar = |x: f64| Rect::from_center_size(at + (x * radius, 0.0), Size::new(0.24, 0.88) * radius);
    out.path([-0.25, 0.25].map(|x| Primitive::rect(bar(x), 0.0))).fill(theme.paper);
}
