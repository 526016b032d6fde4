//! The picker of the graph: examples, generators, and its direction.

use leptos::prelude::*;
use superstep_wire::{EXAMPLES, Generator, GraphChoice, Shape, counted};

use super::reading::{description, undirected_switch};
use crate::narration::capital;
use crate::state::{App, Panel, graph_title};
use crate::store::ItemKind;
use crate::views::items::item_list;
use crate::views::parts::{close_menus, menu, number_field, select_field, switch};

pub fn graph_menu(app: App) -> impl IntoView {
    let choice = move || {
        let (scenario, graph) = (app.accepted().get()?, app.run().graph.get()?);
        if app.has_processors() && !app.run().outline.read().reads_graph {
            return Some("not used".to_owned());
        }
        Some(format!("{} · {}", graph_title(&scenario.graph), counted(graph.summary.graph.vertices, "vertex")))
    };
    let example = move |example: &'static superstep_wire::Example| {
        let choose = move |_| {
            app.choose_graph(GraphChoice::built_in(example.name));
            close_menus();
        };
        let current = move || (app.scenario().read().graph.name == example.name).to_string();
        view! { <button class="item" aria-current=current on:click=choose><b>{example.title}</b> <small>{example.about}</small></button> }
    };
    let open = move |panel| {
        app.debug().panel.set(Some(panel));
        close_menus();
    };
    let pasted = RwSignal::new(String::new());
    let read = move |_| {
        app.open_pasted(&pasted.get_untracked());
        close_menus();
    };
    let panel = view! {
        <div>
            {item_list(app, "Your graphs", &[ItemKind::Drawing, ItemKind::GraphFile])}
            <h2>"Examples"</h2>
            {EXAMPLES.iter().map(example).collect_view()}
        </div>
        <div>
            <h2>"This graph"</h2>
            <p class="note">{move || description(app)}</p>
            {undirected_switch(app)}
            <div class="actions">
                <button on:click=move |_| open(Panel::Edit)>"Edit"</button>
                <button on:click=move |_| { app.new_drawing(); close_menus(); }>"Draw a new one"</button>
                <button hidden=move || app.scenario().read().graph.file.is_none() on:click=move |_| open(Panel::Reading)>"Columns…"</button>
            </div>
            <h2>"Paste"</h2>
            <textarea rows="2" spellcheck="false" aria-label="Paste a graph" placeholder="A B 2.5, or a file's text" bind:value=pasted />
            <button class="wide" hidden=move || pasted.read().trim().is_empty() on:click=read>"Read it"</button>
            <h2>"Generate"</h2>
            {generator_form(app)}
        </div>
    };
    menu(
        "picker double",
        view! { <span class="kind">"Graph"</span> <span class="choice">{move || choice().unwrap_or("…".into())}</span> },
        panel,
    )
}

fn generator_form(app: App) -> impl IntoView {
    let form = RwSignal::new(app.scenario().read_untracked().graph.name.parse().unwrap_or(Generator::new(Shape::Grid)));
    let shapes = Shape::ALL.map(|(shape, name)| (shape, capital(name)));
    let generate = move |_| {
        app.choose_graph(GraphChoice::built_in(&form.get_untracked().to_string()));
        close_menus();
    };
    view! {
        {select_field("Shape", shapes.to_vec().into(), Signal::derive(move || form.get().shape), move |shape| form.set(Generator::new(shape)))}
        {number_field("Vertices", 1..=1_000_000, Signal::derive(move || form.get().vertices as u64), move |n| form.write().vertices = n as usize)}
        <Show when=move || form.get().shape.is_random()>
            {number_field("Mean degree", 1..=1000, Signal::derive(move || form.get().degree as u64), move |n| form.write().degree = n as usize)}
            {number_field("Graph seed", 0..=999_999, Signal::derive(move || form.get().seed), move |seed| form.write().seed = seed)}
        </Show>
        {switch("One-way edges", Signal::derive(move || form.get().directed), move |on| form.write().directed = on)}
        {switch("Weights", Signal::derive(move || form.get().weighted), move |on| form.write().weighted = on)}
        <button class="wide" on:click=generate>"Generate"</button>
    }
}
