//! The graph as a partitioner sees it: groups that have merged, the worker that each vertex has so far, and the cut.

use kurbo::Vec2;

use super::context::{DrawContext, LEGIBLE_RADIUS};
use super::{edges, names};
use crate::builder::SceneBuilder;
use crate::geometry::square;
use crate::input::PartitionProgress;
use crate::labels::LabelPlacer;
use crate::palette::worker_colour;
use crate::routing::MAX_CURVES;
use crate::scene::{Font, Primitive};

const MAX_VERTICES: usize = 20_000;
const MAX_MIRRORS: usize = 8;

pub fn draw(cx: &DrawContext, out: &mut SceneBuilder, progress: &PartitionProgress) {
    let DrawContext { theme, geometry, radius, .. } = *cx;
    let vertices = 0..cx.graph.names.count() as u32;
    draw_groups(cx, out, progress);

    if progress.edges.is_empty() {
        let workers = |line: usize| geometry.lines.ends[line].map(|end| worker_of(progress, end));
        let is_cut = |&line: &usize| matches!(workers(line), [Some(a), Some(b)] if a != b);
        let (cut, uncut): (Vec<usize>, Vec<usize>) = (0..geometry.lines.ends.len().min(MAX_CURVES)).partition(is_cut);
        edges::draw_lines(cx, out, &uncut, theme.faint, 1.0);
        edges::draw_cut(cx, out, &cut);
    }
    for &(ends, worker) in progress.edges.iter().take(MAX_CURVES) {
        let curve = Primitive::Curve(cx.curve_along_edge(ends));
        out.path([curve]).stroke(worker_colour(worker), (0.8 + 0.1 * radius).min(3.0));
    }

    let mut placer = LabelPlacer::default();
    for vertex in vertices.clone().filter(|&vertex| cx.is_in_view(vertex)).take(MAX_VERTICES) {
        let (at, size, worker) = (cx.centre(vertex), radius.max(2.5), worker_of(progress, vertex));
        let fill = worker.map_or(theme.paper, worker_colour);
        out.circle(at, size).fill(fill).stroke(worker.map_or(theme.muted, worker_colour), 1.2);
        if let Some(worker) = worker.filter(|_| radius >= 7.0) {
            out.text(&worker.to_string(), Font::bold((0.74 * radius).max(9.0)), at, fill.contrast(), None);
        }
        let mirrors = progress.mirrors.get(vertex as usize).filter(|_| radius >= 4.0);
        for (i, &mirror) in mirrors.into_iter().flatten().take(MAX_MIRRORS).enumerate() {
            let at = at + Vec2::from_angle(0.8 * (i as f64 - 1.0)) * (1.15 * size);
            out.circle(at, 0.26 * size + 1.5).stroke(theme.paper, 2.0).fill(worker_colour(mirror));
        }
        if Some(vertex) == progress.latest {
            out.circle(at, size * 1.1 + 4.0).stroke(theme.accent, 2.5);
        }
        placer.reserve(square(at, 1.8 * size));
    }
    let named: Vec<u32> = if radius >= LEGIBLE_RADIUS { vertices.collect() } else { Vec::from_iter(progress.latest) };
    let labels = names::place(cx, out, &named, &mut placer);
    names::draw(cx, out, &labels);
}

fn worker_of(progress: &PartitionProgress, vertex: u32) -> Option<u16> {
    *progress.worker_of.get(vertex as usize)?
}

/// Each member of a group is joined to the nearest that came before it, which makes the group one shape.
fn draw_groups(cx: &DrawContext, out: &mut SceneBuilder, progress: &PartitionProgress) {
    let mut grouped: Vec<(u32, u32)> =
        progress.group_of.iter().copied().zip(0..cx.graph.names.count() as u32).collect();
    grouped.sort_unstable();
    out.opacity = 0.22;
    for members in grouped.chunk_by(|a, b| a.0 == b.0) {
        let (group, first) = members[0];
        let colour = worker_of(progress, first).map_or(cx.theme.distinct(group.into()), worker_colour);
        let join = |i: usize| {
            let at = cx.centre(members[i].1);
            let earlier = members[..i].iter().map(|&(_, other)| cx.centre(other));
            Primitive::segment(at, earlier.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))).unwrap_or(at))
        };
        out.path((1..members.len()).map(join)).stroke(colour, 2.9 * cx.radius + 3.0);
    }
    out.opacity = 1.0;
}
