//! The command's work for a caller in the same process: the same flags, with inputs and answers in memory.

use std::io;
use std::path::Path;
use std::sync::Arc;

use clap::Parser;
use superstep_answers::Chain;
use superstep_base::{Error, Result};
use superstep_catalogue::entry;
use superstep_formats::{GraphExport, Snapshot};
use superstep_graph::{Graph, Names};
use superstep_model::{Model, Report, Status};
use superstep_programs::Source;
use superstep_scenario::{GraphSpec, GraphText, ProgramSpec, ScenarioFile};
use superstep_scene::{Headless, Theme, cost_chart};

use crate::args::{Cli, Command, RunArgs, ScenarioArgs, thread_pool};
use crate::debug::{self, DebugCommand};
use crate::listener::Listener;
use crate::save::Saver;
use crate::{failure_log, input, output_file, partition, run, scenario, sweep};

/// Inputs that stand in for files.
#[derive(Default)]
pub struct Given {
    /// Each file's name, and its text.
    pub files: Vec<(String, String)>,
    pub graph: Option<Graph>,
}

/// A command with its flags.
pub struct Request(Command);

/// The program and the graph of a `run`, ready to be run, asked about or saved.
pub struct LoadedRun {
    args: RunArgs,
    source: Source,
    graph: Graph,
}

pub struct FinishedRun {
    pub report: Report,
    /// That of `superstep run --json`, less the values and the timings.
    pub json: String,
    /// The names of the results' columns, if they are records.
    pub columns: Vec<String>,
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("an answer is plain data")
}

fn on_threads<R: Send>(
    threads: Option<u16>,
    listener: &Arc<Listener>,
    work: impl FnOnce() -> Result<R> + Send,
) -> Result<R> {
    thread_pool(threads)?.install(|| listener.listen_to(work))
}

impl Request {
    /// `arguments` begin with the command's name, such as `run`.
    pub fn parse(arguments: &[String], given: Given) -> Result<Self> {
        let arguments = ["superstep".into()].into_iter().chain(arguments.iter().map(Into::into)).collect();
        let mut command = Cli::try_parse_from(scenario::expand(arguments)?).map_err(|error| refusal(&error))?.command;
        let scenario = match &mut command {
            Command::Run(args) => &mut args.scenario,
            Command::Sweep(args) => &mut args.scenario,
            Command::Debug(DebugCommand::Check(args)) => &mut args.scenario,
            Command::Partition(args) => {
                args.graph.given = given.graph;
                return Ok(Self(command));
            }
            _ => return Err(Error::input("only run, check, sweep and partition can be asked for")),
        };
        (scenario.json, scenario.given_files, scenario.graph.given) = (true, given.files, given.graph);
        Ok(Self(command))
    }

    /// The JSON of `check`, `partition` or `sweep`, and for a sweep its plots as SVG.
    pub fn answer(self, listener: &Arc<Listener>) -> Result<(String, Option<String>)> {
        match &self.0 {
            Command::Sweep(args) => on_threads(args.scenario.threads, listener, || sweep::answer(args)),
            Command::Debug(DebugCommand::Check(args)) => {
                on_threads(args.scenario.threads, listener, || Ok((to_json(&debug::diagnose(args)?.json()), None)))
            }
            Command::Partition(args) => {
                on_threads(None, listener, || Ok((to_json(&partition::assign(args)?.json()), None)))
            }
            _ => Err(Error::input("a run is loaded, not answered")),
        }
    }

    pub fn load(self, listener: &Arc<Listener>) -> Result<LoadedRun> {
        let Command::Run(args) = self.0 else { return Err(Error::input("only a run can be loaded")) };
        let (source, graph) = on_threads(args.scenario.threads, listener, || {
            let source = input::source(&args.scenario)?;
            input::graph_for(&source, &args.scenario.graph).map(|loaded| (source, loaded.graph))
        })?;
        Ok(LoadedRun { args, source, graph })
    }
}

/// Clap's message, without the advice that is for a shell.
fn refusal(error: &clap::Error) -> Error {
    let text = error.to_string();
    let mut paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let message = paragraphs.next().unwrap_or_default().to_owned();
    let tip =
        paragraphs.flat_map(str::lines).find_map(|line| line.trim().strip_prefix("tip: a similar argument exists: "));
    Error::input(message).hint(tip.map(|name| format!("Did you mean {name}?")))
}

impl LoadedRun {
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn has_text_ids(&self) -> bool {
        self.source.outline().model != Model::Processors && matches!(self.graph.names(), Names::Texts(_))
    }

    pub fn run(&self, listener: &Arc<Listener>) -> Result<FinishedRun> {
        let Self { args, source, graph } = self;
        on_threads(args.scenario.threads, listener, || {
            let mut saver = Saver::new(&args.save, &args.scenario.files())?;
            let (runner, step_log, mut report) = run::to_the_end(args, source, graph, &mut saver)?;
            saver.write(source, runner.run(), &step_log, report.machine)?;
            let json = match runner.failure_log() {
                Some(log) => failure_log::json(&report, log, report.machine).map(|json| to_json(&json)),
                None => Ok(to_json(&report)),
            };
            report.values = runner.run().values();
            Ok(FinishedRun {
                report,
                json: json.expect("a report is plain data"),
                columns: runner.run().result_columns(),
            })
        })
    }

    /// The chain to a vertex's value, after `superstep` or else at the end.
    pub fn why(&self, listener: &Arc<Listener>, vertex: &str, superstep: Option<u32>) -> Result<Chain> {
        let Self { args, source, graph } = self;
        let chain = || debug::chain(&args.scenario, source, graph, vertex, superstep).map(|(chain, _)| chain);
        on_threads(args.scenario.threads, listener, chain)
    }

    pub fn scenario(&self) -> Result<ScenarioFile> {
        let (Self { args: RunArgs { scenario, .. }, source, graph }, plan) = (self, self.args.failures.plan());
        let named = built_in_name(scenario).map(GraphSpec::Named);
        let has_graph = source.outline().reads_graph && graph.num_vertices() > 0 || scenario.graph.graph.is_some();
        let mut saved = scenario_of(source, &scenario.param, None)?;
        saved.graph = named.map(Ok).or_else(|| has_graph.then(|| graph_text(graph))).transpose()?;
        saved.set_options(&scenario.options(source, graph)?);
        (saved.g, saved.l, saved.checkpoint_every) =
            (scenario.machine().g, scenario.machine().l, plan.checkpoint_every);
        saved.fail = plan.failures.iter().map(|it| format!("{}@{}", it.worker, it.superstep)).collect();
        saved.recovery = plan.recovery.name().into();
        Ok(saved)
    }
}

/// `None` unless the name alone gives the graph.
fn built_in_name(ScenarioArgs { graph, .. }: &ScenarioArgs) -> Option<String> {
    let is_plain = graph.given.is_none() && graph.options() == Default::default();
    graph.graph.as_deref().filter(|path| is_plain && input::is_built_in(path)).map(|_| graph.name())
}

fn graph_text(graph: &Graph) -> Result<GraphSpec> {
    let mut json = Vec::new();
    let written = Snapshot::of_graph(graph).write(GraphExport::Json, &mut json);
    let text = written.and_then(|()| String::from_utf8(json).map_err(io::Error::other));
    let text = text.map_err(|error| Error::input(format!("cannot write the graph: {error}")))?;
    Ok(GraphSpec::Written(GraphText { name: "graph.json".into(), text, ..GraphText::default() }))
}

/// A scenario of this program with these `params`, as they would be typed.
pub fn scenario_of(source: &Source, params: &[(String, String)], graph: Option<&Graph>) -> Result<ScenarioFile> {
    let mut saved = ScenarioFile::default();
    let known = source.file().strip_suffix(".py").and_then(entry).filter(|entry| entry.text == source.text());
    let file = Path::new(source.file()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let written = || ProgramSpec::Written { file, text: source.text().to_owned() };
    saved.program = known.map_or_else(written, |entry| ProgramSpec::Named(entry.name.to_owned()));
    saved.params = params.iter().map(|(name, text)| (name.clone(), text.as_str().into())).collect();
    saved.graph = graph.map(graph_text).transpose()?;
    Ok(saved)
}

/// Writes aside and then renames, so that a failure leaves the old file.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    output_file::check([path], &[])?;
    output_file::write(path, |out| out.write_all(text.as_bytes()))
}

impl FinishedRun {
    /// The cost of each superstep, as SVG.
    pub fn chart(&self) -> String {
        let Report { steps, status, machine, .. } = &self.report;
        let is_whole = *status == Status::Halted;
        cost_chart(steps, is_whole, *machine, &Theme::LIGHT, &Headless).to_svg(|_| String::new())
    }
}
