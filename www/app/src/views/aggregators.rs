//! What the whole run shares: aggregators, the master's decisions, and the log.

use leptos::prelude::*;
use superstep_wire::{Cell, End, grouped};

use crate::state::{App, Beat};

/// A plot has at most this many points.
const MOST_POINTS: usize = 120;

/// The number of barriers that have been passed.
fn barriers(app: App) -> usize {
    let position = app.playback().shown.get();
    position.superstep().map_or(0, |superstep| superstep as usize + usize::from(position.beat() == Some(Beat::Barrier)))
}

pub fn aggregators(app: App) -> impl IntoView {
    let names = Memo::new(move |_| app.run().info.get().map(|info| info.aggregators.clone()).unwrap_or_default());
    let one = move |(index, name): (usize, String)| {
        let own = name.clone();
        let value = move || match barriers(app).checked_sub(1) {
            Some(barrier) => app.run().aggregates.with(|all| Some(all.get(barrier)?.get(index)?.text())),
            None => app.run().captured()?.aggregates.iter().find(|(name, _)| *name == own).map(|(_, it)| it.brief(24)),
        };
        view! {
            <li><span>{name}</span> <b>{move || value().unwrap_or("–".into())}</b> {move || app.run().aggregates.with(|all| plot(all, index, barriers(app), app.hides_future()))}</li>
        }
    };
    let decisions = move || {
        let mut all: Vec<String> =
            app.run().frame.get()?.decisions.iter().map(|(name, value)| format!("Set {name} to {value}.")).collect();
        if app.at_end() && matches!(*app.run().end.read(), Some(End::HaltedByMaster(_))) {
            all.push("Halts the run, before any vertex runs again.".into());
        }
        (!all.is_empty()).then(|| view! { <section><h2>"Master"</h2> {all.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}</section> })
    };
    view! {
        <Show when=move || !names.read().is_empty()>
            <section aria-label="Aggregators">
                <h2>"Aggregators"</h2>
                <ul class="aggregates">{move || names.get().into_iter().enumerate().map(one).collect_view()}</ul>
            </section>
        </Show>
        {decisions}
    }
}

/// One aggregator over the run, with the part that lies ahead faded.
fn plot(all: &[Vec<Cell>], index: usize, passed: usize, hides_future: bool) -> Option<impl IntoView + use<>> {
    let number = |cell: &Cell| {
        cell.number().or(["False", "True"].iter().position(|word| cell.text() == *word).map(|bit| bit as f64))
    };
    let sample = (0..all.len()).step_by(all.len().div_ceil(MOST_POINTS).max(1));
    let points: Vec<(usize, f64)> = sample.filter_map(|at| Some((at, number(all[at].get(index)?)?))).collect();
    let (least, most) = points.iter().fold((0.0f64, f64::MIN), |(least, most), &(_, y)| (least.min(y), most.max(y)));
    let place = |&(at, y): &(usize, f64)| {
        format!(
            "{:.1},{:.1} ",
            2.0 + 196.0 * at as f64 / (all.len() - 1) as f64,
            29.0 - 26.0 * (y - least) / (most - least).max(1e-300)
        )
    };
    let past = &points[..points.partition_point(|(at, _)| *at < passed)];
    let [whole, so_far] = [&points[..], past].map(|points| points.iter().map(place).collect::<String>());
    (points.len() > 1).then(|| {
        view! {
            <svg viewBox="0 0 200 32" preserveAspectRatio="none" aria-hidden="true">
                <polyline class="future" points=(!hides_future).then_some(whole) />
                <polyline points=so_far />
                <polyline class="now" points=past.last().map(|last| place(last).repeat(2)) />
            </svg>
        }
    })
}

pub fn log(app: App) -> impl IntoView {
    move || {
        let (mut lines, count) = app.run().frame.get()?.log.clone();
        let more = count - lines.len();
        match app.run().end.get().filter(|_| app.at_end()) {
            Some(End::HaltedByMaster(last)) => lines.extend(last.into_iter().map(|text| ("master".into(), text))),
            Some(End::Failed(_, last)) => lines.extend(last.into_iter().map(|text| ("failing".into(), text))),
            _ => {}
        }
        let line = |(who, text): (String, String)| view! { <li><span>{who}</span> {text}</li> };
        (!lines.is_empty()).then(|| {
            view! {
                <section aria-label="Log">
                    <h2>"Log"</h2>
                    <ul class="log" tabindex="0">{lines.into_iter().map(line).collect_view()}</ul>
                    {(more > 0).then(|| view! { <p class="note">{format!("And {} more. Click a {} for its own.", grouped(more), app.subject())}</p> })}
                </section>
            }
        })
    }
}
