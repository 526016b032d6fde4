//! Breakpoints, their hits in this superstep, running to the next hit either way, and using one as a filter.

use leptos::prelude::*;
use superstep_wire::{Breakpoint, BreakpointOutcome, abridged};
use web_sys::SubmitEvent;

use crate::state::{App, Highlight, HitSearch};
use crate::views::parts::{query_status, with_code};

fn title(app: App, breakpoint: &Breakpoint) -> String {
    match breakpoint {
        Breakpoint::Line(line) => format!("Line {line}"),
        Breakpoint::Changes(slot) => format!("{} changes", abridged(&app.run().title(*slot), 20)),
        Breakpoint::Condition(text) => format!("`{text}`"),
    }
}

pub fn breakpoints(app: App) -> impl IntoView {
    let (debug, typed) = (app.debug(), RwSignal::new(String::new()));
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let text = typed.get_untracked().trim().to_owned();
        let breakpoint = text.parse().map_or(Breakpoint::Condition(text.clone()), Breakpoint::Line);
        if !text.is_empty() && !debug.breakpoints.read_untracked().contains(&breakpoint) {
            debug.toggle_breakpoint(breakpoint);
        }
        typed.set(String::new());
    };
    let row = move |breakpoint: Breakpoint| {
        let (title, own) = (title(app, &breakpoint), StoredValue::new(breakpoint));
        let filters = move || debug.highlight.get() == Some(Highlight::Matching(own.get_value()));
        let remove = move |_| {
            if untrack(filters) {
                debug.highlight.set(None);
            }
            debug.toggle_breakpoint(own.get_value());
        };
        view! {
            <li>
                <span>{with_code(&title)}</span>
                <button class="small" aria-pressed=move || filters().to_string() title="Show only the vertices that meet it" on:click=move |_| debug.toggle_filter(own.get_value())>"Filter"</button>
                <button class="close" aria-label=format!("Remove {title}") on:click=remove />
                {move || outcome(app, &own.get_value())}
            </li>
        }
    };
    view! {
        <ul class="breakpoints" aria-live="polite">{move || debug.breakpoints.get().into_iter().map(row).collect_view()}</ul>
        <form class="field" on:submit=add>
            <input type="search" aria-label="Condition" placeholder="vertex.value > 5" spellcheck="false" autocomplete="off" bind:value=typed />
            <button>"Add"</button>
        </form>
        <Show
            when=move || !debug.breakpoints.read().is_empty()
            fallback=|| view! {
                <p class="note">{with_code("A condition sees `vertex`, its `messages`, its `old` value, and whether it `ran` and is `halted`. For a line, click its number.")}</p>
            }
        >
            {hit_buttons(app)}
        </Show>
    }
}

/// Its hit in this superstep, or why it cannot hit.
fn outcome(app: App, breakpoint: &Breakpoint) -> Option<AnyView> {
    let hits = app.debug().hits;
    let reason = |text: &str| view! { <p class="doubt">{with_code(text)}</p> }.into_any();
    if let Some((_, text)) = hits.unreachable.read().iter().find(|(other, _)| other == breakpoint) {
        return Some(reason(text));
    }
    let report = hits.current.answer.get()?;
    match report.outcomes.iter().find(|(other, _)| other == breakpoint)?.1.clone() {
        BreakpointOutcome::Miss => None,
        BreakpointOutcome::CannotHit(text) => Some(reason(&text)),
        BreakpointOutcome::Hit(hit) => {
            let (text, superstep) = (hit.text.clone(), report.superstep);
            let step = move |_| {
                app.stop_at(superstep, &hit);
                app.debug().stepping.set(true);
            };
            Some(
                view! { <p>{with_code(&text)} " " <button class="link" on:click=step>"Step from here"</button></p> }
                    .into_any(),
            )
        }
    }
}

fn hit_buttons(app: App) -> impl IntoView {
    let hits = app.debug().hits;
    let seek = move |search| move |_| _ = untrack(|| app.seek_hit(search));
    let missed = move |search| {
        let way = if search == HitSearch::Previous { "earlier" } else { "later" };
        view! { <p>{format!("No {way} {} has a hit.", app.unit())}</p> }
    };
    view! {
        <div class="actions">
            <button on:click=seek(HitSearch::Previous)>"Previous hit"</button>
            <button on:click=seek(HitSearch::Next)>"Next hit"</button>
        </div>
        {query_status(hits.found.status, move || hits.search.set(None))}
        <div aria-live="polite">
            {move || hits.missed.get().map(missed)}
            {move || hits.current.status.error.get().map(|error| view! { <p class="doubt">{format!("No hits can be shown: {}.", error.fault().message)}</p> })}
        </div>
    }
}
