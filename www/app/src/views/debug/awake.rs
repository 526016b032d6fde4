//! Why the selected vertex ran, or why it did not.

use leptos::prelude::*;
use superstep_wire::query::ExplainWaking;
use superstep_wire::{AwakeReason, NeighborAction, grouped};

use crate::state::App;
use crate::views::parts::query_status;

pub fn awake(app: App, wanted: RwSignal<bool>) -> impl IntoView {
    let query = app.live_query(move || {
        let superstep = app.playback().shown.get().superstep().unwrap_or(0);
        Some(ExplainWaking { vertex: app.display().selected.get()?, superstep }).filter(|_| wanted.get())
    });
    let shown = move || {
        let AwakeReason { vertex, superstep, text, last_call, line, others, all_others, .. } =
            AwakeReason::clone(&*query.answer.get()?);
        let (before, more) = (superstep.checked_sub(1), all_others - others.len());

        let show = move |_| app.show_call(Some(&vertex), last_call, line);
        let action = |NeighborAction { vertex, line, text, .. }: NeighborAction| {
            view! { <li>{text} " " <button class="link" on:click=move |_| app.show_call(Some(&vertex), before, line)>"Show"</button></li> }
        };
        Some(view! {
            <p>{text} " " {line.map(|_| view! { <button class="link" on:click=show>"Show"</button> })}</p>
            <ul class="causes">
                {others.into_iter().map(action).collect_view()}
                {(more > 0).then(|| view! { <li class="note">{format!("and {} more", grouped(more))}</li> })}
            </ul>
        })
    };
    view! { <div class="answer" hidden=move || !wanted.get()>{query_status(query.status, move || wanted.set(false))} {shown}</div> }
}
