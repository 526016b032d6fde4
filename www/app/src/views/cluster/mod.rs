//! The simulated machine: the Workers tab with its pages, and the Cluster menu.

mod comparison;
mod cost_lab;
mod determinism;
mod failures;
mod gantt;
mod load;
mod measure;
mod menu;
mod partition;
mod placement;
mod scaling;

use leptos::prelude::*;
use superstep_wire::End;
use superstep_wire::query::Query;

use super::parts::query_status;
use crate::state::{App, WorkersPage};

pub use self::menu::cluster_menu;
pub use self::placement::placement;

const PAGES: [(WorkersPage, &str); 6] = [
    (WorkersPage::Load, "Load"),
    (WorkersPage::Partition, "Partition"),
    (WorkersPage::Failures, "Failures"),
    (WorkersPage::Determinism, "Determinism"),
    (WorkersPage::CostLab, "Cost lab"),
    (WorkersPage::Scaling, "Scaling"),
];

/// It stands in the stage's toolbar.
pub fn page_picker(app: App) -> impl IntoView {
    let open = app.cluster().page;
    let button = move |(page, title): (WorkersPage, &'static str)| {
        view! { <button aria-pressed=move || (open.get() == page).to_string() on:click=move |_| open.set(page)>{title}</button> }
    };
    view! { <nav class="segments" aria-label="Experiments">{PAGES.map(button)}</nav> }
}

pub fn workers(app: App) -> impl IntoView {
    let (page, is_async) = (Memo::new(move |_| app.cluster().page.get()), Memo::new(move |_| app.is_async()));
    let is_hidden = Memo::new(move |_| app.hides_workers());
    move || {
        let page = match page.get() {
            _ if is_hidden.get() => {
                view! { <p class="note">"This tab would give the answer away. It is back once that is shown."</p> }
                    .into_any()
            }
            page if page != WorkersPage::Partition && is_async.get() => {
                let why = "An async run has no barriers, so it has no supersteps to cost or to fingerprint, and no moment at which all workers could take a checkpoint together. Change the schedule to sync for this page.";
                view! { <p class="note">{why}</p> }.into_any()
            }
            WorkersPage::Load => load::load(app).into_any(),
            WorkersPage::Partition => partition::partition(app).into_any(),
            WorkersPage::Failures => failures::failures(app).into_any(),
            WorkersPage::Determinism => determinism::determinism(app).into_any(),
            WorkersPage::CostLab => cost_lab::cost_lab(app).into_any(),
            WorkersPage::Scaling => scaling::scaling(app).into_any(),
        };
        view! { <div class="panel workers" role="tabpanel" aria-label="Cluster" tabindex="0">{page}</div> }
    }
}

/// It stands in for the drawing of a very large graph.
pub fn summary(app: App) -> impl IntoView {
    view! {
        <div class="panel workers" role="tabpanel" aria-label="Summary by worker" tabindex="0">
            <p class="whole note">"This graph is too large to draw, so here it is by worker. The table, the charts and the inspector work as usual."</p>
            {load::load(app)}
        </div>
    }
}

/// Runs the scenario several times more. That starts by itself only for a run that is known to end.
fn sweep<Q: Query, V: IntoView + 'static>(
    app: App,
    query: impl Fn() -> Option<Q> + Send + Sync + 'static,
    show: impl Fn(&Q::Answer) -> V + Send + Sync + 'static,
) -> impl IntoView {
    let requested = RwSignal::new(None);
    let wanted = Memo::new(move |_| {
        requested.get().unwrap_or(matches!(*app.run().end.read(), Some(End::Halted | End::HaltedByMaster(_))))
    });
    let query = app.live_query(move || wanted.get().then(&query).flatten());
    view! {
        <div class="actions" hidden=wanted><button on:click=move |_| requested.set(Some(true))>"Run them all to the end"</button></div>
        {query_status(query.status, move || requested.set(Some(false)))}
        {move || query.answer.get().map(|answer| show(&answer))}
    }
}

fn swatch(worker: u16) -> impl IntoView {
    view! { <i class="swatch" style:background=superstep_scene::worker_colour(worker).css() /> }
}
