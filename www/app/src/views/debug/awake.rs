//! Why the selected vertex ran, or why it did not.

use leptos::prelude::*;
use superstep_wire::{AwakeReason, Inquiry, NeighborAction, grouped};

use crate::state::App;
use crate::views::parts::waiting;

pub fn awake(app: App, wanted: RwSignal<bool>) -> impl IntoView {
    let asking = app.ask::<AwakeReason>(move || {
        let superstep = app.playback.shown.get().superstep().unwrap_or(0);
        Some(Inquiry::Awake { vertex: app.gaze.selected.get()?, superstep }).filter(|_| wanted.get())
    });
    let told = move || {
        let AwakeReason { vertex, superstep, text, last_call, line, others, all_others, .. } =
            AwakeReason::clone(&*asking.answer.get()?);
        let (before, more) = (superstep.checked_sub(1), all_others - others.len());

        let show = move |_| app.show_call(Some(&vertex), last_call, line);
        let deed = |NeighborAction { vertex, line, text, .. }: NeighborAction| {
            view! { <li>{text} " " <button class="link" on:click=move |_| app.show_call(Some(&vertex), before, line)>"Show"</button></li> }
        };
        Some(view! {
            <p>{text} " " {line.map(|_| view! { <button class="link" on:click=show>"Show"</button> })}</p>
            <ul class="causes">
                {others.into_iter().map(deed).collect_view()}
                {(more > 0).then(|| view! { <li class="note">{format!("and {} more", grouped(more))}</li> })}
            </ul>
        })
    };
    view! { <div class="answer" hidden=move || !wanted.get()>{waiting(asking.mailbox, move || wanted.set(false))} {told}</div> }
}
