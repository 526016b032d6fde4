//! The debugger's commands.

mod check;
mod findings;
mod why;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use superstep_answers::NamedVertex;
use superstep_base::Result;
use superstep_debug::{History, Job};
use superstep_scenario::COMPARISONS;

pub use self::check::diagnose;
pub use self::findings::write_smallest;
pub use self::why::chain;
use crate::args::ScenarioArgs;
use crate::listener::check_cancelled;
use crate::terminal::{ExitStatus, Spinner};

const HISTORY_BYTES: usize = 512 << 20;

#[derive(Subcommand)]
pub enum DebugCommand {
    /// Trace a vertex's value back to its first cause
    Why(WhyArgs),
    /// Look for faults in a program
    Check(CheckArgs),
}

#[derive(Args)]
pub struct WhyArgs {
    /// The vertex to ask about
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    pub vertex: String,
    /// Ask about its value after this superstep, or under async this update [default: the last]
    #[arg(long, value_name = "S")]
    pub superstep: Option<u32>,
    #[command(flatten)]
    pub scenario: ScenarioArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// A program whose final values should be the same [default: the reference of a scenario's exercise]
    #[arg(long, value_name = "PROGRAM")]
    pub against: Option<String>,
    /// The share of their size by which numbers may differ from the other program's [default: 1e-9]
    #[arg(long, value_name = "X", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// With groups, it only matters who shares a value with whom [default: values]
    #[arg(long, value_name = "WHAT", value_parser = COMPARISONS)]
    pub compare: Option<String>,
    /// A .py file with verify(graph, values), which must accept the result
    #[arg(long, value_name = "FILE")]
    pub verify: Option<PathBuf>,
    /// Cut the graph down to a smallest one that still shows the finding
    #[arg(long)]
    pub shrink: bool,
    /// Stop shrinking after this long, and print the smallest graph so far
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub shrink_seconds: u64,
    #[command(flatten)]
    pub scenario: ScenarioArgs,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..1.0).contains(share)).ok_or("it must be a number from 0 to under 1")
}

impl DebugCommand {
    pub fn run(&self) -> Result<ExitStatus> {
        match self {
            Self::Why(args) => args.scenario.on_threads(|| why::why(args)),
            Self::Check(args) => args.scenario.on_threads(|| diagnose(args)?.finish()),
        }
    }
}

/// Works on `job` until it is done, and shows how it is getting on.
fn finish<T>(mut job: Job<T>, history: &mut History) -> Result<T> {
    let progress = Spinner::new();
    loop {
        check_cancelled()?;
        match job.work(history) {
            Some(answer) => return answer,
            None => progress.show(|| job.progress().text.clone()),
        }
    }
}

/// The label for JSON, which gives one only if it is not the name.
fn own_label(vertex: &NamedVertex) -> Option<&str> {
    (vertex.label != vertex.name).then_some(&vertex.label)
}
