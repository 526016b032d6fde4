//! The picker of the cluster: how many workers, and how vertices get onto them.

use leptos::prelude::*;
use superstep_wire::{Balance, MAX_WORKERS, Partition, counted, grouped};

use crate::state::{App, MOST_SUPERSTEPS, StageTab, WorkersPage};
use crate::store::ItemKind;
use crate::views::items::item_list;
use crate::views::parts::{close_menus, menu, number_field, select_field, switch};

/// For a partition's name.
pub fn title(name: &str) -> &str {
    if name == "explicit" { "your own" } else { name }
}

pub fn about(partition: &Partition) -> &'static str {
    match partition {
        Partition::Hash => "Vertices are dealt out to the workers in turn, by id.",
        Partition::Range => "Each worker takes a run of vertices, in order of id.",
        Partition::Ldg => "Each vertex in turn joins its neighbours, weighed by the room that their worker has left.",
        Partition::Fennel => {
            "Each vertex in turn joins its neighbours, less a charge that grows with their worker's load."
        }
        Partition::Multilevel => "The graph is coarsened, split, and refined on the way back, as in METIS.",
        _ => "Vertices are where you or your file put them.",
    }
}

/// The cut and both imbalances, as a sentence.
pub fn quality(app: App) -> Option<String> {
    let (info, edges) = (app.run().info.get()?, counted(app.run().graph.get()?.summary.graph.edges, "edge"));
    Some(format!(
        "It cuts {} of {edges}, with an imbalance of {:.2} in vertices and {:.2} in edges.",
        grouped(info.quality.cut),
        info.quality.imbalance,
        info.quality.edge_imbalance
    ))
}

pub fn cluster_menu(app: App) -> impl IntoView {
    let options = Memo::new(move |_| app.scenario().read().options.clone());
    let partitions = Signal::derive(move || {
        let own = Some(options.get().partition).filter(|own| !Partition::METHODS.contains(own));
        Partition::METHODS
            .into_iter()
            .chain(own)
            .map(|partition| (partition.clone(), title(partition.name()).to_owned()))
            .collect()
    });
    let reads_graph = move || !app.has_processors() || app.run().outline.read().reads_graph;
    let choice = move || {
        let workers = counted(options.read().workers, if app.has_processors() { "processor" } else { "worker" });
        if reads_graph() { format!("{workers} · {}", title(options.read().partition.name())) } else { workers }
    };
    let summary = view! {
        <span class="kind">"Cluster"</span>
        <span class="choice">{choice}</span>
    };
    let item = move |(page, title): (WorkersPage, &'static str)| {
        let open = move |_| {
            app.display().tab.set(StageTab::Workers);
            app.cluster().page.set(page);
            close_menus();
        };
        view! { <button class="item" on:click=open>{title}</button> }
    };
    let experiments = [
        (WorkersPage::Partition, "Compare partitions"),
        (WorkersPage::Failures, "Kill a worker"),
        (WorkersPage::CostLab, "Compare two scenarios' costs"),
        (WorkersPage::Scaling, "See how it scales"),
    ];
    let panel = view! {
        {number_field("Workers", 1..=MAX_WORKERS as u64, Signal::derive(move || options.read().workers as u64), move |workers| app.set_workers(workers as usize))}
        <Show when=reads_graph>
        {select_field("Partition", partitions, Signal::derive(move || options.get().partition), move |partition| {
            app.change(|scenario| scenario.options.partition = partition)
        })}
        {switch("Balance edges, not vertices", Signal::derive(move || options.read().balance == Balance::Edges), move |on| {
            app.change(|scenario| scenario.options.balance = if on { Balance::Edges } else { Balance::Vertices })
        })}
        <p class="note">{move || about(&options.read().partition)} " " {move || quality(app)}</p>
        </Show>
        <Show when=move || !app.has_processors()>
        <p class="note">"Workers change what a run costs, and never its result."</p>
        {switch("Count h in words", Signal::derive(move || options.read().words), move |on| app.change(|scenario| scenario.options.words = on))}
        </Show>
        {number_field("Most supersteps", 1..=MOST_SUPERSTEPS.into(), Signal::derive(move || options.read().max_supersteps.into()), move |most| {
            app.change(|scenario| scenario.options.max_supersteps = most as u32)
        })}
        {item_list(app, "Your partitions", &[ItemKind::Partition])}
        <h2>"Experiments"</h2>
        {experiments.map(item)}
    };
    menu("picker cluster", summary, panel)
}
