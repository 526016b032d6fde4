//! One GAS program under both schedules: error against updates, and the spread over seeds.

use leptos::prelude::*;
use superstep_scenario::{GraphSpec, ProgramSpec, SCHEDULE_EXAMPLES, ScenarioFile, ScheduleExample};
use superstep_wire::query::{CompareSchedules, CompareSeeds};
use superstep_wire::{
    Convergence, ErrorCurve, GasSchedule, Model, QueueOrder, SeedRun, Spread, Status, counted, grouped,
};

use crate::state::App;
use crate::views::parts::query_status;
use crate::views::plot::{Plot, plot, series};

fn open(app: App, contrast: &ScheduleExample) {
    let mut saved = ScenarioFile::default();
    (saved.program, saved.graph) =
        (ProgramSpec::Named(contrast.program.into()), Some(GraphSpec::Named(contrast.graph.into())));
    saved.params = contrast.params.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
    saved.set_options(&contrast.options(GasSchedule::Sync));
    saved.panel = Some("schedules".into());
    app.notice().set(app.open_scenario_file(&saved, None).err());
}

pub fn schedules(app: App) -> impl IntoView {
    let is_gas = move || app.model() == Model::Gas;
    let curves = app.live_query(move || is_gas().then_some(CompareSchedules));
    let spread = app.live_query(move || is_gas().then_some(CompareSeeds));
    let is_open = move |contrast: &ScheduleExample| {
        app.scenario().read().graph.name == contrast.graph
            && app.origin().get().entry().is_some_and(|entry| entry.name == contrast.program)
    };
    let contrast = move |contrast: &'static ScheduleExample| {
        view! { <button class="item" aria-current=move || is_open(contrast).to_string() on:click=move |_| open(app, contrast)><b>{contrast.title}</b> <small>{contrast.text}</small></button> }
    };
    let close = move || app.debug().panel.set(None);
    view! {
        <p class="note" hidden=is_gas>"Only a Gather-Apply-Scatter program runs under both. Try one of these."</p>
        {query_status(curves.status, close)}
        {move || curves.answer.get().map(|curves| convergence(&curves))}
        {query_status(spread.status, close)}
        {move || spread.answer.get().map(|spread| seeds(app, &spread))}
        <h2 hidden=move || !is_gas()>"Three contrasts"</h2>
        {SCHEDULE_EXAMPLES.iter().map(contrast).collect_view()}
    }
}

fn convergence(Convergence { curves, sums_distances: powers, text }: &Convergence) -> impl IntoView + use<> {
    let line = |ErrorCurve { schedule, points, .. }: &ErrorCurve| {
        let class = if *schedule == GasSchedule::Sync { "w" } else { "h dashed" };
        series(
            schedule.name(),
            class,
            points.iter().map(|&(updates, error)| [updates as f64, if *powers { error.log10() } else { error }]),
        )
    };
    let ending = |ErrorCurve { schedule, points, status }: &ErrorCurve| {
        let (updates, name) = (counted(points.last().map_or(0, |(updates, _)| *updates), "update"), schedule.name());
        let verb = if *status == Some(Status::Halted) { "settles" } else { "has not settled" };
        format!("{name} {verb} after {updates}")
    };
    view! {
        <p><b>{crate::narration::capital(&curves.iter().map(ending).collect::<Vec<_>>().join(", and "))} "."</b></p>
        {plot(Plot { x: "updates", y: "Error", series: curves.iter().map(line).collect(), powers: *powers, top: None })}
        <p class="note">{text.clone()}</p>
    }
}

fn seeds(app: App, Spread { runs, text, .. }: &Spread) -> impl IntoView + use<> {
    let most = runs.iter().map(|run| run.updates).max().unwrap_or(1).max(1) as f64;
    let column = |&SeedRun { seed, status, updates, outcome, distinct, .. }: &SeedRun| {
        let letter = if status == Status::Halted { char::from(b'A' + (outcome % 26) as u8) } else { '?' };
        let title = format!(
            "Seed {seed}: result {letter}, with {}, after {} updates",
            counted(distinct, "different value"),
            grouped(updates)
        );
        let pick = move |_| {
            app.change(|scenario| (scenario.options.seed, scenario.options.order) = (seed, QueueOrder::Random))
        };
        view! {
            <button aria-label=title.clone() title=title aria-current=move || app.scenario().with(|it| it.options.seed == seed && it.options.order == QueueOrder::Random).to_string() on:click=pick>
                <i style:height=format!("{:.0}%", 70.0 * updates as f64 / most) /> {letter.to_string()}
            </button>
        }
    };
    view! {
        <h2>"Async, in random orders"</h2>
        <p>{text.clone()}</p>
        <div class="seeds">{runs.iter().map(column).collect_view()}</div>
        <p class="note">"A bar is one seed's updates, and equal results share a letter. Click one to run it."</p>
    }
}
