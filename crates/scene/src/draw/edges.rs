//! Edges as curves: all that are in view if they are few, and the selected vertex's always.

use kurbo::{ParamCurve, Size};
use superstep_wire::EdgeLines;

use super::context::{DETAILED_RADIUS, DrawContext, LEGIBLE_RADIUS};
use super::mail::MessageRoute;
use crate::builder::SceneBuilder;
use crate::geometry::{arrow_head, arrow_shaft};
use crate::labels::LabelPlacer;
use crate::palette::Rgb;
use crate::position::Beat;
use crate::sampling::{merge_leaving, sample};
use crate::scene::{Font, Primitive};

/// More lines than this are one pixel wide, which a canvas with no GPU draws many times as fast. A large graph's lines
/// are long, so its limit is a tenth of this.
const MAX_WIDE: usize = 300;
/// Among very many lines, a sample of this many shows where the cut runs, and where a hub's edges go.
const MAX_MARKED: usize = 400;
/// A canvas takes far longer for one path with many crossings than for several with few.
const LINES_PER_PATH: usize = 32;
const MAX_WEIGHTS: usize = 200;

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, routes: &[MessageRoute]) {
    let DrawContext { theme, geometry, .. } = *cx;
    let lines = cx.lines.unwrap_or_default();
    let plain = theme.faint.mix(theme.paper, (lines.len() as f64 / 1500.0).min(0.55));
    // In a large graph, the selected vertex's lines are drawn only by `draw_selected`.
    let is_left_out = |line: usize| geometry.is_large() && touches_selected(cx, line);
    for kind in [0, EdgeLines::ADDED, EdgeLines::REMOVED] {
        let is_of_kind =
            |&line: &usize| geometry.lines.kinds[line] & !EdgeLines::DIRECTED == kind && !is_left_out(line);
        let of_kind: Vec<usize> = lines.iter().copied().filter(is_of_kind).collect();
        out.opacity = of_kind.first().map_or(0.0, |&line| cx.line_opacity(line));
        draw_lines(cx, out, &of_kind, if kind == EdgeLines::ADDED { theme.ink } else { plain }, 1.0);
    }
    if cx.lines.is_some() {
        draw_routes(cx, out, routes, plain);
    }
    if cx.workers.marks_cut {
        let is_cut = |&line: &usize| cx.crosses_workers(geometry.lines.ends[line]) && cx.line_opacity(line) > 0.5;
        let cut: Vec<usize> = match cx.lines {
            Some(lines) => lines.iter().copied().filter(is_cut).collect(),
            None => sample_to_mark(sample(geometry.lines.ends.len(), 50 * MAX_MARKED).filter(is_cut).collect()),
        };
        out.opacity = if cx.lines.is_some() { 1.0 } else { 0.35 };
        draw_cut(cx, out, &cut);
    }
    if cx.selected.is_some() && geometry.lines.ends.len() > 30 {
        draw_selected(cx, out);
    }
    out.opacity = 1.0;
}

fn touches_selected(cx: &DrawContext, line: usize) -> bool {
    let [a, b] = cx.geometry.lines.ends[line];
    cx.selected.is_some_and(|selected| a == selected || b == selected)
}

fn sample_to_mark(lines: Vec<usize>) -> Vec<usize> {
    sample(lines.len(), MAX_MARKED).map(|i| lines[i]).collect()
}

/// Darkens the lines that carry mail, and adds a dashed one for mail that follows no edge.
fn draw_routes(cx: &DrawContext, out: &mut SceneBuilder, routes: &[MessageRoute], plain: Rgb) {
    out.opacity = cx.played(Beat::Send, 0.0, 0.3) - cx.played(Beat::Barrier, 0.4, 0.9);
    let colour = cx.theme.muted.mix(cx.theme.ink, 0.3).mix(plain, (routes.len() as f64 / 200.0).min(0.85));
    let mut used = routes.iter().filter_map(|route| route.line).collect();
    merge_leaving(&mut used, &cx.geometry.lines, cx.centres, cx.view);
    draw_lines(cx, out, &used, colour, 1.1);
    let off_edge = routes.iter().filter(|route| route.is_off_edge).map(|route| Primitive::Curve(route.curve));
    out.path(off_edge).dashed(colour, (0.06 * cx.radius).clamp(0.6, 1.4), 3.0);
}

fn draw_selected(cx: &DrawContext, out: &mut SceneBuilder) {
    let is_own = |&line: &usize| touches_selected(cx, line) && cx.line_opacity(line) > 0.5;
    let own = match cx.lines {
        Some(lines) => lines.iter().copied().filter(is_own).collect(),
        None => {
            let mut own = sample_to_mark((0..cx.geometry.lines.ends.len()).filter(is_own).collect());
            merge_leaving(&mut own, &cx.geometry.lines, cx.centres, cx.view);
            own
        }
    };
    out.opacity = (30.0 / own.len() as f64).clamp(if cx.geometry.is_large() { 0.25 } else { 0.06 }, 0.8);
    draw_lines(cx, out, &own, cx.theme.ink, 1.0);
}

/// Draws lines as edges whose ends are on different workers.
pub fn draw_cut(cx: &DrawContext, out: &mut SceneBuilder, lines: &[usize]) {
    for some in lines.chunks(LINES_PER_PATH) {
        let curves = some.iter().map(|&line| Primitive::Curve(cx.line_curve(line)));
        out.path(curves).dashed(cx.theme.mail, (1.0 + 0.05 * cx.radius).min(2.2), 5.0);
    }
}

/// `thickness` is a multiple of the usual width.
pub fn draw_lines(cx: &DrawContext, out: &mut SceneBuilder, lines: &[usize], colour: Rgb, thickness: f64) {
    let DrawContext { geometry, radius, .. } = *cx;
    let head = (0.2 * radius + 4.5).min(11.0);
    let has_head = |line: usize| radius >= DETAILED_RADIUS && geometry.lines.kinds[line] & EdgeLines::DIRECTED != 0;
    let are_many = lines.len() > if geometry.is_large() { MAX_WIDE / 10 } else { MAX_WIDE };
    let width = (thickness * (0.7 + 0.04 * radius).min(1.7)).min(if are_many { 1.0 } else { f64::MAX });
    for some in lines.chunks(LINES_PER_PATH) {
        let (mut shafts, mut heads) = (Vec::with_capacity(some.len()), Vec::new());
        for &line in some {
            let curve = cx.line_curve(line);
            shafts.push(Primitive::Curve(if has_head(line) { arrow_shaft(curve, head) } else { curve }));
            heads.extend(has_head(line).then(|| Primitive::Triangle(arrow_head(curve, head))));
        }
        out.path(shafts).stroke(colour, width);
        out.path(heads).fill(colour);
    }
}

pub fn draw_weights(cx: &DrawContext, out: &mut SceneBuilder, placer: &mut LabelPlacer) {
    let Some(lines) = cx.lines.filter(|lines| cx.radius >= LEGIBLE_RADIUS && lines.len() <= MAX_WEIGHTS) else {
        return;
    };
    let font = Font::new((0.42 * cx.radius).clamp(10.5, 14.0), 450);
    for &line in lines.iter().filter(|&&line| cx.line_opacity(line) > 0.5) {
        let Some(text) = cx.geometry.lines.values.get(line).map(|value| value.text()) else { return };
        let curve = cx.line_curve(line);
        let centres = [0.2, 0.14, 0.28, 0.36, 0.5, 0.82].map(|t| curve.eval(t));
        if let Some(at) = placer.place(out.measure(&text, font) + Size::new(3.0, 3.0), centres) {
            out.text(&text, font, at, cx.theme.muted, Some(cx.background_at(at)));
        }
    }
}
