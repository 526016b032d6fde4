//! A window on the table of vertices by supersteps.

use superstep_debug::History;
use superstep_engine::Simulation;
use superstep_wire::{Marks, TablePage, TableRow, TableWindow};

use super::{field, vertex_title};

pub fn table(history: &mut History, window: &TableWindow) -> TablePage {
    let last = history.last();
    let wanted = |slot: &u32| window.only.as_ref().is_none_or(|only| only.binary_search(slot).is_ok());
    let mut slots: Vec<u32> =
        (0..last.setup().slots()).filter(|&slot| last.worker(slot).is_some()).filter(wanted).collect();
    if last.setup().slots() as usize > last.setup().graph().num_vertices() {
        slots.sort_by_cached_key(|&slot| last.setup().id(slot));
    }
    let field = window.field.clone().unwrap_or_default();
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
        for (i, (vertex_status, value)) in now.iter().enumerate().filter(|_| columns.contains(&state.supersteps())) {
            let marks = earlier.get(i).map_or_else(
                || Marks(super::marks((*vertex_status, value), (*vertex_status, value)).0 & !Marks::RAN),
                |(was, old)| super::marks((*was, old), (*vertex_status, value)),
            );
            // Under `async`, only the first in the queue counts as active, and the table has no room to tell the rest apart.
            let marks = Marks(marks.0 | if state.setup().asynchronous { Marks::ACTIVE } else { 0 });
            rows[i].cells.push((field::read(state, shown[i], &field).brief(40), marks));
        }
        earlier = now;
    });
    TablePage { first_row, all_rows: slots.len(), columns, rows }
}
