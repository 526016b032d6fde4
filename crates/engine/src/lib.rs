//! Runs supersteps: the master, the calls, the barrier.
//!
//! One driver has the frontier, the barrier, the counts, checkpoints and failures. A model (`pregel`, `edgewise`,
//! `processors`) gives it a compute phase. [`Run`] and [`GasRun`] keep a program's own types, and a [`Simulation`] erases them.
//!
//! Invariant: values, votes and aggregates depend on the graph, the program and the seed alone. Threads, workers
//! and the route that mail takes change no bit. The tests hold every route to a naive interpreter.

mod aggregates;
mod barrier;
mod batch;
mod block;
mod captured;
mod compute_model;
mod context;
mod driver;
mod edgewise;
mod erased;
mod in_edges;
mod mail;
mod master;
mod memory;
mod outbox;
mod output;
mod phased;
mod placement;
mod pregel;
mod processors;
mod queue;
mod record;
mod rules;
pub mod shard;
mod simulation;
mod tasks;
mod topology;
mod vertices;

pub use aggregates::{Aggregator, Fold};
pub use batch::{
    BatchCalls, BatchEdges, BatchEffects, BatchMail, BatchModel, BatchProgram, BatchRole, Codec, Compound,
    CompoundForm, Declined, EVERY_NEIGHBOR, KnownMerge, LaneValues, Packed, PackedColumn, WordKind, start_in_batches,
};
pub use captured::start_captured;
pub use context::{Context, Edge, NewVertex, VertexId};
pub use edgewise::{
    Activation, ActivationOf, ActiveDirection, EdgeProgram, Edges, Gas, GasProgram, GasRun, GraphView, MergeOrder,
    StepReplay, Triplet, Update, start_edgewise,
};
pub use in_edges::InEdge;
pub use mail::Traffic;
pub use master::Master;
pub use output::FinalVertex;
pub use phased::{Checkpoint, Phased};
pub use pregel::{
    Effects, Inspectable, Program, Run, StepInputs, ValueProgram, Vertex, VertexCall, call_again, init_again,
    master_again, start_pregel,
};
pub use processors::{
    Bundle, LineWatcher, Processor, ProcessorAtBarrier, ProcessorProgram, RunningProcessor, Transfer, Turn, TurnEnd,
    start_processors,
};
pub use record::{EvaluatedTriplet, GatherCall, Record, ScatterCall, SentMessage};
pub use rules::{Combiner, Data, Missing, OutputFunction, Rules, Storable};
pub use simulation::{Distributed, Inspect, Replay, Simulation, VertexStatus};
pub use tasks::{Tuning, in_pool, threads_used, usual_schedule};
