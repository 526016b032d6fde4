//! What the page and the engine's host say to each other. Both are built together, so nothing here is stored or versioned.
//!
//! Vertices are named by slot: the position for the graph's own, and a later number for each that a program adds.

mod answers;
mod bulk;
mod frame;
mod lesson;
mod processors;
pub mod query;
mod scenario;

use std::mem::discriminant;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use superstep_graph::{GraphSummary, Labels};

pub use answers::*;
pub use frame::*;
pub use lesson::*;
pub use processors::*;
pub use scenario::*;

// The types that these messages hold, for the page, which depends on no other crate for them.
pub use superstep_answers::{
    AwakeReason, BarrierDigest, Breakpoint, BreakpointOutcome, BreakpointReport, CallSite, Cause, CellWriter, Chain,
    ChainLink, CheckpointSize, Comparison, Conditions, Convergence, CostSums, Diagnosis, Dialect, Dialects, Divergence,
    EdgePlacement, ErrorCurve, ExpectedCost, FailureRisk, Finding, FindingKind, HistogramBin, Hit, JobProgress, Lane,
    LineCount, Mark, MarkedGraph, NamedVertex, NeighborAction, Question, Recovery, Rerun, ResultColumn, ResultRow,
    RunCost, SeedRun, Smallest, Spread, Study, StudyPoint, StudySeries, Trace, Trial, Unfinished, Variable, Variation,
    VertexCut,
};
pub use superstep_base::{
    Error, File, Remedy, Result, TracebackFrame, Value, abridged, counted, distinguished, grouped, listed,
    processor_list,
};
pub use superstep_catalogue::Look;
pub use superstep_formats::{
    Column, Columns, Doubt, ENCODINGS, Format, GraphExport, GraphFormat, LoadSummary, Loaded, ReadOptions, Reading,
    Table, WorksheetExport,
};
pub use superstep_graph::{
    CapturedCall, EXAMPLES, Example, Generator, Graph, Names, Point, Shape, Sketch, SketchEdge, SketchVertex,
    json_value,
};
pub use superstep_model::{
    CallOrder, Failure, FailurePlan, GasSchedule, ListCell, Machine, Model, Options, Outline, QueueOrder, RecoveryMode,
    Status, Step, Straggler, TransferKind, WorkerLoad,
};
pub use superstep_partition::{
    Balance, MAX_WALKTHROUGH, MultilevelPhase, MultilevelStage, Partition, Quality, StreamChoice, Walkthrough,
};

/// Which run a message is about. The second is on the same graph, and is shown beside the main one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    #[default]
    Main,
    Second,
}

/// What the page sends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Later replies carry `scenario_id`. `known_failure` is one that killed the last host, and is not to be run into again.
    Open {
        scenario_id: u32,
        scenario: Scenario,
        known_failure: Option<Error>,
    },
    Show(View),
    Inspect {
        view: View,
        vertex: u32,
    },
    Table(TableWindow),
    /// With `None`, the graph is drawn in its own way.
    Arrange(Option<LayoutStyle>),
    RunToEnd,
    Stop,
    /// The id comes back with its progress and its answer.
    Query(u32, query::AnyQuery),
    Cancel(u32),
    /// Ends the second run.
    Close,
    /// Rewrites programs of format version 1. It needs no open scenario.
    Migrate(Vec<String>),
    /// Not a query, since it is wanted most while the program does not start.
    ListModules,
}

impl Request {
    /// Whether an `earlier` request that still waits is not worth answering any more.
    pub fn replaces(&self, earlier: &Self) -> bool {
        discriminant(self) == discriminant(earlier)
            && !matches!(self, Self::Query(..) | Self::Cancel(_) | Self::Migrate(_))
    }
}

/// What the host sends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The share of the file that has been read.
    Reading(f32),
    /// The graph was bad, so the last scenario stays open. It comes with what could be seen of the file.
    Refused(Error, Option<Reading>),
    Graph(Box<GraphInfo>),
    Opened(RunInfo),
    /// The program or a parameter was bad. The last run on this graph stays, or else an empty run is opened.
    NotStarted(Option<Outline>, Error),
    Arranged(Arrangement),
    Progress(RunProgress),
    Frame(Box<Frame>),
    Inspection(Inspection),
    Table(TablePage),
    QueryProgress(u32, JobProgress),
    /// The query's [`Answer`](query::Query::Answer), encoded.
    Answer(u32, Result<Vec<u8>, Error>),
    Migrated(Vec<String>),
    /// Those that a program can import, each with its names.
    Modules(Vec<(String, Vec<String>)>),
}

/// A larger graph gets a summary by worker. Its picture would say little, and would hold the page's thread up.
pub fn is_drawn(graph: &GraphSummary) -> bool {
    graph.edges <= 2_000_000 && graph.vertices <= 500_000
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphInfo {
    pub summary: LoadSummary,
    #[serde(with = "crate::bulk::NamesDef")]
    pub names: Names,
    pub labels: Labels,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunInfo {
    pub outline: Outline,
    /// The value of each parameter in this run, as text. A `source` is given by its label.
    pub params: Vec<(String, String)>,
    pub aggregators: Vec<String>,
    pub combines: bool,
    /// Whether a step is one update. Whatever speaks of supersteps then counts those.
    pub asynchronous: bool,
    pub workers: usize,
    #[serde(with = "crate::bulk")]
    pub worker_of: Vec<u16>,
    pub quality: Quality,
    /// The call that this run replays, if it was cut out of a larger one.
    pub captured: Option<Arc<CapturedCall>>,
    /// `None` if they are as in the run before.
    pub lines: Option<EdgeLines>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum LayoutStyle {
    /// The graph's own positions, or else forces.
    #[default]
    Own,
    Force,
    ByWorker,
    Circle,
    Grid,
    /// From this vertex.
    Layers(u32),
}

/// Where vertices are drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrangement {
    #[serde(with = "crate::bulk")]
    pub points: Vec<Point>,
    /// The usual distance from a vertex to its nearest.
    pub spacing: f32,
    /// Two corners for each worker, when vertices are grouped.
    pub boxes: Vec<[Point; 2]>,
    pub style: LayoutStyle,
    pub settling: bool,
}

/// The supersteps that have run since the last such reply.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunProgress {
    /// The number of the first of them.
    pub first: usize,
    pub steps: Vec<Step>,
    /// Under `async`, in place of steps: the vertex of each update.
    pub updated: Vec<u32>,
    pub aggregates: Vec<Vec<Cell>>,
    pub end: Option<End>,
    /// A sentence, if the run has ended short of its `tolerance`.
    pub missed_tolerance: Option<String>,
    /// A sentence, if calls have gone to the general interpreter.
    pub interpreter_note: Option<String>,
    pub running: bool,
    pub threads_used: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    Halted,
    /// With what the master printed.
    HaltedByMaster(Vec<String>),
    Limit,
    /// With what the failed superstep printed.
    Failed(Error, Vec<String>),
}

impl From<Status> for End {
    fn from(status: Status) -> Self {
        if status == Status::Halted { Self::Halted } else { Self::Limit }
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("wire types are plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both ends are built from the same types")
}
