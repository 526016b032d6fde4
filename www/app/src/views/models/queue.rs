//! Under `async`, the scheduled vertices. They stand where the lanes would.

use leptos::prelude::*;
use superstep_wire::{QueueOrder, abridged, counted, grouped};

use crate::state::{App, Beat};

pub fn queue(app: App) -> impl IntoView {
    let shown = move || {
        let (frame, beat) = (app.run().frame.get()?, app.playback().shown.get().beat());
        let is_over = beat == Some(Beat::Barrier);
        let ((slots, count), earlier) = (&frame.queue[usize::from(is_over)], &frame.queue[0].0);
        let chip = |(place, &vertex): (usize, &u32)| {
            let is_new = is_over
                && (frame.locked.first() == Some(&vertex)
                    || earlier.len() == frame.queue[0].1 && !earlier.contains(&vertex));
            view! { <li><button class:first=place == 0 class:new=is_new on:click=move |_| app.select(vertex)>{abridged(&app.run().title(vertex), 8)}</button></li> }
        };
        let order = match app.scenario().read().options.order {
            QueueOrder::Fifo => "first in, first out",
            _ => "in random order",
        };
        Some(view! {
            <div class="heading"><h2>"Queue · " {counted(*count, "vertex")}</h2> <span class="note">{order}</span></div>
            <ol class="queue">
                {slots.iter().enumerate().map(chip).collect_view()}
                {(*count > slots.len()).then(|| view! { <li class="note">{format!("and {} more", grouped(count - slots.len()))}</li> })}
                {(*count == 0).then(|| view! { <li class="note">"Nothing is scheduled."</li> })}
            </ol>
        })
    };
    view! { <section class="why-cost" aria-label="Queue">{shown}</section> }
}
