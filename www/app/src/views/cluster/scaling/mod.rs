//! The scaling study: what the run costs as one thing varies, beside a second program and a formula.

mod form;

use leptos::html::Div;
use leptos::prelude::*;
use superstep_scene::kurbo::Size;
use superstep_scene::{ScalingPlot, scaling_figure, scaling_plot};
use superstep_wire::query::{ExportText, StudyScaling};
use superstep_wire::{Error, Export, Study, StudyPoint, Unfinished, abridged};

use super::sweep;
use crate::browser::{download, size_of};
use crate::draw::{read_theme, save_scene, scene_as_svg};
use crate::state::{App, PrintAs};
use crate::views::parts::{amount, problem, with_code};

pub fn scaling(app: App) -> impl IntoView {
    let (form, variation) = (app.cluster().scaling, Memo::new(move |_| form::variation(app)));
    let query = move || {
        let (own, params) = (app.accepted().get()?.program, form.read().against_params.clone());
        let against = form.read().against.clone().or((!params.is_empty()).then_some(own));
        let (variation, slow) = (variation.get().ok()?, app.run().slow.get());
        Some(StudyScaling { variation, against: against.map(|program| (program, params)), slow })
    };
    view! {
        <div class="whole scaling">
            {form::form(app)}
            {move || variation.get().err().map(|error| problem(&error))}
            {sweep(app, query, move |study: &Study| results(app, study.clone()))}
        </div>
    }
}

fn results(app: App, counted: Study) -> impl IntoView {
    let formula = Memo::new(move |_| app.cluster().scaling.read().formula.clone());
    // New prices and a new formula run nothing again.
    let priced = Memo::new(move |_| {
        let mut study = counted.clone();
        study.price(app.machine().get());
        let mistake = formula.with(|text| (!text.trim().is_empty()).then(|| study.predict(text).err()).flatten());
        (study, mistake)
    });
    let study = Memo::new(move |_| priced.read().0.clone());
    let has_cost = study.read_untracked().points.iter().flat_map(|point| &point.runs).any(|run| run.outcome.is_ok());
    let verdicts = move || study.read().series().first().map(|series| series.verdicts().join(" "));
    view! {
        {move || priced.read().1.as_ref().map(formula_mistake)}
        {has_cost.then(|| view! {
            <p class="verdicts" aria-live="polite">{verdicts}</p>
            <div class="plots">{ScalingPlot::ALL.map(|kind| plot(app, study, kind))}</div>
        })}
        {unfinished(&study.read_untracked(), has_cost)}
        {has_cost.then(|| view! { {move || table(&study.read())} {exports(app, study)} })}
    }
}

/// It comes and goes while the user types, so it is no alert.
fn formula_mistake(error: &Error) -> impl IntoView + use<> {
    let (cause, hint) = (crate::narration::capital(&error.fault().message), error.fault().hint.as_deref());
    view! { <p class="doubt">{with_code(&format!("{cause}. {}", hint.unwrap_or_default()))}</p> }
}

fn unfinished(study: &Study, has_cost: bool) -> Option<impl IntoView + use<>> {
    let all = study.unfinished();
    let (place, why) = all.first()?;
    let others = if all.len() > 1 { format!(" Runs with no cost: {} in all.", all.len()) } else { String::new() };
    let text = format!("{place}: {}.{others}", why.error().fault().message.trim_end_matches('.'));
    Some(view! { <p class="doubt" role=(!has_cost).then_some("alert")>{with_code(&text)}</p> })
}

fn plot(app: App, study: Memo<Study>, kind: ScalingPlot) -> impl IntoView {
    let frame = NodeRef::<Div>::new();
    let size = size_of(frame);
    let svg = move || {
        let ([width, height], theme, study) = (size.get(), read_theme(app.display().dark.get()), study.read());
        let (series, size) =
            (*study.series().first().filter(|_| width > 80.0)?, Size::new(width.into(), height.into()));
        scene_as_svg(|platform| scaling_plot(series, kind, size, &theme, platform))
    };
    let label = move || format!("{} against {}", kind.title(), study.read().variations[0].variable);
    view! { <div node_ref=frame role="img" aria-label=label inner_html=move || svg().unwrap_or_default() /> }
}

fn table(study: &Study) -> impl IntoView + use<> {
    let (has_formula, has_second) = (study.formula.is_some(), study.programs.len() > 1);
    let titles = ["Supersteps", "w", "h", "Cost", "Speed-up", "Efficiency"].into_iter();
    let titles = titles.chain(has_formula.then_some("Formula")).chain(has_second.then_some("Cost of B"));
    let row = |point: &StudyPoint| {
        let total = |program: usize| match &point.runs[program].outcome {
            Ok(trial) => Some(amount(trial.sums.cost(point.machine))),
            Err(Unfinished::CutOff(_)) => Some("cut off".into()),
            Err(Unfinished::Failed(_)) => Some("failed".into()),
        };
        let sums = point.sums(0);
        let counts = [sums.map(|it| it.supersteps.into()), sums.map(|it| it.w), sums.map(|it| it.h)];
        let cells = counts.map(|count| count.map(amount)).into_iter().chain([
            total(0),
            point.speed_up(0).map(|ratio| format!("{ratio:.2}")),
            point.efficiency(0).map(|share| format!("{:.0}%", 100.0 * share)),
        ]);
        let cells = cells.chain(has_formula.then(|| point.predicted.map(amount))).chain(has_second.then(|| total(1)));
        let cells = cells.map(|cell| view! { <td>{cell.unwrap_or("–".into())}</td> }).collect_view();
        view! { <tr><th scope="row">{abridged(&point.values[0], 24)}</th> {cells}</tr> }
    };
    let titles = [study.variations[0].variable.to_string()].into_iter().chain(titles.map(str::to_owned));
    view! {
        <table aria-label="The study">
            <thead><tr>{titles.map(|title| view! { <th scope="col">{title}</th> }).collect_view()}</tr></thead>
            <tbody>{study.points.iter().map(row).collect_view()}</tbody>
        </table>
    }
}

fn exports(app: App, study: Memo<Study>) -> impl IntoView {
    let csv = app.manual_query::<ExportText>(move |_, text| {
        app.notice().set(text.map(|text| download(&format!("{}.csv", app.file_stem("scaling")), &text)).err());
    });
    let picture = move |format: PrintAs| {
        let (study, theme) = (study.get(), read_theme(app.display().dark.get()));
        let caption = study.caption(app.scenario().read().options.workers, app.machine().get());
        save_scene(&app.file_stem("scaling"), format, |platform| {
            Some(scaling_figure(&study, &caption, &theme, platform))
        });
    };
    let has_failures = move || !app.cluster().plan.read().failures.is_empty();
    view! {
        <div class="actions">
            <button on:click=move |_| csv.start(ExportText { export: Export::Rows(study.read_untracked().rows()) })>"Save as CSV"</button>
            <button on:click=move |_| untrack(|| picture(PrintAs::Svg))>"Save as SVG"</button>
            <button on:click=move |_| untrack(|| picture(PrintAs::Png))>"Save as PNG"</button>
        </div>
        <p class="note">
            "Speed-up is the same program's cost on one worker over its cost here. Efficiency is speed-up over workers."
            {move || app.run().slow.read().is_some().then_some(" The one worker is never the slow one.")}
            {move || has_failures().then_some(" These runs have no failures.")}
        </p>
    }
}
