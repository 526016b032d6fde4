//! A run with its program's types erased, as three traits for those that look at runs.
//!
//! Vertices are named by slot. For the graph's own vertices that is the position.

use superstep_base::{Result, Value};
use superstep_graph::Id;
use superstep_model::{LogLine, RunState, Setup, Step};

use crate::compute_model::ComputeModel;
use crate::driver::Driver;
use crate::{Context, Phased, Processor, ProcessorAtBarrier, Record, Storable};

/// What the page shows of a barrier, beyond the results.
pub trait Inspect: RunState {
    /// What the latest superstep printed.
    fn log(&self) -> &[LogLine];
    /// The vertices that run in the next superstep, by slot.
    fn due(&self) -> Vec<u32>;
    /// All that are scheduled. Under `async` they are in the queue's order, and only the first is due.
    fn queue(&self) -> Vec<u32>;
    fn vertex_status(&self, slot: u32) -> VertexStatus;
    fn inbox(&self, slot: u32) -> Vec<Value>;
    /// Whether `idle` woke every vertex at this barrier.
    fn was_woken(&self) -> bool;
    /// `None` for an id that has never been a vertex.
    fn worker(&self, slot: u32) -> Option<u16>;
    /// `None` unless this is a run of a processor program.
    fn processor(&self, pid: u32) -> Option<ProcessorAtBarrier>;
}

/// What history and the debugger need, to run supersteps and single calls again.
pub trait Replay {
    /// Runs one superstep, or under `async` one update. `None` once the run has ended.
    fn step(&mut self) -> Result<Option<Step>>;
    /// Steps, and fills in `record` as far as the superstep got.
    fn recorded_step(&mut self, record: &mut Record) -> Result<Option<Step>>;
    fn fork(&self) -> Box<dyn Simulation>;
    /// About how much memory a fork takes.
    fn bytes(&self) -> usize;
    /// Puts each inbox of two or more messages in the `order` that is given for its vertex and length, and then
    /// combines it if asked. With the combiner switched off in the options, this decides how all mail is read.
    fn rearrange(&mut self, order: &mut dyn FnMut(Id, usize) -> Vec<usize>, combine: bool) -> Result<()>;
    /// What the next superstep's calls would see, were the aggregates `seen`.
    fn context<'a>(&'a self, seen: &'a [Value]) -> Context<'a>;
    /// The aggregates as the next superstep's master leaves them.
    fn seen(&self) -> Vec<Value>;
    /// Whether its out-edges may differ from those of the graph as loaded.
    fn has_changed_edges(&self, slot: u32) -> bool;
}

/// What experiments on the cluster need.
pub trait Distributed {
    /// Equal at two barriers when their vertices, values, votes, inboxes, edges and aggregates are.
    fn fingerprint(&self) -> u64;
    /// A copy of this run.
    fn phased(&self) -> Box<dyn Phased>;
}

/// A run that can do all of these.
pub trait Simulation: Inspect + Replay + Distributed + Send + Sync {}

impl<P: DynamicModel> Simulation for Driver<P> {}

/// One vertex at a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexStatus {
    pub exists: bool,
    /// Has not voted to halt, or is scheduled. Under `async`, is first in the queue.
    pub active: bool,
    /// Messages in its inbox, after combining.
    pub mail: usize,
}

impl VertexStatus {
    /// Whether it runs in the next superstep.
    pub fn due(self) -> bool {
        self.active || self.mail > 0
    }
}

/// A model whose values and messages can be shown and stored.
pub(crate) trait DynamicModel:
    ComputeModel<Value: Storable, Message: Storable, Edge: Storable + Into<Value>> + 'static
{
    fn show_value(&self, value: &Self::Value) -> Value;
    fn show_message(&self, message: &Self::Message) -> Value;

    /// The suspended call that a value is, if it is one. That has no form as bytes, so a checkpoint keeps a copy.
    fn suspended(_value: &Self::Value) -> Option<&dyn Processor> {
        None
    }

    fn processor(_value: &Self::Value, _inbox: &[Self::Message]) -> Option<ProcessorAtBarrier> {
        None
    }

    /// Adds what only this model knows of a step to its record.
    fn describe(&self, _output: Self::Output, _setup: &Setup, _record: &mut Record) {}
}
