//! The cost model as something to try: other prices, a straggler, another scenario.

use leptos::prelude::*;
use superstep_wire::{CostSums, Machine, Straggler, grouped};

use super::comparison::comparison;
use super::measure::measure;
use crate::state::App;
use crate::views::parts::{amount, number_field, select_field};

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
