//! The run as the text of a file.

use std::io;

use superstep_base::{Error, Result};
use superstep_debug::History;
use superstep_formats::{Snapshot, Worksheet};
use superstep_wire::Export;

use super::{Task, task};
use crate::view::field;

fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    write(&mut bytes)
        .and_then(|()| String::from_utf8(bytes).map_err(io::Error::other))
        .map(Some)
        .map_err(|error| Error::input(error.to_string()))
}

pub fn export(export: Export) -> Task {
    let (mut worksheet, mut column) = (Worksheet::default(), 0);
    task(move |history: &mut History, headway| {
        headway.text = format!("Running to the end: superstep {}", history.supersteps().max(column));
        match &export {
            Export::Loaded(format) => {
                text(|out| Snapshot::of_graph(history.start().setup().graph()).write(*format, out))
            }
            Export::Graph { after, format, points } => {
                let state = history.state(after.map_or(0, |superstep| superstep.saturating_add(1)));
                text(|out| Snapshot::of_run(&*state).placed(points).write(*format, out))
            }
            Export::Results(..) if history.extend() => Ok(None),
            Export::Results(table, format, machine) => {
                text(|out| table.write(*format, &*history.last(), history.step_log(), *machine, out))
            }
            Export::Worksheet { .. } if column > history.supersteps() && history.extend() => Ok(None),
            Export::Worksheet { format, blank, .. } if column > history.supersteps() => {
                text(|out| worksheet.write(*format, *blank, out))
            }
            Export::Worksheet { field, .. } => {
                let mut added = Ok(());
                history.visit(column..=column, |state| added = worksheet.add(state, |value| field::part(value, field)));
                column += 1;
                added.map(|()| None)
            }
        }
    })
}
