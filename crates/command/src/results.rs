//! The results in the summary of a run.

use std::io::{self, Write};

use superstep_answers::ResultColumn;
use superstep_base::{Value, grouped};
use superstep_formats::cut_off_note;
use superstep_model::{Model, RunState};
use superstep_programs::Source;

use crate::run::exact;
use crate::terminal::one_line;

/// Up to this many values are all listed.
const FEW: usize = 12;
const USUAL_TOP: usize = 10;
const BAR_WIDTH: usize = 30;

pub fn write(source: &Source, run: &dyn RunState, top: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let (slots, setup) = (run.vertices(), run.setup());
    let note = cut_off_note(run).map(|note| format!(" ({note})")).unwrap_or_default();
    let is_processors = setup.model == Model::Processors;
    if is_processors || top.is_none() && slots.len() <= FEW {
        writeln!(out, "Values{note}")?;
        let name = |slot: u32| match setup.graph().label(slot as usize) {
            Some(label) => format!("{label} ({})", setup.id(slot)),
            None => setup.id(slot).to_string(),
        };
        let shown = top.unwrap_or(FEW);
        rows(slots.iter().take(shown).map(|&slot| (name(slot), exact(&run.result(slot)))).collect(), out)?;
        if slots.len() > shown {
            writeln!(out, "  … and {} more: use --json, or --save values=FILE.csv", grouped(slots.len() - shown))?;
        }
        return source.results(run, 0).iter().filter(|_| !is_processors).try_for_each(|column| sentence(column, out));
    }
    writeln!(out, "Result{note}")?;
    for column in source.results(run, top.unwrap_or(USUAL_TOP)) {
        sentence(&column, out)?;
        if !column.rows.is_empty() {
            writeln!(out, "{}", column.heading)?;
            rows(column.rows.into_iter().map(|row| (row.label, row.amount)).collect(), out)?;
        }
        let most = column.histogram.iter().map(|bin| bin.count).max().unwrap_or(0);
        let bar = |count: usize| format!("{} {}", "█".repeat((count * BAR_WIDTH).div_ceil(most)), grouped(count));
        if most > 0 {
            writeln!(out, "Vertices by value, from")?;
            rows(column.histogram.iter().map(|bin| (Value::Float(bin.from).brief(12), bar(bin.count))).collect(), out)?;
        }
    }
    writeln!(out, "For every value, use --json or --save values=FILE.csv")
}

fn sentence(ResultColumn { name, sentence, .. }: &ResultColumn, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", one_line(&if name.is_empty() { sentence.clone() } else { format!("{name}: {sentence}") }))
}

fn rows(rows: Vec<(String, String)>, out: &mut dyn Write) -> io::Result<()> {
    let width = rows.iter().map(|(name, _)| one_line(name).chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(name, value)| writeln!(out, "  {:width$}  {}", one_line(name), one_line(value)))
}
