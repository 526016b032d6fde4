//! What the run has found.

use leptos::prelude::*;
use superstep_wire::query::{SumUpResults, VertexFilter};
use superstep_wire::{End, HistogramBin, ResultColumn, ResultRow, Value, counted};

use super::parts::with_code;
use crate::narration::capital;
use crate::state::{App, Highlight};

/// It is shown at the end of a run that has halted, so that stepping towards it spoils nothing.
pub fn result(app: App) -> impl IntoView {
    let is_known = Memo::new(move |_| {
        let has_halted = matches!(*app.run().end.read(), Some(End::Halted | End::HaltedByMaster(_)));
        has_halted && app.at_end() && app.run().not_started.read().is_none() && !app.hides_future()
    });
    let results = app.live_query(move || is_known.get().then_some(SumUpResults)).answer;
    let note = |text: &String| view! { <p class="doubt">{with_code(&capital(text))} "."</p> };
    move || {
        let results = results.get().filter(|results| !results.columns.is_empty())?;
        let columns = results.columns.iter().enumerate().map(|(nth, it)| column(app, it, nth == 0)).collect_view();
        Some(
            view! { <section class="result" aria-label="Result"><h2>"Result"</h2> {columns} {results.notes.iter().map(note).collect_view()}</section> },
        )
    }
}

fn toggle(app: App, filter: VertexFilter) {
    let highlight = Some(Highlight::Result(filter));
    app.debug().highlight.update(|shown| *shown = highlight.filter(|it| shown.as_ref() != Some(it)));
}

fn column(app: App, column: &ResultColumn, is_first: bool) -> impl IntoView + use<> {
    let (ResultColumn { name, sentence, heading, rows, histogram }, key) =
        (column, StoredValue::new(column.name.clone()));
    let row = |&ResultRow { ref label, ref amount, share, slot, is_group }: &ResultRow| {
        let pick = move |_| match is_group && !untrack(|| app.has_processors()) {
            true => toggle(app, VertexFilter::SameResult(key.get_value(), slot)),
            false => app.select(slot),
        };
        view! { <li><button style=format!("--share: {:.1}%", 100.0 * share) title=label.clone() on:click=pick><span>{label.clone()}</span> <b>{amount.clone()}</b></button></li> }
    };
    let most = histogram.iter().map(|bin| bin.count).max().unwrap_or(1) as f64;
    let number = |number: f64| Value::Float(number).brief(9);
    let bin = |(nth, &HistogramBin { from, to, count }): (usize, &HistogramBin)| {
        let is_last = nth + 1 == histogram.len();
        let title = format!("{} from {} to {}", counted(count, "vertex"), number(from), number(to));
        let height = if count == 0 { 0.0 } else { (100.0 * count as f64 / most).max(4.0) };
        let pick = move |_| toggle(app, VertexFilter::InBin { column: key.get_value(), from, to, is_last });
        view! { <button aria-label=title.clone() title=title disabled=count == 0 style=format!("--share: {height:.1}%") on:click=pick /> }
    };
    let bars = histogram.first().zip(histogram.last()).map(|(first, last)| {
        view! {
            <div class="histogram" role="group" aria-label="Histogram">{histogram.iter().enumerate().map(bin).collect_view()}</div>
            <p class="note ends"><span>{number(first.from)}</span> <span>{number(last.to)}</span></p>
        }
    });
    view! {
        <p>{(!name.is_empty()).then(|| view! { <b>{name.clone()} ": "</b> })} {sentence.clone()}</p>
        {(!rows.is_empty()).then(|| view! { <details open=is_first><summary class="note">{heading.clone()}</summary> <ol>{rows.iter().map(row).collect_view()}</ol> {bars}</details> })}
    }
}
