//! One vertex's part in one step.

use superstep_base::{Random, Result, Value};
use superstep_graph::Id;
use superstep_model::LogLine;

use super::view::IncidentEdge;
use crate::{Context, Data, GraphView, VertexId, aggregates};

/// All that one vertex read and did.
#[derive(Clone, Default)]
pub struct Activation<V, M> {
    pub slot: u32,
    pub old: V,
    /// The edges that it gathered from.
    pub read: Vec<IncidentEdge>,
    /// What each of those gave, if the step is observed.
    pub gathered: Vec<M>,
    /// The merged gathers, or the merged mail.
    pub total: Option<M>,
    pub value: V,
    /// The edges that it scattered along, or the triplets that were evaluated for it.
    pub evaluated: Vec<IncidentEdge>,
    pub sent: Vec<EdgeMessage<M>>,
    pub totals: CallTotals,
}

/// A message, or a signal.
#[derive(Clone)]
pub struct EdgeMessage<M> {
    /// Its edge's place in [`Activation::evaluated`].
    pub edge: usize,
    pub target: u32,
    pub message: M,
}

/// What lasts from one call of an activation to the next.
#[derive(Clone, Default)]
pub struct CallTotals {
    pub random: Option<Random>,
    pub work: u64,
    pub printed: Vec<String>,
    pub sent: usize,
    /// The aggregator, and what it was given.
    pub contributions: Vec<(usize, Value)>,
}

impl<V: Data, M: Data> Activation<V, M> {
    pub(super) fn new(slot: u32, old: V, total: Option<M>) -> Self {
        Self { slot, old, total, ..Self::default() }
    }

    /// Sends along the edge that was evaluated last.
    pub fn send(&mut self, target: u32, message: M) {
        self.sent.push(EdgeMessage { edge: self.evaluated.len() - 1, target, message });
        self.totals.sent += 1;
    }

    pub(super) fn log(&self, context: &Context<'_>) -> impl Iterator<Item = LogLine> {
        self.totals.printed.iter().map(|text| LogLine::new(context.step, Some(context.ids.id(self.slot)), text.clone()))
    }
}

impl<V> Activation<V, V> {
    /// The same, with its values and messages in another form.
    pub(super) fn map<W>(self, convert: impl Fn(V) -> W) -> Activation<W, W> {
        let Self { slot, old, read, gathered, total, value, evaluated, sent, totals } = self;
        let message = |EdgeMessage { edge, target, message }| EdgeMessage { edge, target, message: convert(message) };
        let (sent, gathered) = (sent.into_iter().map(message).collect(), gathered.into_iter().map(&convert).collect());
        let (old, total, value) = (convert(old), total.map(&convert), convert(value));
        Activation { slot, old, read, gathered, total, value, evaluated, sent, totals }
    }
}

/// The vertex that a [`Gas`](super::Gas) program is updating.
pub struct Update<'a> {
    #[doc(hidden)]
    pub context: Context<'a>,
    #[doc(hidden)]
    pub slot: u32,
    #[doc(hidden)]
    pub totals: &'a mut CallTotals,
}

impl<'a> Update<'a> {
    #[doc(hidden)]
    pub fn new<V>(view: &GraphView<'a, V>, slot: u32, totals: &'a mut CallTotals) -> Self {
        Self { context: view.context, slot, totals }
    }

    pub fn handle(&self) -> VertexId {
        VertexId(self.slot)
    }

    pub fn id(&self) -> Id {
        self.context.ids.id(self.slot)
    }

    /// Under `async`, the number of this vertex's earlier updates.
    pub fn superstep(&self) -> u32 {
        self.context.superstep
    }

    pub fn num_vertices(&self) -> usize {
        self.context.num_vertices
    }

    /// In [0, 1). Decided by the seed, the id, [`Update::superstep`] and the earlier draws of this update.
    pub fn random(&mut self) -> f64 {
        self.totals.random.get_or_insert_with(|| self.context.random(self.slot)).unit()
    }

    /// Contributes to an aggregator.
    pub fn aggregate(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.totals.contributions.push((aggregates::find(self.context.aggregators, name)?, value.into()));
        Ok(())
    }

    /// What the aggregator came to in the last superstep, or what the master has set it to.
    pub fn aggregated(&self, name: &str) -> Result<&Value> {
        self.context.aggregated(name)
    }

    /// Declares extra local work, which counts towards `w`.
    pub fn work(&mut self, units: u64) {
        self.totals.work = self.totals.work.saturating_add(units);
    }

    /// Adds a line to this update's log.
    pub fn print(&mut self, text: impl Into<String>) {
        self.totals.printed.push(text.into());
    }
}
