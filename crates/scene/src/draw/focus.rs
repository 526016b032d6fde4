//! What the debugger points at: highlighted vertices, and a chain of causes. Everything else is dimmed.

use kurbo::{ParamCurve, Rect, Size};
use superstep_wire::ChainLink;

use super::context::{DrawContext, LEGIBLE_RADIUS};
use super::dots::DotLayer;
use super::names::{self, NameLabel};
use super::vertices;
use crate::builder::SceneBuilder;
use crate::geometry::{rough_length, square};
use crate::labels::LabelPlacer;
use crate::scene::Font;

const MAX_RINGS: usize = 600;
/// Up to this many are named even while they are small.
const MAX_NAMED: usize = 40;

/// `names` are those already drawn, of which the highlighted ones are drawn again.
pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, mut names: Vec<NameLabel>, dots: &mut DotLayer) {
    let theme = cx.theme;
    let links = cx.chain.map_or(&[][..], |chain| &chain.links);
    if cx.highlighted.is_none() && links.is_empty() {
        *dots = DotLayer::default();
        return;
    }
    out.opacity = 0.64;
    out.rect(cx.view, 0.0).fill(theme.paper);
    out.opacity = 1.0;

    let is_known = |vertex: u32| (vertex as usize) < cx.centres.len();
    let on_chain = links.iter().map(|link| link.vertex.slot);
    let mut shown: Vec<u32> = cx.highlighted.into_iter().flatten().copied().chain(on_chain).collect();
    shown.retain(|&vertex| is_known(vertex) && cx.is_in_view(vertex) && cx.opacity_of(vertex) > 0.0);
    shown.sort_unstable();
    shown.dedup();

    for [cause, effect] in links.array_windows() {
        let (from, to) = (cause.vertex.slot, effect.vertex.slot);
        if from != to && is_known(from) && is_known(to) {
            draw_link(cx, out, cause, effect);
        }
    }
    if shown.len() <= MAX_RINGS {
        for &vertex in &shown {
            let radius = cx.radius_of(vertex).max(2.5) * 1.04 + 2.0;
            out.circle(cx.centre(vertex), radius).fill(theme.paper).stroke(theme.accent, 2.0);
        }
    }
    vertices::draw(cx, out, &shown, dots);
    if cx.radius < LEGIBLE_RADIUS && shown.len() <= MAX_NAMED {
        let mut placer = LabelPlacer::default();
        shown.iter().for_each(|&vertex| placer.reserve(square(cx.centre(vertex), 6.0)));
        names = names::place(cx, out, &shown, &mut placer);
    }
    names.retain(|label| shown.binary_search(&label.vertex).is_ok());
    names::draw(cx, out, &names);
}

/// An arrow from a cause to its effect, with the message if there is room.
fn draw_link(cx: &DrawContext, out: &mut SceneBuilder, cause: &ChainLink, effect: &ChainLink) {
    let DrawContext { theme, radius, .. } = *cx;
    let curve = cx.curve_along_edge([cause.vertex.slot, effect.vertex.slot]);
    let length = rough_length(curve);
    let head = (0.25 * radius + 7.0).min(15.0).min(0.6 * length);
    out.arrow(curve, theme.accent, (0.12 * radius).clamp(2.0, 3.5), head);
    let message = effect.causes.iter().find(|it| it.vertex.as_ref() == Some(&cause.vertex));
    if let Some(text) = message.filter(|_| radius >= LEGIBLE_RADIUS).map(|message| message.value.brief(9)) {
        let (font, at) = (Font::bold((0.46 * radius).clamp(10.0, 14.0)), curve.eval(0.45));
        let size = out.measure(&text, font) + Size::new(0.9, 0.6) * font.size;
        if size.width + 2.0 * head < length {
            out.rect(Rect::from_center_size(at, size), size.height).fill(theme.accent);
            out.text(&text, font, at, theme.accent.contrast(), None);
        }
    }
}
