//! The page's parts, and where each goes.

mod aggregators;
mod cluster;
mod code;
mod debug;
mod export;
mod graph;
mod header;
mod inspector;
mod items;
mod keys;
mod lanes;
mod machine;
mod models;
mod notices;
mod panel;
mod panes;
mod params;
mod parts;
mod plot;
mod processors;
mod result;
mod share;
mod stage;
mod table;
mod teach;
mod timeline;
mod traceback;
mod transport;

use leptos::prelude::*;
use web_sys::DragEvent;

use crate::state::{App, Panel};

const MOST_BESIDE_CODE: usize = 100;

pub fn page(app: App) -> impl IntoView {
    keys::listen(app);
    let (dropping, unfolded) = (RwSignal::new(false), RwSignal::new("Cost"));
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    let over = move |event: DragEvent| {
        if has_files(&event) {
            event.prevent_default();
            dropping.set(true);
        }
    };
    let dropped = move |event: DragEvent| {
        event.prevent_default();
        dropping.set(false);
        if let Some(files) = event.data_transfer().map(|data| crate::browser::dropped(&data)) {
            leptos::task::spawn_local(async move { app.open_files(files.await) });
        }
    };
    let zoom = teach::zoom(app);
    let sizes = panes::pane_sizes(app);
    // The code gets room for the longest line that it was opened with.
    let longest_line = Memo::new(move |_| app.as_opened().read().text.lines().map(|line| line.chars().count()).max());
    let main_style = move || format!("{} --longest-line: {}", sizes.get().style(), longest_line.get().unwrap_or(0));
    // The code keeps its room when the focus leaves it, or the next click would land on a page that has moved.
    let has_been_in_code = RwSignal::new(false);
    let is_drawing = Memo::new(move |_| app.debug().is_on(Panel::Edit));
    Effect::new(move |_| is_drawing.get().then(|| has_been_in_code.set(false)));
    let note_focus = move |event: web_sys::FocusEvent| {
        if event_target::<web_sys::Element>(&event).closest(".editor").is_ok_and(|editor| editor.is_some()) {
            has_been_in_code.set(true);
        }
    };
    // Someone who draws a graph, or looks at a large one with a catalogue program, is not reading the code.
    let wants_room = move || {
        let is_large = app.run().graph.get().is_some_and(|graph| graph.summary.graph.vertices > MOST_BESIDE_CODE);
        let is_reading = app.origin().get().entry().is_none() || app.has_processors() || app.debug().stepping.get();
        !has_been_in_code.get() && (is_drawing.get() || is_large && !is_reading)
    };
    let is_wide = move || {
        app.teaching().name.read().is_some()
            || matches!(
                app.debug().panel.get(),
                Some(Panel::Edit | Panel::Compose | Panel::Task | Panel::Schedules | Panel::Dialects)
            )
    };
    view! {
        <div
            class="page"
            class:presenting=app.teaching().presenting
            class:embedded=app.is_embedded()
            style=move || format!("--zoom: {}", zoom.get())
            data-point=move || app.teaching().page().map(|page| page.point)
            on:dragover=over
            on:focusin=note_focus
        >
            {header::header(app)}
            <main style=main_style data-folded=move || sizes.get().folded() data-unfolded=unfolded class:wide-side=is_wide class:wide-stage=wants_room class:stale=move || app.run().not_started.read().is_some()>
                {code::code(app)}
                {stage::stage(app)}
                <aside class="side" aria-label="Details">
                    {teach::lesson(app)}
                    {panel::panel(app)}
                    {inspector::inspector(app)}
                    {result::result(app)}
                    {processors::overview(app)}
                    {inspector::overview(app)}
                    {aggregators::aggregators(app)}
                    {aggregators::log(app)}
                </aside>
                {transport::transport(app)}
                {panes::handles(sizes)}
                {folds(app, unfolded)}
                <div class="costs">
                    {timeline::timeline(app)}
                    <Show when=move || app.is_async() fallback=move || lanes::lanes(app)>{models::queue(app)}</Show>
                    {machine::machine(app)}
                </div>
            </main>
            <Show when=move || dropping.get()>
                <div class="drop" on:drop=dropped on:dragleave=move |_| dropping.set(false)>
                    <p>"Drop a graph with its table of vertices, a .py program, a scenario or a lesson"</p>
                </div>
            </Show>
        </div>
    }
}

/// On a narrow screen, one of the panels is unfolded at a time.
fn folds(app: App, unfolded: RwSignal<&'static str>) -> impl IntoView {
    Effect::new(move |_| app.display().selected.get().map(|_| unfolded.set("Details")));
    Effect::new(move |_| app.debug().panel.get().map(|_| unfolded.set("Details")));
    Effect::new(move |_| app.teaching().name.get().map(|_| unfolded.set("Details")));
    Effect::new(move |_| app.debug().stepping.get().then(|| unfolded.set("Code")));
    Effect::new(move |_| app.run().problem().map(|_| unfolded.set("Code")));
    let fold = move |name: &'static str| {
        let is_open = move || unfolded.get() == name;
        let toggle = move |_| unfolded.set(if untrack(is_open) { "" } else { name });
        view! { <button aria-expanded=move || is_open().to_string() on:click=toggle>{name}</button> }
    };
    view! { <nav class="folds" aria-label="Panels">{["Code", "Cost", "Details"].map(fold)}</nav> }
}
