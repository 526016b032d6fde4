//! `superstep run`.

use std::io::{self, Write};
use std::time::Instant;

use serde::Serialize;
use superstep_answers::FailureLog;
use superstep_base::{Error, Result, Value, counted, grouped, listed};
use superstep_cluster::FailureRun;
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::{Machine, Model, Report, Status, Step, StepLog};
use superstep_programs::Source;

use crate::args::RunArgs;
use crate::listener::check_cancelled;
use crate::save::Saver;
use crate::terminal::{self, ExitStatus, Spinner, one_line};
use crate::{failure_log, input, results};

/// The readable summary shows this many supersteps.
const SHOWN: usize = 12;

#[derive(Clone, Copy, Serialize)]
pub struct Seconds {
    pub load: f64,
    pub run: f64,
}

#[derive(Serialize)]
struct RunJson<'a> {
    #[serde(flatten)]
    report: &'a Report,
    seconds: Seconds,
}

pub enum CommandRun {
    Plain(Box<dyn Simulation>),
    FailureRun(Box<FailureRun>),
}

impl CommandRun {
    pub fn run(&self) -> &dyn Simulation {
        match self {
            Self::Plain(run) => &**run,
            Self::FailureRun(faulty) => faulty.run(),
        }
    }

    pub fn failure_log(&self) -> Option<&FailureLog> {
        match self {
            Self::Plain(_) => None,
            Self::FailureRun(faulty) => Some(faulty.failure_log()),
        }
    }

    /// Runs to the end, and passes on what the program prints.
    fn finish(&mut self, saver: &mut Saver<'_>) -> Result<StepLog> {
        let (mut step_log, progress) = (StepLog::default(), Spinner::new());
        let (unit, has_barriers) = (self.run().setup().unit(), !self.run().setup().asynchronous);
        let caller = if self.run().setup().model == Model::Processors { "processor" } else { "vertex" };
        saver.record(self.run())?;
        while self.run().status().is_none() {
            check_cancelled()?;
            let (stepped, log) = match self {
                Self::Plain(run) => (run.step(), run.log()),
                Self::FailureRun(faulty) => (faulty.advance(), faulty.log()),
            };
            for line in log {
                let who = line.vertex.as_ref().map_or("master".to_owned(), |id| format!("{caller} {id}"));
                progress.note(&format!("[{unit} {}, {who}] {}", line.superstep, line.text));
            }
            if let Some(step) = stepped? {
                progress.show(|| format!("{unit} {}: {} ran", self.run().supersteps(), counted(step.ran, caller)));
                if has_barriers {
                    step_log.steps.push(step);
                    step_log.aggregates.push(self.run().aggregates().to_vec());
                }
                saver.record(self.run())?;
            }
        }
        Ok(step_log)
    }
}

/// Runs to the end, and warns of what is not as was asked for. The report has no values.
pub fn to_the_end(
    RunArgs { scenario, failures, .. }: &RunArgs,
    source: &Source,
    graph: &Graph,
    saver: &mut Saver<'_>,
) -> Result<(CommandRun, StepLog, Report)> {
    let (start, plan) = (source.start(graph, &scenario.options(source, graph)?)?, failures.plan());
    let mut runner = if plan.is_empty() {
        CommandRun::Plain(start)
    } else {
        CommandRun::FailureRun(Box::new(FailureRun::new(&*start, &plan)?))
    };
    saver.check(runner.run())?;
    let step_log = runner.finish(saver)?;
    crate::release_memory();
    let run = runner.run();
    let report = source.report_without_values(run, step_log.steps.clone(), scenario.machine())?;
    if report.status == Status::Limit && run.setup().captured.is_none() {
        let limit = counted(run.supersteps(), run.setup().unit());
        terminal::warn(format!("the run was stopped at the limit of {limit} (--max-supersteps)"));
    }
    report.warnings.iter().for_each(terminal::warn);
    if let Some(failure_log) = runner.failure_log() {
        failure_log::warn_of_pending(failure_log, report.steps.len());
    }
    Ok((runner, step_log, report))
}

pub fn run(args: &RunArgs) -> Result<ExitStatus> {
    let RunArgs { top, save, scenario, .. } = args;
    let mut saver = Saver::new(save, &scenario.files())?;
    if saver.takes_stdout() && scenario.json {
        return Err(Error::input("--json and a --save to `-` cannot both have standard output"));
    }
    let source = input::source(scenario)?;
    let started = Instant::now();
    let loaded = input::graph_for(&source, &scenario.graph)?;
    crate::release_memory();
    source.prepare(&loaded.graph);
    crate::release_memory();
    let load = started.elapsed();

    let (runner, step_log, mut report) = to_the_end(args, &source, &loaded.graph, &mut saver)?;
    let (run, failure_log) = (runner.run(), runner.failure_log());
    if scenario.json {
        report.values = run.values();
    }
    let seconds = Seconds { load: load.as_secs_f64(), run: (started.elapsed() - load).as_secs_f64() };

    let is_quiet = saver.takes_stdout();
    saver.write(&source, run, &step_log, report.machine)?;
    if is_quiet {
        report.notes.iter().for_each(terminal::note);
        return Ok(0);
    }
    if scenario.json {
        let timed = RunJson { report: &report, seconds };
        let Some(failure_log) = failure_log else { return crate::print_json(&timed) };
        return crate::print(|out| writeln!(out, "{}", failure_log::json(&timed, failure_log, report.machine)?));
    }
    crate::print(|out| {
        let outline = source.outline();
        let processors =
            (outline.model == Model::Processors).then(|| counted(run.setup().options.workers, "processor"));
        let graph = scenario.graph.graph.as_ref().filter(|_| outline.reads_graph);
        let graph = graph.map(|path| format!("{}: {}", path.display(), input::describe(&loaded)));
        writeln!(out, "{} on {}", scenario.program, listed(processors.into_iter().chain(graph)))?;
        if outline.counts_statements {
            writeln!(out, "The text never mentions `work`, so w is the number of statements run")?;
        }
        if !report.params.is_empty() {
            let params = report.params.iter().map(|(name, value)| format!("{name} = {}", exact(value)));
            writeln!(out, "With {}", listed(params))?;
        }
        source.interpreter_note(run).into_iter().try_for_each(|note| writeln!(out, "{}", one_line(&note)))?;
        summarise(run, &report, failure_log, &seconds, out)?;
        results::write(&source, run, *top, out)?;
        report.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    })
}

fn summarise(
    run: &dyn Simulation,
    report: &Report,
    failure_log: Option<&FailureLog>,
    seconds: &Seconds,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Report { steps, machine, .. } = report;
    let ended = if report.status == Status::Halted { "Halted" } else { "Stopped" };
    let calls = |function| {
        format!("{} and {} of {function}", counted(steps.len(), "superstep"), counted(report.updates(), "call"))
    };
    let length = match run.setup().model {
        _ if run.setup().asynchronous => {
            format!("{} in {} order", counted(report.updates(), "update"), run.setup().options.order.name())
        }
        Model::Pregel => calls("compute"),
        Model::Gas => calls("apply"),
        Model::Graphx => calls("vprog"),
        Model::Processors => counted(steps.len(), "superstep"),
    };
    writeln!(out, "{ended} after {length}, in {:.3} s ({:.3} s to load)\n", seconds.run, seconds.load)?;
    if !run.setup().asynchronous {
        tabulate(steps, *machine, run.setup().model, out)?;
    }
    if let Some(failure_log) = failure_log {
        failure_log::summarise(failure_log, *machine, out)?;
    }

    for (name, value) in &report.aggregators {
        writeln!(out, "Aggregator {name} = {}", exact(value))?;
    }
    Ok(())
}

fn tabulate(steps: &[Step], machine: Machine, model: Model, out: &mut dyn Write) -> io::Result<()> {
    // Processors all run, and halt together.
    let is_shown = |column: usize| model != Model::Processors || !(1..=3).contains(&column);
    let mut row = |cells: &[String]| {
        let shown = cells.iter().enumerate().filter(|(column, _)| is_shown(*column));
        writeln!(out, "{}", shown.map(|(_, cell)| format!("{cell:>11}")).collect::<String>())
    };
    row(&["superstep", "ran", "halted", "sent", "crossing", "w", "h", "cost"].map(str::to_owned))?;
    for (i, step) in steps.iter().enumerate() {
        let counts = [step.superstep.into(), step.ran, step.halted, step.sent, step.remote(), step.w(), step.h()];
        match i {
            _ if i < SHOWN - 3 || i + 3 >= steps.len() => {
                row(&[&counts.map(grouped)[..], &[cost(machine.cost(step))]].concat())?
            }
            _ if i == SHOWN - 3 => row(&["…".into()])?,
            _ => {}
        }
    }
    writeln!(
        out,
        "\nCost {}: the sum of w + h·g + L, with g = {} and L = {}\n",
        cost(machine.total(steps)),
        machine.g,
        machine.l
    )
}

pub fn cost(cost: f64) -> String {
    if cost.fract() == 0.0 && cost < 1e18 { grouped(cost as u64) } else { format!("{cost:.2}") }
}

pub fn exact(value: &Value) -> String {
    if value.as_f64().is_some() { value.to_string() } else { value.brief(100) }
}
