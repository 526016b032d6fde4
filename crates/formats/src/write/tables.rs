//! A run's values, graph, aggregates and costs, as CSV or JSON files.

use std::io::{self, Write};

use serde::Serialize;
use superstep_base::Value;
use superstep_graph::Id;
use superstep_model::{JsonObject, Machine, RunState, StepLog, priced};

use super::cut_off::{STATUS, cut_off_note, unused_key};
use super::sheet::{cell, csv, name_cell};
use crate::cells::guarded;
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
        let note = cut_off_note(last);
        let cut_off = note.as_deref();
        match (self, format) {
            (Self::Graph, Format::Csv) => Snapshot::of_run(last).write(GraphExport::Csv, out),
            (Self::Graph, Format::Json) => Snapshot::of_run(last).write(GraphExport::Json, out),
            (Self::Values, Format::Csv) => {
                // Only `output` asks for columns. Any other value is saved whole, so that `--vertices` reads it back.
                let columns = if last.setup().has_output { last.result_columns() } else { Vec::new() };
                let has_labels =
                    last.vertices().into_iter().any(|slot| last.setup().graph().label(slot as usize).is_some());
                let mut header: Vec<String> =
                    ["vertex"].into_iter().chain(has_labels.then_some("label")).map(str::to_owned).collect();
                for name in columns.iter().map(String::as_str).chain(columns.is_empty().then_some("value")) {
                    header.push(unused_key(name, |key| header.iter().any(|taken| taken == key)));
                }
                let row = |slot: u32| {
                    let label =
                        has_labels.then(|| guarded(last.setup().graph().label(slot as usize).unwrap_or_default()));
                    let cells = match last.result(slot).plain() {
                        Value::Dict(pairs) if !columns.is_empty() => pairs.iter().map(|(_, part)| cell(part)).collect(),
                        _ => vec![cell(&last.result(slot))],
                    };
                    [name_cell(&last.setup().id(slot))].into_iter().chain(label).chain(cells).collect()
                };
                csv(&header, last.vertices().into_iter().map(row), cut_off, out)
            }
            (Self::Values, Format::Json) => {
                let mut values = last.values();
                if let Some(note) = cut_off {
                    // The other keys are vertices, so this one starts with a mark.
                    let key = unused_key(&format!("#{STATUS}"), |key| last.setup().find(key).is_some());
                    values.insert(0, (Id::Text(key.into()), note.into()));
                }
                json(&JsonObject(&values), out)
            }
            (Self::Aggregates, _) => {
                let header = [vec!["superstep".into()], last.setup().aggregators.clone()].concat();
                let rows =
                    step_log.aggregates.iter().zip(0..).map(|(values, step)| [&[count(step)], &values[..]].concat());
                if format == Format::Csv {
                    return csv(&header, rows.map(|row| row.iter().map(cell).collect()), cut_off, out);
                }
                let key = unused_key(STATUS, |key| header.iter().any(|name| name == key));
                let status = cut_off.map(|note| (key.as_str().into(), note.into()));
                let record = |row| {
                    Value::Dict(header.iter().map(|name| name.as_str().into()).zip(row).chain(status.clone()).collect())
                };
                json(&Value::List(rows.map(record).collect()).json(), out)
            }
            (Self::Costs, Format::Csv) => {
                let rows = priced(&step_log.steps, machine).into_iter().map(|s| {
                    let counts = [s.superstep.into(), s.ran, s.halted, s.sent, s.remote, s.w, s.h].map(count);
                    counts.iter().chain([&s.cost]).map(cell).collect()
                });
                csv(&["superstep", "ran", "halted", "sent", "remote", "w", "h", "cost"], rows, cut_off, out)
            }
            (Self::Costs, Format::Json) => {
                let rows = priced(&step_log.steps, machine).into_iter().map(|step| CostRow { step, status: cut_off });
                json(&rows.collect::<Vec<_>>(), out)
            }
        }
    }
}

#[derive(Serialize)]
struct CostRow<'a, S> {
    #[serde(flatten)]
    step: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a str>,
}

pub(super) fn json(value: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}
