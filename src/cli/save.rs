//! `--save`: parses the flag, records the states that it needs, and writes the files.

use std::io;
use std::path::{Path, PathBuf};

use superstep_base::{Result, counted, listed};
use superstep_engine::Simulation;
use superstep_formats::{Format, GraphExport, Snapshot, Table, Worksheet, WorksheetExport};
use superstep_graph::Names;
use superstep_model::{Machine, Setup, StepLog};

use crate::output_file::{self, cannot_write};
use crate::terminal;

#[derive(Clone)]
pub struct Save {
    what: SaveContent,
    path: PathBuf,
}

#[derive(Clone, Copy)]
enum SaveContent {
    Table(Table, Format),
    /// As it is once this many supersteps have run, or else at the end.
    Graph(GraphExport, Option<u32>),
    Worksheet {
        format: WorksheetExport,
        blank: bool,
    },
}

/// The one of `all` whose extension `file` has.
pub fn by_ending<F: Copy>(file: &str, all: &[F], extension: fn(F) -> &'static str) -> Result<F, String> {
    let endings: Vec<String> = all.iter().map(|&format| format!(".{}", extension(format))).collect();
    let found = endings.iter().position(|ending| file.to_lowercase().ends_with(ending));
    found
        .map(|i| all[i])
        .ok_or_else(|| format!("the file's name must end in {}", listed(endings).replace(" and ", " or ")))
}

pub fn graph_file(file: &str) -> Result<(GraphExport, PathBuf), String> {
    Ok((by_ending(file, &GraphExport::ALL, GraphExport::extension)?, file.into()))
}

impl Save {
    /// From `WHAT=FILE`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (what, file) = text.split_once('=').ok_or("it has no `=`")?;
        let what = match (what.trim(), what.trim().strip_prefix("graph@")) {
            ("graph", _) => SaveContent::Graph(graph_file(file)?.0, None),
            (_, Some(when)) => {
                let after = || when.parse::<u32>().ok()?.checked_add(1);
                let supersteps = if when == "start" { Some(0) } else { after() };
                SaveContent::Graph(
                    graph_file(file)?.0,
                    Some(supersteps.ok_or("after `@` comes a superstep, or `start`")?),
                )
            }
            (what @ ("table" | "blank-table"), _) => SaveContent::Worksheet {
                format: by_ending(file, &WorksheetExport::ALL, WorksheetExport::extension)?,
                blank: what != "table",
            },
            (what, _) => {
                let names = Table::ALL.map(Table::name).into_iter().chain(["table", "blank-table"]);
                let table = Table::ALL.into_iter().find(|table| table.name() == what);
                let table = table.ok_or_else(|| format!("what can be saved is {}", listed(names)))?;
                SaveContent::Table(table, by_ending(file, &Format::ALL, Format::extension)?)
            }
        };
        Ok(Self { what, path: file.into() })
    }
}

/// Keeps what the files need of the barriers that a run passes.
pub struct Saver<'a> {
    saves: &'a [Save],
    snapshots: Vec<(u32, Snapshot)>,
    worksheet: Worksheet,
}

impl<'a> Saver<'a> {
    /// Refuses a file that cannot be written, or that is one of `inputs`.
    pub fn new(saves: &'a [Save], inputs: &[&Path]) -> Result<Self> {
        output_file::check(saves.iter().map(|save| &*save.path), inputs)?;
        Ok(Self { saves, snapshots: Vec::new(), worksheet: Worksheet::default() })
    }

    /// Refuses what is known to fail before the run starts: a superstep past the limit, or a name that a format lacks.
    pub fn check(&self, setup: &Setup) -> Result<()> {
        for Save { what, path } in self.saves {
            let SaveContent::Graph(format, when) = *what else { continue };
            if let Some(when) = when.filter(|&when| when > setup.limit()) {
                let limit = counted(setup.limit(), setup.unit());
                return Err(cannot_write(path, format!("{} {} is past the limit of {limit}", setup.unit(), when - 1)));
            }
            if let Names::Texts(names) = setup.graph().names() {
                format.check_names(names.iter().map(|name| &**name)).map_err(|error| cannot_write(path, error))?;
            }
        }
        Ok(())
    }

    pub fn record(&mut self, state: &dyn Simulation) -> Result<()> {
        let wanted = |test: &dyn Fn(SaveContent) -> bool| self.saves.iter().any(|save| test(save.what));
        if wanted(&|what| matches!(what, SaveContent::Graph(_, when) if when == Some(state.supersteps()))) {
            self.snapshots.push((state.supersteps(), Snapshot::of_run(state)));
        }
        if wanted(&|what| matches!(what, SaveContent::Worksheet { .. })) {
            self.worksheet.add(state, |value| value)?;
        }
        Ok(())
    }

    /// Writes every file that can be written, and then returns the first error.
    pub fn write(mut self, last: &dyn Simulation, step_log: &StepLog, machine: Machine) -> Result<()> {
        self.snapshots.iter_mut().for_each(|(_, snapshot)| snapshot.note_end(last));
        let write = |Save { what, path }: &Save| {
            output_file::write(path, |out| match *what {
                SaveContent::Table(table, format) => table.write(format, last, step_log, machine, out),
                SaveContent::Worksheet { format, blank } => self.worksheet.write(format, blank, out),
                SaveContent::Graph(format, None) => Snapshot::of_run(last).write(format, out),
                SaveContent::Graph(format, Some(when)) => match self.snapshots.iter().find(|(at, _)| *at == when) {
                    Some((_, snapshot)) => snapshot.write(format, out),
                    None => Err(io::Error::other(format!(
                        "there is no superstep {}, for the run took {}",
                        when - 1,
                        counted(last.supersteps(), "superstep")
                    ))),
                },
            })
        };
        let mut errors = self.saves.iter().map(write).filter_map(Result::err).collect::<Vec<_>>().into_iter();
        let first = errors.next();
        errors.for_each(|error| _ = terminal::report_error(&error));
        first.map_or(Ok(()), Err)
    }
}
