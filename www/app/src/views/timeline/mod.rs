//! The cost of each superstep, as stacked bars that are also the timeline.

mod bars;
mod layout;
mod marks;

use leptos::html::Div;
use leptos::prelude::*;
use superstep_wire::End;
use web_sys::PointerEvent;

use self::bars::Bars;
use self::layout::{AXIS, BarLayout};
use self::marks::{checkpoints, links, overview};
use super::parts::amount;
use crate::browser::{place_of, size_of};
use crate::state::{App, Highlight};

pub fn timeline(app: App) -> impl IntoView {
    let chart = NodeRef::<Div>::new();
    let size = size_of(chart);
    let current = Memo::new(move |_| app.playback().target.get().superstep().map(|superstep| superstep as usize));
    let layout = Memo::new(move |earlier: Option<&BarLayout>| {
        let focus = if app.is_catching_up() { app.run().supersteps() } else { current.get().unwrap_or(0) };
        BarLayout::new(
            app.run().supersteps(),
            focus,
            size.get().map(f64::from),
            earlier.filter(|layout| layout.all == app.run().supersteps()).map(|layout| layout.shown.start),
        )
    });
    let bars = Memo::new(move |_| Bars::new(app, &layout.read()));
    // A drag keeps to the part that it began in.
    let in_overview = StoredValue::new(None);
    let scrub = move |event: PointerEvent| {
        let (layout, [x, _]) = (layout.get_untracked(), place_of(&event, &*chart.get_untracked()?));
        let in_overview = in_overview.get_value().filter(|_| layout.all > 0 && event.buttons() == 1)?;
        let superstep = match in_overview {
            true => ((x / layout.width * layout.all as f64) as usize).min(layout.all - 1),
            false => (layout.shown.start + (x / layout.slot) as usize).min(layout.shown.end - 1),
        };
        if !app.follow_link(|link| link.superstep == Some(superstep as u32)) {
            app.go_to_superstep(superstep as u32);
            return Some(superstep);
        }
        None
    };
    let press = move |event: PointerEvent| {
        let Some([_, y]) = chart.get_untracked().map(|chart| place_of(&event, &chart)) else { return };
        let layout = layout.get_untracked();
        in_overview.set_value(Some(layout.shown.len() < layout.all && y > layout.floor + AXIS));
        chart.get_untracked().map(|chart| chart.set_pointer_capture(event.pointer_id()));
        let Some(superstep) = scrub(event) else { return };
        match bars.read_untracked().part_at(&layout, superstep, y) {
            // A filter that the user has set stays when they move on the timeline.
            _ if matches!(app.debug().highlight.get_untracked(), Some(Highlight::Matching(_))) => {}
            Some(part @ (0 | 1)) => app.highlight_bottleneck(superstep as u32, part == 0),
            Some(2) => app.debug().highlight.set(Some(Highlight::Barrier(superstep as u32))),
            _ => app.debug().highlight.set(None),
        }
    };
    let total = move || {
        let total = amount(if app.is_async() {
            app.run().supersteps() as f64
        } else {
            app.machine().get().total(&app.run().steps.read())
        });
        let failure_run = app.cluster().failure_run.answer.get();
        let repeated = failure_run
            .iter()
            .flat_map(|failure_run| &failure_run.failure_log.recoveries)
            .flat_map(|recovery| &recovery.repeated);
        let again: f64 = repeated.map(|step| app.machine().get().cost(&app.run().slowed(step.clone()))).sum();
        let total = if again > 0.0 { format!("{total} + {} again", amount(again)) } else { total };
        match app.run().end.get() {
            Some(End::Halted | End::HaltedByMaster(_)) => format!("total {total}"),
            Some(End::Limit) => format!("{total} until cut off"),
            Some(End::Failed(..)) => format!("{total} until the error"),
            None => format!("{total} so far"),
        }
    };
    let marker = move || {
        let layout = layout.get();
        let left = layout.left(current.get().filter(|superstep| layout.shown.contains(superstep))?);
        Some(
            view! { <rect class="marker" x={left + 0.5} y=0.5 width={(layout.slot - 1.0).max(0.0)} height={(layout.floor + AXIS - 1.0).max(0.0)} rx={(layout.slot / 4.0).min(7.0)} /> },
        )
    };
    view! {
        <section class="timeline">
            <div class="heading">
                <h2>{move || if app.is_async() { "Updates" } else { "Cost per superstep" }} {move || (!app.hides_future()).then(|| view! { <span class="total">" · " {total()}</span> })}</h2>
                <ul class="key" hidden=move || app.is_async()><li class="w">"w"</li> <li class="h">"h·g"</li> <li class="l">"L"</li></ul>
            </div>
            <div
                class="chart"
                node_ref=chart
                role="slider"
                tabindex="0"
                aria-label="Timeline"
                aria-valuemin="0"
                aria-valuemax=move || app.run().supersteps().saturating_sub(1)
                aria-valuenow=move || current.get().unwrap_or(0)
                on:pointerdown=press
                on:pointermove=move |event| _ = scrub(event)
                on:pointerup=move |_| in_overview.set_value(None)
            >
                <svg aria-hidden="true">
                    {marker}
                    <g>{move || bars.read().view(&layout.read(), current.get())}</g>
                    {move || app.cluster().failure_run.answer.get().map(|failure_run| checkpoints(&layout.read(), &failure_run.failure_log.checkpoints))}
                    {move || app.debug().chain.answer.get().map(|chain| links(&layout.read(), &chain))}
                    {move || (!app.hides_future()).then(|| overview(&layout.read(), &app.run().steps.read(), app.machine().get()))}
                </svg>
            </div>
        </section>
    }
}
