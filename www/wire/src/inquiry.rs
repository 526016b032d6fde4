//! Questions that may take long. Each is worked on in slices, with progress, and can be cancelled.

use serde::{Deserialize, Serialize};
use superstep_answers::{Breakpoint, EdgePlacement, FailureLog, Finding, Fit, Prediction, Question, TimingSample};
use superstep_formats::{Format, GraphExport, Table, WorksheetExport};
use superstep_model::{FailurePlan, Machine, Straggler};

use crate::{Point, ProgramText};

/// The determinism check and the stopwatch go no further than this many supersteps.
pub const MOST_RERUN: u32 = 200;

/// Each names the type of its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inquiry {
    /// `Chain`
    Why(Question),
    /// `Link`
    Causes(Question),
    /// `Wakefulness`
    Awake { vertex: u32, superstep: u32 },
    /// `Option<Trace>`
    Trace { vertex: u32, superstep: u32 },
    /// `Vec<LineCount>`, for a superstep.
    Lines(u32),
    /// `Hit`, for a superstep.
    Filter(Breakpoint, u32),
    /// `Option<Hit>`
    Seek { breakpoints: Vec<Breakpoint>, from: Option<u32>, forwards: bool },
    /// `Diagnosis`
    Check { against: Option<ProgramText> },
    /// `Comparison`
    Compare(ProgramText),
    /// `Smallest`
    Shrink { findings: Vec<Finding>, against: Option<ProgramText> },

    /// `Hit`
    Share(Share),
    /// `Option<Walkthrough>`
    Walkthrough,
    /// `Partition`
    ReadPartition { name: String, bytes: Vec<u8> },
    /// `Vec<Trial>`, one for each method.
    Partitions(Option<Straggler>),
    /// `Vec<Trial>`, with ever more workers.
    Scaling(Option<Straggler>),
    /// [`Drilled`], for at most `until` supersteps.
    Drill { plan: FailurePlan, until: u32 },
    /// `Vec<Rerun>`
    Determinism { sorts: bool },
    /// [`Measured`]
    Measure,

    /// `Convergence`
    Convergence,
    /// `Spread`
    Spread,
    /// `Dialects`
    Dialects,
    /// `VertexCut`
    VertexCut(EdgePlacement),

    /// `Sketch`
    Sketch,
    /// `String`
    Export(Export),

    /// [`Lesson`](crate::Lesson), from its Markdown.
    Lesson(String),
    /// `Vec<Fate>`, for a superstep.
    Fates(u32),
    /// [`Marking`](crate::Marking), on the open graph and these built-in ones.
    Mark { program: ProgramText, reference: ProgramText, graphs: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    /// The graph as it was read.
    Loaded(GraphExport),
    /// The graph with its values after a superstep, or at the start.
    Graph {
        after: Option<u32>,
        format: GraphExport,
        points: Vec<Point>,
    },
    Worksheet {
        format: WorksheetExport,
        blank: bool,
        field: String,
    },
    Results(Table, Format, Machine),
}

/// One worker's part in a superstep's cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub superstep: u32,
    pub worker: u16,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Work,
    Sent,
    Received,
}

/// A run with failures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drilled {
    pub incidents: FailureLog,
    pub supersteps: u32,
    /// After those supersteps, with the failures and without.
    pub fingerprints: [u64; 2],
}

/// The thread pool's own prices, and the time that they predict for the scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub threads: usize,
    pub samples: Vec<TimingSample>,
    pub fit: Fit,
    pub forecast: Prediction,
}
