//! Puts, gets and sends, as arrows that are as thick as their words.

use kurbo::{CubicBez, ParamCurve, Point, Rect, Size};
use superstep_wire::{Flow, TransferKind, grouped};

use super::Lanes;
use crate::builder::SceneBuilder;
use crate::palette::{Rgb, Theme};
use crate::position::Beat;
use crate::scene::{Font, Primitive};

/// With more arrows, their words are left to the table.
const MOST_LABELLED: usize = 8;
const THICKEST: f64 = 11.0;

pub fn transfer_colour(kind: TransferKind, theme: &Theme) -> Rgb {
    match kind {
        TransferKind::Put => theme.mail,
        TransferKind::Get | TransferKind::Reply => theme.accent,
        TransferKind::Send => theme.distinct(1),
    }
}

pub(super) fn draw(lanes: &Lanes<'_>, out: &mut SceneBuilder<'_>) {
    let (input, progress, [_, left, right, _]) = (lanes.input, lanes.progress(Beat::Send), lanes.columns);
    let flows: Vec<&Flow> = input.step.crossing().collect();
    if progress == 0.0 || flows.is_empty() {
        return;
    }
    // Each end of an arrow has a place of its own in its lane: first their number, and then how many are taken.
    let mut ends = vec![[(0u32, 0u32); 2]; input.step.processors.len()];
    for flow in &flows {
        ends[usize::from(flow.from)][0].0 += 1;
        ends[usize::from(flow.to)][1].0 += 1;
    }
    let most_ends = ends.iter().flatten().map(|(count, _)| *count).max().unwrap_or(1);
    let gap = (0.7 * lanes.pitch / f64::from(most_ends)).min(2.2 * THICKEST);
    let most_words = flows.iter().map(|flow| flow.words).max().unwrap_or(1).max(1) as f64;
    let per_word = ((0.45 * gap).clamp(0.9, THICKEST) / most_words).min(2.5);
    let strength = (40.0 / flows.len() as f64).powf(0.7).clamp(0.04, 0.9);
    let mut labels = Vec::new();
    for flow in &flows {
        let [from, to] = [(flow.from, 0), (flow.to, 1)].map(|(pid, side)| {
            let (count, taken) = &mut ends[usize::from(pid)][side];
            *taken += 1;
            lanes.middle(pid) + gap * (f64::from(*taken) - f64::from(*count + 1) / 2.0)
        });
        let (left, right) = (left + 3.0, right - 4.0);
        let bend = 0.42 * (right - left);
        let curve = CubicBez::new((left, from), (left + bend, from), (right - 1.2 * bend, to), (right, to));
        let (width, colour) = ((per_word * flow.words as f64).max(0.7), transfer_colour(flow.kind, &input.theme));
        let is_own = input.selected.map(|pid| [flow.from, flow.to].map(u32::from).contains(&pid));
        out.opacity = is_own.map_or(strength, |is_own| if is_own { 0.95 } else { 0.2 * strength });
        match gap > 4.0 && progress > 0.2 {
            true => out.arrow(curve.subsegment(0.0..progress), colour, width, (5.0 + 1.7 * width).min(1.2 * gap + 2.0)),
            false => _ = out.path([Primitive::Curve(curve.subsegment(0.0..progress))]).stroke(colour, width),
        }
        let is_alone = ends[usize::from(flow.to)][1].0 == 1;
        labels.push((curve.eval(if is_alone { 0.68 } else { 0.2 }), flow.words, colour));
    }
    out.opacity = 1.0;
    let font = Font::bold(lanes.font.size);
    if progress == 1.0 && labels.len() <= MOST_LABELLED && gap > font.size {
        for (Point { x, y }, words, colour) in labels {
            let (text, at) = (grouped(words), Point::new(x, y));
            let size = out.measure(&text, font) + Size::new(0.9, 0.4) * font.size;
            out.rect(Rect::from_center_size(at, size), size.height / 2.0).fill(input.theme.paper).stroke(colour, 1.2);
            out.text(&text, font, at, colour, None);
        }
    }
}
