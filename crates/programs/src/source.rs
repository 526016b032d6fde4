//! A program's text, with the user's parameters.

use superstep_answers::ResultColumn;
use superstep_base::{Error, Result, Value, choices};
use superstep_catalogue::{CATALOGUE, Look, entry};
use superstep_engine::{MergeOrder, Simulation, Tuning, in_pool, start_captured, start_edgewise, start_pregel};
use superstep_graph::{Graph, GraphBuilder};
use superstep_model::{Machine, Model, Options, Outline, Report, RunState, Step};

use crate::load::{Body, CheckedProgram};
use crate::params::catalogue_name;
use crate::results::{ResultHints, sum_up};
use crate::{Params, Script, batches, notes, params, processors};

/// A program written in Python, from the catalogue or your own.
#[derive(Clone, Debug)]
pub struct Source {
    program: CheckedProgram,
    params: Vec<(String, String)>,
    interpret: bool,
}

impl Source {
    /// Checks that `text` loads. `file` names it in errors.
    pub fn new(file: &str, text: &str) -> Result<Self> {
        Ok(Self { program: CheckedProgram::load(file, text)?, params: Vec::new(), interpret: false })
    }

    /// The catalogue's program of this name, such as `pagerank`.
    pub fn catalogue(name: &str) -> Result<Self> {
        let entry = entry(name).ok_or_else(|| {
            let known: Vec<&str> = CATALOGUE.iter().map(|entry| entry.name).collect();
            Error::input(format!("there is no program called `{name}`")).hint(choices(name, &known))
        })?;
        Self::new(&format!("{name}.py"), entry.text)
    }

    /// Overrides one of the program's `PARAMS`. The value is read as a number if it looks like one, and as a
    /// Python literal if the default is a list, tuple, set or dict.
    pub fn param(mut self, name: &str, value: &str) -> Self {
        self.params.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Makes every call on the general interpreter, one vertex at a time. The results are the same.
    pub fn interpreted(self) -> Self {
        Self { interpret: true, ..self }
    }

    /// Runs to the end, on the threads of the current rayon pool.
    pub fn run(&self, graph: &Graph, options: &Options) -> Result<Report> {
        in_pool(graph, || {
            let mut run = self.start(graph, options)?;
            let mut steps = Vec::new();
            while let Some(step) = run.step()? {
                steps.extend((!run.setup().asynchronous).then_some(step));
            }
            self.report(&*run, steps, Machine::default())
        })
    }

    /// Runs a processor program, which needs no graph, on [`Options::workers`] processors.
    pub fn run_without_graph(&self, options: &Options) -> Result<Report> {
        if self.outline().model != Model::Processors {
            return Err(Error::input("a vertex program needs a graph").in_file(&self.program.text.file));
        }
        self.run(&GraphBuilder::new().directed(), options)
    }

    /// The report of a run that this has started, and that has ended.
    #[doc(hidden)]
    pub fn report(&self, run: &dyn RunState, steps: Vec<Step>, machine: Machine) -> Result<Report> {
        let mut report = self.report_without_values(run, steps, machine)?;
        report.values = run.values();
        Ok(report)
    }

    /// What the results of `run` come to, with the `top` rows of each column.
    #[doc(hidden)]
    pub fn results(&self, run: &dyn RunState, top: usize) -> Vec<ResultColumn> {
        let look = catalogue_name(self.file()).and_then(entry).map(|entry| entry.look);
        let has_source = self.outline().params.iter().any(|(name, _)| name == "source") && look != Some(Look::Labels);
        sum_up(run, ResultHints { look, has_source }, top)
    }

    /// On a large graph, the values take more memory than the run.
    #[doc(hidden)]
    pub fn report_without_values(&self, run: &dyn RunState, steps: Vec<Step>, machine: Machine) -> Result<Report> {
        let mut report = Report::without_values(run, steps, machine);
        report.params = self.params(run.setup().input())?;
        report.warnings.extend(self.missed_tolerance(&report.params, run));
        report.notes = self.notes(run);
        Ok(report)
    }

    /// The values that `PARAMS` holds in a run on `graph`.
    #[doc(hidden)]
    pub fn params(&self, graph: &Graph) -> Result<Params> {
        Ok(self.script(graph)?.params().clone())
    }

    /// A sentence, if a program of the catalogue has ended short of its `tolerance`.
    #[doc(hidden)]
    pub fn missed_tolerance(&self, params: &Params, run: &dyn RunState) -> Option<String> {
        notes::missed_tolerance(&self.program.text.file, params, run)
    }

    /// Sentences on the result of a run that has ended: rank that was lost, and weights that were not read.
    #[doc(hidden)]
    pub fn notes(&self, run: &dyn RunState) -> Vec<String> {
        let all = [notes::lost_rank(&self.program.text.file, run), notes::unread_weights(self.outline(), run)];
        all.into_iter().flatten().collect()
    }

    /// A sentence, if calls of a run that this has started have gone to the general interpreter, and why.
    #[doc(hidden)]
    pub fn interpreter_note(&self, run: &dyn RunState) -> Option<String> {
        batches::interpreter_note(&self.program.text.code, run.setup()).filter(|_| !self.interpret)
    }

    #[doc(hidden)]
    pub fn file(&self) -> &str {
        &self.program.text.file
    }

    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.program.text.code
    }

    /// What to type for the parameter `name`, so that it gets just this value.
    #[doc(hidden)]
    pub fn param_text(&self, name: &str, value: &Value) -> String {
        params::text_for(self.file(), self.outline(), name, value)
    }

    #[doc(hidden)]
    pub fn outline(&self) -> &Outline {
        &self.program.outline
    }

    /// Builds the adjacency arrays that this program will walk, which a run would otherwise do first.
    #[doc(hidden)]
    pub fn prepare(&self, graph: &Graph) {
        graph.arcs(self.program.outline.undirected);
    }

    #[doc(hidden)]
    pub fn script(&self, graph: &Graph) -> Result<Script> {
        self.program.bind(&self.params, graph)
    }

    /// A run that stands before superstep 0.
    #[doc(hidden)]
    pub fn start(&self, graph: &Graph, options: &Options) -> Result<Box<dyn Simulation>> {
        self.start_merging(MergeOrder::Forwards, graph, options)
    }

    /// The same, with the order in which a GAS or GraphX program merges.
    #[doc(hidden)]
    pub fn start_merging(&self, order: MergeOrder, graph: &Graph, options: &Options) -> Result<Box<dyn Simulation>> {
        let script = self.script(graph)?;
        if let Body::Processors(main) = script.loaded.declared.body {
            return processors::start(script, main, self.outline(), graph, options);
        }
        if let Some(call) = graph.captured_call().filter(|_| self.outline().model == Model::Pregel) {
            return start_captured(script, graph, call, options);
        }
        let is_batched = !self.interpret && order == MergeOrder::Forwards;
        is_batched.then(|| batches::start(&script, graph, options)).flatten().unwrap_or_else(|| {
            match self.outline().model {
                Model::Pregel => start_pregel(script, graph, options, Tuning::INTERPRETED),
                _ => start_edgewise(script, order, graph, options, Tuning::INTERPRETED),
            }
        })
    }
}
