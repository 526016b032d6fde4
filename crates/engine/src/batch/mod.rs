//! Runs a program's calls many at a time, and falls back to single calls wherever the program declines.
//!
//! Values and messages are kept [`Packed`]. A [`BatchProgram`] gets columns of them, and gives back effects, which are
//! applied here as single calls would have applied them. Mail that is all numbers or all ids travels as bare words.
//!
//! Invariant: nothing of a batch is kept until all of it has succeeded.

mod calls;
mod codec;
mod edgewise;
mod effects;
mod gas;
mod graphx;
mod merge;
mod packed;
mod pregel;
mod words;

use std::ops::Range;
use std::sync::Arc;

use superstep_base::{Result, Value};
use superstep_graph::Graph;
use superstep_model::{LogLine, Options, Setup};

pub use self::calls::{
    BatchCalls, BatchEdges, BatchEffects, BatchMail, BatchProgram, BatchRole, Declined, EVERY_NEIGHBOR, KnownMerge,
    LaneValues,
};
pub use self::codec::Codec;
use self::edgewise::{EdgeBatches, EdgeRules};
pub use self::packed::{Compound, CompoundForm, Packed, PackedColumn, WordKind};
use self::pregel::PregelBatches;
pub(crate) use self::words::WordMail;
use crate::block::Block;
use crate::compute_model::{ComputeModel, ComputePhase};
use crate::driver::{Driver, Shared};
use crate::edgewise::EdgeModel;
use crate::mail::{Delivered, Route, StepMail};
use crate::outbox::Outbox;
use crate::vertices::Vertices;
use crate::{ActiveDirection, Context, EdgeProgram, Edges, MergeOrder, Program, Simulation, Tuning};

/// A batch is cut at this many vertices, or at this many messages or edges, so that its columns stay in the cache.
pub(crate) const MOST_LANES: usize = 1024;
const MOST_ITEMS: usize = 8192;

/// What the engine must know of a program's model to form its batches.
pub enum BatchModel {
    Pregel,
    Gas { gather_edges: Edges, scatter_edges: Edges },
    Graphx { initial_message: Value, direction: ActiveDirection },
}

/// A run that stands before superstep 0. `general` makes the calls that `batches` declines.
/// The schedule must be synchronous, and traffic must be counted in messages.
pub fn start_in_batches<P>(
    (general, batches): (P, Arc<dyn BatchProgram>),
    model: BatchModel,
    graph: &Graph,
    options: &Options,
) -> Result<Box<dyn Simulation>>
where
    P: Program<Value = Value, Message = Value, Edge = Value> + EdgeProgram<Value = Value, Message = Value> + 'static,
{
    let (tuning, program) = (Tuning { cheap_calls: false, ..Tuning::default() }, PackedProgram { general, batches });
    let batches = program.batches.clone();
    let rules = match model {
        BatchModel::Pregel => {
            let path = Box::new(PregelBatches::new(batches));
            return Driver::with_batches(program, Some(path), graph, options, tuning)?.erased();
        }
        BatchModel::Gas { gather_edges, scatter_edges } => EdgeRules::gas(gather_edges, scatter_edges),
        BatchModel::Graphx { initial_message, direction } => {
            EdgeRules::Graphx(batches.codec().wrap(initial_message), direction)
        }
    };
    let (model, path) = (EdgeModel { program, order: MergeOrder::Forwards }, EdgeBatches::new(batches, rules));
    Driver::with_batches(model, Some(Box::new(path)), graph, options, tuning)?.erased()
}

/// A program of [`Value`]s, as one of [`Packed`] values.
pub(crate) struct PackedProgram<P> {
    pub general: P,
    batches: Arc<dyn BatchProgram>,
}

impl<P> PackedProgram<P> {
    pub fn codec(&self) -> &Codec {
        self.batches.codec()
    }
}

/// The parts of a superstep that batches take over from the model.
pub(crate) trait BatchPath<P: ComputeModel>: Send + Sync {
    /// `None` leaves them to single calls.
    fn first_values(&self, phase: &ComputePhase<'_>, slots: Range<u32>) -> Option<Vec<P::Value>>;

    /// As [`ComputeModel::compute`].
    fn compute(
        &self,
        program: &P,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<P::Output>>,
    ) -> Result<Vec<Outbox<P>>>;

    /// The mail is all in one of its two forms.
    fn deliver(
        &self,
        shared: &Shared<P>,
        context: &Context<'_>,
        vertices: &mut Vertices<P>,
        route: Route<'_, P::Message>,
        mail: (StepMail<P::Message>, Vec<WordMail>),
    ) -> Result<Delivered>;

    /// A copy that a checkpoint can write.
    fn storable(&self, block: &Block<P>) -> Block<P>;
}

/// A model whose values and messages are packed.
trait PackedModel: ComputeModel<Value = Packed, Message = Packed> {}

impl<P: ComputeModel<Value = Packed, Message = Packed>> PackedModel for P {}

impl Declined {
    /// For what the general interpreter will report, or what is no fault of the program's text.
    pub const SILENTLY: Self = Self { line: None };

    fn note(self, context: &Context<'_>, setup: &Setup) {
        self.line.into_iter().for_each(|line| setup.interpreted_lines.note(context.superstep, line));
    }
}

fn first_values(batches: &dyn BatchProgram, phase: &ComputePhase<'_>, slots: Range<u32>) -> Option<Vec<Packed>> {
    let (context, codec, slots) = (&phase.context, batches.codec(), slots.collect::<Vec<_>>());
    let given = |&slot: &u32| codec.wrap(context.ids.graph.first_value(slot as usize).clone());
    let values = || PackedColumn::Any(slots.iter().map(given).collect());
    let values = batches.call(BatchCalls::of_vertices(BatchRole::Init, context, &slots, &values)).ok()?.returned?;
    let values = values.into_vec();
    // Past the limit, single calls stop at once.
    context.hold_changes((values.iter().map(|value| codec.heap_bytes(value)).sum(), 0)).ok().map(|()| values)
}

fn storable<P: PackedModel>(codec: &Codec, block: &Block<P>) -> Block<P> {
    let mut copy = block.clone();
    copy.values.iter_mut().chain(&mut copy.inboxes.messages).for_each(|packed| *packed = codec.value(packed).into());
    copy
}
