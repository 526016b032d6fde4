//! What sets one programming model apart: what its calls do, and how their mail is addressed.

use std::collections::BTreeMap;

use superstep_base::Result;
use superstep_graph::Graph;
use superstep_model::{CallSchedule, LogLine, Model, Setup};

use crate::outbox::Outbox;
use crate::placement::Placement;
use crate::vertices::Vertices;
use crate::{Combiner, Context, Data, Master, NewVertex, Rules, Tuning};

/// One entry for each worker that has something.
pub(crate) type ByWorker<T> = BTreeMap<u16, T>;

/// What a compute phase is given.
pub(crate) struct ComputePhase<'a> {
    pub context: Context<'a>,
    pub setup: &'a Setup,
    pub tuning: Tuning,
}

/// Which calls a compute phase makes on the simulated cluster.
pub(crate) enum CallPlan<'a, Output> {
    All(CallSchedule),
    /// Only those of a worker that is recovering. `others` is what the other workers logged in this superstep.
    Recovery {
        worker: u16,
        others: &'a ByWorker<Output>,
    },
}

/// The part of a superstep that the [`Driver`](crate::driver::Driver) leaves to the model.
///
/// A compute phase calls the vertices that are due, sets their values and votes, and empties their inboxes.
pub(crate) trait ComputeModel: Send + Sync + Sized {
    type Value: Data;
    type Message: Data;
    type Edge: Data + From<f64>;
    /// What some calls did, in the model's own form. A worker logs its own for the recovery of others.
    type Output: Clone + Send;

    /// Whether a call reads other vertices' values. A recovering worker then needs those too.
    const READS_NEIGHBORS: bool;
    /// Whether calls can add or remove vertices and edges.
    const CHANGES_GRAPH: bool;

    fn model(&self) -> Model;

    fn rules(&self) -> Rules;

    /// The user's graph, if the driver's vertices are not that graph's, but one for each worker.
    fn given_graph(&self) -> Option<&Graph> {
        None
    }

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Self::Value>;

    fn master(&self, _master: &mut Master<'_>) -> Result<()> {
        Ok(())
    }

    fn idle(&self, _master: &mut Master<'_>) -> Result<()> {
        Ok(())
    }

    /// What merges the mail for one vertex. `switched_on` is [`Options::combiner`](superstep_model::Options).
    fn combiner(&self, switched_on: bool) -> Option<impl Combiner<Self::Message>>;

    /// Whether a message only makes its target active, and is never read.
    fn sends_signals(&self) -> bool {
        false
    }

    /// For [`Options::words`](superstep_model::Options).
    fn message_words(&self, _message: &Self::Message) -> u64 {
        1
    }

    /// The same, for a value that another worker keeps a copy of.
    fn value_words(&self, _value: &Self::Value) -> u64 {
        1
    }

    /// The compute phase, by the quickest route. The outboxes are in sender order.
    /// `observed` is given what the calls did that the outboxes do not show, even if one fails.
    fn compute(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<Self::Output>>,
    ) -> Result<Vec<Outbox<Self>>>;

    /// The compute phase with each worker's part kept apart, so that it can be lost or done again.
    fn compute_by_worker(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        plan: CallPlan<'_, Self::Output>,
    ) -> Result<ByWorker<Self::Output>>;

    /// What each worker hands to the barrier. Each outbox's `work` has one entry.
    fn outboxes(
        &self,
        context: &Context<'_>,
        placement: &Placement,
        outputs: &ByWorker<Self::Output>,
    ) -> ByWorker<Outbox<Self>>;
}
