//! What only some models have: GraphX's triplets, and the locks and the queue of `async`.

use kurbo::Vec2;

use super::context::{DrawContext, LEGIBLE_RADIUS};
use crate::builder::SceneBuilder;
use crate::position::Beat;
use crate::routing::MAX_CURVES;
use crate::scene::{Font, Primitive};

/// A band under each edge that `send_msg` was called for, which takes in both its ends.
pub fn draw_triplets(cx: &DrawContext, out: &mut SceneBuilder) {
    let opacity = cx.played(Beat::Send, 0.0, 0.3) - cx.played(Beat::Barrier, 0.0, 0.5);
    if opacity <= 0.0 || cx.lines.is_none() {
        return;
    }
    let colour = cx.theme.paper.mix(cx.theme.accent, 0.2);
    out.opacity = opacity;
    for &ends in cx.frame.triplets.iter().take(MAX_CURVES) {
        out.path([Primitive::Curve(cx.curve_along_edge(ends))]).stroke(colour, (0.5 * cx.radius).clamp(2.0, 14.0));
        out.path(ends.map(|end| Primitive::circle(cx.centre(end), cx.radius_of(end) * 1.2 + 2.0))).fill(colour);
    }
    out.opacity = 1.0;
}

/// The vertex that is updated and its neighbours, as one outlined shape.
pub fn draw_locked(cx: &DrawContext, out: &mut SceneBuilder) {
    let DrawContext { theme, frame, .. } = *cx;
    let Some((&updated, neighbours)) = frame.locked.split_first() else { return };
    for (colour, outline) in [(theme.accent, 1.5), (theme.paper.mix(theme.accent, 0.12), 0.0)] {
        let spoke = |&other: &u32| Primitive::segment(cx.centre(updated), cx.centre(other));
        out.path(neighbours.iter().take(MAX_CURVES).map(spoke)).stroke(colour, 0.7 * cx.radius + 2.0 + 2.0 * outline);
        let circle = |&vertex: &u32| Primitive::circle(cx.centre(vertex), cx.radius_of(vertex) * 1.2 + 4.0 + outline);
        out.path(frame.locked.iter().take(MAX_CURVES).map(circle)).fill(colour);
    }
}

/// A badge with each scheduled vertex's place in the queue.
pub fn draw_queue_places(cx: &DrawContext, out: &mut SceneBuilder) {
    if cx.radius < LEGIBLE_RADIUS {
        return;
    }
    let (theme, radius) = (cx.theme, 0.16 * cx.radius + 5.0);
    let (queue, _) = &cx.frame.queue[usize::from(cx.has_scattered())];
    for (place, &vertex) in queue.iter().enumerate() {
        let at = cx.centre(vertex) + Vec2::new(0.8, -0.8) * cx.radius_of(vertex);
        out.circle(at, radius).stroke(theme.paper, 2.0).fill(theme.accent);
        out.text(&(place + 1).to_string(), Font::bold(1.15 * radius), at, theme.accent.contrast(), None);
    }
}
