//! The words from each processor to each, with the row or the column that sets `h`.

use leptos::prelude::*;
use superstep_wire::{ProcessorStep, counted, grouped};

use crate::state::{App, Beat};
use crate::views::parts::compact;

/// With more processors, the table has only its shades.
const MOST_NUMBERED: usize = 8;

pub fn table(app: App) -> impl IntoView {
    let step = Memo::new(move |_| {
        let (step, beat) = app.processor_step()?;
        Some(if beat >= Some(Beat::Send) { step } else { ProcessorStep { flows: Vec::new(), ..step } })
    });
    let is_sent = move || app.processor_step().is_some_and(|(_, beat)| beat >= Some(Beat::Send));
    let caption = move || match step.get().and_then(|step| Some((step.busiest()?, step.h()))) {
        Some(((pid, is_row), h)) => {
            let (line, verb) = if is_row { ("Row", "sends") } else { ("Column", "receives") };
            format!("{line} {pid} sets h: processor {pid} {verb} {}.", counted(h, "word"))
        }
        None if is_sent() => "No word crosses, so h = 0.".to_owned(),
        None => "Filled in at the Send beat.".to_owned(),
    };
    view! {
        <section class="words" aria-label="Words">
            <h2>"Words, from row to column"</h2>
            {move || step.get().map(|step| match step.processors.len() <= MOST_NUMBERED {
                true => numbers(&step).into_any(),
                false => shades(&step).into_any(),
            })}
            <p class="note">{caption}</p>
        </section>
    }
}

fn numbers(step: &ProcessorStep) -> impl IntoView + use<> {
    let (count, words, loads, marked) = (step.processors.len(), step.words(), step.loads(), step.busiest());
    let text = |words: u64| if words == 0 { String::new() } else { compact(words as f64) };
    let cell = |from: usize, to: usize| {
        let is_marked = marked == Some((from, true)) || marked == Some((to, false));
        let title = (from == to).then_some("What a processor gives itself is free");
        view! { <td class:own=from == to class:marked=is_marked title=title>{text(words[from * count + to])}</td> }
    };
    let sum = |pid: usize, is_row: bool| {
        view! { <td class="sum" class:marked=marked == Some((pid, is_row))>{text(loads[pid][usize::from(!is_row)])}</td> }
    };
    let row = |from: usize| view! { <tr><th scope="row">{from}</th> {(0..count).map(|to| cell(from, to)).collect_view()} {sum(from, true)}</tr> };
    view! {
        <table aria-label="Words from each processor to each" class:tight={count > 5}>
            <thead><tr><td /> {(0..count).map(|to| view! { <th scope="col">{to}</th> }).collect_view()} <th scope="col">"out"</th></tr></thead>
            <tbody>{(0..count).map(row).collect_view()}</tbody>
            <tfoot><tr><th scope="row">"in"</th> {(0..count).map(|to| sum(to, false)).collect_view()}</tr></tfoot>
        </table>
    }
}

fn shades(step: &ProcessorStep) -> impl IntoView + use<> {
    let (count, words) = (step.processors.len(), step.words());
    let crossing = || words.iter().enumerate().filter(|(nth, words)| **words > 0 && nth / count != nth % count);
    let most = crossing().map(|(_, words)| *words).max().unwrap_or(1) as f64;
    let cell = |(nth, &words): (usize, &u64)| {
        let (from, to) = (nth / count, nth % count);
        view! {
            <rect x=to y=from width="0.92" height="0.92" opacity=0.25 + 0.75 * words as f64 / most>
                <title>{format!("{} from {from} to {to}", grouped(words))}</title>
            </rect>
        }
    };
    let mark = step.busiest().map(|(pid, is_row)| {
        let [x, y, width, height] = if is_row { [0, pid, count, 1] } else { [pid, 0, 1, count] };
        view! { <rect class="marked" x=x y=y width=width height=height /> }
    });
    view! {
        <svg role="img" aria-label="Words from each processor to each, as shades" viewBox=format!("0 0 {count} {count}")>
            {crossing().map(cell).collect_view()} {mark}
        </svg>
    }
}
