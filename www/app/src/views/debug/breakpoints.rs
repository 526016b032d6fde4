//! Breakpoints, running to their next hit either way, and using one as a filter.

use leptos::prelude::*;
use superstep_wire::query::SeekHit;
use superstep_wire::{Breakpoint, abridged};
use web_sys::SubmitEvent;

use crate::state::{App, Highlight};
use crate::views::parts::{problem, query_status, with_code};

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
            </li>
        }
    };
    view! {
        <ul class="breakpoints">{move || debug.breakpoints.get().into_iter().map(row).collect_view()}</ul>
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

fn hit_buttons(app: App) -> impl IntoView {
    let shown = RwSignal::new(Ok(String::new()));
    let query = app.manual_query(move |SeekHit { breakpoints, forwards, .. }, outcome| {
        shown.set(outcome.map(|hit| match &*hit {
            Some(hit) => {
                let line = if let [Breakpoint::Line(line)] = breakpoints[..] { Some(line) } else { None };
                app.show_call(hit.first.as_ref(), Some(hit.superstep), line);
                hit.text.clone()
            }
            None => format!("No {} superstep has a hit.", if forwards { "later" } else { "earlier" }),
        }));
    });
    Effect::watch(move || app.scenario().track(), move |(), _, _| shown.set(Ok(String::new())), false);
    let seek = move |forwards: bool| {
        let (breakpoints, from) = untrack(|| (app.debug().breakpoints.get(), app.playback().target.get().superstep()));
        query.start(SeekHit { breakpoints, from, forwards });
    };
    let outcome = move || match shown.get() {
        Ok(text) => view! { <p>{with_code(&text)}</p> }.into_any(),
        Err(error) => problem(&error).into_any(),
    };
    view! {
        <div class="actions">
            <button on:click=move |_| seek(false)>"Previous hit"</button>
            <button on:click=move |_| seek(true)>"Next hit"</button>
        </div>
        {query_status(query.status, move || query.cancel())}
        <div aria-live="polite">{outcome}</div>
    }
}
