//! The questions that the page asks about a run. The host works on each in slices, reports progress, and can cancel it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    AwakeReason, Breakpoint, BreakpointReport, CallSite, CellWriter, Chain, ChainLink, Comparison, Convergence,
    CostShare, Diagnosis, Dialects, EdgePlacement, Export, FailureOutcome, FailurePlan, Finding, Hit, Lesson,
    LineCount, ListCell, Mark, Measurement, Partition, ProgramText, Question, Rerun, Results, Sketch, Smallest, Spread,
    Straggler, Study, Trace, Trial, TriedExercise, Variation, VertexCut, VertexOutcome, Walkthrough,
};

/// A question, tied to the type of its answer.
pub trait Query: Clone + Into<AnyQuery> + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;
}

macro_rules! query_struct {
    ($(#[$doc:meta])* $name:ident $($body:tt)+) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name $($body)+
    };
    ($(#[$doc:meta])* $name:ident) => { query_struct!($(#[$doc])* $name;); };
}

/// Makes a struct for each line, and a variant of [`AnyQuery`] that holds it.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident $({ $($field:ident: $type:ty),+ })? -> $answer:ty;)+) => {
        /// A query as it is sent.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum AnyQuery {
            $($name($name),)+
        }
        $(
            query_struct!($(#[$doc])* $name $({ $(pub $field: $type),+ })?);

            impl Query for $name {
                type Answer = $answer;
            }

            impl From<$name> for AnyQuery {
                fn from(query: $name) -> Self {
                    Self::$name(query)
                }
            }
        )+
    };
}

queries! {
    ExplainValue { question: Question } -> Chain;
    /// One link of a chain again, with more of its causes.
    RankCauses { question: Question } -> ChainLink;
    ExplainWaking { vertex: u32, superstep: u32 } -> AwakeReason;
    FindWriter { pid: u32, cell: ListCell, superstep: u32, after_barrier: bool } -> CellWriter;
    /// Of a run that has ended.
    SumUpResults -> Results;
    /// `None` if the run makes no such call.
    TraceCall { site: CallSite } -> Option<Trace>;
    CountLines { superstep: u32 } -> Vec<LineCount>;
    FilterVertices { filter: VertexFilter } -> Hit;
    /// A superstep of `None` is the start.
    ListHits { breakpoints: Vec<Breakpoint>, superstep: Option<u32> } -> BreakpointReport;
    SeekHit { breakpoints: Vec<Breakpoint>, first: Option<u32>, forwards: bool } -> BreakpointReport;
    CheckProgram { against: Option<ProgramText> } -> Diagnosis;
    CompareProgram { against: ProgramText } -> Comparison;
    ShrinkGraph { findings: Vec<Finding>, against: Option<ProgramText> } -> Smallest;

    /// `None` if the partitioner has no steps, or the graph is too large.
    TracePartitioner -> Option<Walkthrough>;
    ReadPartition { name: String, bytes: Vec<u8> } -> Partition;
    SweepPartitions { slow: Option<Straggler> } -> Vec<Trial>;
    /// `against` is a second program, with parameters of its own.
    StudyScaling { variation: Variation, against: Option<(ProgramText, Vec<(String, String)>)>, slow: Option<Straggler> } -> Study;
    /// For at most `until` supersteps.
    RunWithFailures { plan: FailurePlan, until: u32 } -> FailureOutcome;
    CheckDeterminism { sorts: bool } -> Vec<Rerun>;
    MeasureMachine -> Measurement;

    CompareSchedules -> Convergence;
    CompareSeeds -> Spread;
    CompareDialects -> Dialects;
    CutVertices { placement: EdgePlacement } -> VertexCut;

    /// The vertex whose name or label is most like the text, whatever its case and accents.
    FindVertex { text: String } -> Option<u32>;
    /// The open graph in the form that the editor works on.
    SketchGraph -> Sketch;
    ExportText { export: Export } -> String;

    PrepareLesson { markdown: String } -> Lesson;
    /// Empty if the run has no such superstep.
    ListOutcomes { superstep: u32 } -> Vec<VertexOutcome>;
    /// `exercise` is a scenario file, as it is below.
    MarkProgram { program: ProgramText, exercise: String } -> Mark;
    TryExercise { exercise: String } -> TriedExercise;
}

impl AnyQuery {
    /// Whether the answer depends on the open program or its parameters, and not on the graph alone.
    pub fn is_about_run(&self) -> bool {
        !matches!(
            self,
            Self::TracePartitioner(_)
                | Self::ReadPartition(_)
                | Self::CutVertices(_)
                | Self::SketchGraph(_)
                | Self::ExportText(ExportText { export: Export::Loaded(_) })
                | Self::PrepareLesson(_)
                | Self::MarkProgram(_)
                | Self::TryExercise(_)
                | Self::FindVertex(_)
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum VertexFilter {
    /// The vertices that hit a breakpoint in a superstep, or at the start.
    Hitting(Breakpoint, Option<u32>),
    /// The vertices behind a part of a superstep's cost.
    Causing(CostShare),
    /// The vertices whose result, in this column, is that of the vertex in this slot.
    SameResult(String, u32),
    /// Those whose result is in a bin of this column's histogram. The last bin holds its upper end too.
    InBin { column: String, from: f64, to: f64, is_last: bool },
}
