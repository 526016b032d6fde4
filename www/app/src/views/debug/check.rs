//! The diagnosis: what is wrong with the program, and the smallest graph that shows it.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scenario::Exercise;
use superstep_wire::query::{CheckProgram, ShrinkGraph};
use superstep_wire::{Diagnosis, End, Finding, FindingKind, GraphChoice, ProgramText, Sketch, Smallest, counted};

use super::compare::against;
use crate::state::{App, Highlight, Panel};
use crate::views::parts::{problem, query_status, with_code};

/// A run that is still going after this many supersteps gets the offer.
const SUSPECT: usize = 50;
/// The name of a graph that has been shrunk.
const SMALLEST: &str = "Smallest";

pub fn finding_title(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::NeverHalts => "Never halts",
        FindingKind::EndlessMessages => "The mail never stops",
        FindingKind::Oscillates => "Oscillates",
        FindingKind::OrderDependent => "Depends on order",
        FindingKind::CombinerChangesResult => "The combiner changes the result",
        FindingKind::Error => "Program error",
        FindingKind::Differs => "The results differ",
        FindingKind::FailsVerify => "Not a valid result",
        FindingKind::OverBudget => "Over budget",
        FindingKind::Limit => "Stopped by a limit",
    }
}

/// Shown while a run does not end. If the limit has cut it off, the notice stays for as long as its values do.
pub fn offer(app: App) -> impl IntoView {
    let dismissed = RwSignal::new(false);
    Effect::new(move || {
        app.run().info.track();
        dismissed.set(false);
    });
    let round =
        move || app.run().graph.get().filter(|_| app.is_async()).map_or(1, |graph| graph.summary.graph.vertices);
    let is_endless = move || {
        let is_long = app.run().end.read().is_none() && app.run().supersteps() >= SUSPECT * round();
        is_long && (app.playback().to_end.get() || !app.run().running.get())
    };
    let is_cut_off = move || *app.run().end.read() == Some(End::Limit) && app.run().not_started.read().is_none();
    let text = move || match counted(app.run().supersteps(), app.unit()) {
        took if is_cut_off() => format!("Cut off after {took}: the values are not final."),
        took => format!("No end after {took}."),
    };
    // Lessons and the schedules panel explain a run that never ends themselves.
    let is_offered = move || {
        !matches!(app.debug().panel.get(), Some(Panel::Check | Panel::Schedules))
            && app.teaching().name.read().is_none()
            && !app.is_embedded()
    };
    let diagnose = move |_| {
        if untrack(|| app.is_catching_up()) {
            app.stop();
        }
        app.debug().panel.set(Some(Panel::Check));
        dismissed.set(true);
    };
    view! {
        <Show when=move || is_cut_off() || is_endless() && !dismissed.get() && is_offered()>
            <div class="notice">
                <p>{text}</p>
                <button class="small" hidden=move || !is_offered() on:click=diagnose>"Find out why"</button>
                <button class="close" aria-label="Dismiss" hidden=is_cut_off on:click=move |_| dismissed.set(true) />
            </div>
        </Show>
    }
}

/// The program whose results this one should have: the chosen one, or else that of the open exercise.
fn reference(app: App) -> Option<ProgramText> {
    app.debug().against.get().or_else(|| {
        // Under other rules, a right result need not be the reference's.
        let is_plain = |it: &Exercise| it.compare.is_none() && it.tolerance.is_none() && it.verify.is_none();
        let (_, text) = app.teaching().exercise.get().filter(is_plain)?.reference?.resolve().ok()?;
        Some(ProgramText { file: "the reference".into(), text })
    })
}

pub fn check(app: App) -> impl IntoView {
    let starts = move || app.run().not_started.read().is_none();
    let query = app.live_query(move || starts().then(|| CheckProgram { against: reference(app) }));
    let diagnosis = Memo::new(move |_| query.fresh());
    let shown = move || {
        let Diagnosis { findings, notes } = Diagnosis::clone(&*diagnosis.get()?);
        let scope = match (app.debug().against.get(), reference(app)) {
            (None, None) => {
                Some("Whether its results are right was not checked. For that, pick a program under Against.")
            }
            (None, Some(_)) => Some("The other program is the exercise's reference."),
            (Some(_), _) => None,
        };
        let notes: Vec<String> = notes.into_iter().chain(scope.map(String::from)).collect();
        Some(view! {
            {findings.is_empty().then(|| view! { <p class="sound">"Nothing wrong was found."</p> })}
            {findings.iter().map(|one| finding(app, one.clone())).collect_view()}
            {(!findings.is_empty()).then(|| shrink_controls(app, findings))}
            {notes.into_iter().map(|note| view! { <p class="note">{note}</p> }).collect_view()}
        })
    };
    // The graph that was open before a smallest one took its place.
    let whole = Memo::new(move |earlier: Option<&GraphChoice>| {
        let graph = app.scenario().get().graph;
        earlier.filter(|_| graph.name == SMALLEST).cloned().unwrap_or(graph)
    });
    view! {
        {against(app)}
        {query_status(query.status, move || app.debug().panel.set(None))}
        {move || app.run().not_started.get().map(|error| problem(&error))}
        {shown}
        <Show when=move || whole.get() != app.scenario().read().graph>
            <button class="link" on:click=move |_| app.swap_graph(whole.get_untracked())>"← Back to the whole graph"</button>
        </Show>
    }
}

fn finding(app: App, finding: Finding) -> impl IntoView {
    let Finding { kind, vertex, superstep, line, vertices, text, cycle } = finding;
    // The first time round a cycle is the same as the last, and nearer to its cause.
    let superstep = superstep.map(|at| {
        cycle.filter(|cycle| at >= cycle.from).map_or(at, |cycle| cycle.from + (at - cycle.from) % cycle.period)
    });
    let label = line.map_or("Show".to_owned(), |line| format!("Show line {line}"));
    let has_no_place = vertex.is_none() && superstep.is_none() && line.is_none();
    let show = move |_| {
        app.show_call(vertex.as_ref(), superstep, line);
        let text = format!("{}: {}", finding_title(kind), counted(vertices.len(), "vertex"));
        app.debug().highlight.set((!vertices.is_empty()).then(|| Highlight::on(&vertices, text)));
    };
    view! {
        <article class="finding">
            <h3>{finding_title(kind)}</h3>
            <p>{with_code(&text)} " " <button class="link" hidden=has_no_place on:click=show>{label}</button></p>
        </article>
    }
}

pub fn open_smallest(app: App, smallest: &Smallest) {
    match smallest.graph().and_then(|graph| Ok((Sketch::from_graph(&graph)?, graph))) {
        Ok((sketch, graph)) => {
            app.change(|scenario| {
                scenario.params.retain(|(name, value)| name != "source" || matches!(graph.find(value), Ok(Some(_))))
            });
            app.swap_graph(GraphChoice::drawing(SMALLEST, sketch));
        }
        Err(error) => app.notice().set(Some(error)),
    }
}

fn shrink_controls(app: App, findings: Vec<Finding>) -> impl IntoView {
    let wanted = RwSignal::new(false);
    let query = app.live_query(move || {
        wanted.get().then(|| ShrinkGraph { findings: findings.clone(), against: untrack(|| reference(app)) })
    });
    let found = move |smallest: Arc<Smallest>| {
        let text = smallest.text.clone();
        let open = move |_| open_smallest(app, &smallest);
        view! { <p>{text}</p> <div class="actions"><button on:click=open>"Open the smallest graph"</button></div> }
    };
    view! {
        <div class="actions" hidden=move || wanted.get() || app.scenario().read().graph.name == SMALLEST>
            <button on:click=move |_| wanted.set(true)>"Shrink the graph"</button>
        </div>
        {query_status(query.status, move || wanted.set(false))}
        {move || query.answer.get().map(found)}
    }
}
