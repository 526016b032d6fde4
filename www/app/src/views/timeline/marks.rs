//! What is drawn on the timeline beside its bars.

use leptos::prelude::*;
use superstep_wire::{Chain, ChainLink, CheckpointSize, Machine, Step, abridged};

use super::layout::{AXIS, BarLayout, OVERVIEW};
use crate::views::parts::bytes;

/// A flag at the start of each superstep that begins with a checkpoint, with its size where that fits.
pub fn checkpoints(layout: &BarLayout, all: &[CheckpointSize]) -> impl IntoView + use<> {
    let shown: Vec<_> =
        all.iter().filter(|checkpoint| layout.shown.contains(&(checkpoint.superstep as usize))).collect();
    let apart = all.get(1).map_or(f64::INFINITY, |second| f64::from(second.superstep) * layout.slot);
    let every = (58.0 / apart).ceil().max(1.0) as usize;
    let flag = |(i, checkpoint): (usize, &&CheckpointSize)| {
        let x = layout.left(checkpoint.superstep as usize) + 1.5;
        let size = (i % every == 0 && x + 50.0 < layout.width).then(|| bytes(checkpoint.bytes()));
        view! { <path class="checkpoint" d=format!("M{x},{}V3l6,3.5l-6,3.5", layout.floor) /> <text class="checkpoint" x={x + 9.0} y=11>{size}</text> }
    };
    shown.iter().enumerate().map(flag).collect_view()
}

/// A chain of causes, with each link on its superstep.
pub fn links(layout: &BarLayout, chain: &Chain) -> impl IntoView + use<> {
    let placed = |link: &ChainLink| {
        let superstep = Some(link.superstep? as usize).filter(|superstep| layout.shown.contains(superstep))?;
        let name =
            Some(abridged(&link.vertex.label, 8)).filter(|name| 7.0 * name.chars().count() as f64 + 16.0 < layout.slot);
        Some((layout.left(superstep) + layout.slot / 2.0, name))
    };
    let (all, y): (Vec<_>, _) = (chain.links.iter().filter_map(placed).collect(), layout.floor - 13.0);
    let points: String = all.iter().map(|(x, _)| format!("{x:.1},{y} ")).collect();
    let mark = |(x, name): (f64, Option<String>)| {
        let [width, height] = name.as_ref().map_or([9.0; 2], |name| [7.0 * name.chars().count() as f64 + 12.0, 18.0]);
        view! { <rect x={x - width / 2.0} y={y - height / 2.0} width=width height=height rx={height / 2.0} /> <text x=x y={y + 4.0}>{name}</text> }
    };
    view! { <g class="links"><polyline points=points /> {all.into_iter().map(mark).collect_view()}</g> }
}

/// The whole run in one strip, with the window marked.
pub fn overview(layout: &BarLayout, steps: &[Step], machine: Machine) -> Option<impl IntoView + use<>> {
    (layout.shown.len() < layout.all && !steps.is_empty()).then_some(())?;
    let (top, per_column) = (layout.floor + AXIS + 2.0, steps.len().div_ceil((layout.width as usize / 2).max(1)));
    let peaks: Vec<f64> =
        steps.chunks(per_column).map(|some| some.iter().map(|step| machine.cost(step)).fold(0.0, f64::max)).collect();
    let (most, x) = (peaks.iter().copied().fold(1e-9, f64::max), |superstep: usize| {
        layout.width * superstep.min(layout.all) as f64 / layout.all as f64
    });
    let outline = peaks.iter().enumerate().map(|(i, peak)| {
        format!("V{:.1}H{:.1}", top + OVERVIEW - (OVERVIEW - 4.0) * (peak / most).sqrt(), x((i + 1) * per_column))
    });
    let width = x(layout.shown.len()).max(5.0);
    Some(view! {
        <path class="overview" d=format!("M0,{bottom}{}V{bottom}Z", outline.collect::<String>(), bottom = top + OVERVIEW) />
        <rect class="window" x=x(layout.shown.start).min(layout.width - width) y={top + 0.5} width=width height={OVERVIEW - 1.0} rx=2 />
    })
}
