//! The middle of the page: the tabs, and the tools for looking.

use leptos::html::Input;
use leptos::prelude::*;
use superstep_scene::Theme;
use superstep_wire::query::FindVertex;
use superstep_wire::{End, LayoutStyle, Look, Model, Side, counted, is_drawn};
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::cluster::{page_picker, summary, workers};
use super::notices::notices;
use super::parts::{menu, select_field, switch, with_code};
use super::processors;
use super::table::table;
use crate::draw::{drawing, processor_drawing, read_theme};
use crate::state::{App, Highlight, Panel, Position, RunData, StageTab};

const TABS: [(StageTab, &str); 3] =
    [(StageTab::Graph, "Graph"), (StageTab::Table, "Table"), (StageTab::Workers, "Workers")];

pub fn stage(app: App) -> impl IntoView {
    let theme = Memo::new(move |_| {
        let dark = app.display().dark.get();
        document().document_element().map(|root| root.set_attribute("data-theme", if dark { "dark" } else { "light" }));
        read_theme(dark)
    });
    let is_summarized = move || app.run().graph.get().is_some_and(|graph| !is_drawn(&graph.summary.graph));
    let on = move |tab| app.display().tab.get() == tab;
    let has_drawing = move || on(StageTab::Graph) && !app.draws_processors();
    let tab = move |(tab, name): (StageTab, &'static str)| {
        view! { <button role="tab" aria-selected=move || on(tab).to_string() on:click=move |_| app.display().tab.set(tab)>{move || if tab == StageTab::Graph && app.draws_processors() { "Processors" } else { name }}</button> }
    };
    view! {
        <section class="stage" aria-label="Stage">
            <div class="toolbar">
                <div role="tablist">{TABS.map(tab)}</div>
                <span class="gap" />
                <Show when=move || !on(StageTab::Workers) fallback=move || page_picker(app)>{field_picker(app)} {find(app)}</Show>
                <Show when=has_drawing>{view_menu(app)}</Show>
                {app.is_embedded().then(|| view! { <a href=app.full_page_address() hidden=move || app.full_page_address().read().is_none() target="_blank" rel="noopener">"Open in Superstep"</a> })}
            </div>
            <div class="panel" role="tabpanel" aria-label="Drawing" hidden=move || !has_drawing() || is_summarized()>{drawings(app, theme)} {legend(app, theme)}</div>
            <Show when=move || app.draws_processors()>
                <div class="panel" role="tabpanel" aria-label="Processors" hidden=move || !on(StageTab::Graph)>{processor_drawing(app, theme)} {processors::legend()}</div>
            </Show>
            <Show when=move || has_drawing() && is_summarized()>{summary(app)}</Show>
            <Show when=move || on(StageTab::Table)>{table(app)}</Show>
            <Show when=move || on(StageTab::Workers)>{workers(app)}</Show>
            {highlight(app)}
            {notices(app)}
        </section>
    }
}

/// The run, and the second run beside it if there is one.
fn drawings(app: App, theme: Memo<Theme>) -> impl IntoView {
    let names =
        Memo::new(move |_| match app.debug().panel.get()? {
            Panel::Cuts => Some(["Vertex cut", "Edge cut"].map(String::from)),
            panel => {
                let second_run = app.second_scenario().filter(|_| app.second_run().not_started.read().is_none())?;
                Some([app.scenario().get(), second_run].map(|it| {
                    if panel == Panel::Compare { it.program.file } else { it.options.schedule.name().into() }
                }))
            }
        });
    let caption = move |side: usize, run: RunData, position: Position| {
        let (name, steps) =
            (names.get()?[side].clone(), position.superstep().map_or(0, |superstep| superstep as usize + 1));
        let ended = matches!(*run.end.read(), Some(End::Halted | End::HaltedByMaster(_)))
            && position == Position::after(run.supersteps());
        let note = match app.debug().panel.get()? {
            Panel::Schedules => {
                let updates: u64 = run.steps.read().iter().take(steps).map(|step| step.ran).sum();
                Some(format!(" · {}{}", counted(updates, "update"), if ended { ", settled" } else { "" }))
            }
            panel => (ended && panel == Panel::Compare).then(|| {
                format!(" · ends after {}", counted(steps, if run.is_async() { "update" } else { "superstep" }))
            }),
        };
        Some(view! { <figcaption><b>{name}</b> <span class="note">{note}</span></figcaption> })
    };
    view! {
        <div class="pair">
            <figure>
                {move || caption(0, app.run(), app.playback().shown.get())}
                {drawing(app, Side::Main, theme)}
            </figure>
            <figure hidden=move || names.read().is_none()>
                {move || caption(1, app.second_run(), app.second_position())}
                {drawing(app, Side::Second, theme)}
            </figure>
        </div>
    }
}

/// Says which vertices are picked out.
fn highlight(app: App) -> impl IntoView {
    let debug = app.debug();
    let text = move || match debug.matching.status.error.get() {
        _ if matches!(*debug.highlight.read(), Some(Highlight::Barrier(_))) => {
            Some("No one worker sets L: all pay it at each barrier, whatever they did.".into())
        }
        Some(error) => Some(error.fault().message.clone()),
        None => debug.highlighted().map(|hit| hit.text.clone()),
    };
    view! {
        <Show when=move || debug.highlight.read().is_some()>
            <div class="highlight" aria-live="polite">
                <p>{move || with_code(&text().unwrap_or("Filtering…".into()))}</p>
                <button class="close" aria-label="Show all vertices" on:click=move |_| debug.highlight.set(None) />
            </div>
        </Show>
    }
}

fn find(app: App) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    let take = move |text: &str, vertex: Option<u32>| {
        let Some(input) = input.get_untracked() else { return };
        if let Some(vertex) = vertex {
            app.select(vertex);
            _ = input.blur();
        } else {
            input.set_custom_validity(&format!("No {} is called “{}”.", untrack(|| app.subject()), text.trim()));
            input.report_validity();
        }
    };
    let alike = app.manual_query::<FindVertex>(move |query, found| take(&query.text, found.ok().and_then(|it| *it)));
    let look_up = move |event: KeyboardEvent| {
        let input = event_target::<HtmlInputElement>(&event);
        input.set_custom_validity("");
        if event.key() == "Enter" && !app.select_once_loaded(input.value()) {
            match app.run().find(&input.value()) {
                None => alike.start(FindVertex { text: input.value() }),
                exact => take(&input.value(), exact),
            }
        }
    };
    let label = move || format!("Find a {}", app.subject());
    view! { <input id="find" node_ref=input type="search" aria-label=label placeholder=label autocomplete="off" on:keydown=look_up /> }
}

fn field_picker(app: App) -> impl IntoView {
    let fields = Memo::new(move |_| app.run().frame.get().map(|frame| frame.fields.clone()).unwrap_or_default());
    let choices = Signal::derive(move || {
        let parts = fields.get().into_iter().map(|field| (field.clone(), field));
        [(String::new(), "whole value".to_owned())].into_iter().chain(parts).collect()
    });
    let chosen = Signal::derive(move || app.run().frame.get().map(|frame| frame.field.clone()).unwrap_or_default());
    view! { <Show when=move || !fields.read().is_empty()>{select_field("Field", choices, chosen, move |field| app.display().field.set(Some(field)))}</Show> }
}

fn view_menu(app: App) -> impl IntoView {
    let looks = [(Look::Ramp, "a colour ramp"), (Look::Size, "sizes"), (Look::Labels, "distinct colours")]
        .map(|(look, title)| (look, title.to_owned()));
    let style =
        Signal::derive(move || app.run().arrangement.get().map(|arrangement| arrangement.style).unwrap_or_default());
    let styles = Signal::derive(move || {
        let given = app
            .scenario()
            .read()
            .params
            .iter()
            .find(|(name, _)| name == "source")
            .and_then(|(_, name)| app.run().find(name));
        let source = if let LayoutStyle::Layers(source) = style.get() { source } else { given.unwrap_or(0) };
        let has_own = app.run().graph.get().is_some_and(|graph| graph.summary.positions);
        let all = [
            (LayoutStyle::Own, if has_own { "as given" } else { "force" }),
            (LayoutStyle::Force, "force"),
            (LayoutStyle::ByWorker, "by worker"),
            (LayoutStyle::Circle, "circle"),
            (LayoutStyle::Grid, "grid"),
            (LayoutStyle::Layers(source), "layers from the source"),
        ];
        all.into_iter()
            .filter(|(style, _)| has_own || *style != LayoutStyle::Force)
            .map(|(style, title)| (style, title.to_owned()))
            .collect()
    });
    let panel = view! {
        {select_field("Values as", looks.to_vec().into(), Signal::derive(move || app.look()), move |look| app.display().look.set(Some(look)))}
        {select_field("Layout", styles, style, move |style| app.display().layout.set(Some(style)))}
        {switch("Mark cut edges", app.cluster().marks_cut.into(), move |on| app.cluster().marks_cut.set(on))}
        <p class="note">"Drag to pan, scroll to zoom, and drag a vertex to move it. Dropped in another worker's region, it changes worker."</p>
    };
    menu("quiet right", "View", panel)
}

fn legend(app: App, theme: Memo<Theme>) -> impl IntoView {
    let range = Memo::new(move |_| {
        app.run()
            .frame
            .get()
            .map(|frame| frame.range)
            .filter(|(least, most)| least < most && app.look() != Look::Labels)
    });
    let ramp = move |(least, most): (f64, f64)| {
        let stops = [0.0, 0.33, 0.67, 1.0].map(|share| theme.get().ramp(share).css()).join(",");
        let [least, most] = [least, most].map(|end| superstep_wire::Value::Float(end).brief(9));
        match app.look() {
            Look::Size => view! { <li>{least} <i class="least" /> <i class="most" /> {most}</li> }.into_any(),
            _ => view! { <li>{least} <i class="ramp" style:background=format!("linear-gradient(90deg,{stops})") /> {most}</li> }.into_any(),
        }
    };
    let marks = move || {
        let (sleep, mail) = match app.model() {
            Model::Gas if app.is_async() => (("locked", "locked"), "gather or signal"),
            Model::Gas => (("halted", "not scheduled"), "gather or signal"),
            Model::Graphx => (("triplet", "triplet"), "message"),
            Model::Pregel | Model::Processors => (("halted", "voted to halt"), "message"),
        };
        [("ran", "ran"), ("slept", "slept"), sleep, ("local", mail), ("crossing", "crosses workers")]
    };
    view! {
        <ul class="legend" aria-label="Legend" style:visibility=move || if app.cluster().placing.read().is_some() { "hidden" } else { "" }>
            {move || marks().map(|(class, text)| view! { <li><i class=class /> {text}</li> })}
            <li hidden=move || !app.cluster().marks_cut.get()><i class="cut" /> "cut edge"</li>
            {move || range.get().map(ramp)}
        </ul>
    }
}
