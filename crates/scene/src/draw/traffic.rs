//! In a large graph that is laid out by worker: one arrow for all the mail from one worker to another.

use std::cmp::Reverse;

use kurbo::{Size, Vec2};
use superstep_wire::grouped;

use super::context::DrawContext;
use crate::builder::SceneBuilder;
use crate::geometry::{clip, curve_between, grow, turn_left, unit};
use crate::labels::LabelPlacer;
use crate::position::Beat;
use crate::scene::Font;

/// More arrows would cover the boxes, so only the heaviest are drawn.
const MAX_ARROWS: usize = 12;
const FONT: Font = Font::bold(12.0);

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder) {
    let DrawContext { theme, frame, ref regions, .. } = *cx;
    let workers = regions.len();
    let sent = cx.played(Beat::Send, 0.0, 0.8);
    let opacity = 0.9 * sent * (1.0 - cx.played(Beat::Barrier, 0.0, 0.6));
    if !cx.is_bundled() || cx.is_async || frame.traffic.len() != workers * workers || opacity == 0.0 {
        return;
    }
    let pairs = frame.traffic.iter().enumerate().map(|(i, &count)| (count, i / workers, i % workers));
    let mut flows: Vec<_> = pairs.filter(|&(count, from, to)| count > 0 && from != to).collect();
    flows.sort_by_key(|(count, ..)| Reverse(*count));
    flows.truncate(MAX_ARROWS);

    out.opacity = opacity;
    let (mut placer, mut labels) = (LabelPlacer::default(), Vec::new());
    for &(count, from, to) in &flows {
        let (a, b) = (regions[from].center(), regions[to].center());
        let is_diagonal = (a.x - b.x).abs() > 1.0 && (a.y - b.y).abs() > 1.0;
        // Each arrow keeps to its left, clear of the one that comes the other way.
        let left = turn_left(unit(b - a));
        let [a, b] = [a, b].map(|end| end + left * if is_diagonal { 9.0 } else { 0.14 * regions[from].height() });
        let start = a.lerp(b, clip(grow(regions[from], -6.0), a, b).map_or(0.0, |(_, leave)| leave));
        let end = a.lerp(b, clip(grow(regions[to], -6.0), a, b).map_or(1.0, |(enter, _)| enter));
        let width = 1.5 + 6.0 * count as f64 / flows[0].0.max(30) as f64;
        let curve = curve_between((start, 0.0), (start.lerp(end, 0.3 + 0.7 * sent), 0.0), 0.0);
        out.arrow(curve, theme.mail, width, 7.0 + 1.3 * width);

        let text = grouped(count);
        let size = out.measure(&text, FONT) + Size::new(6.0, 6.0);
        let centre = match is_diagonal {
            true => start + unit(start - end) * 16.0,
            false => start.midpoint(end) + left * 8.0 + Vec2::new(left.x * size.width, left.y * size.height) / 2.0,
        };
        labels.extend(placer.place(size, [centre]).map(|at| (text, at)));
    }
    labels.iter().for_each(|(text, at)| out.text(text, FONT, *at, theme.mail, Some(theme.paper)));
    out.opacity = 1.0;
}
