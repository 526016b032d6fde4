//! The cost model as something to try: other prices, a straggler, more workers, another scenario.

use leptos::prelude::*;
use superstep_wire::query::SweepWorkers;
use superstep_wire::{CostSums, Machine, Straggler, Trial, counted, grouped};

use super::measure::measure;
use super::menu::title;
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
            {sweep(app, move || SweepWorkers { slow: app.run().slow.get() }, move |trials: &Vec<Trial>| speed_up(trials, app.machine().get()))}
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

fn speed_up(trials: &[Trial], machine: Machine) -> Option<impl IntoView + use<>> {
    let base = trials.first()?;
    let points: Vec<_> = trials.iter().map(|trial| [trial.workers as f64, trial.speed_up(base, machine)]).collect();
    let [workers, best] = points.iter().copied().rev().max_by(|a, b| a[1].total_cmp(&b[1]))?;
    let text = match workers > 1.0 {
        true => format!("The best is {best:.2} times as fast as one worker, on {workers}."),
        false => "One worker is fastest: mail and barriers cost more than sharing the work saves.".into(),
    };
    let ideal = series("ideal", "l dashed", points.iter().map(|&[workers, _]| [workers; 2]));
    let lines = vec![ideal, series("predicted", "w", points.clone()), series("", "w dots", points)];
    Some(
        view! { {plot(Plot { x: "workers", y: "Speed-up", series: lines, top: Some(1.25 * best), ..Plot::default() })} <p class="note">{text}</p> },
    )
}

/// What sets the open scenario apart, in a few words.
fn scenario_title(app: App) -> String {
    let scenario = app.scenario().get();
    let params =
        app.run().outline.get().params.into_iter().filter(|(name, _)| name != "source").map(|(name, default)| {
            let given = scenario.params.iter().find(|(other, _)| *other == name);
            format!("{name} {}", given.map_or(default.to_string(), |(_, value)| value.clone()))
        });
    let cluster = [counted(scenario.options.workers, "worker"), title(scenario.options.partition.name()).to_owned()];
    params
        .chain(cluster)
        .chain([scenario.program.file.clone(), scenario.graph.name.clone()])
        .collect::<Vec<_>>()
        .join(" · ")
}

fn comparison(app: App) -> impl IntoView {
    let open = Memo::new(move |_| {
        app.run().end.get().map(|_| (scenario_title(app), CostSums::of(&app.run().steps.read(), None)))
    });
    let both = Memo::new(move |_| app.cluster().baseline.get().zip(open.get()));
    let bars = move || {
        let (machine, (a, b)) = (app.machine().get(), both.get()?);
        let most = a.1.cost(machine).max(b.1.cost(machine)).max(1e-9);
        let bar = |(letter, (title, sums)): (&'static str, &(String, CostSums))| {
            view! { <p class="field"><span title=title.clone()><b>{letter}</b> " " {title.clone()}</span> <b>{amount(sums.cost(machine))}</b></p> {stack(sums, machine, most)} }
        };
        Some(view! { {[("A", &a), ("B", &b)].map(bar)} <div aria-live="polite">{verdict(&a.1, &b.1, machine)}</div> })
    };
    let label = move || if app.cluster().baseline.read().is_some() { "Keep B as A" } else { "Keep this one as A" };
    view! {
        <div>
            <h2>"Two scenarios"</h2>
            {bars}
            <p class="note" hidden=move || both.get().is_some_and(|(a, b)| a != b)>
                {move || match open.read().is_some() {
                    true => "Keep one, then change a parameter, the program or the cluster. The open scenario is B.",
                    false => "Run this scenario to its end to compare it.",
                }}
            </p>
            <div class="actions" hidden=move || open.read().is_none()><button on:click=move |_| app.cluster().baseline.set(open.get_untracked())>{label}</button></div>
        </div>
        <div>{move || both.get().map(|(a, b)| crossing(a.1, b.1, app.machine().get()))}</div>
    }
}

fn verdict(a: &CostSums, b: &CostSums, machine: Machine) -> impl IntoView + use<> {
    let (lead, crossover) = (b.cost(machine) - a.cost(machine), a.crossover(b, machine));
    let now = match lead {
        0.0 => "They cost the same.".to_owned(),
        _ => format!("{} wins by {}.", if lead > 0.0 { "A" } else { "B" }, amount(lead.abs())),
    };
    let turn = |name: &str, price: Option<f64>, a_above: bool| match price {
        Some(price) => format!(
            " {} wins above {name} = {}, and {} below.",
            if a_above { "A" } else { "B" },
            amount(price),
            if a_above { "B" } else { "A" }
        ),
        None => format!(" No {name} changes that."),
    };
    let turns =
        (a != b).then(|| turn("g", crossover.g, a.h < b.h) + &turn("L", crossover.l, a.supersteps < b.supersteps));
    view! { <p><b>{now}</b> {turns}</p> }
}

/// Both costs against the price that can change the winner.
fn crossing(a: CostSums, b: CostSums, machine: Machine) -> impl IntoView {
    let crossover = a.crossover(&b, machine);
    let by_g = crossover.l.is_none() && crossover.g.is_some();
    let (now, even) = if by_g { (machine.g, crossover.g) } else { (machine.l, crossover.l) };
    let cost = |sums: CostSums, price: f64| {
        [price, sums.cost(if by_g { Machine { g: price, ..machine } } else { Machine { l: price, ..machine } })]
    };
    let ends = [0.0, 1.6 * now.max(even.unwrap_or(0.0)).max(1.0)];
    let lines = vec![
        series("A", "w", ends.map(|price| cost(a, price))),
        series("B", "h dashed", ends.map(|price| cost(b, price))),
        series("now", "ink dots", [cost(a, now), cost(b, now)]),
    ];
    plot(Plot { x: if by_g { "g" } else { "L" }, y: "Total cost", series: lines, ..Plot::default() })
}
