//! Each worker's time over the run: computing, sending, and waiting at each barrier. What a failure repeats is in its place.

use leptos::prelude::*;
use superstep_wire::{Lane, Step};

use super::swatch;
use crate::state::App;

/// A longer run is shown this many supersteps at a time.
const MOST_SUPERSTEPS: usize = 60;
/// With more workers, lanes are too thin to be named.
const MOST_NAMED: usize = 12;

/// Each superstep in the order of time, and whether it is being done again.
fn in_order(app: App, first: usize) -> Vec<(Step, bool)> {
    let (failure_run, mut all) = (app.cluster().failure_run.answer.get(), Vec::new());
    for step in app.run().steps.read().iter().skip(first).take(MOST_SUPERSTEPS) {
        let recoveries = failure_run.iter().flat_map(|failure_run| &failure_run.failure_log.recoveries);
        let repeated = recoveries.filter(|recovery| recovery.superstep == step.superstep).flat_map(|it| &it.repeated);
        all.extend(repeated.take(MOST_SUPERSTEPS).map(|step| (app.run().slowed(step.clone()), true)));
        all.push((step.clone(), false));
    }
    all
}

pub fn gantt(app: App) -> impl IntoView {
    let current = Memo::new(move |_| app.playback().target.get().superstep());
    let first = Memo::new(move |_| current.get().unwrap_or(0) as usize / MOST_SUPERSTEPS * MOST_SUPERSTEPS);
    let workers = Memo::new(move |_| app.run().info.get().map_or(0, |info| info.workers));
    let column = move |(step, is_repeat): (Step, bool)| {
        let (machine, superstep) = (app.machine().get(), step.superstep);
        let (lanes, cost) = (Lane::all(&step, machine, None), machine.cost(&step).max(1e-9));
        let bars = |from: fn(&Lane) -> f64, length: fn(&Lane) -> f64| {
            let bar = |(i, lane): (usize, &Lane)| {
                format!("M{:.3},{i}.1h{:.3}v.8H{0:.3}", from(lane) / cost, length(lane) / cost)
            };
            lanes.iter().enumerate().map(bar).collect::<String>()
        };
        let title = format!("Superstep {superstep}{}", if is_repeat { ", done again" } else { "" });
        view! {
            <button class:again=is_repeat aria-current=move || (current.get() == Some(superstep) && !is_repeat).to_string() aria-label=title.clone() title=title style=format!("flex-grow: {cost}") on:click=move |_| app.go_to_superstep(superstep)>
                <svg viewBox=format!("0 0 1 {}", lanes.len()) preserveAspectRatio="none">
                    <path class="idle" d=bars(|_| 0.0, |lane| lane.computing + lane.waiting_to_send + lane.sending + lane.waiting_at_barrier) />
                    <path class="w" d=bars(|_| 0.0, |lane| lane.computing) />
                    <path class="h" d=bars(|lane| lane.computing + lane.waiting_to_send, |lane| lane.sending) />
                    <rect class="l" x={1.0 - machine.l / cost} width={machine.l / cost} height=lanes.len() />
                </svg>
                <span>{superstep}</span>
            </button>
        }
    };
    let names = move || {
        (workers.get() <= MOST_NAMED).then(|| {
            (0..workers.get() as u16).map(|worker| view! { <li>{swatch(worker)} {worker}</li> }).collect_view()
        })
    };
    let title = move || match app.run().supersteps() {
        all if all > MOST_SUPERSTEPS => {
            format!("Supersteps {} to {}", first.get(), all.min(first.get() + MOST_SUPERSTEPS) - 1)
        }
        _ => "The whole run".to_owned(),
    };
    view! {
        <div class="heading">
            <h2>{title}</h2>
            <ul class="key">
                <li class="w">"computing"</li> <li class="h">"sending"</li> <li class="idle">"waiting"</li> <li class="l">"barrier"</li>
                <li class="again" hidden=move || app.cluster().plan.read().failures.is_empty()>"done again"</li>
            </ul>
        </div>
        <div class="gantt" role="group" aria-label="Lanes over the run" style=move || format!("--height: {}px", (workers.get() * 18).min(216))>
            <ul>{names}</ul>
            {move || in_order(app, first.get()).into_iter().map(column).collect_view()}
        </div>
    }
}
