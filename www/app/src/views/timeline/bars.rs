//! The stacked bars: `w`, `h·g`, `L`, and on top what a failure had done again.

use leptos::prelude::*;
use superstep_wire::abridged;

use super::layout::{BarLayout, HEADROOM};
use crate::state::App;
use crate::views::parts::compact;

const CLASSES: [&str; 4] = ["w", "h", "l", "again"];
/// A bar's share of its slot.
const WIDTH: f64 = 0.74;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    costs: [f64; 4],
    /// The workers that die in its superstep.
    killed: Vec<u32>,
    /// Under `async` there is no cost, and a bar stands for this vertex's update.
    updated: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bars {
    bars: Vec<Bar>,
    /// To a unit of cost.
    pixels: f64,
    /// A lesson's question may be about the bar on the screen.
    hides_costs: bool,
}

impl Bars {
    pub fn new(app: App, layout: &BarLayout) -> Self {
        let (machine, failure_run) = (app.machine().get(), app.cluster().failure_run.answer.get());
        let bar = |step: &superstep_wire::Step| match app.run().updated.read().get(step.superstep as usize) {
            Some(&vertex) => Bar { updated: Some(abridged(&app.run().title(vertex), 6)), ..Bar::default() },
            None => Bar { costs: [step.w() as f64, step.h() as f64 * machine.g, machine.l, 0.0], ..Bar::default() },
        };
        let mut bars: Vec<Bar> =
            app.run().steps.read().get(layout.shown.clone()).unwrap_or_default().iter().map(bar).collect();
        let place = |superstep: u32| (superstep as usize).wrapping_sub(layout.shown.start);
        for recovery in failure_run.iter().flat_map(|failure_run| &failure_run.failure_log.recoveries) {
            bars.get_mut(place(recovery.superstep)).into_iter().for_each(|bar| bar.killed.push(recovery.worker));
            for step in &recovery.repeated {
                bars.get_mut(place(step.superstep))
                    .into_iter()
                    .for_each(|bar| bar.costs[3] += machine.cost(&app.run().slowed(step.clone())));
            }
        }
        if app.hides_future() {
            let known = app
                .playback()
                .target
                .get()
                .superstep()
                .map_or(0, |now| (now as usize + 1).saturating_sub(layout.shown.start));
            bars.iter_mut().skip(known).for_each(|bar| *bar = Bar::default());
        }
        let most = bars.iter().map(|bar| bar.costs.iter().sum()).fold(1e-9, f64::max);
        let flags = if failure_run.is_some() { 10.0 } else { 0.0 };
        Self { bars, pixels: (layout.floor - HEADROOM - flags).max(0.0) / most, hides_costs: app.awaits_answer() }
    }

    /// Which part of a superstep's bar is at this height, from 0 for `w`.
    pub fn part_at(&self, layout: &BarLayout, superstep: usize, y: f64) -> Option<usize> {
        let mut top = Some(layout.floor).filter(|floor| y <= *floor)?;
        self.bars.get(superstep.checked_sub(layout.shown.start)?)?.costs.iter().position(|cost| {
            top -= cost * self.pixels;
            y >= top
        })
    }

    pub fn view(&self, layout: &BarLayout, current: Option<usize>) -> impl IntoView + use<> {
        let label = |Bar { costs: [w, h, l, again], .. }: &Bar| {
            compact(w + h + l) + &if *again > 0.0 { format!(" + {}", compact(*again)) } else { String::new() }
        };
        let fits = |text: &str| 7.2 * text.len() as f64 + 8.0 < layout.slot;
        let (all_fit, width) =
            (self.bars.iter().all(|bar| bar.updated.is_none() && fits(&label(bar))), layout.slot * WIDTH);
        let label_width = 7.0 * layout.shown.end.to_string().len() as f64 + 9.0;
        let every = [1, 2, 5, 10].into_iter().find(|&every| every as f64 * layout.slot >= label_width).unwrap_or(10);
        let bar = |(superstep, bar): (usize, &Bar)| {
            let (middle, is_current, mut top) =
                (layout.left(superstep) + layout.slot / 2.0, current == Some(superstep), layout.floor);
            let parts = CLASSES.into_iter().zip(bar.costs).filter(|(_, cost)| *cost > 0.0).map(|(class, cost)| {
                let height = cost * self.pixels;
                top -= height;
                view! { <rect class=class x={middle - width / 2.0} y=top width=width height={if height > 3.0 { height - 1.0 } else { height }} /> }
            });
            let parts = parts.collect_view();
            let is_clear = current
                .is_none_or(|current| every == 1 || current.abs_diff(superstep) as f64 * layout.slot >= label_width);
            let number = match &bar.killed[..] {
                [] => (is_current || superstep % every == 0 && is_clear).then(|| superstep.to_string()),
                [worker] if layout.slot > 84.0 => Some(format!("worker {worker} dies")),
                _ => Some(if layout.slot > 36.0 { format!("{superstep} ✕") } else { "✕".into() }),
            };
            view! {
                <g class:future={Some(superstep) > current && current.is_some()}>
                    {parts}
                    {bar.updated.clone().map(|name| {
                        let (y, is_across) = (layout.floor / 2.0 + 4.0, name.chars().count() == 1 || fits(&name));
                        view! {
                            <rect class="update" x={middle - width / 2.0 - 1.0} y=8 width={width + 2.0} height={(layout.floor - 8.0).max(0.0)} rx=3 />
                            <text class="cost" x=middle y={y + 4.0} transform=(!is_across).then(|| format!("rotate(-90 {middle} {y})"))>{name}</text>
                        }
                    })}
                    {(all_fit && !self.hides_costs && *bar != Bar::default()).then(|| view! { <text class="cost" x=middle y={top - 6.0}>{label(bar)}</text> })}
                    <text class:now=is_current class:killed=!bar.killed.is_empty() x=middle y={layout.floor + 14.0}>{number}</text>
                </g>
            }
        };
        layout.shown.clone().zip(&self.bars).map(bar).collect_view()
    }
}
