//! A simulator for Bulk Synchronous Parallel programs: on the vertices of a graph, as in Pregel, or on processors.
//!
//! Run a program from the catalogue, or your own Python text, with [`Source`]:
//!
//! ```
//! use superstep::{Graph, Machine, Options, Source};
//!
//! let report = Source::catalogue("sssp")?.param("source", "A").run(&Graph::built_in("detour")?, &Options::default())?;
//! assert_eq!(report.values[5].1.as_f64(), Some(8.0));
//! println!("cost {}", Machine { g: 4.0, l: 20.0 }.total(&report.steps));
//! # Ok::<(), superstep::Error>(())
//! ```
//!
//! Or implement [`Program`] and step through it with [`Run`], as `examples/in_degree.rs` does.
//! For Gather-Apply-Scatter, there are [`Gas`] and [`GasRun`].
//!
//! Results are the same to the bit whatever the number of threads or workers.

pub use superstep_base::{Error, Fault, File, Result, TracebackFrame, Value};
pub use superstep_engine::{
    Aggregator, Combiner, Data, Edge, Edges, Fold, Gas, GasRun, InEdge, Master, Missing, NewVertex, Program, Rules,
    Run, Triplet, Update, Vertex, VertexId,
};
pub use superstep_formats::{GraphFormat, ReadOptions};
pub use superstep_graph::{DecimalMark, Graph, GraphBuilder, GraphSummary, Id};
pub use superstep_model::{
    GasSchedule, LogLine, Machine, Options, QueueOrder, Report, Status, Step, WorkerLoad, WorkerLoads,
};
pub use superstep_partition::Balance;
pub use superstep_partition::Partition;
#[cfg(feature = "script")]
pub use superstep_programs::Source;

/// Runs the examples of the library's manual as doc tests.
#[cfg(all(doctest, feature = "script"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;
