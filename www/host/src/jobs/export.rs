//! The run as the text of a file.

use std::io;

use superstep_base::{Error, Result};
use superstep_debug::History;
use superstep_debug::job::history;
use superstep_formats::{Snapshot, Worksheet, write_for_clipboard, write_rows};
use superstep_wire::Export;

use super::{extend_to, report};
use crate::view::{field, whole_table};

fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)
        .and_then(|()| String::from_utf8(bytes).map_err(io::Error::other))
        .map_err(|error| Error::input(error.to_string()))
}

async fn report_superstep(superstep: u32) {
    report(format!("Running to the end: superstep {superstep}")).await;
}

pub async fn export(export: Export) -> Result<String> {
    match export {
        Export::Loaded(format) => {
            history(|history| text(|out| Snapshot::of_graph(history.start().setup().input()).write(format, out)))
        }
        Export::Graph { after, format, points } => {
            let state = history(|history| history.state(after.map_or(0, |superstep| superstep.saturating_add(1))));
            let mut snapshot = Snapshot::of_run(&*state).placed(&points);
            history(|history| snapshot.note_end(&*history.last()));
            text(|out| snapshot.write(format, out))
        }
        Export::Results(table, format, machine) => {
            while history(History::extend) {
                report_superstep(history(|history| history.supersteps())).await;
            }
            history(|history| text(|out| table.write(format, &*history.last(), history.step_log(), machine, out)))
        }
        Export::Table(order, last) => {
            let (header, rows) = history(|history| whole_table(history, &order, last))?;
            text(|out| write_for_clipboard(&header, &rows, out))
        }
        Export::Rows(rows) => text(|out| write_rows(&rows, out)),
        Export::Worksheet { format, blank, field } => {
            let worksheet = worksheet(&field).await?;
            text(|out| worksheet.write(format, blank, out))
        }
    }
}

/// A column for the start, and one for each superstep.
async fn worksheet(field: &str) -> Result<Worksheet> {
    let mut worksheet = Worksheet::default();
    for column in 0.. {
        extend_to(column).await;
        if column > history(|history| history.supersteps()) {
            break;
        }
        let mut added = Ok(());
        history(|history| {
            history.visit(column..=column, |state| added = worksheet.add(state, |value| field::part(value, field)))
        });
        added?;
        report_superstep(column).await;
    }
    Ok(worksheet)
}
