//! The calls that were open when a program failed, each with its line and its variables.

use leptos::prelude::*;
use superstep_wire::{TracebackFrame, counted};

pub fn traceback<F: Fn(usize) + Copy + 'static>(frames: &[TracebackFrame], go_to_line: F) -> impl IntoView + use<F> {
    let frame = |TracebackFrame { function, line, source, locals, skipped, .. }: &TracebackFrame| {
        let local = |(name, value): &(String, String)| view! { <dt>{name.clone()}</dt> <dd>{value.clone()}</dd> };
        let line = *line;
        view! {
            {(*skipped > 0).then(|| view! { <li class="note">{counted(*skipped, "more call")}</li> })}
            <li>
                <p><button class="link" on:click=move |_| go_to_line(line)>"Line " {line}</button> ", in " <b>{function.clone()}</b></p>
                <pre>{source.clone()}</pre>
                {(!locals.is_empty()).then(|| view! { <dl>{locals.iter().map(local).collect_view()}</dl> })}
            </li>
        }
    };
    (!frames.is_empty()).then(|| {
        view! {
            <section class="traceback" aria-label="Traceback">
                <h2>"Traceback" {(frames.len() > 1).then_some(" · most recent call last")}</h2>
                <ol>{frames.iter().map(frame).collect_view()}</ol>
            </section>
        }
    })
}
