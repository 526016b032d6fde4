//! CSV files in which no cell is a spreadsheet formula.

use std::io::{self, Write};

use superstep_base::Value;
use superstep_graph::Id;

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

/// `rows` holds cells from [`cell`] and [`name_cell`].
pub fn csv(header: &[impl AsRef<str>], mut rows: impl Iterator<Item = Vec<String>>, out: impl Write) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(header.iter().map(|name| guarded(name.as_ref())))?;
    rows.try_for_each(|row| out.write_record(row))?;
    out.flush()
}
