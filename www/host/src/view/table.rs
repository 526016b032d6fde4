//! A window on the table of vertices by supersteps.

use superstep_base::{Error, Result, Value, distinguished, grouped};
use superstep_debug::History;
use superstep_engine::Simulation;
use superstep_wire::{Marks, TableOrder, TablePage, TableRow, TableWindow};

use super::{field, order, vertex_title};

const MOST_COPIED_CELLS: usize = 2_000_000;

/// Sorting takes time for every vertex, so it is not done again for each window.
#[derive(Default)]
pub struct SortedRows {
    /// With the number of slots that the run had.
    made_for: Option<(TableOrder, u32)>,
    slots: Vec<u32>,
}

fn rows_of(history: &mut History, order: &TableOrder) -> Vec<u32> {
    let sorted_by = order.column.map(|column| history.state(column.min(history.supersteps())));
    order::rows(&*history.last(), sorted_by.as_deref(), order)
}

pub fn table(history: &mut History, window: &TableWindow, sorted: &mut SortedRows) -> TablePage {
    let (last, field) = (history.last(), &window.order.field);
    let wanted = Some((window.order.clone(), last.setup().slots()));
    if sorted.made_for != wanted || last.reshaped() {
        *sorted = SortedRows { made_for: wanted, slots: rows_of(history, &window.order) };
    }
    let slots = &sorted.slots;
    let first_row = window.rows.start.min(slots.len());
    let shown = &slots[first_row..window.rows.end.min(slots.len())];
    let mut rows: Vec<_> = shown
        .iter()
        .map(|&slot| TableRow { vertex: slot, name: vertex_title(&*last, slot), cells: Vec::new() })
        .collect();

    let columns = window.columns.start.min(history.supersteps())..window.columns.end.min(history.supersteps() + 1);
    let mut earlier = Vec::new();
    history.visit(columns.start.saturating_sub(1)..=columns.end.saturating_sub(1), |state: &dyn Simulation| {
        let now: Vec<_> = shown.iter().map(|&slot| (state.vertex_status(slot), state.value(slot))).collect();
        let texts = distinguished(&shown.iter().map(|&slot| field::read(state, slot, field)).collect::<Vec<_>>(), 40);
        let cells = now.iter().zip(texts).enumerate().filter(|_| columns.contains(&state.supersteps()));
        for (i, ((vertex_status, value), text)) in cells {
            let marks = earlier.get(i).map_or_else(
                || Marks(super::marks((*vertex_status, value), (*vertex_status, value)).0 & !Marks::RAN),
                |(was, old)| super::marks((*was, old), (*vertex_status, value)),
            );
            // Under `async`, only the first in the queue counts as active, and the table has no room to tell the rest apart.
            let marks = Marks(marks.0 | if state.setup().asynchronous { Marks::ACTIVE } else { 0 });
            rows[i].cells.push((text, marks));
        }
        earlier = now;
    });
    let selected_row =
        window.selected.and_then(|vertex| Some((vertex, slots.iter().position(|&slot| slot == vertex)?)));
    TablePage { first_row, all_rows: slots.len(), columns, rows, selected_row }
}

/// The header and the rows, up to the column `last`. A table with too many cells gives that column alone.
pub fn whole_table(history: &mut History, order: &TableOrder, last: u32) -> Result<(Vec<String>, Vec<Vec<Value>>)> {
    let (slots, last) = (rows_of(history, order), last.min(history.supersteps()));
    if slots.len() > MOST_COPIED_CELLS {
        return Err(Error::input(format!("at most {} rows can be copied: use Export", grouped(MOST_COPIED_CELLS))));
    }
    let first = if slots.len().saturating_mul(last as usize + 1) > MOST_COPIED_CELLS { last } else { 0 };
    let state = history.last();
    let is_named = |slot: u32| state.setup().graph().label(slot as usize).is_some();
    let name =
        |slot| if is_named(slot) { vertex_title(&*state, slot).as_str().into() } else { state.setup().id(slot).into() };
    let mut rows: Vec<Vec<Value>> = slots.iter().map(|&slot| vec![name(slot)]).collect();
    history.visit(first..=last, |state| {
        rows.iter_mut().zip(&slots).for_each(|(row, &slot)| row.push(field::read(state, slot, &order.field)));
    });
    let title =
        |column: u32| column.checked_sub(1).map_or("start".to_owned(), |superstep| format!("after {superstep}"));
    Ok((["vertex".to_owned()].into_iter().chain((first..=last).map(title)).collect(), rows))
}
