//! CSV files in which no cell is a spreadsheet formula.

use std::io::{self, Write};

use superstep_base::Value;
use superstep_graph::Id;

use super::cut_off::{STATUS, unused_key};
use crate::cells::{cell_text, guarded};

pub fn cell(value: &Value) -> String {
    if value.as_f64().is_some_and(f64::is_finite) { value.to_string() } else { guarded(&cell_text(value)) }
}

pub fn name_cell(id: &Id) -> String {
    match id {
        Id::Int(int) => int.to_string(),
        Id::Text(name) => guarded(name),
    }
}

/// `rows` holds cells from [`cell`] and [`name_cell`]. A `cut_off` note is a last column, since CSV has no comments.
pub fn csv(
    header: &[impl AsRef<str>],
    mut rows: impl Iterator<Item = Vec<String>>,
    cut_off: Option<&str>,
    out: impl Write,
) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let status = cut_off.map(|_| unused_key(STATUS, |key| header.iter().any(|name| name.as_ref() == key)));
    out.write_record(header.iter().map(|name| guarded(name.as_ref())).chain(status))?;
    rows.try_for_each(|row| out.write_record(row.iter().map(String::as_str).chain(cut_off)))?;
    out.flush()
}

/// Rows of named cells, all with the same names.
pub fn write_rows(rows: &[Vec<(String, Value)>], out: &mut dyn Write) -> io::Result<()> {
    let header: Vec<_> = rows.first().into_iter().flatten().map(|(name, _)| name).collect();
    csv(&header, rows.iter().map(|row| row.iter().map(|(_, value)| cell(value)).collect()), None, out)
}

/// With tabs between the cells, as a spreadsheet takes them from the clipboard.
pub fn write_for_clipboard(header: &[String], rows: &[Vec<Value>], out: &mut dyn Write) -> io::Result<()> {
    let mut out = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
    out.write_record(header)?;
    rows.iter().try_for_each(|row| out.write_record(row.iter().map(cell)))?;
    out.flush()
}
