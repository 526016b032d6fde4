//! `--save`: parses the flag, records the states that it needs, and writes the files.

use std::io;
use std::path::{Path, PathBuf};

use superstep_base::{Result, counted, listed};
use superstep_engine::{Record, Simulation};
use superstep_formats::{Format, GraphExport, MessageLog, Snapshot, Table, Worksheet, WorksheetExport, cut_off_note};
use superstep_graph::Names;
use superstep_model::{Machine, Status, StepLog};
use superstep_programs::Source;
use superstep_scene::{Headless, Theme, cost_chart};

use crate::output_file::{self, cannot_write};
use crate::{picture, terminal};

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
    Messages(Format),
    /// While the mail of the superstep that makes so many is on its way, or else at the end.
    Picture(Option<u32>),
    Chart,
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
        let (what, when) = what.trim().split_once('@').map_or((what.trim(), None), |(what, when)| (what, Some(when)));
        let supersteps = |when: &str| if when == "start" { Some(0) } else { when.parse::<u32>().ok()?.checked_add(1) };
        let when = when.map(|when| supersteps(when).ok_or("after `@` comes a superstep, or `start`")).transpose()?;
        let format = || if file == "-" { Ok(Format::Csv) } else { by_ending(file, &Format::ALL, Format::extension) };
        let as_svg = |content| by_ending(file, &[content], |_| "svg");
        let what = match (what, when) {
            ("graph", _) => SaveContent::Graph(if file == "-" { GraphExport::Csv } else { graph_file(file)?.0 }, when),
            ("picture", _) => as_svg(SaveContent::Picture(when))?,
            (_, Some(_)) => return Err("only the graph and the picture can be saved at a superstep".into()),
            ("chart", _) => as_svg(SaveContent::Chart)?,
            ("costs", _) if as_svg(SaveContent::Chart).is_ok() => SaveContent::Chart,
            ("messages", _) => SaveContent::Messages(format()?),
            (what @ ("table" | "blank-table"), _) => SaveContent::Worksheet {
                format: by_ending(file, &WorksheetExport::ALL, WorksheetExport::extension)?,
                blank: what != "table",
            },
            (what, _) => {
                let names = Table::ALL.map(Table::name).into_iter().chain([
                    "messages",
                    "table",
                    "blank-table",
                    "picture",
                    "chart",
                ]);
                let table = Table::ALL.into_iter().find(|table| table.name() == what);
                let table = table.ok_or_else(|| format!("what can be saved is {}", listed(names)))?;
                SaveContent::Table(table, format()?)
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
    messages: MessageLog,
    /// The run before its first step, for pictures.
    start: Option<Box<dyn Simulation>>,
}

impl<'a> Saver<'a> {
    /// Refuses a file that cannot be written, or that is one of `inputs`.
    pub fn new(saves: &'a [Save], inputs: &[&Path]) -> Result<Self> {
        output_file::check(saves.iter().map(|save| &*save.path), inputs)?;
        Ok(Self {
            saves,
            snapshots: Vec::new(),
            worksheet: Worksheet::default(),
            messages: MessageLog::default(),
            start: None,
        })
    }

    /// Whether a file goes to standard output, which must then hold nothing else.
    pub fn takes_stdout(&self) -> bool {
        self.saves.iter().any(|save| save.path == Path::new("-"))
    }

    /// Refuses what is known to fail before the run starts: a superstep past the limit, or a name that a format lacks.
    pub fn check(&self, start: &dyn Simulation) -> Result<()> {
        let setup = start.setup();
        for Save { what, path } in self.saves {
            match what {
                SaveContent::Picture(_) => picture::check(start)?,
                SaveContent::Chart => setup.require_barriers("it has no costs to chart")?,
                _ => {}
            }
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
        if wanted(&|what| matches!(what, SaveContent::Picture(_))) {
            self.start.get_or_insert_with(|| state.fork());
        }
        if wanted(&|what| matches!(what, SaveContent::Messages(_))) {
            let (mut record, setup) = (Record::default(), state.setup());
            // The run itself reports a failure.
            state.fork().recorded_step(&mut record).ok();
            for sent in &record.mail {
                for &target in sent.targets(setup) {
                    self.messages.add(
                        state.supersteps(),
                        setup.id(sent.sender),
                        setup.id(target),
                        sent.message.clone(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Writes every file that can be written, and then returns the first error.
    pub fn write(mut self, source: &Source, last: &dyn Simulation, step_log: &StepLog, machine: Machine) -> Result<()> {
        self.snapshots.iter_mut().for_each(|(_, snapshot)| snapshot.note_end(last));
        let too_late = |when: u32| {
            let took = counted(last.supersteps(), "superstep");
            io::Error::other(format!("there is no superstep {}, for the run took {took}", when - 1))
        };
        let write = |Save { what, path }: &Save| {
            output_file::write(path, |out| match *what {
                SaveContent::Table(table, format) => table.write(format, last, step_log, machine, out),
                SaveContent::Worksheet { format, blank } => self.worksheet.write(format, blank, out),
                SaveContent::Messages(format) => self.messages.write(format, cut_off_note(last).as_deref(), out),
                SaveContent::Picture(Some(when)) if when > last.supersteps() => Err(too_late(when)),
                SaveContent::Picture(when) => {
                    let svg = picture::svg(
                        source,
                        self.start.as_deref().unwrap_or(last),
                        when.map(|it| it.checked_sub(1)),
                        machine,
                    );
                    out.write_all(svg.map_err(|error| io::Error::other(error.to_string()))?.as_bytes())
                }
                SaveContent::Chart => {
                    let is_whole = last.status() == Some(Status::Halted);
                    let chart = cost_chart(&step_log.steps, is_whole, machine, &Theme::LIGHT, &Headless);
                    out.write_all(chart.to_svg(|_| String::new()).as_bytes())
                }
                SaveContent::Graph(format, None) => Snapshot::of_run(last).write(format, out),
                SaveContent::Graph(format, Some(when)) => match self.snapshots.iter().find(|(at, _)| *at == when) {
                    Some((_, snapshot)) => snapshot.write(format, out),
                    None => Err(too_late(when)),
                },
            })
        };
        let mut errors = self.saves.iter().map(write).filter_map(Result::err).collect::<Vec<_>>().into_iter();
        let first = errors.next();
        errors.for_each(|error| _ = terminal::report_error(&error));
        first.map_or(Ok(()), Err)
    }
}
