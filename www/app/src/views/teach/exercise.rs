//! A program to write or to mend, and its mark.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scenario::{Exercise, GraphSpec};
use superstep_wire::query::MarkProgram;
use superstep_wire::{Error, Mark, MarkedGraph, ProgramText, Value, abridged, counted};

use crate::state::App;
use crate::views::debug::{finding_title, open_smallest};
use crate::views::parts::{problem, query_status, with_code};

/// The rules that are not the usual ones, as a sentence.
fn rules(exercise: &Exercise) -> String {
    let (budget, number) = (exercise.budget.unwrap_or_default(), |number| Value::Float(number).brief(12));
    let rules = [
        (exercise.compare.as_deref() == Some("groups")).then(|| "Only the groups count, and not their names.".into()),
        exercise.tolerance.map(|share| format!("Numbers may be off by a share of {share:e}.")),
        exercise.verify.as_ref().map(|_| "Any valid result passes.".into()),
        budget.supersteps.map(|most| format!("At most {} × the reference's supersteps.", number(most))),
        budget.cost.map(|most| format!("At most {} × the reference's cost in words.", number(most))),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn task(app: App) -> impl IntoView {
    let (exercise, set) = (app.teaching().exercise, Memo::new(move |_| app.exercise_as_set()));
    let outcome = RwSignal::new(None::<(ProgramText, Result<Arc<Mark>, Error>)>);
    let query = app.manual_query::<MarkProgram>(move |query, mark| {
        mark.iter().for_each(|mark| app.post_mark(mark, &query.program));
        outcome.set(Some((query.program, mark)));
    });
    Effect::watch(move || set.track(), move |(), _, _| outcome.set(None), false);
    let text = Memo::new(move |_| app.scenario().read().program.text.clone());
    let mark = move |_| {
        let Some(set) = set.get_untracked() else { return };
        query.start(MarkProgram { program: app.scenario().get_untracked().program, exercise: set.write() });
    };
    let shown = move || {
        Some(match outcome.get()? {
            (marked, _) if marked.text != text.get() => {
                view! { <p class="note">"The program has changed, so mark it again."</p> }.into_any()
            }
            (_, Ok(mark)) => marks(app, &mark).into_any(),
            (_, Err(error)) => problem(&error).into_any(),
        })
    };
    let is_edited = move || set.get().and_then(|set| set.program.resolve().ok()).is_some_and(|it| it.1 != text.get());
    let has_left = move || {
        let (Some(set), open) = (set.get(), app.scenario_file()) else { return false };
        let name = |graph: GraphSpec| match graph {
            GraphSpec::Named(name) => name,
            GraphSpec::Written(graph) if graph.name.is_empty() => "Graph".to_owned(),
            GraphSpec::Written(graph) => graph.name,
        };
        name(set.graph()) != name(open.graph()) || set.params() != open.params() || set.options() != open.options()
    };
    view! {
        <p class="prompt">{move || exercise.get().map(|exercise| exercise.prompt)}</p>
        <p class="note">{move || exercise.get().map(|exercise| rules(&exercise))}</p>
        <div class="actions"><button class="strong" on:click=mark>"Mark my program"</button></div>
        {query_status(query.status, move || query.cancel())}
        <p hidden=move || !has_left()>
            <button class="link" on:click=move |_| app.open_exercise_graph(0)>"← Back to the exercise's graph and settings"</button>
        </p>
        <div aria-live="polite">{shown}</div>
        <div class="actions">
            <button class="small" hidden=move || !is_edited() on:click=move |_| app.restore_starting_text()>"Restore the starting text"</button>
            <button class="small" hidden=app.is_embedded() on:click=move |_| app.close_exercise()>"Leave the exercise"</button>
        </div>
    }
}

fn marks(app: App, mark: &Mark) -> impl IntoView + use<> {
    let row = |MarkedGraph { name, finding }: &MarkedGraph| {
        view! {
            <li title=finding.as_ref().map(|finding| finding.text.clone())>
                <span data-mark=if finding.is_some() { "wrong" } else { "right" }>{abridged(name, 26)}</span>
                <span class="note">{finding.as_ref().map(|finding| finding_title(finding.kind))}</span>
            </li>
        }
    };
    let failure = mark.first_failure().map(|(nth, finding)| {
        let smallest = mark.smallest.clone();
        let size = smallest.as_ref().map(|smallest| {
            let (vertices, edges) = (counted(smallest.vertices.len(), "vertex"), counted(smallest.edges.len(), "edge"));
            format!("It goes wrong on just {vertices} and {edges}. ")
        });
        let label = if smallest.is_some() { "Open the counterexample" } else { "Open that case" };
        let open = move |_| {
            app.open_exercise_graph(nth);
            smallest.iter().for_each(|smallest| open_smallest(app, smallest));
        };
        view! {
            <p>"On " {abridged(&mark.graphs[nth].name, 26)} ": " {with_code(&finding.text)}</p>
            <p>{size} <button class="link" on:click=open>{label}</button></p>
        }
    });
    let verdict = format!("Your program is right on {} of {}.", mark.passed(), counted(mark.graphs.len(), "graph"));
    view! {
        <p class=if mark.is_full() { "sound" } else { "unsound" }>{verdict}</p>
        {failure}
        <ul class="rows" tabindex="0">{mark.graphs.iter().map(row).collect_view()}</ul>
    }
}
