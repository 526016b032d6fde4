//! Two whole runs, priced on one machine: a kept one, A, and the open one, B.

use leptos::prelude::*;
use superstep_wire::{CostSums, Machine, RunCost, counted};

use super::cost_lab::stack;
use super::menu::title;
use crate::state::App;
use crate::views::parts::amount;
use crate::views::plot::{Plot, plot, series};

/// What sets the open scenario apart, in a few words.
fn scenario_title(app: App) -> String {
    let scenario = app.scenario().get();
    let params =
        app.run().outline.get().params.into_iter().filter(|(name, _)| name != "source").map(|(name, default)| {
            let given = scenario.params.iter().find(|(other, _)| *other == name);
            format!("{name} {}", given.map_or(default.to_string(), |(_, value)| value.clone()))
        });
    let failures = app.cluster().failure_run.answer.get().map_or(0, |outcome| outcome.failure_log.recoveries.len());
    let combiner =
        (!scenario.options.combiner && app.run().outline.read().has_combiner).then(|| "no combiner".to_owned());
    let cluster = [counted(scenario.options.workers, "worker"), title(scenario.options.partition.name()).to_owned()];
    params
        .chain(cluster)
        .chain(combiner)
        .chain((failures > 0).then(|| counted(failures, "failure")))
        .chain([scenario.program.file.clone(), scenario.graph.name.clone()])
        .collect::<Vec<_>>()
        .join(" · ")
}

fn differences_first(title: &str, other: &str) -> String {
    let mut parts: Vec<&str> = title.split(" · ").collect();
    parts.sort_by_key(|part| other.split(" · ").any(|theirs| theirs == *part));
    parts.join(" · ")
}

pub fn comparison(app: App) -> impl IntoView {
    let baseline = app.cluster().baseline;
    let open = Memo::new(move |_| app.run_cost().map(|cost| (scenario_title(app), cost)));
    // The slow worker is part of the machine, as g and L are, so both pay for it.
    let priced = move |(title, cost): &(String, RunCost)| (title.clone(), cost.sums(app.run().slow.get()));
    let a = Memo::new(move |_| baseline.read().as_ref().map(priced));
    let b = Memo::new(move |_| open.read().as_ref().ok().filter(|_| a.read().is_some()).map(priced));
    let both = move || a.get().zip(b.get()).map(|((_, a), (_, b))| (a, b));
    let bars = move || {
        let (machine, mut runs) = (app.machine().get(), [a.get(), b.get()]);
        if let [Some((first, _)), Some((second, _))] = &mut runs {
            (*first, *second) = (differences_first(first, second), differences_first(second, first));
        }
        let most = runs.iter().flatten().map(|(_, sums)| sums.cost(machine)).fold(1e-9, f64::max);
        let bar = |(letter, (title, sums)): (&'static str, &(String, CostSums))| {
            view! { <p class="field"><span title=title.clone()><b>{letter}</b> " " {title.clone()}</span> <b>{amount(sums.cost(machine))}</b></p> {stack(sums, machine, most)} }
        };
        ["A", "B"].into_iter().zip(runs.iter().flatten()).map(bar).collect_view()
    };
    let note = move || match &*open.read() {
        Err(reason) => Some(format!("{reason} Only a whole run can be compared.")),
        Ok(_) if b.read().is_some() && a.get() != b.get() => None,
        Ok(_) => Some("Keep one, then change a parameter, the program or the cluster. The open scenario is B.".into()),
    };
    let label = move || if baseline.read().is_some() { "Keep B as A" } else { "Keep this one as A" };
    view! {
        <div>
            <h2>"Two scenarios"</h2>
            {bars}
            <div aria-live="polite">
                {move || both().map(|(a, b)| verdict(&a, &b, app.machine().get()))}
                {move || note().map(|note| view! { <p class="note">{note}</p> })}
            </div>
            <div class="actions" hidden=move || open.read().is_err()><button on:click=move |_| baseline.set(open.get_untracked().ok())>{label}</button></div>
        </div>
        <div>{move || both().map(|(a, b)| crossing(a, b, app.machine().get()))}</div>
    }
}

fn verdict(a: &CostSums, b: &CostSums, machine: Machine) -> impl IntoView + use<> {
    let (lead, crossover) = (a.lead(b, machine), a.crossover(b, machine));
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
        None if lead == 0.0 => String::new(),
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
