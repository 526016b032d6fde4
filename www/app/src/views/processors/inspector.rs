//! One processor in one superstep: where it stands, its locals, its memory, and who wrote a cell of it.

use leptos::prelude::*;
use superstep_wire::query::FindWriter;
use superstep_wire::{CellWriter, Inspection, ListView, Place, ProcessorDetails, TracebackFrame, Value};

use crate::state::{App, Beat};
use crate::views::inspector::message_list;
use crate::views::parts::{query_status, with_code};

pub fn inspector(app: App) -> impl IntoView {
    let inspection = move || app.run().inspection.get().filter(|it| Some(it.vertex) == app.display().selected.get());
    let (stepping, beat) = (app.debug().stepping, Memo::new(move |_| app.playback().shown.get().beat()));
    let title = move || {
        let Inspection { name, superstep, .. } = &*inspection()?;
        Some(format!("Processor {name} · {}", superstep.map_or("start".to_owned(), |it| format!("superstep {it}"))))
    };
    view! {
        <section aria-label="Inspector">
            <div class="heading">
                <h2>{title}</h2>
                <button class="close" aria-label="Close the inspector" on:click=move |_| app.display().selected.set(None) />
            </div>
            {move || inspection().map(|inspection| outcome(app, &inspection))}
            <div class="actions">
                <button aria-pressed=move || stepping.get().to_string() on:click=move |_| stepping.update(|on| *on = !*on)>"Step through code"</button>
            </div>
            {writer(app)}
            {move || inspection().map(|inspection| details(app, &inspection, beat.get()))}
        </section>
    }
}

fn outcome(app: App, inspection: &Inspection) -> impl IntoView + use<> {
    let frame = app.run().frame.get();
    let place = frame.and_then(|it| Some(it.processors.as_ref()?.processors.get(inspection.vertex as usize)?.place));
    let text = match place.unwrap_or_default() {
        Place::Start => "Is about to call `main`.".to_owned(),
        Place::Waits(line) => format!("Runs up to the `sync()` on line {line}."),
        Place::Returned(line) | Place::Failed(line) => format!("Returns this from `main`, on line {line}."),
    };
    let value = matches!(place, Some(Place::Returned(_))).then(|| inspection.after.clone());
    view! {
        {value.map(|(brief, exact)| view! { <p class="value" class:long={brief.len() > 16} title=exact>{brief.clone()}</p> })}
        <p>{with_code(&text)}</p>
    }
}

fn writer(app: App) -> impl IntoView {
    let (cell, shown) = (app.display().selected_cell, app.playback().shown);
    let query = app.live_query(move || {
        let (pid, superstep) = (app.display().selected.get()?, shown.get().superstep()?);
        Some(FindWriter { pid, cell: cell.get()?, superstep, after_barrier: shown.get().beat() == Some(Beat::Barrier) })
    });
    let answer = move || {
        let CellWriter { pid, superstep, line, text } = CellWriter::clone(&*query.answer.get()?);
        let show = move |_| {
            app.show_call(None, Some(superstep), Some(line));
            app.select(pid);
        };
        Some(view! { <p>{text} " " <button class="link" on:click=show>"Go there"</button></p> })
    };
    view! {
        <div class="writer" aria-live="polite" hidden=move || cell.read().is_none() || shown.get().superstep().is_none()>
            <h2>"Who wrote " <span class="name">{move || cell.get().map(|cell| cell.to_string())}</span></h2>
            {query_status(query.status, move || cell.set(None))}
            {answer}
        </div>
    }
}

fn details(app: App, inspection: &Inspection, beat: Option<Beat>) -> impl IntoView + use<> {
    let (ProcessorDetails { calls, lists }, has_landed) =
        (inspection.processor.clone().unwrap_or_default(), beat == Some(Beat::Barrier));
    let call = |TracebackFrame { function, line, locals, .. }: &TracebackFrame| {
        let local = |(name, value): &(String, String)| view! { <dt>{name.clone()}</dt> <dd>{value.clone()}</dd> };
        view! {
            <h2>"Locals of " <span class="name">{function.clone()}</span> {format!(" · line {line}")}</h2>
            <dl class="locals">{locals.iter().map(local).collect_view()}</dl>
        }
    };
    let registered: Vec<_> =
        lists.iter().filter(|list| list.is_registered).map(|it| list(app, it, has_landed)).collect();
    view! {
        {(!registered.is_empty()).then(|| view! { <h2>"Memory"</h2> {registered} <p class="note">"Click a cell to ask who wrote it."</p> })}
        {(!inspection.log.is_empty()).then(|| view! { <h2>"Printed"</h2> <pre class="log">{inspection.log.join("\n")}</pre> })}
        {calls[usize::from(has_landed)].iter().rev().map(call).collect_view()}
        {message_list(app, "Sends", "to", &inspection.sent)}
        {message_list(app, "Receives", "from", &inspection.read)}
    }
}

fn list(app: App, list: &ListView, has_landed: bool) -> impl IntoView + use<> {
    let chosen = app.display().selected_cell;
    let cell = |(nth, values): (usize, &[Value; 2])| {
        let (own, value) = (StoredValue::new(list.cell(nth)), &values[usize::from(has_landed)]);
        let name = list.cell(nth).map(|cell| format!("{cell} = {value}"));
        let is_chosen = move || (*chosen.read() == *own.read_value()).to_string();
        view! {
            <button class:landed=has_landed && list.landed[nth] aria-label=name.clone() title=name aria-pressed=is_chosen on:click=move |_| chosen.set(own.get_value())>
                {if *value == Value::None { "·".to_owned() } else { value.brief(12) }}
            </button>
        }
    };
    let columns =
        list.columns.map(|columns| format!("display: grid; grid-template-columns: repeat({columns}, max-content)"));
    view! {
        <div class="memory" role="group" aria-label=list.name.clone()>
            <code>{list.name.clone()}</code>
            <div style=columns>{list.cells.iter().enumerate().map(cell).collect_view()} {list.is_cut.then_some("…")}</div>
        </div>
    }
}
