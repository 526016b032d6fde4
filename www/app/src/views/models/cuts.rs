//! A vertex cut, as PowerGraph and GraphX make, beside the edge cut of the scenario's partition.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::PartitionProgress;
use superstep_wire::query::CutVertices;
use superstep_wire::{EdgePlacement, VertexCut, grouped};

use crate::state::{App, StageTab};
use crate::views::parts::{query_status, select_field};

pub fn cuts(app: App) -> impl IntoView {
    let placement = RwSignal::new(EdgePlacement::Greedy);
    let query = app.live_query(move || Some(CutVertices { placement: placement.get() }));
    app.display().tab.set(StageTab::Graph);
    Effect::new(move || {
        let placing = |cut: Arc<VertexCut>| {
            let worker_of = cut.masters.iter().copied().map(Some).collect();
            Arc::new(PartitionProgress {
                worker_of,
                edges: cut.edges.clone(),
                mirrors: cut.mirrors.clone(),
                ..PartitionProgress::default()
            })
        };
        app.cluster().placing.set(query.fresh().map(placing));
    });
    on_cleanup(move || app.cluster().placing.set(None));
    let shown = move || {
        let cut = query.answer.get()?;
        let split = cut.mirrors.iter().filter(|mirrors| !mirrors.is_empty()).count();
        let rows = [
            ("Edges split", "0".to_owned(), grouped(cut.edge_cut)),
            ("Vertices split", grouped(split), "0".to_owned()),
            ("Replication", format!("{:.2}", cut.replication), format!("{:.2}", cut.edge_cut_replication)),
        ];
        Some(view! {
            <table aria-label="The two cuts">
                <thead><tr><td /> <th scope="col">"Vertex cut"</th> <th scope="col">"Edge cut"</th></tr></thead>
                <tbody>{rows.map(|(title, a, b)| view! { <tr><th scope="row">{title}</th> <td>{a}</td> <td>{b}</td></tr> })}</tbody>
            </table>
            <p>{cut.text.clone()}</p>
        })
    };
    let placements = vec![(EdgePlacement::Greedy, "greedily".to_owned()), (EdgePlacement::Hash, "by hash".to_owned())];
    view! {
        <p class="note">"In a vertex cut, each edge has a worker, and a vertex has a mirror on every other worker that holds one of its edges. Dots are mirrors. The run is still costed on the edge cut."</p>
        {select_field("Place edges", placements.into(), placement.into(), move |chosen| placement.set(chosen))}
        {query_status(query.status, move || app.debug().panel.set(None))}
        {shown}
    }
}
