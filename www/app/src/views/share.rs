//! The scenario and its beat as a link, a file, or a frame for another page.

use leptos::prelude::*;
use superstep_scenario::{GraphSpec, ScenarioFile};
use superstep_wire::query::ExportText;
use superstep_wire::{Export, GraphExport};

use super::parts::{menu, query_status};
use crate::browser::download;
use crate::state::{App, link_to, written};

/// The open scenario with its graph written out, as `change` leaves it. `None` until that is at hand.
pub fn full_scenario(
    app: App,
    change: impl Fn(&mut ScenarioFile) + Send + Sync + 'static,
) -> (Signal<Option<ScenarioFile>>, impl IntoView) {
    let is_own = move || !app.scenario().read().graph.is_built_in();
    let text = app.live_query(move || is_own().then_some(ExportText { export: Export::Loaded(GraphExport::Json) }));
    let saved = Signal::derive(move || {
        let mut saved = app.scenario_file();
        if let Some(GraphSpec::Written(graph)) = &saved.graph {
            saved.graph = Some(written(&graph.name, &text.fresh()?));
        }
        change(&mut saved);
        Some(saved)
    });
    (saved, query_status(text.status, super::parts::close_menus))
}

/// Text to copy. It is shown too, for where the clipboard is closed to the page.
fn copyable(label: &'static str, text: String) -> impl IntoView {
    let (copied, own) = (RwSignal::new(false), text.clone());
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let copy = move |_| {
        let own = own.clone();
        leptos::task::spawn_local(async move { _ = copied.try_set(crate::browser::copy(&own).await) });
    };
    view! {
        <div class="field copyable">
            <input type="search" readonly aria-label=label value=text on:focus=select />
            <button aria-label=format!("Copy {}", label.to_lowercase()) on:click=copy>{move || if copied.get() { "Copied" } else { "Copy" }}</button>
        </div>
    }
}

/// A link, or the reason that there is none, and a file.
pub fn link_and_file(saved: &ScenarioFile, stem: String) -> impl IntoView + use<> {
    let own = saved.clone();
    view! {
        {match link_to(saved, "") {
            Some(link) => copyable("Link", link).into_any(),
            None => view! { <p class="doubt">"This scenario is too large for a link. Pass it on as a file."</p> }.into_any(),
        }}
        <div class="actions"><button on:click=move |_| download(&format!("{stem}.json"), &own.write())>"Save as a file"</button></div>
    }
}

fn snippet(saved: &ScenarioFile) -> Option<String> {
    let source = link_to(saved, "?embed")?.replace('&', "&amp;").replace('"', "&quot;");
    Some(format!(
        r#"<iframe src="{source}" title="Superstep" width="800" height="560" style="max-width: 100%; border: 1px solid #ccc"></iframe>"#
    ))
}

pub fn share_menu(app: App) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let panel = move || {
        let (saved, waiting) = full_scenario(app, move |saved| saved.lesson = app.teaching().open_lesson());
        let ways = move |saved: ScenarioFile| {
            view! {
                <h2>"This scenario, at this beat"</h2>
                {link_and_file(&saved, app.file_stem("scenario"))}
                <p class="note">"The link holds it all, and nothing is uploaded. " <code>"superstep run"</code> " takes the file too."</p>
                {snippet(&saved).map(|snippet| view! { <h2>"In a course page"</h2> {copyable("Snippet", snippet)} })}
            }
        };
        view! { {waiting} {move || saved.get().map(ways)} }
    };
    let toggled =
        move |event: web_sys::Event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    menu("right roomy", "Share", move || is_open.get().then(panel))
        .add_any_attr(leptos::ev::on(leptos::ev::toggle, toggled))
}
