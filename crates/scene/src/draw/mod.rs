//! The parts of the graph's picture, and the order in which they are drawn. The less there is in view, the more detail
//! each part shows.

mod context;
mod density;
mod dots;
mod edges;
mod focus;
mod layer;
mod mail;
mod models;
mod names;
mod partitioning;
mod traffic;
mod vertices;
mod workers;

use kurbo::Point;

use self::context::DETAILED_RADIUS;
pub use self::context::DrawContext;
use self::density::EdgeDensity;
pub use self::density::REST_MILLISECONDS;
use self::dots::DotLayer;
pub use self::partitioning::draw as partitioning;
pub use self::workers::worker_regions;
use crate::builder::SceneBuilder;
use crate::geometry::{curve_between, square};
use crate::labels::LabelPlacer;
use crate::scene::Primitive;

const MAX_AVOIDED: usize = 600;

/// The bitmaps of a large graph.
#[derive(Default)]
pub struct Layers {
    edges: EdgeDensity,
    vertices: DotLayer,
    highlighted: DotLayer,
}

/// Draws a frame of the run.
pub fn run(cx: &DrawContext, out: &mut SceneBuilder, layers: &mut Layers) {
    let shown = cx.shown_vertices();
    let (mut placer, named) = (LabelPlacer::default(), names::most_important(cx, &shown));
    // Among small vertices, a name may cover those that are not named themselves.
    let is_small = cx.radius < DETAILED_RADIUS || shown.len() > MAX_AVOIDED;
    for &vertex in if is_small { &named } else { &shown } {
        placer.reserve(square(cx.centre(vertex), 1.8 * cx.radius_of(vertex)));
    }
    workers::draw_regions(cx, out, &shown, &mut placer);
    if cx.lines.is_none() {
        layers.edges.draw(cx, out);
    }
    models::draw_triplets(cx, out);
    models::draw_locked(cx, out);
    let routes = mail::routes(cx);
    edges::draw(cx, out, &routes);
    // A crowd of messages goes under the vertices, which it would otherwise hide.
    let routes = mail::draw_if_many(cx, out, routes);
    vertices::draw(cx, out, &shown, &mut layers.vertices);
    models::draw_queue_places(cx, out);
    let names = names::place(cx, out, &named, &mut placer);
    names::draw(cx, out, &names);
    mail::draw_inboxes(cx, out, &mut placer);
    let stops = mail::place(cx, out, &routes, &mut placer);
    edges::draw_weights(cx, out, &mut placer);
    mail::draw(cx, out, &routes, &stops);
    traffic::draw(cx, out);
    workers::draw_barrier(cx, out);
    focus::draw(cx, out, names, &mut layers.highlighted);
    workers::draw_highlights(cx, out, &shown);
}

/// Draws the edge that a drag from a vertex would add to the vertex it is `over`, or else the move that it would make.
pub fn edit_drag(cx: &DrawContext, out: &mut SceneBuilder, from: u32, at: Point, over: Option<u32>) {
    match over {
        Some(to) if to != from => out.arrow(cx.curve([from, to], 0.0), cx.theme.accent, 3.0, 13.0),
        _ => {
            let curve = curve_between((cx.centre(from), cx.radius), (at, cx.radius), 0.0);
            out.path([Primitive::Curve(curve), Primitive::circle(at, cx.radius)]).dashed(cx.theme.accent, 1.5, 4.0);
        }
    }
}
