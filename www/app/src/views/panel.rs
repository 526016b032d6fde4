//! The panel above the inspector.

use leptos::prelude::*;

use super::{cluster, debug, graph, models, teach};
use crate::state::{App, Panel};

pub fn panel(app: App) -> impl IntoView {
    let panel = Memo::new(move |_| app.debug().panel.get());
    move || {
        let (title, body) = match panel.get()? {
            Panel::Why => ("Why this value", debug::why(app).into_any()),
            Panel::Breakpoints => ("Breakpoints", debug::breakpoints(app).into_any()),
            Panel::Check => ("Diagnosis", debug::check(app).into_any()),
            Panel::Compare => ("Comparison", debug::compare(app).into_any()),
            Panel::Placement => ("Placing vertices", cluster::placement(app).into_any()),
            Panel::Cuts => ("Two ways to cut", models::cuts(app).into_any()),
            Panel::Schedules => ("Sync against async", models::schedules(app).into_any()),
            Panel::Dialects => ("PageRank dialects", models::dialects(app).into_any()),
            Panel::Reading => ("What was read", graph::reading(app).into_any()),
            Panel::Edit => ("Edit the graph", graph::editor(app).into_any()),
            Panel::Predict => ("Predict", teach::predict(app).into_any()),
            Panel::Task => ("Exercise", teach::task(app).into_any()),
            Panel::Compose => ("Make an exercise", teach::composer(app).into_any()),
        };
        Some(view! {
            <section class="side-panel" aria-label=title>
                <div class="heading">
                    <h2>{title}</h2>
                    <button class="close" aria-label=format!("Close {title}") on:click=move |_| app.debug().panel.set(None) />
                </div>
                {body}
            </section>
        })
    }
}
