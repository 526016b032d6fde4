//! A scenario as it is saved and shared. These files outlive releases, so no field has the type of an inner one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, File, Result, abridged, choices, grouped};
use superstep_catalogue::{CATALOGUE, entry};
use superstep_formats::{Loaded, ReadOptions};
use superstep_graph::Graph;
use superstep_model::{FailurePlan, Machine, Options, Straggler};
use superstep_partition::{MAX_WORKERS, Partition};

use crate::Exercise;

/// Programs are Python from version 2 on. Version 1 differs otherwise only in having fewer keys.
const VERSION: u64 = 2;
/// The key that holds the version, and that tells a scenario from a graph in JSON.
const MARK: &str = "superstep-scenario";

pub const BEATS: [&str; 3] = ["compute", "send", "barrier"];
pub const TABS: [&str; 8] =
    ["graph", "table", "workers", "partition", "failures", "determinism", "cost-lab", "scaling"];
pub const PANELS: [&str; 3] = ["check", "schedules", "dialects"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ScenarioFile {
    #[serde(rename = "superstep-scenario", default = "first_version")]
    version: u64,
    pub program: ProgramSpec,
    /// Each is text or a number.
    pub params: BTreeMap<String, serde_json::Value>,
    pub undirected: bool,
    pub combiner: bool,
    pub seed: u64,
    pub max_supersteps: u32,
    pub schedule: String,
    pub order: String,

    pub workers: usize,
    pub partition: PartitionSpec,
    pub balance: String,
    pub words: bool,
    pub g: f64,
    #[serde(rename = "L")]
    pub l: f64,
    /// `WORKERxFACTOR`
    pub slow: Option<String>,
    pub checkpoint_every: Option<u32>,
    /// Each is `WORKER@SUPERSTEP`.
    pub fail: Vec<String>,
    pub recovery: String,

    /// A scaling study's variable and its values, as in `workers=1,2,4`.
    pub vary: Option<String>,
    /// Its second program. With `against-params` alone, that is the first with other parameters.
    pub against: Option<ProgramSpec>,
    pub against_params: BTreeMap<String, serde_json::Value>,
    pub formula: Option<String>,

    /// `None` is the start, and any superstep past the last is the end.
    pub superstep: Option<u32>,
    pub beat: String,
    pub vertex: Option<String>,
    pub tab: String,
    pub panel: Option<String>,
    pub exercise: Option<Exercise>,
    pub lesson: Option<OpenLesson>,
    /// `None` is the catalogue's graph for the program. It comes last, since it can be long.
    pub graph: Option<GraphSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a program is a name from the catalogue, or has a `file` and a `text`")]
pub enum ProgramSpec {
    Named(String),
    Written { file: String, text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a graph is a built-in one's name, or has the `text` of a graph file")]
pub enum GraphSpec {
    Named(String),
    Written(GraphText),
}

/// A graph file, and how to read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphText {
    pub name: String,
    pub format: Option<String>,
    pub directed: Option<bool>,
    pub header: Option<bool>,
    pub source: Option<String>,
    pub target: Option<String>,
    pub weight: Option<String>,
    pub unweighted: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bipartite: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simple: bool,
    /// Of a file that is stored as bytes. `text` needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a partition is a method's name, or a list with each vertex's worker")]
pub enum PartitionSpec {
    Named(String),
    Listed(Vec<u16>),
}

/// The lesson that is open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenLesson {
    /// A built-in lesson's.
    pub name: String,
    /// The Markdown of any other.
    pub text: Option<String>,
    /// From 1.
    pub step: usize,
    pub answered: bool,
}

/// An embedding page need not state a version, and those that were written for the first one do not.
fn first_version() -> u64 {
    1
}

/// The values of the keys that a file leaves out. These stay, even if the engine's defaults should change.
impl Default for ScenarioFile {
    fn default() -> Self {
        Self {
            version: VERSION,
            program: ProgramSpec::Named("sssp".into()),
            params: BTreeMap::new(),
            undirected: false,
            combiner: true,
            seed: 0,
            max_supersteps: 10_000,
            schedule: "sync".into(),
            order: "fifo".into(),
            workers: 4,
            partition: PartitionSpec::Named("hash".into()),
            balance: "vertices".into(),
            words: false,
            g: 4.0,
            l: 20.0,
            slow: None,
            checkpoint_every: None,
            fail: Vec::new(),
            recovery: "full".into(),
            vary: None,
            against: None,
            against_params: BTreeMap::new(),
            formula: None,
            superstep: None,
            beat: "send".into(),
            vertex: None,
            tab: "graph".into(),
            panel: None,
            exercise: None,
            lesson: None,
            graph: None,
        }
    }
}

impl ProgramSpec {
    /// The file's name, and the text.
    pub fn resolve(&self) -> Result<(String, String)> {
        match self {
            Self::Written { file, text } => Ok((abridged(file, 80), text.clone())),
            Self::Named(name) => {
                entry(name).map(|entry| (format!("{name}.py"), entry.text.to_owned())).ok_or_else(|| {
                    let known: Vec<_> = CATALOGUE.iter().map(|entry| entry.name).collect();
                    Error::input(format!("the catalogue has no program called `{}`", abridged(name, 40)))
                        .hint(choices(name, &known))
                })
            }
        }
    }
}

impl GraphText {
    pub fn new(name: String, text: String, options: &ReadOptions) -> Self {
        let ReadOptions { format, directed, header, source, target, weight, unweighted, .. } = options.clone();
        let format = format.map(|format| format.name().to_owned());
        let ReadOptions { bipartite, simple, encoding, decimal, sheet, .. } = options.clone();
        let decimal = decimal.map(|mark| mark.name().to_owned());
        Self {
            name,
            format,
            directed,
            header,
            source,
            target,
            weight,
            unweighted,
            bipartite,
            simple,
            encoding,
            decimal,
            sheet,
            text,
        }
    }

    pub fn options(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default();
        options.format = self.format.as_deref().map(str::parse).transpose()?;
        (options.directed, options.header, options.unweighted) = (self.directed, self.header, self.unweighted);
        (options.source, options.target, options.weight) =
            (self.source.clone(), self.target.clone(), self.weight.clone());
        (options.bipartite, options.simple, options.sheet) = (self.bipartite, self.simple, self.sheet.clone());
        options.encoding = self.encoding.clone().filter(|_| self.text.is_empty());
        options.decimal = self.decimal.as_deref().map(str::parse).transpose()?;
        Ok(options)
    }
}

fn one_of(what: &str, name: &str, known: &[&str]) -> Result<()> {
    let refusal =
        || Error::input(format!("there is no {what} called `{}`", abridged(name, 40))).hint(choices(name, known));
    known.contains(&name).then_some(()).ok_or_else(refusal)
}

fn as_typed(params: &BTreeMap<String, serde_json::Value>) -> Vec<(String, String)> {
    let typed = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    params.iter().map(|(name, value)| (name.clone(), typed(value))).collect()
}

impl ScenarioFile {
    /// Whether a file that starts with this text is a scenario.
    pub fn is_one(start: &str) -> bool {
        start.contains(&format!("\"{MARK}\""))
    }

    /// Follow it with [`Self::migrate`].
    pub fn read(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(rename = "superstep-scenario")]
            version: Option<u64>,
        }
        let damaged = |error: serde_json::Error| {
            Error::input(format!("the scenario is damaged: {}", abridged(&error.to_string(), 160)))
        };
        // A later version may have any shape, so its number is read first.
        if let Some(version) =
            serde_json::from_str::<Versioned>(json).map_err(damaged)?.version.filter(|it| *it > VERSION)
        {
            let message =
                format!("the scenario is of version {version}, and this Superstep reads up to version {VERSION}");
            return Err(Error::input(message).hint("Open it in a newer Superstep.".to_owned()));
        }
        let mut scenario: Self = serde_json::from_str(json).map_err(damaged)?;
        if scenario.outdated_programs().is_empty() {
            scenario.version = VERSION;
        }
        scenario.check().map(|()| scenario)
    }

    /// The texts that were written for version 1, and must be rewritten before they run.
    pub fn outdated_programs(&mut self) -> Vec<&mut String> {
        let is_outdated = self.version < VERSION;
        let references = self.exercise.iter_mut().flat_map(|exercise| &mut exercise.reference);
        let programs = [&mut self.program].into_iter().chain(references).filter(|_| is_outdated);
        let texts = programs.filter_map(|program| match program {
            ProgramSpec::Written { text, .. } => Some(text),
            ProgramSpec::Named(_) => None,
        });
        texts.collect()
    }

    /// Brings it to the current version. `rewrite` is for the outdated programs, since this crate has no parser.
    pub fn migrate(mut self, mut rewrite: impl FnMut(&str) -> String) -> Self {
        self.outdated_programs().into_iter().for_each(|text| *text = rewrite(text));
        Self { version: VERSION, ..self }
    }

    /// One key a line, without those that have their default.
    pub fn write(&self) -> String {
        let members = |scenario: &Self| {
            let json = serde_json::to_string(scenario).expect("a scenario is plain data");
            serde_json::from_str::<indexmap::IndexMap<String, Box<serde_json::value::RawValue>>>(&json)
                .expect("it is an object")
        };
        let usual = members(&Self::default());
        let telling = members(self)
            .into_iter()
            .filter(|(key, value)| [MARK, "program"].contains(&&**key) || usual[key].get() != value.get());
        let lines: Vec<_> = telling.map(|(key, value)| format!("  \"{key}\": {value}")).collect();
        // The page would take this character for a byte that could not be read.
        format!("{{\n{}\n}}\n", lines.join(",\n")).replace('\u{fffd}', "\\ufffd")
    }

    /// Everything that can be checked without the graph.
    pub fn check(&self) -> Result<()> {
        self.program.resolve()?;
        self.against.iter().try_for_each(|against| against.resolve().map(drop))?;
        self.exercise.iter().try_for_each(Exercise::check)?;
        if let Some(GraphSpec::Written(graph)) = &self.graph {
            graph.options()?;
        }
        if !(1..=MAX_WORKERS).contains(&self.workers) {
            return Err(Error::input(format!("the number of workers must be from 1 to {}", grouped(MAX_WORKERS))));
        }
        if ![self.g, self.l].iter().all(|price| (0.0..=1e12).contains(price)) {
            return Err(Error::input("g and L must be from 0 to 1e12"));
        }
        one_of("beat", &self.beat, &BEATS)?;
        one_of("tab", &self.tab, &TABS)?;
        self.panel.iter().try_for_each(|panel| one_of("panel", panel, &PANELS))?;
        self.options().and(self.slow()).and(self.plan())?.check(MAX_WORKERS)
    }

    pub fn graph(&self) -> GraphSpec {
        let showcase = || if let ProgramSpec::Named(name) = &self.program { entry(name) } else { None };
        self.graph.clone().unwrap_or_else(|| GraphSpec::Named(showcase().unwrap_or(&CATALOGUE[0]).graph.into()))
    }

    /// As they would be typed.
    pub fn params(&self) -> Vec<(String, String)> {
        as_typed(&self.params)
    }

    pub fn against_params(&self) -> Vec<(String, String)> {
        as_typed(&self.against_params)
    }

    pub fn options(&self) -> Result<Options> {
        let partition = match &self.partition {
            PartitionSpec::Named(name) => name.parse()?,
            PartitionSpec::Listed(worker_of) => Partition::Explicit(worker_of.clone()),
        };
        let mut options = Options::default().on_workers(self.workers, partition);
        (options.combiner, options.seed, options.max_supersteps) = (self.combiner, self.seed, self.max_supersteps);
        (options.schedule, options.order) = (self.schedule.parse()?, self.order.parse()?);
        (options.words, options.balance) = (self.words, self.balance.parse()?);
        Ok(options)
    }

    pub fn set_options(&mut self, options: &Options) {
        let Options { workers, ref partition, combiner, seed, max_supersteps, schedule, order, .. } = *options;
        (self.workers, self.combiner, self.seed, self.max_supersteps) = (workers, combiner, seed, max_supersteps);
        (self.schedule, self.order) = (schedule.name().into(), order.name().into());
        (self.words, self.balance) = (options.words, options.balance.name().into());
        self.partition = match partition {
            Partition::Explicit(worker_of) => PartitionSpec::Listed(worker_of.clone()),
            method => PartitionSpec::Named(method.name().into()),
        };
    }

    pub fn machine(&self) -> Machine {
        Machine { g: self.g, l: self.l }
    }

    pub fn plan(&self) -> Result<FailurePlan> {
        if self.fail.len() > 1000 {
            return Err(Error::input("the plan is past the limit of 1,000 failures"));
        }
        let failures = self.fail.iter().map(|failure| failure.parse()).collect::<Result<_>>()?;
        Ok(FailurePlan { checkpoint_every: self.checkpoint_every, failures, recovery: self.recovery.parse()? })
    }

    pub fn slow(&self) -> Result<Option<Straggler>> {
        let read = |text: &str| {
            let (worker, factor) = text.split_once('x')?;
            Some(Straggler {
                worker: worker.parse().ok()?,
                factor: factor.parse::<u16>().ok().filter(|factor| *factor > 0)?.into(),
            })
        };
        let refusal = || Error::input("a slow worker is WORKERxFACTOR, such as 1x3");
        self.slow.as_deref().map(|text| read(text).ok_or_else(refusal)).transpose()
    }

    /// `load` reads a graph file. This crate has no readers, since the page depends on it.
    pub fn load_graph(&self, load: impl FnOnce(File<'_>, &ReadOptions) -> Result<Loaded>) -> Result<Loaded> {
        let mut loaded = match self.graph() {
            GraphSpec::Named(name) => Graph::built_in(&name)?.into(),
            GraphSpec::Written(graph) => {
                load(File { name: &graph.name, bytes: graph.text.as_bytes() }, &graph.options()?)?
            }
        };
        if self.undirected {
            loaded.graph = loaded.graph.to_undirected();
        }
        Ok(loaded)
    }
}
