//! The PageRanks on the open graph, in one table.

use leptos::prelude::*;
use superstep_scenario::CATALOGUE;
use superstep_wire::query::CompareDialects;
use superstep_wire::{Dialect, Dialects, abridged};

use crate::state::{App, ProgramOrigin};
use crate::views::parts::{query_status, with_code};

/// Of a larger graph, this many of the highest ranks are listed, and the selected vertex.
const MOST_ROWS: usize = 10;
/// Who computes each, and from what. In the order of the columns.
const DIALECTS: [(&str, &str); 4] = [
    ("Pregel", "Starts at `1/N`, and sets `(1-d)/N + d*sum`."),
    ("LDBC", "Starts and updates as Pregel's does."),
    ("Spark", "GraphX starts at `1`, and sets `(1-d) + d*sum`."),
    ("NetworkX", "Starts as Pregel's does."),
];

fn digits(rank: f64) -> String {
    if rank != 0.0 && rank.abs() < 1e-3 {
        format!("{rank:.3e}")
    } else {
        format!("{rank:.*}", if rank < 100.0 { 5 } else { 1 })
    }
}

pub fn dialects(app: App) -> impl IntoView {
    let query = app.live_query(|| Some(CompareDialects));
    view! { {query_status(query.status, move || app.debug().panel.set(None))} {move || query.answer.get().map(|dialects| table(app, &dialects))} }
}

fn table(app: App, Dialects { columns, sinks, text }: &Dialects) -> impl IntoView + use<> {
    let ranks = columns.first().map_or(&[][..], |column| &column.ranks);
    let mut rows: Vec<u32> = (0..ranks.len() as u32).collect();
    if rows.len() > MOST_ROWS {
        rows.select_nth_unstable_by(MOST_ROWS, |&a, &b| ranks[b as usize].total_cmp(&ranks[a as usize]));
        rows.truncate(MOST_ROWS);
        rows.sort_by(|&a, &b| ranks[b as usize].total_cmp(&ranks[a as usize]));
    }
    rows.extend(
        app.display().selected.get().filter(|vertex| !rows.contains(vertex) && (*vertex as usize) < ranks.len()),
    );
    let row = |vertex: u32| {
        view! {
            <tr class:selected=app.display().selected.get() == Some(vertex)>
                <th scope="row">{abridged(&app.run().title(vertex), 10)} {sinks.binary_search(&vertex).is_ok().then(|| view! { <span class="note">" sink"</span> })}</th>
                {columns.iter().map(|column| view! { <td>{digits(column.ranks[vertex as usize])}</td> }).collect_view()}
            </tr>
        }
    };
    let about = |(Dialect { program, text, .. }, (who, how)): (&Dialect, (&'static str, &'static str))| {
        let origin = CATALOGUE.iter().position(|entry| entry.name == program).map(ProgramOrigin::Catalogue);
        let run = move |_| {
            let scenario = app.scenario().get_untracked();
            origin.into_iter().for_each(|origin| app.choose_program(origin));
            app.swap_graph(scenario.graph);
            app.change(|new| new.params = scenario.params);
        };
        view! { <p><b>{who} ". "</b> {with_code(how)} " " {text.clone()} " " <button class="link" on:click=run>"Run " {program.clone()}</button></p> }
    };
    view! {
        <p>{text.clone()} {(ranks.len() > MOST_ROWS).then_some(" These are the highest ranks. Find a vertex to add it.")}</p>
        <table class="tight dialects" aria-label="Ranks in each dialect">
            <thead><tr><th scope="col">"Vertex"</th> {DIALECTS.map(|(who, _)| view! { <th scope="col">{who}</th> })}</tr></thead>
            <tbody>
                <tr class="sum"><th scope="row">"Sum of all"</th> {columns.iter().map(|column| view! { <td>{digits(column.sum)}</td> }).collect_view()}</tr>
                {rows.into_iter().map(row).collect_view()}
            </tbody>
        </table>
        {columns.iter().zip(DIALECTS).map(about).collect_view()}
    }
}
