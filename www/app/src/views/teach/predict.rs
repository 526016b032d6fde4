//! Predict, then reveal: the next superstep's values, who halts, and its cost.

use leptos::prelude::*;
use superstep_wire::query::ListOutcomes;
use superstep_wire::{Value, VertexOutcome, WorkerLoad, abridged, counted};

use super::agrees;
use crate::state::{App, Beat, Position};
use crate::views::parts::{amount, query_status};

/// Nobody would predict more.
const MOST_PROCESSORS: usize = 8;

fn following(position: Position) -> u32 {
    position.superstep().map_or(0, |superstep| superstep.saturating_add(1))
}

pub fn predict(app: App) -> impl IntoView {
    app.teaching().close_lesson();
    let target = app.playback().target;
    // The question stays through its own superstep, so that its answer can be seen, and then moves on.
    let asked = RwSignal::new(following(target.get_untracked()));
    Effect::new(move || {
        let next = following(target.get());
        if !(next.saturating_sub(1)..=next).contains(&asked.get()) {
            asked.set(next);
        }
    });
    let superstep = Memo::new(move |_| asked.get());
    let revealed = Memo::new(move |_| target.get() >= Position::at(superstep.get(), Beat::Compute));
    Effect::new(move || app.teaching().predicted.set(Some(superstep.get())));
    on_cleanup(move || app.teaching().predicted.set(None));
    let query = app.live_query(move || Some(ListOutcomes { superstep: superstep.get() }));
    let outcomes = Memo::new(move |_| query.fresh());
    let sheet = move || {
        match outcomes.get()? {
        _ if app.run().not_started.read().is_some() => Some(view! { <p>"The program does not start, so there is nothing to predict."</p> }.into_any()),
        outcomes if outcomes.is_empty() => Some(view! { <p>"The run has ended, so nothing is left to predict. Go back to ask about an earlier " {app.unit()} "."</p> }.into_any()),
        outcomes => Some(sheet(app, superstep.get_untracked(), &outcomes, revealed).into_any()),
    }
    };
    let go_on = move |_| match revealed.get_untracked() {
        true => asked.update(|asked| *asked += 1),
        false => app.go(Position::at(superstep.get_untracked(), Beat::Send)),
    };
    view! {
        {move || app.teaching().exercise.get().map(|exercise| view! { <p class="prompt">{exercise.prompt}</p> })}
        {query_status(query.status, move || app.debug().panel.set(None))}
        {sheet}
        <div class="actions turn" hidden=move || outcomes.get().is_some_and(|outcomes| outcomes.is_empty())>
            <button class="strong" on:click=go_on>{move || if revealed.get() { "Ask about the following one" } else { "Reveal" }}</button>
        </div>
    }
}

fn sheet(app: App, superstep: u32, outcomes: &[VertexOutcome], revealed: Memo<bool>) -> impl IntoView + use<> {
    // Only what has been tried is marked: the values, who halts, or the cost. A lecturer who asks the room types nothing.
    let [values, halts, costs] = [(); 3].map(|()| RwSignal::new(false));
    let mark = move |tried: RwSignal<bool>, right: bool| {
        (revealed.get() && tried.get()).then_some(if right { "right" } else { "wrong" })
    };
    let guess = move |tried: RwSignal<bool>,
                      label: String,
                      old: Option<Value>,
                      truth: Signal<Value>,
                      shown: fn(&Value) -> String| {
        let (typed, hint) = (RwSignal::new(String::new()), old.as_ref().map(|old| old.brief(9)));
        let is_right = Signal::derive(move || match typed.get() {
            typed if typed.trim().is_empty() => old == Some(truth.get()),
            typed => agrees(&typed, &truth.get()),
        });
        let view = view! {
            <input type="text" aria-label=label placeholder=hint hidden=revealed autocomplete="off" bind:value=typed on:input=move |_| tried.set(true) />
            {move || (revealed.get() && !is_right.get() && !typed.read().trim().is_empty()).then(|| view! { <s>{abridged(&typed.read(), 9)}</s> " " })}
            <b hidden=move || !revealed.get() data-mark=move || mark(tried, is_right.get())>{move || revealed.get().then(|| shown(&truth.get()))}</b>
        };
        (view, (tried, is_right))
    };
    let mut marks = Vec::new();
    let row = |VertexOutcome { name, before, after, halted }: &VertexOutcome| {
        let (value, is_right) =
            guess(values, format!("Value of {name}"), Some(before.clone()), Signal::stored(after.clone()), |value| {
                value.brief(12)
            });
        let (halted, ticked) = (*halted, RwSignal::new(false));
        marks.extend([is_right, (halts, Signal::derive(move || ticked.get() == halted))]);
        view! {
            <tr>
                <th scope="row">{abridged(name, 12)}</th>
                <td>{before.brief(9)}</td>
                <td>{value}</td>
                <td>
                    <input type="checkbox" aria-label=format!("{name} is halted") hidden=revealed bind:checked=ticked on:input=move |_| halts.set(true) />
                    <span hidden=move || !revealed.get() data-mark=move || mark(halts, ticked.get() == halted)>{move || revealed.get().then_some(if halted { "yes" } else { "no" })}</span>
                </td>
            </tr>
        }
    };
    let (titles, rows) = match untrack(|| app.has_processors()) {
        false => (["Vertex", "Before", "After", "Halted"], outcomes.iter().map(row).collect_view().into_any()),
        true => {
            let step = app.run().steps.read_untracked().get(superstep as usize).cloned().unwrap_or_default();
            let row = |(pid, load): (usize, &WorkerLoad)| {
                let cells = [
                    (values, "Work of", load.w),
                    (halts, "Words sent by", load.sent),
                    (halts, "Words received by", load.received),
                ];
                let cells = cells.map(|(tried, label, count)| {
                    let (truth, none) = (Signal::stored(Value::Int(count as i64)), Some(Value::Int(0)));
                    let (cell, is_right) =
                        guess(tried, format!("{label} processor {pid}"), none, truth, |it| it.brief(12));
                    marks.push(is_right);
                    view! { <td>{cell}</td> }
                });
                view! { <tr><th scope="row">{format!("P{pid}")}</th> {cells}</tr> }
            };
            (
                ["Who", "Work", "Sends", "Receives"],
                step.workers.iter().enumerate().take(MOST_PROCESSORS).map(row).collect_view().into_any(),
            )
        }
    };
    let verb = if untrack(|| app.has_processors()) { "take" } else { "leave" };
    let cost = move || {
        Value::Float(app.run().steps.read().get(superstep as usize).map_or(0.0, |step| app.machine().get().cost(step)))
    };
    let cost = (!app.is_async()).then(|| {
        let (cost, is_right) =
            guess(costs, "Cost".into(), None, Signal::derive(cost), |cost| amount(cost.as_f64().unwrap_or(0.0)));
        marks.push(is_right);
        view! { <div class="field"><span>"Its cost, w + h·g + L"</span> {cost}</div> }
    });
    let score = move || {
        let tried: Vec<bool> =
            marks.iter().filter(|(tried, _)| tried.get()).map(|(_, is_right)| is_right.get()).collect();
        let right = tried.iter().filter(|is_right| **is_right).count();
        (revealed.get() && !tried.is_empty())
            .then(|| format!("You had {right} of {} right.", counted(tried.len(), "answer")))
    };
    view! {
        <h3>{format!("What will {} {superstep} {verb}?", app.unit())}</h3>
        <table class="guesses">
            <thead><tr>{titles.map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{rows}</tbody>
        </table>
        {cost}
        <p aria-live="polite">{score}</p>
    }
}
