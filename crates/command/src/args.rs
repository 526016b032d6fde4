//! Commands and flags.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use superstep_base::{Error, File, Result};
use superstep_catalogue::CATALOGUE;
use superstep_formats::{GraphExport, GraphFormat, ReadOptions};
use superstep_graph::{DecimalMark, EXAMPLES, Graph, Shape};
use superstep_model::{Failure, FailurePlan, GasSchedule, Machine, Model, Options, QueueOrder, RecoveryMode};
use superstep_partition::{Balance, MAX_WORKERS, Partition};
use superstep_programs::Source;

use crate::save::{Save, graph_file};

/// The interpreter recurses for nested values and special methods, up to its limits.
const STACK_BYTES: usize = 256 << 20;

const ABOUT: &str = "A simulator and debugger for Bulk Synchronous Parallel (Pregel) graph programs";

#[derive(Parser)]
#[command(name = "superstep", version, about = ABOUT, args_override_self = true, after_help = built_ins())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the page on this machine
    Serve {
        /// 0 picks a free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Describe a graph
    Info(InfoArgs),
    /// Run a program on a graph, or on processors
    #[command(after_help = built_ins())]
    Run(RunArgs),
    /// Put a graph's vertices on workers, and tell the cut and the balance
    Partition(PartitionArgs),
    /// Run a program again and again as something varies, and tell how its cost scales
    #[command(after_help = built_ins())]
    Sweep(crate::sweep::SweepArgs),
    /// Mark programs by the rules of an exercise
    Mark(crate::mark::MarkArgs),
    #[command(flatten)]
    Debug(crate::debug::DebugCommand),
}

fn built_ins() -> String {
    let programs: Vec<_> = CATALOGUE.iter().map(|entry| entry.name).collect();
    let examples: Vec<_> = EXAMPLES.iter().map(|example| example.name).collect();
    let shapes = Shape::ALL.map(|(_, name)| name);
    format!(
        "Programs: {}\n\nGraphs: {}\n\nGenerators, as in grid:100: {}",
        programs.join(", "),
        examples.join(", "),
        shapes.join(", ")
    )
}

#[derive(Args)]
#[command(next_help_heading = "Graph")]
pub struct GraphArgs {
    /// A file, a folder of part-* files, - for standard input, a named example, or a generator. A processor program
    /// needs none
    #[arg(help_heading = None)]
    pub graph: Option<PathBuf>,
    /// Let every edge run both ways
    #[arg(long)]
    undirected: bool,
    /// Let every edge run one way, from its source to its target
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// edgelist, csv, tsv, adjacency-list, adjacency-matrix, sif, graphml, gexf, gml, dot, pajek, matrix-market, metis,
    /// dimacs, node-link-json, cytoscape-json or giraph-json [default: as the file looks]
    #[arg(long, value_name = "NAME")]
    format: Option<GraphFormat>,
    /// The column or attribute of weights, by name or number
    #[arg(long, value_name = "NAME")]
    weight: Option<String>,
    /// Read no weights
    #[arg(long, conflicts_with = "weight")]
    unweighted: bool,
    /// A table's column of sources, by name or number
    #[arg(long, value_name = "NAME")]
    source_column: Option<String>,
    /// Its column of targets
    #[arg(long, value_name = "NAME")]
    target_column: Option<String>,
    /// A table's first row is a header
    #[arg(long)]
    header: bool,
    /// Its first row is an edge
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// Sources and targets are numbered apart: name them L1, R1 and so on
    #[arg(long)]
    bipartite: bool,
    /// Merge repeated edges into the first, and drop loops
    #[arg(long)]
    simple: bool,
    /// Such as windows-1252, latin2 or shift_jis [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// point or comma: the other one groups thousands [default: as the numbers show]
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// The sheet of a workbook, or the file of a tar archive, that holds the edges
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// A table of vertices with a header, or one vertex a line, each perhaps with its first value
    #[arg(long, value_name = "FILE")]
    pub vertices: Option<PathBuf>,
    /// A graph in memory, in place of all the above.
    #[arg(skip)]
    pub given: Option<Graph>,
}

#[derive(Args)]
pub struct InfoArgs {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write the graph to a .graphml, .dot, .json or .csv file (repeats)
    #[arg(long, value_name = "FILE", value_parser = graph_file)]
    pub save: Vec<(GraphExport, PathBuf)>,
    #[command(flatten)]
    pub graph: GraphArgs,
}

/// A program, a graph and a cluster.
#[derive(Args)]
pub struct ScenarioArgs {
    /// A catalogue name, a .py file, or a saved scenario, which needs no GRAPH
    pub program: String,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Set one of the program's PARAMS (repeats)
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub param: Vec<(String, String)>,
    /// Stop after this many, or under async after N updates for each vertex
    #[arg(long, value_name = "N", default_value_t = Options::default().max_supersteps)]
    max_supersteps: u32,
    /// Decides what random() gives, and the random order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// For a GAS program: sync (in supersteps) or async (one vertex after another)
    #[arg(long, value_name = "NAME", default_value = "sync")]
    schedule: GasSchedule,
    /// Who is next under async: fifo or random
    #[arg(long, value_name = "NAME", default_value = "fifo")]
    order: QueueOrder,
    /// Switch the program's combiner off
    #[arg(long)]
    no_combiner: bool,
    /// Count a vertex program's h in words, and let its aggregators cost too
    #[arg(long)]
    words: bool,
    /// Real threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Make every call on the general interpreter, one vertex at a time
    #[arg(long)]
    pub interpret: bool,
    #[command(flatten)]
    pub graph: GraphArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// Texts in memory, each with the name of the file that it stands in for.
    #[arg(skip)]
    pub given_files: Vec<(String, String)>,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct PlacementArgs {
    /// Simulated workers, or the processors of a processor program
    #[arg(long, value_name = "P", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=MAX_WORKERS as i64))]
    pub workers: u16,
    /// hash, range, ldg, fennel, multilevel, or a file in METIS's form
    #[arg(long, value_name = "METHOD", default_value = "hash")]
    pub partition: String,
    /// What the method evens out: vertices, or edges, which is what work follows
    #[arg(long, value_name = "WHAT", default_value = "vertices")]
    pub balance: Balance,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster", allow_negative_numbers = true)]
struct ClusterArgs {
    #[command(flatten)]
    placement: PlacementArgs,
    /// The cost of one message, or of one word
    #[arg(long = "g", value_name = "X", default_value_t = Machine::default().g, value_parser = price)]
    g: f64,
    /// The cost of one barrier
    #[arg(long = "L", value_name = "X", default_value_t = Machine::default().l, value_parser = price)]
    l: f64,
}

#[derive(Args)]
pub struct RunArgs {
    /// How many vertices or groups the summary lists [default: 10]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Write values, aggregates, costs or messages (.csv, .json, or - for CSV on standard output), graph or
    /// graph@SUPERSTEP (.graphml, .dot, .json, .csv), the table or blank-table by superstep (.csv, .md, .tex), or the
    /// picture, picture@SUPERSTEP or chart (.svg) (repeats)
    #[arg(long, value_name = "WHAT=FILE", value_parser = Save::parse)]
    pub save: Vec<Save>,
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    #[command(flatten)]
    pub failures: FailureArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Failures")]
pub struct FailureArgs {
    /// Take a checkpoint at the start of supersteps 0, K, 2K and so on
    #[arg(long, value_name = "K")]
    checkpoint_every: Option<u32>,
    /// Kill a worker at the end of a superstep's compute phase (repeats)
    #[arg(long, value_name = "WORKER@SUPERSTEP")]
    fail: Vec<Failure>,
    /// full (all workers go back to the checkpoint) or confined (only the lost one)
    #[arg(long, value_name = "MODE", default_value = "full")]
    recovery: RecoveryMode,
}

#[derive(Args)]
pub struct PartitionArgs {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write the assignment in METIS's form, which --partition reads
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub graph: GraphArgs,
    #[command(flatten)]
    pub placement: PlacementArgs,
}

impl GraphArgs {
    /// As it was typed.
    pub fn name(&self) -> String {
        self.graph.as_deref().unwrap_or(Path::new("")).display().to_string()
    }

    /// The files that these flags read.
    pub fn files(&self) -> Vec<&Path> {
        [self.graph.as_deref(), self.vertices.as_deref()].into_iter().flatten().collect()
    }

    pub fn options(&self) -> ReadOptions {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        let mut options = ReadOptions::default();
        (options.format, options.directed) = (self.format, either(self.directed, self.undirected));
        (options.weight, options.unweighted) = (self.weight.clone(), self.unweighted);
        (options.bipartite, options.simple, options.decimal) = (self.bipartite, self.simple, self.decimal);
        (options.encoding, options.sheet) = (self.encoding.clone(), self.sheet.clone());
        (options.source, options.target) = (self.source_column.clone(), self.target_column.clone());
        options.header = either(self.header, self.no_header);
        options
    }
}

impl PlacementArgs {
    /// `None` for a method.
    pub fn file(&self) -> Option<&Path> {
        self.partition.parse::<Partition>().is_err().then(|| Path::new(&self.partition))
    }

    /// A method's name comes before a file's.
    pub fn partition(&self, graph: &Graph) -> Result<Partition> {
        let name = &self.partition;
        if name == "hash" && self.balance == Balance::Edges {
            crate::terminal::warn("--balance changes nothing for --partition hash");
        }
        match name.parse() {
            Err(_) if let Some(scenario) = crate::scenario::at(name.as_ref())? => Ok(scenario.options()?.partition),
            Err(_) if name.contains(['.', '/', '\\']) || Path::new(name).is_file() => {
                let bytes =
                    std::fs::read(name).map_err(|error| Error::input(format!("cannot read {name}: {error}")))?;
                Partition::read(File { name, bytes: &bytes }, graph, self.workers.into())
            }
            method => method,
        }
    }
}

impl FailureArgs {
    pub fn plan(&self) -> FailurePlan {
        FailurePlan { checkpoint_every: self.checkpoint_every, failures: self.fail.clone(), recovery: self.recovery }
    }
}

impl ScenarioArgs {
    pub fn given_file(&self, name: &str) -> Option<&str> {
        self.given_files.iter().find(|(file, _)| file == name).map(|(_, text)| &**text)
    }

    /// The files that these flags read.
    pub fn files(&self) -> Vec<&Path> {
        let others = [crate::input::program_file(&self.program), self.partition_file()];
        self.graph.files().into_iter().chain(others.into_iter().flatten()).collect()
    }

    pub fn options(&self, source: &Source, graph: &Graph) -> Result<Options> {
        if self.schedule == GasSchedule::Async && source.outline().model != Model::Gas {
            let hint = "Leave `--schedule async` out, or try gas-pagerank, gas-sssp, gas-wcc or gas-coloring.";
            let message = format!("{} needs barriers: only a Gather-Apply-Scatter program can run async", self.program);
            return Err(Error::input(message).hint(hint.to_owned()));
        }
        if self.schedule == GasSchedule::Sync && self.order == QueueOrder::Random {
            crate::terminal::warn("--order changes nothing without --schedule async");
        }
        let (mut options, placement) = (Options::default(), &self.cluster.placement);
        options.workers = placement.workers.into();
        options.partition = match self.given_file(&placement.partition) {
            Some(text) => Partition::read(File { name: "partition", bytes: text.as_bytes() }, graph, options.workers)?,
            None => placement.partition(graph)?,
        };
        options.balance = placement.balance;
        (options.combiner, options.seed, options.max_supersteps) = (!self.no_combiner, self.seed, self.max_supersteps);
        (options.schedule, options.order, options.words) = (self.schedule, self.order, self.words);
        Ok(options)
    }

    pub fn partition_file(&self) -> Option<&Path> {
        self.cluster.placement.file()
    }

    pub fn machine(&self) -> Machine {
        Machine { g: self.cluster.g, l: self.cluster.l }
    }

    pub fn on_threads<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        thread_pool(self.threads)?.install(work)
    }
}

/// With `None`, a thread for each core.
pub fn thread_pool(threads: Option<u16>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).stack_size(STACK_BYTES);
    pool.build().map_err(|error| Error::input(format!("cannot start the threads: {error}")))
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.to_owned())).ok_or("it has no `=`")
}

fn price(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(price) if (0.0..1e100).contains(&price) => Ok(price),
        Ok(price) if price > 0.0 => Err("it is too large: a price must be below 1e100, so that the cost stays finite"),
        _ => Err("it must be a number, 0 or more"),
    }
}
