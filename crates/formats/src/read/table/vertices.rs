//! A list of vertices: one a line, each perhaps with its first value.

use std::ops::ControlFlow;

use superstep_base::{Error, Result, Value, counted};
use superstep_graph::GraphBuilder;

use super::rows::{RowSplitter, Separator, looks_numeric};
use crate::cells::{unguarded, value_of};
use crate::read::weights::WeightParser;
use crate::write::STATUS;

pub fn read(text: &str, file_name: &str, builder: &mut GraphBuilder) -> Result<()> {
    let separator = Separator::detect(text, file_name);
    let (mut first, mut numbers) = (true, WeightParser::new(separator == Separator::Byte(b';')));
    let mut has_status = false;
    RowSplitter::new(text, separator, true)?.each(0, |_, cells| {
        // The saved values of a run that was cut off have a third column that says so.
        has_status |= first && cells == ["vertex", "value", STATUS];
        let cells = if has_status { &cells[..cells.len().min(2)] } else { cells };
        // Saved values have an apostrophe before a name that a spreadsheet would run.
        let plain = unguarded(cells[0]);
        let name = if builder.has_vertex(&plain) { &plain } else { cells[0] };
        let cells = &[&[name], &cells[1..]].concat()[..];
        let heads = ["id", "vertex", "node", "name"].contains(&cells[0].to_lowercase().as_str());
        let is_header = std::mem::take(&mut first) && heads && !builder.has_vertex(cells[0]);
        let whole = cells.join(" ");
        match cells {
            _ if is_header && !cells.iter().any(|cell| looks_numeric(cell)) => {}
            ["", ..] if !builder.has_vertex("") => return Err(Error::input("this row has no vertex")),
            [_] => builder.vertex(&whole, Value::None)?,
            // `New York` is one name, if the edges know it.
            _ if builder.has_vertex(&whole) => {}
            [name, digits] if looks_numeric(digits) && cuts_a_number(name, builder) => {
                return Err(Error::input(format!("the comma in `{name},{digits}` could be part of a number"))
                    .hint("Write numbers with a decimal point and without thousands marks.".to_owned()));
            }
            [name, value] if looks_numeric(value) && value.contains(',') => {
                builder.vertex(name, numbers.parse(value).map_err(of_a_value)?.map_or(Value::None, Value::Float))?
            }
            [name, value] => builder.vertex(name, value_of(&unguarded(value)))?,
            _ => {
                let found = counted(cells.len(), "column");
                return Err(Error::input(format!(
                    "a row holds a vertex and perhaps its first value, but this one has {found}"
                )));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    numbers.check().map_err(of_a_value)
}

fn of_a_value(error: Error) -> Error {
    error.with(|fault| fault.message = fault.message.replace("weight", "value"))
}

/// `a 0,5` would give the value 5 to a new vertex called `a 0`.
fn cuts_a_number(name: &str, builder: &GraphBuilder) -> bool {
    let known_then_digits = |(start, end)| builder.has_vertex(start) && looks_numeric(end);
    !builder.has_vertex(name) && name.rsplit_once(' ').is_some_and(known_then_digits)
}
