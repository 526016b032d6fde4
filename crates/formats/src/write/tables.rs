//! A run's values, graph, aggregates and costs, as CSV or JSON files.

use std::io::{self, Write};

use superstep_base::Value;
use superstep_model::{JsonObject, Machine, RunState, StepLog, priced};

use super::sheet::{cell, csv, name_cell};
use crate::{Format, GraphExport, Snapshot, Table};

impl Table {
    /// Writes this table of the run that stands at `last`.
    pub fn write(
        self,
        format: Format,
        last: &dyn RunState,
        step_log: &StepLog,
        machine: Machine,
        out: impl Write,
    ) -> io::Result<()> {
        let count = |count: u64| Value::Int(count.try_into().unwrap_or(i64::MAX));
        match (self, format) {
            (Self::Graph, Format::Csv) => Snapshot::of_run(last).write(GraphExport::Csv, out),
            (Self::Graph, Format::Json) => Snapshot::of_run(last).write(GraphExport::Json, out),
            (Self::Values, Format::Csv) => {
                let rows = last.values().into_iter().map(|(id, value)| vec![name_cell(&id), cell(&value)]);
                csv(&["vertex", "value"], rows, out)
            }
            (Self::Values, Format::Json) => json(&JsonObject(&last.values()), out),
            (Self::Aggregates, _) => {
                let header = [vec!["superstep".into()], last.setup().aggregators.clone()].concat();
                let rows =
                    step_log.aggregates.iter().zip(0..).map(|(values, step)| [&[count(step)], &values[..]].concat());
                if format == Format::Csv {
                    return csv(&header, rows.map(|row| row.iter().map(cell).collect()), out);
                }
                let record = |row| Value::Dict(header.iter().map(|name| name.as_str().into()).zip(row).collect());
                json(&Value::List(rows.map(record).collect()).json(), out)
            }
            (Self::Costs, Format::Csv) => {
                let rows = priced(&step_log.steps, machine).into_iter().map(|s| {
                    let counts = [s.superstep.into(), s.ran, s.halted, s.sent, s.remote, s.w, s.h].map(count);
                    counts.iter().chain([&s.cost]).map(cell).collect()
                });
                csv(&["superstep", "ran", "halted", "sent", "remote", "w", "h", "cost"], rows, out)
            }
            (Self::Costs, Format::Json) => json(&priced(&step_log.steps, machine), out),
        }
    }
}

fn json(value: &impl serde::Serialize, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}
