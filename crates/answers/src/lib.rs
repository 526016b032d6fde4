//! What the debugger and the experiments on the cluster are asked, and what they answer, as plain data.
//!
//! The page shows these without depending on the crates that work them out.

mod contrast;
mod debugger;
mod determinism;
mod interval;
mod mark;
mod placement;
mod processors;
mod recovery;
mod result;
mod scaling;
mod stepping;
mod sums;
mod timing;

pub use contrast::{Convergence, Dialect, Dialects, ErrorCurve, SeedRun, Spread};
pub use debugger::{
    AwakeReason, Cause, CauseKind, Chain, ChainLink, Comparison, Cycle, Diagnosis, Divergence, Finding, FindingKind,
    JobProgress, NamedVertex, NeighborAction, Question, Smallest,
};
pub use determinism::{BarrierDigest, Conditions, Rerun};
pub use interval::{ExpectedCost, FailureRisk};
pub use mark::{Mark, MarkedGraph};
pub use placement::{EdgePlacement, Trial, VertexCut};
pub use processors::CellWriter;
pub use recovery::{CheckpointSize, FailureLog, Recovery};
pub use result::{HistogramBin, ResultColumn, ResultRow};
pub use scaling::{MOST_VALUES, Overtaking, Study, StudyPoint, StudyRun, StudySeries, Unfinished, Variable, Variation};
pub use stepping::{Breakpoint, BreakpointOutcome, BreakpointReport, CallSite, Hit, LineCount, Trace, TraceStep};
pub use sums::{CostSums, Crossover, Lane, RunCost};
pub use timing::{Fit, Prediction, TimingSample};
