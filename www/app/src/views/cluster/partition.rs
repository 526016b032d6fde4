//! Every way to place the vertices, with what the run costs under each.

use leptos::prelude::*;
use superstep_wire::query::{ReadPartition, SweepPartitions};
use superstep_wire::{LayoutStyle, MAX_WALKTHROUGH, Partition, Trial, grouped};

use super::menu::{about, quality, title};
use super::sweep;
use crate::browser::{bytes_of, picked};
use crate::state::{App, Panel, StageTab};
use crate::views::parts::amount;

const MAX_FILE_MEGABYTES: f64 = 50.0;

pub fn partition(app: App) -> impl IntoView {
    let current = Memo::new(move |_| app.scenario().read().options.partition.clone());
    let reader = app.manual_query::<ReadPartition>(move |_, read| match read {
        Ok(partition) => {
            if let Partition::Explicit(worker_of) = &*partition {
                app.open_partition(worker_of.clone(), None);
            }
        }
        Err(error) => app.notice().set(Some(error)),
    });
    let open = move |event| {
        let Some(file) = picked(&event) else { return };
        leptos::task::spawn_local(async move {
            match bytes_of(&file, MAX_FILE_MEGABYTES).await {
                Ok(bytes) => reader.start(ReadPartition { name: file.name(), bytes }),
                Err(error) => app.notice().set(Some(error)),
            }
        });
    };
    let look = move |style: Option<LayoutStyle>| {
        app.display().layout.set(style);
        app.cluster().marks_cut.set(true);
        app.display().tab.set(StageTab::Graph);
    };
    let is_small = move || app.run().graph.get().is_some_and(|graph| graph.summary.graph.vertices <= MAX_WALKTHROUGH);
    let step_through = move |_| {
        app.debug().panel.set(Some(Panel::Placement));
        app.display().layout.set(Some(LayoutStyle::Own));
        app.display().tab.set(StageTab::Graph);
    };
    view! {
        <div class="whole">
            <p><b>{move || title(current.read().name())} ": "</b> {move || about(&current.read())} " " {move || quality(app)}</p>
            <div class="actions">
                <button on:click=move |_| look(None)>"Show the cut"</button>
                <button on:click=move |_| look(Some(LayoutStyle::ByWorker))>"Drag vertices"</button>
                <button hidden=move || !is_small() on:click=step_through>"Step through"</button>
                <button on:click=move |_| app.debug().panel.set(Some(Panel::Cuts))>"Vertex cut"</button>
                <label class="button">"Open a METIS partition" <input class="unseen" type="file" on:change=open /></label>
            </div>
            {sweep(app, move || Some(SweepPartitions { slow: app.run().slow.get() }), move |trials: &Vec<Trial>| methods(app, trials))}
        </div>
    }
}

fn methods(app: App, trials: &[Trial]) -> impl IntoView + use<> {
    let machine = app.machine().get();
    let costs = || trials.iter().map(|trial| trial.sums.cost(machine));
    let most = costs().fold(1e-9, f64::max);
    let row = |Trial { partition, quality, sums, .. }: &Trial| {
        let (name, cost) = (partition.clone(), sums.cost(machine));
        let is_best = trials.iter().all(|other| sums.lead(&other.sums, machine) >= 0.0);
        let is_open = app.scenario().read().options.partition.name() == name;
        let pick = move |_| {
            name.parse().into_iter().for_each(|partition| app.change(|scenario| scenario.options.partition = partition))
        };
        view! {
            <tr class:selected=is_open>
                <th scope="row"><label><input type="radio" name="partition" prop:checked=is_open on:change=pick /> " " {title(partition).to_owned()}</label></th>
                <td>{grouped(quality.cut)}</td>
                <td>{format!("{:.2}", quality.imbalance)}</td>
                <td>{format!("{:.2}", quality.edge_imbalance)}</td>
                <td class:best=is_best>{amount(cost)}</td>
                <td class="bar">{super::cost_lab::stack(sums, machine, most)}</td>
            </tr>
        }
    };
    view! {
        <table aria-label="Partitions">
            <thead><tr>{["Method", "Cut edges", "Imbalance", "In edges", "Total cost", ""].map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{trials.iter().map(row).collect_view()}</tbody>
        </table>
        <p class="note">"Imbalance is the fullest worker's vertices over the mean, or its edges. Work follows the edges. The smallest cut is not always the cheapest run." {(!app.cluster().plan.read().failures.is_empty()).then_some(" These runs have no failures.")}</p>
    }
}
