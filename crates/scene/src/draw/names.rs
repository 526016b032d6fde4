//! The names beside vertices.

use kurbo::{Point, Rect, Size, Vec2};
use superstep_wire::{Cell, Look, Marks, abridged};

use super::context::{DETAILED_RADIUS, DrawContext, LEGIBLE_RADIUS};
use crate::builder::SceneBuilder;
use crate::geometry::unit;
use crate::labels::LabelPlacer;
use crate::position::Beat;
use crate::sampling::batches;
use crate::scene::Font;

const MAX_NAMES: usize = 400;
/// In a crowd of small vertices, so many of the first names may cover other vertices.
const FIRST_NAMES: usize = 5;

/// A vertex's size, and then its number of lines.
type Importance = i64;

pub struct NameLabel {
    pub vertex: u32,
    /// The text and its centre.
    name: (String, Point),
    /// The same for " was 3", which follows the name of a vertex whose value has just changed. It may be empty.
    old_value: (String, Point),
}

/// Those that may get a name, the most important first: by size where that shows the value, and else by their lines.
pub fn most_important(cx: &DrawContext, shown: &[u32]) -> Vec<u32> {
    // Names must not hide the shape of a graph whose vertices are dots.
    let most = if cx.radius >= DETAILED_RADIUS { MAX_NAMES } else { (cx.size.area() / 12_000.0) as usize };
    let mut ranked: Vec<(Importance, u32)> = Vec::new();
    // This runs in every frame. After the first batch, few vertices beat the last that is kept.
    for batch in batches(shown.len()) {
        let least = ranked.last().filter(|_| ranked.len() == most).map(|(least, _)| *least);
        add_above(cx, &shown[batch], least, &mut ranked);
        let order = |a: &(Importance, u32), b: &(Importance, u32)| b.0.cmp(&a.0).then(a.1.cmp(&b.1));
        if most < ranked.len() {
            ranked.select_nth_unstable_by(most, order);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by(order);
    }
    ranked.into_iter().map(|(_, vertex)| vertex).collect()
}

#[inline(never)]
fn add_above(cx: &DrawContext, vertices: &[u32], least: Option<Importance>, ranked: &mut Vec<(Importance, u32)>) {
    for &vertex in vertices {
        let size = match cx.frame.after[vertex as usize] {
            Cell::Number(number) if cx.scale.look == Look::Size && number.is_finite() => number as f32,
            _ => f32::NEG_INFINITY,
        };
        // The bits of a negative float count down, so they are turned round.
        let size = size.to_bits() as i32;
        let size = if size < 0 { size ^ i32::MAX } else { size };
        let importance = i64::from(size) << 16 | i64::from(*cx.geometry.degrees.get(vertex as usize).unwrap_or(&0));
        if least.is_none_or(|least| importance > least) {
            ranked.push((importance, vertex));
        }
    }
}

/// For the name, and for the old value.
fn fonts(cx: &DrawContext) -> [Font; 2] {
    [650, 400].map(|weight| Font::new((0.46 * cx.radius).clamp(11.0, 15.0), weight))
}

fn name_of(cx: &DrawContext, vertex: u32) -> String {
    match (vertex as usize).checked_sub(cx.graph.names.count()) {
        Some(added) => cx.frame.added[added].name.clone(),
        None => cx.graph.labels.drawn(&cx.graph.names, vertex as usize),
    }
}

/// For each vertex, how many of its lines leave it steeply downwards, and how many upwards.
fn steep_lines(cx: &DrawContext) -> Vec<[u8; 2]> {
    let mut counts = vec![[0u8; 2]; cx.centres.len()];
    for &line in cx.lines.unwrap_or_default() {
        let curve = cx.line_curve(line);
        for (vertex, end) in cx.geometry.lines.ends[line].into_iter().zip([curve.p0, curve.p3]) {
            let heading = unit(end - cx.centre(vertex));
            let count = &mut counts[vertex as usize][usize::from(heading.y < 0.0)];
            *count = count.saturating_add((heading.y.abs() > 0.75).into());
        }
    }
    counts
}

/// Each name goes where it covers nothing, away from the vertex's lines if it can. The selected vertex comes first,
/// whether or not it is among `vertices`.
pub fn place(cx: &DrawContext, out: &SceneBuilder, vertices: &[u32], placer: &mut LabelPlacer) -> Vec<NameLabel> {
    let [bold, plain] = fonts(cx);
    let steep = if cx.radius < LEGIBLE_RADIUS { Vec::new() } else { steep_lines(cx) };
    let shows_changes = cx.radius >= 20.0 && cx.played(Beat::Compute, 0.1, 0.6) > 0.5;
    let room = if cx.radius < LEGIBLE_RADIUS { 3.0 } else { 0.0 };
    let mut names_alone = LabelPlacer::default();
    let label = |(rank, &vertex): (usize, &u32)| {
        let name = abridged(&name_of(cx, vertex), 18);
        let name_width = out.measure(&name, bold).width;
        let centre = cx.centre(vertex);
        let rim = cx.radius_of(vertex) * 1.1 + if Some(vertex) == cx.selected { 7.0 } else { 3.0 };
        let down = if steep.get(vertex as usize).is_some_and(|[below, above]| below > above) { -1.0 } else { 1.0 };
        let [old, new] = [&cx.frame.before, &cx.frame.after].map(|cells| cells[vertex as usize].text());
        let old_value = (shows_changes && cx.marks(vertex).has(Marks::CHANGED) && old != new)
            .then(|| format!(" was {}", abridged(&old, 9)));
        old_value.into_iter().chain([String::new()]).find_map(|old_value| {
            let old_width = out.measure(&old_value, plain).width;
            let width = name_width + old_width;
            let beside = Vec2::new(rim + width / 2.0 + 2.0, 0.0);
            let under = Vec2::new(0.0, down * (rim + bold.size / 2.0 + 1.0));
            let centres = [centre + under, centre - under, centre + beside, centre - beside];
            let size = Size::new(width + 2.0 + room, bold.size + 1.0 + room / 2.0);
            let may_cover = rank < FIRST_NAMES && cx.radius < DETAILED_RADIUS;
            let at = placer.place(size, centres).or_else(|| may_cover.then(|| names_alone.place(size, centres))?)?;
            [&mut *placer, &mut names_alone].into_iter().for_each(|it| it.reserve(Rect::from_center_size(at, size)));
            let name = (name.clone(), at - (old_width / 2.0, 0.0));
            Some(NameLabel { vertex, name, old_value: (old_value, at + (name_width / 2.0, 0.0)) })
        })
    };
    let others = vertices.iter().filter(|&&vertex| Some(vertex) != cx.selected);
    cx.selected.iter().chain(others).enumerate().filter_map(label).collect()
}

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, labels: &[NameLabel]) {
    let [bold, plain] = fonts(cx);
    for NameLabel { vertex, name: (name, name_at), old_value: (old_value, old_value_at) } in labels {
        out.opacity = cx.opacity_of(*vertex).max(if Some(*vertex) == cx.selected { 0.5 } else { 0.0 });
        let halo = Some(cx.background_at(*name_at));
        out.text(old_value, plain, *old_value_at, cx.theme.muted, halo);
        out.text(name, bold, *name_at, cx.theme.ink, halo);
    }
    out.opacity = 1.0;
}
