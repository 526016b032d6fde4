//! Messages in flight and in inboxes. One that crosses workers is solid and square, and a local one is hollow and round.

use std::collections::HashMap;

use kurbo::{CubicBez, ParamCurve, Rect, Size, Vec2};
use superstep_wire::{DrawnMessage, Model, abridged};

use super::context::{DrawContext, LEGIBLE_RADIUS};
use crate::builder::SceneBuilder;
use crate::geometry::{grow, rough_length, square};
use crate::labels::LabelPlacer;
use crate::position::Beat;
use crate::sampling::sample;
use crate::scene::Font;

/// With more messages in view, they are drawn without their payloads.
const MAX_PAYLOADS: usize = 70;
const MAX_MESSAGES: usize = 500;
/// How far along its route a message may wait for the barrier, best first.
const STOPS: [f64; 7] = [0.58, 0.68, 0.48, 0.77, 0.38, 0.86, 0.28];

pub struct MessageRoute {
    message: DrawnMessage,
    /// `None` if no edge leads to the target, or if the graph has too many to look for it.
    pub line: Option<usize>,
    /// Whether it is known that no edge leads to the target.
    pub is_off_edge: bool,
    pub curve: CubicBez,
}

/// Where a message waits for the barrier.
pub struct MessageStop {
    /// A share of its route.
    share: f64,
    /// Its payload and the size of the tag for it, if there is room for one.
    tag: Option<(String, Size)>,
}

/// The routes of the messages in view, or of an even sample of them.
pub fn routes(cx: &DrawContext) -> Vec<MessageRoute> {
    if cx.played(Beat::Send, 0.0, 1.0) == 0.0 || cx.played(Beat::Barrier, 0.0, 0.9) == 1.0 {
        return Vec::new();
    }
    let is_gathering = cx.model == Model::Gas && cx.beat < Some(Beat::Barrier);
    let all = if is_gathering { &cx.frame.gathers } else { &cx.frame.messages };
    let is_shown = |&&DrawnMessage { sender, target, .. }: &&DrawnMessage| {
        (cx.is_in_view(sender) || cx.is_in_view(target)) && !(cx.is_bundled() && cx.crosses_workers([sender, target]))
    };
    let (examined, most) = if cx.lines.is_some() { (usize::MAX, MAX_MESSAGES) } else { (20_000, MAX_MESSAGES / 2) };
    let shown: Vec<&DrawnMessage> = sample(all.len(), examined).map(|i| &all[i]).filter(is_shown).collect();
    let mut ranks = HashMap::new();
    sample(shown.len(), most).map(|i| route(cx, *shown[i], &mut ranks)).collect()
}

/// `ranks` counts the messages between each pair of vertices, which take parallel lines in turn.
fn route(cx: &DrawContext, message: DrawnMessage, ranks: &mut HashMap<[u32; 2], usize>) -> MessageRoute {
    let (geometry, ends @ [sender, target]) = (cx.geometry, [message.sender, message.target]);
    let Some(mut lines) = cx.lines.and_then(|_| geometry.lines_between(sender, target)) else {
        return MessageRoute { message, line: None, is_off_edge: false, curve: cx.curve(ends, 0.0) };
    };
    // Gathers, signals and GraphX's messages can run against an edge.
    if lines.is_empty() && cx.model != Model::Pregel {
        lines = geometry.lines_between(target, sender).unwrap_or_default();
    }
    let rank = *ranks.entry(ends).and_modify(|rank| *rank += 1).or_default();
    let line = lines.get(rank % lines.len().max(1)).copied();
    let curve = match line {
        Some(line) => cx.line_curve_from(line, sender),
        None if sender == target => cx.curve(ends, 0.0),
        None => {
            let length = geometry.points[sender as usize].distance(geometry.points[target as usize]);
            cx.curve(ends, 0.3 * geometry.spacing + 0.16 * length)
        }
    };
    MessageRoute { message, line, is_off_edge: line.is_none(), curve }
}

fn font(cx: &DrawContext) -> Font {
    Font::bold((0.46 * cx.radius).clamp(10.0, 15.0))
}

pub fn place(
    cx: &DrawContext,
    out: &SceneBuilder,
    routes: &[MessageRoute],
    placer: &mut LabelPlacer,
) -> Vec<MessageStop> {
    let is_legible = cx.radius >= LEGIBLE_RADIUS && routes.len() <= MAX_PAYLOADS;
    let mut with_tag = |route: &MessageRoute| {
        let text = abridged(&cx.frame.payloads[route.message.payload as usize].text(), 11);
        let Size { width, height } = out.measure(&text, font(cx));
        let size = Size::new(width.max(height) + 0.9 * height, 1.7 * height);
        // A message that shares its line goes further, to leave room for one that comes the other way.
        let is_shared = route.line.is_some() && routes.iter().filter(|other| other.line == route.line).count() > 1;
        let further = (0.5 + 0.55 * size.width / rough_length(route.curve)).clamp(0.66, 0.82);
        let shares = is_shared.then_some(further).into_iter().chain(STOPS);
        let share = placer.place_by(size, shares, |share| route.curve.eval(share))?;
        Some(MessageStop { share, tag: Some((text, size)) })
    };
    // Dots are spread out, so that those on one line do not hide each other.
    let as_dot = |i: usize| MessageStop { share: 0.56 + 0.2 * (i as f64 * 0.618).fract(), tag: None };
    let stop = |(i, route)| is_legible.then(|| with_tag(route)).flatten().unwrap_or_else(|| as_dot(i));
    routes.iter().enumerate().map(stop).collect()
}

/// Returns the routes if they are few, and so are still to be drawn.
pub fn draw_if_many(cx: &DrawContext, out: &mut SceneBuilder, routes: Vec<MessageRoute>) -> Vec<MessageRoute> {
    if routes.len() <= MAX_PAYLOADS {
        return routes;
    }
    let stops = place(cx, out, &routes, &mut LabelPlacer::default());
    draw(cx, out, &routes, &stops);
    Vec::new()
}

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, routes: &[MessageRoute], stops: &[MessageStop]) {
    let theme = cx.theme;
    let (sent, delivered) = (cx.played(Beat::Send, 0.0, 1.0), cx.played(Beat::Barrier, 0.0, 0.7));
    out.opacity = cx.played(Beat::Send, 0.0, 0.25) - cx.played(Beat::Barrier, 0.55, 0.8);
    let dot = (0.16 * cx.radius + 1.3).min(4.5) * if routes.len() > MAX_PAYLOADS { 0.7 } else { 1.0 };
    let messages = routes.iter().zip(stops).map(|(route, MessageStop { share, tag })| {
        let at = route.curve.eval(share * sent + (1.0 - share) * delivered);
        (at, cx.crosses_workers([route.message.sender, route.message.target]), tag)
    });
    for (at, crosses, _) in messages.clone().filter(|(.., tag)| tag.is_none()) {
        match crosses {
            true => out.rect(square(at, 1.8 * dot), 0.0).fill(theme.mail),
            false => out.circle(at, dot * 0.9).fill(theme.paper).stroke(theme.mail, (0.4 * dot).max(0.9)),
        };
    }
    for (at, crosses, tag) in messages {
        let Some((text, size)) = tag else { continue };
        let rect = Rect::from_center_size(at, *size);
        match crosses {
            true => out.rect(rect, 4.0).fill(theme.mail),
            false => out.rect(grow(rect, -0.8), size.height).fill(theme.paper).stroke(theme.mail, 1.6),
        };
        out.text(text, font(cx), at, if crosses { theme.mail.contrast() } else { theme.mail }, None);
    }
    out.opacity = 1.0;
}

/// Delivered mail, as a tag on its vertex. Mail that the combiner has merged shows as a stack of tags.
pub fn draw_inboxes(cx: &DrawContext, out: &mut SceneBuilder, placer: &mut LabelPlacer) {
    let DrawContext { theme, frame, radius, .. } = *cx;
    let opacity = cx.played(Beat::Barrier, 0.55, 0.85);
    if opacity == 0.0 || radius < 6.0 {
        return;
    }
    out.opacity = opacity;
    let is_combined = frame.facts.waiting < frame.facts.delivered;
    let font = Font::bold(font(cx).size - 1.5);
    for (vertex, arrived, text) in frame.inboxes.iter().filter(|(vertex, ..)| cx.is_in_view(*vertex)) {
        let (centre, rim) = (cx.centre(*vertex), cx.radius_of(*vertex));
        let size = out.measure(text, font) + Size::new(0.9, 0.7) * font.size;
        let [far, near] = [0.95, 0.3].map(|share| Vec2::splat(share * rim) + size.to_vec2() / 2.0);
        let offsets = [(-far.x, -near.y), (-near.x, -far.y), (far.x, -near.y), (-far.x, near.y), (far.x, near.y)];
        let Some(at) = (radius >= 18.0).then(|| placer.place(size, offsets.map(|by| centre + by))).flatten() else {
            out.circle(centre - Vec2::splat(0.76 * rim), 0.2 * radius + 1.8).stroke(theme.paper, 2.0).fill(theme.mail);
            continue;
        };
        for depth in (0..if is_combined { (*arrived).min(3) } else { 1 }).rev() {
            let rect = Rect::from_center_size(at - Vec2::splat(3.0 * f64::from(depth)), size);
            out.rect(rect, 4.0).fill(theme.paper.mix(theme.mail, 0.13)).stroke(theme.mail, 1.2);
        }
        out.text(text, font, at, theme.mail.mix(theme.ink, 0.25), None);
    }
    out.opacity = 1.0;
}
