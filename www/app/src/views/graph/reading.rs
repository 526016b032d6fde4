//! What was read from a file, and the means to read it another way.

use leptos::prelude::*;
use superstep_wire::{
    Column, Columns, ENCODINGS, GraphChoice, GraphFormat, LoadSummary, ReadOptions, Reading, Remedy, counted,
};

use crate::narration::capital;
use crate::state::{App, Panel};
use crate::views::parts::{select_field, switch};

/// `6 vertices, 9 directed edges, weights from column “km”, 1 loop`
pub fn description(app: App) -> Option<String> {
    let LoadSummary { graph, loops, repeated, notes, .. } = app.run().graph.get()?.summary.clone();
    let edges = counted(graph.edges, if graph.directed { "directed edge" } else { "undirected edge" });
    let oddities = [(loops, "loop"), (repeated, "repeated edge")].into_iter().filter(|(count, _)| *count > 0);
    let parts = [counted(graph.vertices, "vertex"), edges]
        .into_iter()
        .chain(notes)
        .chain(oddities.map(|(count, noun)| counted(count, noun)));
    Some(parts.collect::<Vec<_>>().join(", "))
}

/// The file that was refused, while there is one, or else the open graph.
fn subject(app: App) -> (GraphChoice, Option<Reading>) {
    let open = || (app.scenario().get().graph, app.run().graph.get().and_then(|graph| graph.summary.reading.clone()));
    app.refused_file().get().unwrap_or_else(open)
}

fn reread(app: App, change: impl FnOnce(&mut ReadOptions)) {
    let (mut graph, _) = untrack(|| subject(app));
    change(&mut graph.read);
    app.choose_graph(graph);
}

/// A built-in graph that is undirected has no direction to be given.
pub fn undirected_switch(app: App) -> impl IntoView {
    let is_undirected = move || app.run().graph.get().is_some_and(|graph| !graph.summary.graph.directed);
    let on = Signal::derive(move || subject(app).0.read.directed.map_or_else(is_undirected, |directed| !directed));
    let offered = move || {
        subject(app).0.file.is_some() || app.sketch().is_none() && (!on.get() || subject(app).0.read.directed.is_some())
    };
    let set = move |undirected: bool| {
        let is_file = untrack(|| subject(app)).0.file.is_some();
        reread(app, |read| read.directed = Some(!undirected).filter(|_| undirected || is_file));
    };
    view! { <Show when=offered>{switch("Undirected", on, set)}</Show> }
}

/// A button for each way to read the file anew, and a list for the encodings.
pub fn remedies(app: App, remedies: Vec<Remedy>) -> impl IntoView {
    let one = move |remedy: Remedy| match &*remedy.flag {
        "encoding" => encoding_field(app).into_any(),
        _ => {
            let title = capital(&remedy.effect);
            view! { <button class="small" on:click=move |_| reread(app, |read| read.apply(&remedy))>{title}</button> }
                .into_any()
        }
    };
    (!remedies.is_empty()).then(|| view! { <div class="actions">{remedies.into_iter().map(one).collect_view()}</div> })
}

fn encoding_field(app: App) -> impl IntoView {
    let others = ENCODINGS.map(|(label, about)| (Some(label.to_owned()), format!("{about} ({label})")));
    let choices: Vec<_> = [(None, "UTF-8".to_owned())].into_iter().chain(others).collect();
    let chosen = Signal::derive(move || subject(app).0.read.encoding);
    select_field("Encoding", choices.into(), chosen, move |label| reread(app, |read| read.encoding = label))
}

fn doubts(app: App) -> impl IntoView {
    move || {
        subject(app)
            .1
            .into_iter()
            .flat_map(|reading| reading.doubts)
            .map(|doubt| view! { <p class="doubt">{capital(&doubt.text)}</p> {remedies(app, doubt.remedies)} })
            .collect_view()
    }
}

/// Shown over the stage once a file has been read, until the user moves on.
pub fn file_summary(app: App) -> impl IntoView {
    Effect::watch(
        move || app.playback().target.get(),
        move |now, _, _| {
            now.superstep().filter(|_| app.run().reading.read().is_none()).map(|_| app.summarized_file().set(None))
        },
        false,
    );
    let graph = move || {
        app.accepted()
            .get()
            .map(|scenario| scenario.graph)
            .filter(|graph| graph.file.is_some() && graph.file == app.summarized_file().get())
    };
    let change = move |_| {
        app.debug().panel.set(Some(Panel::Reading));
        app.summarized_file().set(None);
    };
    view! {
        <Show when=move || graph().is_some() && app.refused_file().read().is_none()>
            <div class="notice">
                <div>
                    <p><b>{move || graph().map(|graph| graph.name)}</b> ": " {move || description(app)} ". " <button class="link" on:click=change>"Change…"</button></p>
                    {doubts(app)}
                </div>
                {undirected_switch(app)}
                <button class="close" aria-label="Dismiss" on:click=move |_| app.summarized_file().set(None) />
            </div>
        </Show>
    }
}

pub fn reading(app: App) -> impl IntoView {
    let reading = Memo::new(move |_| subject(app).1);
    let is_refused = move || app.refused_file().read().is_some();
    let formats: Vec<_> =
        GraphFormat::ALL.map(|format| (Some(format), capital(format.title().trim_start_matches("an ")))).into();
    let set_format = move |format| {
        reread(app, |read| {
            let old = std::mem::take(read);
            (read.format, read.directed, read.encoding, read.sheet) = (format, old.directed, old.encoding, old.sheet);
        });
    };
    let sheets = Signal::derive(move || {
        reading.get().into_iter().flat_map(|it| it.sheets).map(|name| (Some(name.clone()), name)).collect::<Vec<_>>()
    });
    let direction = move || {
        let kind = if app.run().graph.get()?.summary.graph.directed { "Directed" } else { "Undirected" };
        Some(format!("{kind}, {}.", reading.get()?.direction.phrase())).filter(|_| !is_refused())
    };
    view! {
        <p><b>{move || subject(app).0.name}</b> ": " {move || if is_refused() { Some("not read yet".into()) } else { description(app) }} ". " {direction}</p>
        {doubts(app)}
        <Show when=move || reading.read().is_some()>
            {select_field("Format", formats.clone().into(), Signal::derive(move || reading.get().map(|reading| reading.format)), set_format)}
        </Show>
        <Show when=move || sheets.read().len().gt(&1)>
            {select_field("Sheet", sheets, Signal::derive(move || reading.get()?.sheet), move |sheet| {
                reread(app, |read| read.apply(&Remedy::new("sheet", sheet.as_deref(), "")))
            })}
        </Show>
        {encoding_field(app)}
        {undirected_switch(app)}
        {switch("Merge repeated edges, drop loops", Signal::derive(move || subject(app).0.read.simple), move |on| reread(app, |read| read.simple = on))}
        <Show when=move || reading.get().is_some_and(|it| it.format.can_be_bipartite())>
            {switch("Sources and targets are numbered apart", Signal::derive(move || subject(app).0.read.bipartite), move |on| reread(app, |read| read.bipartite = on))}
        </Show>
        {move || reading.get().map(|reading| columns(app, reading))}
    }
}

fn columns(app: App, Reading { format, columns, .. }: Reading) -> impl IntoView {
    let Columns { found, header, source, target, weight } = columns;
    let read = untrack(|| subject(app)).0.read;
    let choices: Vec<_> = found.iter().map(|column| (Some(column.key.clone()), column.title.clone())).collect();
    // What the user has asked for counts, even if the file was then refused.
    let key = |asked: Option<String>, taken: Option<usize>| {
        asked.or(taken.and_then(|index| Some(found.get(index)?.key.clone())))
    };
    let (source, target, weight) = (key(read.source, source), key(read.target, target), key(read.weight, weight));
    let weights: Vec<_> = [(None, "none".to_owned())].into_iter().chain(choices.clone()).collect();
    let set_header = move |on| {
        reread(app, |read| (read.header, read.source, read.target, read.weight) = (Some(on), None, None, None))
    };
    // Picking the other end's column swaps the two.
    let set_end = {
        let ends = [source.clone(), target.clone()];
        move |end: usize, key: Option<String>| {
            let mut ends = ends.clone();
            if ends[1 - end] == key {
                ends.swap(0, 1)
            } else {
                ends[end] = key
            }
            reread(app, |read| [read.source, read.target] = ends);
        }
    };
    let set_target = set_end.clone();
    let sample =
        |Column { title, samples, .. }: &Column| view! { <dt>{title.clone()}</dt> <dd>{samples.join(", ")}</dd> };
    view! {
        {format.is_table().then(|| view! {
            {switch("First row is a header", header.into(), set_header)}
            {select_field("Source", choices.clone().into(), Signal::stored(source), move |key| set_end(0, key))}
            {select_field("Target", choices.clone().into(), Signal::stored(target), move |key| set_target(1, key))}
        })}
        {(!found.is_empty()).then(|| select_field("Weight", weights.into(), Signal::stored(weight), move |key| {
            reread(app, |read| (read.unweighted, read.weight) = (key.is_none(), key))
        }))}
        <dl class="samples">{found.iter().take(30).map(sample).collect_view()}</dl>
    }
}
