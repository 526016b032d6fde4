//! One vertex in one superstep: what it read, what it sent, and what became of it.

use leptos::prelude::*;
use superstep_scenario::CATALOGUE;
use superstep_wire::{Breakpoint, InspectedMessage, Inspection, Marks, Model, abridged, counted, grouped, listed};

use super::debug::awake;
use super::processors;
use crate::narration::capital;
use crate::state::{App, Beat, Panel, Position, ProgramOrigin};

fn is_inspecting(app: App) -> bool {
    !app.awaits_answer()
        && app.run().inspection.read().is_some()
        && app.display().selected.read().is_some()
        && !app.debug().is_on(Panel::Edit)
}

pub fn inspector(app: App) -> impl IntoView {
    let inspection = move || app.run().inspection.get().filter(|_| app.display().selected.read().is_some());
    let (is_open, asks_awake) = (Memo::new(move |_| is_inspecting(app)), RwSignal::new(false));
    view! {
        <Show when=move || is_open.get() && app.has_processors()>{processors::inspector(app)}</Show>
        <Show when=move || is_open.get() && !app.has_processors()>
            <section aria-label="Inspector">
                {move || inspection().map(|inspection| outcome(app, &inspection))}
                {questions(app, asks_awake)}
                {awake(app, asks_awake)}
                {move || inspection().map(|inspection| details(app, &inspection))}
            </section>
        </Show>
    }
}

fn questions(app: App, asks_awake: RwSignal<bool>) -> impl IntoView {
    let (debug, selected) = (app.debug(), app.display().selected);
    let why = move |_| {
        _ = selected
            .get_untracked()
            .map(|vertex| debug.ask_why(vertex, app.playback().shown.get_untracked().superstep()))
    };
    let slept =
        move || app.run().inspection.get().is_some_and(|it| it.superstep.is_some() && !it.marks.has(Marks::RAN));
    let watch = move || selected.get().map(Breakpoint::Changes);
    let is_watched = move || watch().is_some_and(|watch| debug.breakpoints.read().contains(&watch));
    view! {
        <div class="actions">
            <button on:click=why>"Why this value?"</button>
            <button aria-pressed=move || asks_awake.get().to_string() on:click=move |_| asks_awake.update(|on| *on = !*on)>
                {move || if slept() { "Why asleep?" } else { "Why awake?" }}
            </button>
            <button aria-pressed=move || debug.stepping.get().to_string() on:click=move |_| debug.stepping.update(|on| *on = !*on)>"Step through code"</button>
            <button title="Set a breakpoint on its changing" aria-pressed=move || is_watched().to_string() on:click=move |_| _ = untrack(watch).map(|watch| debug.toggle_breakpoint(watch))>"Watch"</button>
        </div>
    }
}

pub fn overview(app: App) -> impl IntoView {
    let further = move |name: &str| match app.model() {
        Model::Gas => Some((Panel::Schedules, "Run it under both schedules")),
        Model::Graphx => Some((Panel::Cuts, "See the vertex cut that GraphX would make")),
        _ => name
            .contains("pagerank")
            .then_some((Panel::Dialects, "Other numbers in Spark or LDBC? Compare the dialects")),
    };
    let link = move |(panel, text): (Panel, &'static str)| view! { <p><button class="link" on:click=move |_| app.debug().panel.set(Some(panel))>{text}</button></p> };
    let watch = move || {
        let text = app.origin().get().entry().map(|entry| view! { <h2>"What to watch"</h2> <p>{entry.watch}</p> });
        view! { {text} {further(&app.scenario().read().program.file).map(link)} }
    };
    let is_hidden =
        move || is_inspecting(app) || app.debug().panel.read().is_some() || app.teaching().name.read().is_some();
    let (subject, hint) = (
        move || app.subject(),
        move || match app.has_processors() {
            true => "Click a lane for its locals and its log, or a cell to ask who wrote it.",
            false => "Click one to see what it read, what it sent, and why it ran.",
        },
    );
    let open_processors = move |_| {
        let index = CATALOGUE.iter().position(|entry| entry.name == "bsp-inner-product");
        index.into_iter().for_each(|index| app.choose_program(ProgramOrigin::Catalogue(index)));
    };
    view! {
        <section class="overview" hidden=is_hidden>
            {watch}
            <h2>{move || capital(subject())}</h2>
            <p class="note">{hint}</p>
            <Show when=move || app.origin().get() == ProgramOrigin::FIRST && !app.is_embedded()>
                <h2>"No graph"</h2>
                <p><button class="link" on:click=open_processors>"Classic BSP: processors, put, get and sync"</button></p>
            </Show>
        </section>
    }
}

fn describe_call(app: App, Inspection { marks, read: (read, count), superstep, .. }: &Inspection) -> String {
    if let Some(call) = app.run().captured() {
        match (marks.has(Marks::ACTIVE) || marks.has(Marks::RAN), superstep) {
            (false, _) => return "Its state is not part of this replay.".into(),
            (true, None) => return format!("Is as superstep {} of the larger run found it.", call.superstep),
            (true, Some(_)) => {}
        }
    }
    match (app.model(), superstep, marks.has(Marks::RAN)) {
        (Model::Pregel | Model::Processors, ..) => {}
        (_, None, _) => return "Runs at first, as every vertex does.".into(),
        (Model::Gas, _, ran) => {
            let next =
                if marks.has(Marks::ACTIVE) { "Is scheduled afterwards." } else { "Is not scheduled afterwards." };
            return format!("{} {next}", if ran { "Gathered, applied and scattered." } else { "Did not run." });
        }
        (Model::Graphx, _, true) => return "Had mail, so vprog ran.".into(),
        (Model::Graphx, _, false) => return "Had no mail, so vprog did not run.".into(),
    }
    let mut senders: Vec<String> = read.iter().map(|mention| abridged(&mention.name, 16)).collect();
    senders.dedup();
    let mail = if senders.len() > 3 || *count > read.len() {
        counted(*count, "message")
    } else {
        format!("mail from {}", listed(senders))
    };
    let why = match () {
        () if !marks.has(Marks::EXISTED) && marks.has(Marks::EXISTS) => {
            return "Added at the barrier, and starts active.".into();
        }
        () if !marks.has(Marks::EXISTED) => return "Is not in the graph at this point.".into(),
        () if superstep.is_none() => return "Starts active, as every vertex does.".into(),
        () if !marks.has(Marks::RAN) => "Slept: it had voted to halt, and had no mail".to_owned(),
        () if !marks.has(Marks::WAS_ACTIVE) => format!("Woken by {mail}. Ran"),
        () if *superstep == Some(0) => "Starts active. Ran".to_owned(),
        () => "Still active. Ran".to_owned(),
    };
    let then = match () {
        () if !marks.has(Marks::EXISTS) => ", and is removed at the barrier",
        () if !marks.has(Marks::RAN) => "",
        () if marks.has(Marks::ACTIVE) => ", and did not vote to halt",
        () => ", and voted to halt",
    };
    format!("{why}{then}.")
}

pub fn message_list(
    app: App,
    title: &'static str,
    word: &'static str,
    (some, count): &(Vec<InspectedMessage>, usize),
) -> impl IntoView + use<> {
    let row = |InspectedMessage { vertex, name, worker, payload, data }: &InspectedMessage| {
        let vertex = *vertex;
        let select = move |_| app.select(vertex);
        view! {
            <li>
                <span>{word} " " <button class="link" on:click=select>{abridged(name, 24)}</button> {worker.map(|worker| format!(" · worker {worker}"))}</span>
                <b>{payload.clone()}</b>
                {(!data.is_empty()).then(|| view! { <small class="note">{data.clone()}</small> })}
            </li>
        }
    };
    let more = (*count > some.len())
        .then(|| view! { <li class="note">{format!("and {} more", grouped(count - some.len()))}</li> });
    (*count > 0).then(|| view! { <h2>{title} {(*count > 4).then(|| format!(" · {}", grouped(*count)))}</h2> <ul class="rows" tabindex="0">{some.iter().map(row).collect_view()} {more}</ul> })
}

fn outcome(app: App, inspection: &Inspection) -> impl IntoView + use<> {
    let Inspection { name, superstep, marks, before, after, .. } = inspection;
    let when = superstep.map_or("start".to_owned(), |superstep| format!("{} {superstep}", app.unit()));
    let (brief, exact) = if marks.has(Marks::EXISTS) { after } else { before }.clone();
    let long = brief.chars().count() + if marks.has(Marks::CHANGED) { before.0.chars().count() } else { 0 } > 16;
    view! {
        <div class="heading">
            <h2>"Vertex " <span class="name">{abridged(name, 40)}</span> " · " {when}</h2>
            <button class="close" aria-label="Close the inspector" on:click=move |_| app.display().selected.set(None) />
        </div>
        <p class="value" class:long=long hidden=!marks.has(Marks::EXISTED | Marks::EXISTS)>
            {marks.has(Marks::CHANGED).then(|| view! { <span>{before.0.clone()} " → "</span> })}
            {brief.clone()}
        </p>
        {(exact != brief && exact != format!("{brief}.0") && !exact.ends_with("inf")).then(|| view! { <p class="exact">{exact}</p> })}
        <p>{describe_call(app, inspection)} {inspection.worker.map(|worker| view! { " " {home(app, inspection.vertex, worker)} })}</p>
    }
}

/// The vertex's worker, which can be changed here as well as by dragging.
fn home(app: App, vertex: u32, worker: u16) -> impl IntoView {
    let workers = app
        .run()
        .info
        .get()
        .filter(|info| (vertex as usize) < info.worker_of.len())
        .map_or(worker..worker + 1, |info| 0..info.workers as u16);
    let option =
        |other: u16| view! { <option value=other selected=other == worker>{format!("On worker {other}")}</option> };
    let change = move |event| app.move_vertex(vertex, event_target_value(&event).parse().unwrap_or(worker));
    view! { <select class="note home" aria-label="Worker" on:change=change>{workers.map(option).collect_view()}</select> }
}

fn details(app: App, inspection: &Inspection) -> impl IntoView + use<> {
    let ((history, is_cut), is_gas) = (&inspection.history, app.model() == Model::Gas);
    let attribute =
        |(name, value): &(String, String)| view! { <li><span>{name.clone()}</span> <b>{value.clone()}</b></li> };
    let past = |(superstep, value): &(Option<u32>, String)| {
        let position = superstep.map_or(Position::START, |superstep| Position::at(superstep, Beat::Compute));
        let title = superstep.map_or("Its first value".to_owned(), |superstep| format!("After superstep {superstep}"));
        view! { <li><button class="link" title=title on:click=move |_| app.go(position)>{value.clone()}</button></li> }
    };
    view! {
        {message_list(app, if is_gas { "Gathered" } else { "Read" }, "from", &inspection.read)}
        {inspection.combined.clone().map(|merged| view! { <ul class="rows"><li><span>{if app.model() == Model::Pregel { "combined into" } else { "merged into" }}</span> <b>{merged}</b></li></ul> })}
        {(!inspection.triplets.is_empty()).then(|| view! { <h2>"Triplets"</h2> <ul class="rows" tabindex="0">{inspection.triplets.iter().map(|text| view! { <li>{text.clone()}</li> }).collect_view()}</ul> })}
        {message_list(app, if is_gas { "Signalled" } else { "Sent" }, "to", &inspection.sent)}
        {(inspection.sent.1 == 0 || inspection.edges.0.iter().any(|edge| !edge.data.is_empty())).then(|| message_list(app, "Edges", "to", &inspection.edges))}
        {(!inspection.data.is_empty()).then(|| view! { <h2>"Data"</h2> <ul class="rows" tabindex="0">{inspection.data.iter().map(attribute).collect_view()}</ul> })}
        {(!inspection.log.is_empty()).then(|| view! { <h2>"Printed"</h2> <pre class="log">{inspection.log.join("\n")}</pre> })}
        {(history.len() > 1).then(|| view! { <h2>"History"</h2> <ol class="history">{is_cut.then(|| view! { <li>"…"</li> })} {history.iter().map(past).collect_view()}</ol> })}
    }
}
