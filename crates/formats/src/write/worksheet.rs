//! The table of values by superstep, filled in or left blank for an exercise.

use std::collections::BTreeMap;
use std::io::{self, Write};

use superstep_base::{Error, Result, Value, grouped};
use superstep_graph::Id;
use superstep_model::RunState;

use super::cut_off::cut_off_note;
use super::sheet::{self, cell, name_cell};
use crate::WorksheetExport;
use crate::cells::guarded;

const MOST_CELLS: usize = 5_000_000;
/// In Markdown and LaTeX, a value is cut to this many characters.
const WIDEST: usize = 60;

/// A row for each vertex that ever exists. Its columns are the start, and the end of each superstep.
#[derive(Clone, Debug, Default)]
pub struct Worksheet {
    headings: Vec<String>,
    rows: BTreeMap<Id, WorksheetRow>,
    cut_off: Option<String>,
}

#[derive(Clone, Debug)]
struct WorksheetRow {
    label: Option<String>,
    /// `None`, or past the end, while the vertex does not exist.
    values: Vec<Option<Value>>,
}

enum WorksheetCell<'a> {
    Text(&'a str),
    Name(&'a Id),
    Value(&'a Value),
    Absent,
    Blank,
}

impl Worksheet {
    /// Adds the column of `state`. `part` picks what is shown of each value.
    pub fn add(&mut self, state: &dyn RunState, part: impl Fn(Value) -> Value) -> Result<()> {
        let (column, slots) = (self.headings.len(), state.vertices());
        if self.rows.len().max(slots.len()) * (column + 1) > MOST_CELLS {
            return Err(Error::input(format!(
                "the table by superstep is past the limit of {} cells",
                grouped(MOST_CELLS)
            )));
        }
        self.headings.push(state.supersteps().checked_sub(1).map_or("start".into(), |done| format!("after {done}")));
        self.cut_off = cut_off_note(state);
        for slot in slots {
            let new = || WorksheetRow {
                label: state.setup().graph().label(slot as usize).map(str::to_owned),
                values: Vec::new(),
            };
            let values = &mut self.rows.entry(state.setup().id(slot)).or_insert_with(new).values;
            values.resize(column, None);
            values.push(Some(part(state.value(slot))));
        }
        Ok(())
    }

    /// A blank table keeps the vertices and the first column, from which the rest can be worked out.
    pub fn write(&self, format: WorksheetExport, blank: bool, mut out: impl Write) -> io::Result<()> {
        let labelled = self.rows.values().any(|row| row.label.is_some());
        let names = if labelled { &["vertex", "label"][..] } else { &["vertex"] };
        let header =
            names.iter().copied().chain(self.headings.iter().map(String::as_str)).map(WorksheetCell::Text).collect();
        let rows = self.rows.iter().map(|(id, row)| {
            let label = labelled.then(|| WorksheetCell::Text(row.label.as_deref().unwrap_or_default()));
            let values = (0..self.headings.len()).map(|column| match row.values.get(column) {
                _ if blank && column > 0 => WorksheetCell::Blank,
                Some(Some(value)) => WorksheetCell::Value(value),
                _ => WorksheetCell::Absent,
            });
            [WorksheetCell::Name(id)].into_iter().chain(label).chain(values).collect::<Vec<_>>()
        });
        let (rows, widths) = ([header].into_iter().chain(rows), [names.len(), self.headings.len()]);
        let cut_off = self.cut_off.as_deref();
        match format {
            WorksheetExport::Csv => csv(rows, cut_off, &mut out)?,
            WorksheetExport::Markdown => markdown(rows, widths, cut_off, &mut out)?,
            WorksheetExport::Latex => latex(rows, widths, cut_off, &mut out)?,
        }
        out.flush()
    }
}

impl WorksheetCell<'_> {
    /// As it is printed, on one line, with each character passed through `escape`.
    fn printed(&self, escape: fn(char) -> String) -> String {
        let text = match self {
            Self::Text(text) => text.to_string(),
            Self::Name(id) => id.to_string(),
            Self::Value(value) => value.brief(WIDEST),
            Self::Absent => "—".into(),
            Self::Blank => String::new(),
        };
        text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c }).map(escape).collect()
    }
}

fn csv<'a>(
    rows: impl Iterator<Item = Vec<WorksheetCell<'a>>>,
    cut_off: Option<&str>,
    out: impl Write,
) -> io::Result<()> {
    let text = |of: &WorksheetCell<'_>| match of {
        WorksheetCell::Text(text) => guarded(text),
        WorksheetCell::Name(id) => name_cell(id),
        WorksheetCell::Value(Value::None) => "None".into(),
        WorksheetCell::Value(value) => cell(value),
        WorksheetCell::Absent | WorksheetCell::Blank => String::new(),
    };
    let mut rows = rows.map(|row| row.iter().map(text).collect::<Vec<_>>());
    sheet::csv(&rows.next().unwrap_or_default(), rows, cut_off, out)
}

fn markdown<'a>(
    rows: impl Iterator<Item = Vec<WorksheetCell<'a>>>,
    widths: [usize; 2],
    cut_off: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '^' | ':' | '@' | '{' | '}' => format!("\\{c}"),
        _ => c.into(),
    };
    for (i, row) in rows.enumerate() {
        writeln!(out, "| {} |", row.iter().map(|cell| cell.printed(escape)).collect::<Vec<_>>().join(" | "))?;
        if i == 0 {
            writeln!(out, "|{}{}", "---|".repeat(widths[0]), "--:|".repeat(widths[1]))?;
        }
    }
    cut_off.map_or(Ok(()), |note| writeln!(out, "\n({note})"))
}

fn latex<'a>(
    rows: impl Iterator<Item = Vec<WorksheetCell<'a>>>,
    widths: [usize; 2],
    cut_off: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r"\texttt{\char34}".into(),
        '∞' => r"$\infty$".into(),
        '−' => "$-$".into(),
        '…' => r"\ldots{}".into(),
        '—' => "---".into(),
        // These would join their neighbours in a ligature.
        '-' | '`' | '\'' => format!("{{}}{c}"),
        _ => c.into(),
    };
    writeln!(out, "\\begin{{tabular}}{{|{}{}}}\n\\hline", "l|".repeat(widths[0]), "c|".repeat(widths[1]))?;
    for row in rows {
        // A blank cell needs room to write in.
        let text = |cell: &WorksheetCell<'_>| {
            if let WorksheetCell::Blank = cell { r"\hspace{2.5em}".into() } else { cell.printed(escape) }
        };
        writeln!(out, "{} \\\\ \\hline", row.iter().map(text).collect::<Vec<_>>().join(" & "))?;
    }
    if let Some(note) = cut_off {
        writeln!(out, "\\multicolumn{{{}}}{{l}}{{({note})}} \\\\", widths[0] + widths[1])?;
    }
    writeln!(out, "\\end{{tabular}}")
}
