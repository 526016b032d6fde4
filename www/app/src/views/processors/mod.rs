//! What the page shows beside the picture of a processor program.

mod inspector;
mod words;

use leptos::prelude::*;
use superstep_wire::{Place, processor_list};

pub use self::inspector::inspector;
use crate::narration::capital;
use crate::state::App;

/// The table of words, and where each processor stands.
pub fn overview(app: App) -> impl IntoView {
    let place = move |(place, pids): (Place, Vec<u32>)| {
        let first = pids[0];
        view! {
            <li>
                <button class="link" on:click=move |_| app.select(first)>{capital(&processor_list(&pids))}</button>
                <span>{place.text()}</span>
            </li>
        }
    };
    let places = move || Some(app.processor_step()?.0.places().into_iter().map(place).collect_view());
    view! {
        <Show when=move || app.has_processors()>
            {words::table(app)}
            <section aria-label="Where they stand" hidden=move || app.display().selected.read().is_some()>
                <h2>"Where they stand"</h2>
                <ul class="rows">{places}</ul>
            </section>
        </Show>
    }
}

pub fn legend() -> impl IntoView {
    let marks = [("work", "work"), ("idle", "idle"), ("put", "put"), ("get", "get"), ("send", "send")];
    view! {
        <ul class="legend processors" aria-label="Legend">
            {marks.map(|(class, text)| view! { <li><i class=class /> {text}</li> })}
            <li><i class="crossing" /> "data has landed"</li>
        </ul>
    }
}
