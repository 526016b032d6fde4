//! The simulated machine: the Workers tab with its pages, and the Cluster menu.

mod determinism;
mod failures;
mod gantt;
mod lab;
mod load;
mod measure;
mod menu;
mod partition;
mod placement;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use superstep_wire::{End, Inquiry};

pub use self::menu::cluster_menu;
pub use self::placement::placement;
use super::parts::waiting;
use crate::state::{App, Bench};

const BENCHES: [(Bench, &str); 5] = [
    (Bench::Load, "Load"),
    (Bench::Partition, "Partition"),
    (Bench::Failures, "Failures"),
    (Bench::Determinism, "Determinism"),
    (Bench::CostLab, "Cost lab"),
];

/// It stands in the stage's toolbar.
pub fn bench_picker(app: App) -> impl IntoView {
    let open = app.cluster.bench;
    let button = move |(bench, title): (Bench, &'static str)| {
        view! { <button aria-pressed=move || (open.get() == bench).to_string() on:click=move |_| open.set(bench)>{title}</button> }
    };
    view! { <nav class="segments" aria-label="Experiments">{BENCHES.map(button)}</nav> }
}

pub fn workers(app: App) -> impl IntoView {
    let (bench, is_async) = (Memo::new(move |_| app.cluster.bench.get()), Memo::new(move |_| app.is_async()));
    move || {
        let page = match bench.get() {
            Bench::Load | Bench::Failures | Bench::Determinism | Bench::CostLab if is_async.get() => {
                let why = "An async run has no barriers, so it has no supersteps to cost or to fingerprint, and no moment at which all workers could take a checkpoint together. Change the schedule to sync for this page.";
                view! { <p class="note">{why}</p> }.into_any()
            }
            Bench::Load => load::load(app).into_any(),
            Bench::Partition => partition::partition(app).into_any(),
            Bench::Failures => failures::failures(app).into_any(),
            Bench::Determinism => determinism::determinism(app).into_any(),
            Bench::CostLab => lab::lab(app).into_any(),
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
fn survey<T: DeserializeOwned + Send + Sync + 'static, V: IntoView + 'static>(
    app: App,
    inquiry: impl Fn() -> Inquiry + Send + Sync + 'static,
    show: impl Fn(&T) -> V + Send + Sync + 'static,
) -> impl IntoView {
    let wish = RwSignal::new(None);
    let wanted = Memo::new(move |_| {
        wish.get().unwrap_or(matches!(*app.run.end.read(), Some(End::Halted | End::HaltedByMaster(_))))
    });
    let asking = app.ask::<T>(move || wanted.get().then(&inquiry));
    view! {
        <div class="actions" hidden=wanted><button on:click=move |_| wish.set(Some(true))>"Run them all to the end"</button></div>
        {waiting(asking.mailbox, move || wish.set(Some(false)))}
        {move || asking.answer.get().map(|answer| show(&answer))}
    }
}

fn swatch(worker: u16) -> impl IntoView {
    view! { <i class="swatch" style:background=superstep_scene::worker_colour(worker).css() /> }
}
