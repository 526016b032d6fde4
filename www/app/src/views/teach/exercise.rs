//! A program to write or to mend, marked against a reference, and the form in which a teacher sets one.

use leptos::prelude::*;
use superstep_scenario::Exercise;
use superstep_wire::query::MarkProgram;
use superstep_wire::{Finding, Marking, ProgramText, Smallest, abridged, counted};

use crate::state::{App, Position, position_in, spec_of};
use crate::views::debug::{finding_title, open_smallest, programs};
use crate::views::parts::{problem, query_status, select_field, with_code};
use crate::views::share::{full_scenario, link_and_file};

const USUAL_GRAPHS: &str = "detour line:8 star:7 random:40,weighted random:30,directed,weighted,seed=2";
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

pub fn composer(app: App) -> impl IntoView {
    let (prompt, graphs, reference) =
        (RwSignal::new(String::new()), RwSignal::new(USUAL_GRAPHS.to_owned()), RwSignal::new(None));
    let references = Signal::derive(move || {
        let titled = programs(app).into_iter().map(|program| (Some(program.clone()), program.file));
        [(None, "none: predict what comes".to_owned())].into_iter().chain(titled).collect()
    });
    let (saved, waiting) = full_scenario(app, move |saved| {
        let graphs = reference
            .read()
            .iter()
            .flat_map(|_| graphs.get().split_whitespace().map(str::to_owned).collect::<Vec<_>>())
            .collect();
        saved.exercise = Some(Exercise { prompt: prompt.get(), reference: reference.get().map(spec_of), graphs });
        // A program is marked from its start.
        if reference.read().is_some() && position_in(saved) != Position::START {
            saved.superstep = None;
        }
    });
    view! {
        <p class="note">"Students get the scenario as it is now, with the text that is in the editor."</p>
        <label class="block"><span>"What to do"</span> <textarea rows="3" class="prose" bind:value=prompt /></label>
        {select_field("Reference", references, reference.into(), move |program| reference.set(program))}
        <Show when=move || reference.read().is_some()>
            <label class="block"><span>"Mark on this graph, and on"</span> <textarea rows="2" spellcheck="false" bind:value=graphs /></label>
            <p class="note">"The reference travels in the link, so it is no secret."</p>
        </Show>
        {waiting}
        {move || saved.get().map(|saved| link_and_file(&saved, "exercise"))}
    }
}
