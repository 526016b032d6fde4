//! The cost model as something to try: other prices, a straggler, more workers, another scenario.

use leptos::prelude::*;
use superstep_wire::query::SweepWorkers;
use superstep_wire::{CostSums, Machine, Straggler, Trial, grouped};

use super::comparison::comparison;
use super::measure::measure;
use super::sweep;
use crate::state::App;
use crate::views::parts::{amount, number_field, select_field};
use crate::views::plot::{Plot, plot, series};

/// None of them is measured.
const PRESETS: [(&str, f64, f64); 5] = [
    ("Blackboard", 4.0, 20.0),
    ("Free mail and barriers", 0.0, 0.0),
    ("One multicore chip", 2.0, 500.0),
    ("Supercomputer", 10.0, 5000.0),
    ("Commodity cluster", 50.0, 100_000.0),
];

/// A run's cost as one bar of three parts, on a scale up to `most`.
pub fn stack(sums: &CostSums, machine: Machine, most: f64) -> impl IntoView + use<> {
    let parts = [("w", sums.w), ("h", sums.h * machine.g), ("l", f64::from(sums.supersteps) * machine.l)];
    view! { <div class="stacked">{parts.map(|(class, cost)| view! { <i class=class style:width=format!("{:.2}%", 100.0 * cost / most) /> })}</div> }
}

pub fn cost_lab(app: App) -> impl IntoView {
    view! {
        <div class="whole">{formula(app)}</div>
        {comparison(app)}
        <div>
            <h2>"Try another machine"</h2>
            {settings(app)}
        </div>
        <div>
            <h2>"More workers"</h2>
            {sweep(app, move || SweepWorkers { slow: app.run().slow.get() }, move |trials: &Vec<Trial>| speed_up(trials, app.machine().get(), app.run().slow.read().is_some()))}
        </div>
        {measure(app)}
    }
}

fn formula(app: App) -> impl IntoView {
    move || {
        let (step, machine) =
            (app.step_shown().or_else(|| app.run().steps.read().first().cloned())?, app.machine().get());
        let sum = |[w, h, g, l]: [String; 4]| view! { <b class="w">{w}</b> " + " <b class="h">{h} "·" {g}</b> " + " <b class="l">{l}</b> " = " };
        Some(view! {
            <p class="formula">
                <span class="note">"Superstep " {step.superstep}</span> " "
                {sum(["w", "h", "g", "L"].map(String::from))}
                {sum([grouped(step.w()), grouped(step.h()), amount(machine.g), amount(machine.l)])}
                <b>{amount(machine.cost(&step))}</b>
            </p>
        })
    }
}

fn settings(app: App) -> impl IntoView {
    let presets = Signal::derive(move || {
        let mut all: Vec<_> = PRESETS.iter().map(|&(name, g, l)| (Machine { g, l }, name.to_owned())).collect();
        all.extend(
            Some((app.machine().get(), "Your own".into()))
                .filter(|(own, _)| all.iter().all(|(preset, _)| preset != own)),
        );
        all
    });
    let workers = Signal::derive(move || {
        let all = (0..app.run().info.get().map_or(0, |info| info.workers as u16))
            .map(|worker| (Some(worker), format!("worker {worker}")));
        [(None, "none".to_owned())].into_iter().chain(all).collect()
    });
    let slow = app.run().slow;
    let factor = Signal::derive(move || slow.get().map_or(3, |slow| slow.factor as u64));
    let set = move |worker: Option<u16>, factor: u64| {
        app.run().set_slow(worker.map(|worker| Straggler { worker, factor: factor as f64 }))
    };
    let worker = Signal::derive(move || slow.get().map(|slow| slow.worker));
    view! {
        {select_field("Preset", presets, app.machine().into(), move |machine| app.machine().set(machine))}
        <p class="note">"The presets are illustrative, and none is a measurement."</p>
        {select_field("Slow worker", workers, worker, move |worker| set(worker, factor.get_untracked()))}
        <Show when=move || slow.read().is_some()>{number_field("Times as slow", 1..=1000, factor, move |factor| set(worker.get_untracked(), factor))}</Show>
    }
}

fn speed_up(trials: &[Trial], machine: Machine, has_slow: bool) -> Option<impl IntoView + use<>> {
    let base = trials.first()?;
    let points: Vec<_> = trials.iter().map(|trial| [trial.workers as f64, trial.speed_up(base, machine)]).collect();
    let [workers, best] = points.iter().copied().rev().max_by(|a, b| a[1].total_cmp(&b[1]))?;
    let text = match workers > 1.0 {
        true => format!("The best is {best:.2} times as fast as one worker, on {workers}."),
        false => "One worker is fastest: mail and barriers cost more than sharing the work saves.".into(),
    };
    let text = if has_slow { text + " The one worker is never the slow one." } else { text };
    let ideal = series("ideal", "l dashed", points.iter().map(|&[workers, _]| [workers; 2]));
    let lines = vec![ideal, series("predicted", "w", points.clone()), series("", "w dots", points)];
    Some(
        view! { {plot(Plot { x: "workers", y: "Speed-up", series: lines, top: Some(1.25 * best), ..Plot::default() })} <p class="note">{text}</p> },
    )
}
