//! Vertices by supersteps. Only the part around the view is asked for, and less still is in the document.

use std::ops::Range;
use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use superstep_wire::query::ExportText;
use superstep_wire::{Export, Marks, Request, TableOrder, TablePage, TableRow, TableWindow, counted};

use crate::browser::{copy, size_of};
use crate::narration::capital;
use crate::state::{App, Beat, Position};

/// The rows, or the columns. The style sheet has the same sizes.
#[derive(Clone, Copy)]
struct Axis {
    pitch: f64,
    /// The window moves by this many, and holds three times as many.
    stride: usize,
    /// The part in the document moves by this many, and reaches at least as far beyond the view.
    slack: usize,
}

const DOWN: Axis = Axis { pitch: 30.0, stride: 70, slack: 6 };
const ACROSS: Axis = Axis { pitch: 108.0, stride: 22, slack: 1 };
/// A table with no more cells is in the document whole, to be searched and copied.
const MOST_CELLS: usize = 2500;
/// Browsers lay out nothing much longer, so a longer table scrolls faster than its bar.
const MOST_PIXELS: f64 = 8e6;

impl Axis {
    /// How many times faster than its bar the table scrolls.
    fn scroll_factor(self, count: usize, view: f64) -> f64 {
        ((count as f64 * self.pitch - view) / (MOST_PIXELS - view)).max(1.0)
    }

    /// The multiple of `step` that lies one to two steps before the view.
    fn before(self, count: usize, scrolled: f64, view: f64, step: usize) -> usize {
        ((scrolled * self.scroll_factor(count, view) / self.pitch) as usize / step).saturating_sub(1) * step
    }

    fn window(self, count: usize, scrolled: f64, view: f64) -> Range<usize> {
        let first = self.before(count, scrolled, view, self.stride);
        first..first + 3 * self.stride
    }

    /// As much of `at_hand` as is in view, or nearly.
    fn near(self, count: usize, at_hand: Range<usize>, scrolled: f64, view: f64) -> Range<usize> {
        let first = self.before(count, scrolled, view, self.slack);
        let [first, end] = [first, first + (view / self.pitch) as usize + 3 * self.slack];
        first.clamp(at_hand.start, at_hand.end)..end.clamp(at_hand.start, at_hand.end)
    }

    /// The pixels before and after the part at hand.
    fn margins(self, count: usize, part: Range<usize>, scrolled: f64, view: f64) -> [f64; 2] {
        let whole = (count as f64 * self.pitch).min(MOST_PIXELS) - part.len() as f64 * self.pitch;
        let before =
            (part.start as f64 * self.pitch - scrolled * (self.scroll_factor(count, view) - 1.0)).min(whole).max(0.0);
        [before, (whole - before).max(0.0)]
    }
}

pub fn table(app: App) -> impl IntoView {
    let frame = NodeRef::<Div>::new();
    let (size, scrolled) = (size_of(frame), RwSignal::new([0.0f64; 2]));
    let view = move |axis: usize| f64::from(size.get()[axis]);
    let rows = Memo::new(move |_| app.run().rows.get().map(|rows| rows.all_rows).unwrap_or_default());
    let columns = Memo::new(move |_| app.run().supersteps() + 1);
    let only = Memo::new(move |_| app.debug().highlighted().map(|hit| Arc::new(hit.slots.clone())));
    let (sort, filter) = (RwSignal::new((None, false)), RwSignal::new(String::new()));
    let order = Memo::new(move |_| {
        let (column, descending) = sort.get();
        let column = column.filter(|column| !is_hidden(app, *column));
        let field = app.run().frame.get().map(|frame| frame.field.clone()).unwrap_or_default();
        TableOrder { field, only: only.get(), filter: filter.get(), column, descending }
    });
    let window = Memo::new(move |_| {
        let across = ACROSS.window(columns.get(), scrolled.get()[0], view(0));
        TableWindow {
            rows: DOWN.window(rows.get(), scrolled.get()[1], view(1)),
            columns: across.start as u32..across.end.min(columns.get()) as u32,
            order: order.get(),
            selected: app.display().selected.get(),
        }
    });
    app.subscribe(move || Some(Request::Table(window.get())));

    // Column 0 is the start.
    let current = Memo::new(move |_| app.playback().shown.get().superstep().map_or(0, |superstep| superstep + 1));
    let is_filled = Memo::new(move |_| app.run().rows.read().is_some() && view(0) > 0.0);
    Effect::new(move || {
        let (left, Some(frame)) = (f64::from(current.get()) * ACROSS.pitch, frame.get().filter(|_| is_filled.get()))
        else {
            return;
        };
        let least = left + 2.5 * ACROSS.pitch - f64::from(frame.client_width());
        frame.set_scroll_left(f64::from(frame.scroll_left()).max(least).min(left) as i32);
    });
    // The selected vertex's row is scrolled to once the host has told which it is.
    let is_sought = RwSignal::new(true);
    Effect::watch(move || app.display().reveal.track(), move |(), _, _| is_sought.set(true), false);
    Effect::watch(move || order.track(), move |(), _, _| frame.get_untracked().map(|it| it.set_scroll_top(0)), false);
    Effect::new(move |_| {
        let (vertex, row) = app.run().rows.get()?.selected_row?;
        let frame = frame
            .get()
            .filter(|_| is_sought.get() && is_filled.get() && app.display().selected.get() == Some(vertex))?;
        let scroll_factor = untrack(|| DOWN.scroll_factor(rows.get(), view(1)));
        let top = row as f64 * DOWN.pitch / scroll_factor;
        is_sought.set(false);
        request_animation_frame(move || {
            if !(0.0..f64::from(frame.client_height()) - 2.0 * DOWN.pitch)
                .contains(&(top - f64::from(frame.scroll_top())))
            {
                frame.set_scroll_top((top - 2.0 * DOWN.pitch / scroll_factor) as i32);
            }
        });
        Some(())
    });
    on_cleanup(move || app.run().rows.set(None));
    let near = Memo::new(move |_| {
        let Some(part) = app.run().rows.get() else { return [0..0, 0..0] };
        let (across, down) =
            (part.columns.start as usize..part.columns.end as usize, part.first_row..part.first_row + part.rows.len());
        if rows.get().saturating_mul(columns.get()) <= MOST_CELLS {
            return [across, down];
        }
        let [left, top] = scrolled.get();
        [ACROSS.near(columns.get(), across, left, view(0)), DOWN.near(rows.get(), down, top, view(1))]
    });
    let margins = Memo::new(move |_| {
        let ([across, down], [left, top]) = (near.get(), scrolled.get());
        [ACROSS.margins(columns.get(), across, left, view(0)), DOWN.margins(rows.get(), down, top, view(1))]
    });
    let margin = move || {
        let [[left, right], [top, bottom]] = margins.get();
        format!("{top}px {right}px {bottom}px {left}px")
    };
    let scroll = move |_| {
        _ = frame.get_untracked().map(|frame| scrolled.set([frame.scroll_left(), frame.scroll_top()].map(f64::from)))
    };
    view! {
        {tools(app, order, filter, rows)}
        <div class="panel sheet" role="tabpanel" aria-label="Values by superstep" tabindex="0" node_ref=frame on:scroll=scroll>
            <div style:padding=margin>{move || app.run().rows.get().map(|rows| part(app, &rows, near.get(), current, sort))}</div>
        </div>
    }
}

/// Whether the column holds what is to be guessed.
fn is_hidden(app: App, column: u32) -> bool {
    app.hides_future() && column > app.playback().shown.get().superstep().map_or(0, |superstep| superstep + 1)
}

fn tools(app: App, order: Memo<TableOrder>, filter: RwSignal<String>, rows: Memo<usize>) -> impl IntoView {
    let is_copied = RwSignal::new(false);
    Effect::watch(move || order.track(), move |(), _, _| is_copied.set(false), false);
    let query = app.manual_query::<ExportText>(move |_, text| match text {
        Ok(text) => leptos::task::spawn_local(async move {
            match copy(&text).await {
                true => _ = is_copied.try_set(true),
                false => app.report("the browser does not let the page copy: use Export"),
            }
        }),
        Err(error) => app.notice().set(Some(error)),
    });
    let start = move |_| {
        let last = untrack(|| (0..=app.run().supersteps() as u32).take_while(|it| !is_hidden(app, *it)).last());
        query.start(ExportText { export: Export::Table(order.get_untracked(), last.unwrap_or(0)) });
    };
    view! {
        <div class="table-tools">
            <input type="search" aria-label="Filter the rows" placeholder="Filter by name" autocomplete="off" bind:value=filter />
            <span class="note gap">{move || counted(rows.get(), "row")}</span>
            <button class="small" title="Copy these rows, for a spreadsheet" on:click=start>{move || if is_copied.get() { "Copied" } else { "Copy" }}</button>
        </div>
    }
}

fn part(
    app: App,
    rows: &TablePage,
    [across, down]: [Range<usize>; 2],
    current: Memo<u32>,
    sort: RwSignal<(Option<u32>, bool)>,
) -> impl IntoView + use<> {
    let is_near = |column: &u32| across.contains(&(*column as usize));
    let go = move |column: u32| {
        app.go(column.checked_sub(1).map_or(Position::START, |superstep| Position::at(superstep, Beat::Barrier)))
    };
    let tense = move |column: u32| move || ["past", "now", "future"][(column.cmp(&current.get()) as i8 + 1) as usize];
    let heading = |column: Option<u32>| {
        let title = match column {
            None => capital(app.subject()),
            Some(column) => column.checked_sub(1).map_or("Start".to_owned(), |superstep| format!("After {superstep}")),
        };
        let direction = move || match sort.get() {
            (sorted, _) if sorted != column => "none",
            (_, true) => "descending",
            (_, false) => "ascending",
        };
        // Of values, the largest are wanted first.
        let turn =
            move |_| sort.update(|sort| *sort = (column, if sort.0 == column { !sort.1 } else { column.is_some() }));
        let is_disabled = move || column.is_some_and(|column| is_hidden(app, column));
        view! { <th scope="col" class=move || column.map(|it| tense(it)()) aria-sort=direction><button disabled=is_disabled on:click=turn>{title}</button></th> }
    };
    let row = |(index, TableRow { vertex, name, cells }): (usize, &TableRow)| {
        let (vertex, name) = (*vertex, name.clone());
        let cell = |((text, marks), column): (&(String, Marks), u32)| {
            let blank = (String::new(), Marks(Marks::EXISTS | Marks::ACTIVE | Marks::RAN));
            let (text, marks) = if is_hidden(app, column) { (&blank.0, &blank.1) } else { (text, marks) };
            let action = match () {
                () if !marks.has(Marks::EXISTS) => "absent",
                () if marks.has(Marks::CHANGED) => "changed",
                () if marks.has(Marks::RAN) || column == 0 => "ran",
                () => "slept",
            };
            let halted = marks.has(Marks::EXISTS) && !marks.has(Marks::ACTIVE);
            let title = format!("{text}: {action}{}", if halted { ", voted to halt" } else { "" });
            let text = if marks.has(Marks::EXISTS) { text.clone() } else { String::new() };
            view! { <td class=tense(column) data-action=action data-halted=halted title=(column > 0).then_some(title) on:click=move |_| go(column)>{text}</td> }
        };
        view! {
            <tr aria-rowindex={index + 2} class:selected=move || app.display().selected.get() == Some(vertex) on:click=move |_| app.display().selected.set(Some(vertex))>
                <th scope="row" title=name.clone()>{name.clone()}</th>
                {cells.iter().zip(rows.columns.clone()).filter(|(_, column)| is_near(column)).map(cell).collect_view()}
            </tr>
        }
    };
    view! {
        <table aria-label="Each vertex's value after each superstep" aria-rowcount={rows.all_rows + 1}>
            <thead><tr>{heading(None)} {rows.columns.clone().filter(is_near).map(Some).map(heading).collect_view()}</tr></thead>
            <tbody>{(rows.first_row..).zip(&rows.rows).filter(|(index, _)| down.contains(index)).map(row).collect_view()}</tbody>
        </table>
    }
}
