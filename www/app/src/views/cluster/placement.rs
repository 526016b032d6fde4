//! A partitioner at work, a step at a time. The drawing shows each step.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::PartitionProgress;
use superstep_wire::query::TracePartitioner;
use superstep_wire::{
    MAX_WALKTHROUGH, MultilevelPhase, MultilevelStage, Partition, StreamChoice, Value, Walkthrough, counted, grouped,
};

use super::swatch;
use crate::state::App;
use crate::views::parts::{query_status, scrubber, select_field};

const STEPPED: [Partition; 3] = [Partition::Ldg, Partition::Fennel, Partition::Multilevel];

fn placing(walkthrough: &Walkthrough, at: usize) -> PartitionProgress {
    match walkthrough {
        Walkthrough::Stream { choices, .. } => PartitionProgress {
            worker_of: choices.iter().enumerate().map(|(i, choice)| (i < at).then_some(choice.worker)).collect(),
            latest: at.checked_sub(1).map(|vertex| vertex as u32),
            ..PartitionProgress::default()
        },
        Walkthrough::Multilevel(stages) => {
            stages.get(at).map_or_else(PartitionProgress::default, |stage| PartitionProgress {
                worker_of: stage.worker_of.iter().copied().map(Some).collect(),
                group_of: stage.group_of.clone(),
                ..PartitionProgress::default()
            })
        }
    }
}

pub fn placement(app: App) -> impl IntoView {
    let set = move |partition| app.change(|scenario| scenario.options.partition = partition);
    let current = Signal::derive(move || app.scenario().read().options.partition.clone());
    if !STEPPED.contains(&current.get_untracked()) {
        set(Partition::Ldg);
    }
    let (query, at) = (app.live_query(|| Some(TracePartitioner)), RwSignal::new(0));
    let steps = Memo::new(move |_| query.answer.get().and_then(|steps| Option::clone(&steps)));
    let last = Signal::derive(move || match &*steps.read() {
        Some(Walkthrough::Stream { choices, .. }) => choices.len(),
        Some(Walkthrough::Multilevel(stages)) => stages.len().saturating_sub(1),
        None => 0,
    });
    Effect::watch(move || steps.track(), move |(), _, _| at.set(0), false);
    Effect::new(move || {
        app.cluster().placing.set(steps.read().as_ref().map(|steps| Arc::new(placing(steps, at.get()))))
    });
    on_cleanup(move || app.cluster().placing.set(None));
    let shown = move || {
        match &*steps.read() {
        Some(Walkthrough::Stream { capacity, choices }) => match at.get().checked_sub(1).and_then(|i| Some((i, choices.get(i)?))) {
            Some((vertex, choice)) => turn(&app.run().title(vertex as u32), choice).into_any(),
            None => view! { <p>{format!("Vertices come one by one, in order of id. A worker takes at most {}.", grouped(*capacity))}</p> }.into_any(),
        },
        Some(Walkthrough::Multilevel(stages)) => view! { <p>{stages.get(at.get()).map(level)}</p> }.into_any(),
        None => {
            let text = format!("Only ldg, fennel and multilevel have steps, on up to {} vertices.", grouped(MAX_WALKTHROUGH));
            view! { <p class="note">{query.fresh().map(|_| text)}</p> }.into_any()
        }
    }
    };
    view! {
        {select_field("Method", STEPPED.map(|method| (method.clone(), method.name().to_owned())).to_vec().into(), current, set)}
        {scrubber("step", at, last)}
        {query_status(query.status, move || app.debug().panel.set(None))}
        <div aria-live="polite">{shown}</div>
    }
}

fn turn(name: &str, StreamChoice { neighbors, loads, scores, worker }: &StreamChoice) -> impl IntoView + use<> {
    let row = |(other, score): (usize, &Option<f64>)| {
        view! {
            <tr class:selected=other == usize::from(*worker)>
                <th scope="row">{swatch(other as u16)} {other}</th>
                <td>{neighbors[other]}</td>
                <td>{loads[other]}</td>
                <td>{score.map_or("full".into(), |score| Value::Float((score * 100.0).round() / 100.0).brief(9))}</td>
            </tr>
        }
    };
    view! {
        <p>"Vertex " <b>{name.to_owned()}</b> {format!(" goes to worker {worker}. The best score wins, and a tie goes to the emptier worker.")}</p>
        <table>
            <thead><tr>{["Worker", "Edges", "Load", "Score"].map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{scores.iter().enumerate().map(row).collect_view()}</tbody>
        </table>
    }
}

fn level(MultilevelStage { phase, level, groups, cut, .. }: &MultilevelStage) -> String {
    let (groups, cut) = (counted(*groups, if *level == 0 { "vertex" } else { "group" }), counted(*cut, "edge"));
    match phase {
        MultilevelPhase::Coarsen if *level == 0 => format!("The graph itself has {groups}. First it is made smaller."),
        MultilevelPhase::Coarsen => {
            format!("Coarsening, level {level}: close neighbours have merged, which leaves {groups}.")
        }
        MultilevelPhase::Split => {
            format!("The coarsest level's {groups} are split between the workers, cutting {cut}.")
        }
        MultilevelPhase::Refine => {
            format!("Refining, level {level}: of {groups}, those on a border move if that helps. It cuts {cut}.")
        }
    }
}
