//! A program to write or to mend, marked against a reference.

use leptos::prelude::*;
use superstep_scenario::Exercise;
use superstep_wire::query::MarkProgram;
use superstep_wire::{Finding, Marking, ProgramText, Smallest, abridged, counted};

use crate::state::App;
use crate::views::debug::{finding_title, open_smallest};
use crate::views::parts::{problem, query_status, with_code};

/// A link could name any number.
const MOST_GRAPHS: usize = 20;

pub fn task(app: App) -> impl IntoView {
    let (exercise, outcome) = (app.teaching().exercise, RwSignal::new(None));
    let query = app.manual_query::<MarkProgram>(move |_, marking| outcome.set(Some(marking)));
    let text = Memo::new(move |_| app.scenario().read().program.text.clone());
    Effect::watch(move || text.track(), move |(), _, _| outcome.set(None), false);
    let mark = move |_| {
        let Some(Exercise { reference: Some(reference), graphs, .. }) = exercise.get_untracked() else { return };
        let Ok((_, text)) = reference.resolve() else { return };
        let (reference, graphs) =
            (ProgramText { file: "the reference".into(), text }, graphs.into_iter().take(MOST_GRAPHS).collect());
        query.start(MarkProgram { program: app.scenario().get_untracked().program, reference, graphs });
    };
    let shown = move || {
        outcome.get().map(|outcome| match outcome {
            Ok(marking) => marks(app, Marking::clone(&marking)).into_any(),
            Err(error) => problem(&error).into_any(),
        })
    };
    view! {
        <p class="prompt">{move || exercise.get().map(|exercise| exercise.prompt)}</p>
        <div class="actions"><button class="strong" on:click=mark>"Mark my program"</button></div>
        {query_status(query.status, move || query.cancel())}
        <div aria-live="polite">{shown}</div>
    }
}

fn marks(app: App, Marking { graphs, smallest }: Marking) -> impl IntoView {
    let (all, passed) = (graphs.len(), graphs.iter().filter(|(_, finding)| finding.is_none()).count());
    let first = graphs.iter().find_map(|(name, finding)| Some((name.clone(), finding.clone()?)));
    let row = |(name, finding): (String, Option<Finding>)| {
        view! { <li><span data-mark=if finding.is_some() { "wrong" } else { "right" }>{abridged(&name, 26)}</span> <span class="note">{finding.map(|finding| finding_title(finding.kind))}</span></li> }
    };
    let counterexample = move |smallest: Smallest| {
        let size = format!(
            "It goes wrong on just {} and {}.",
            counted(smallest.vertices.len(), "vertex"),
            counted(smallest.edges.len(), "edge")
        );
        view! { <p>{size} " " <button class="link" on:click=move |_| open_smallest(app, &smallest)>"Open the counterexample"</button></p> }
    };
    view! {
        <p class=if passed == all { "sound" } else { "unsound" }>{format!("Your program is right on {passed} of {}.", counted(all, "graph"))}</p>
        {smallest.map(counterexample)}
        {first.map(|(name, finding)| view! { <p>"On " {abridged(&name, 26)} ": " {with_code(&finding.text.replace("the other run", "the reference"))}</p> })}
        <ul class="rows">{graphs.into_iter().map(row).collect_view()}</ul>
    }
}
