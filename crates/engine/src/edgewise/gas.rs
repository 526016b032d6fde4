//! Gather-Apply-Scatter: the trait, and the calls of one update.

use superstep_base::Result;
use superstep_graph::{Graph, Id};
use superstep_model::{LogLine, Model, Options, Status, Step};

use super::compute::EdgeModel;
use crate::driver::Driver;
use crate::{ActivationOf, Data, EdgeProgram, GraphView, MergeOrder, NewVertex, Triplet, Tuning, Update};

/// Which edges of a vertex a function is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    In,
    Out,
    /// The in-edges, and then the out-edges.
    All,
    None,
}

/// A Gather-Apply-Scatter program. The same one runs under both schedules: see [`Options::schedule`].
pub trait Gas: Send + Sync + Sized {
    /// What a vertex holds.
    type Value: Data;
    /// What an edge gives.
    type Gathered: Data;

    /// A vertex's first value.
    fn init(&self, vertex: &NewVertex<'_>) -> Result<Self::Value>;

    fn gather(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Self::Value>) -> Result<Self::Gathered>;

    /// Folds from the left: in-edges by source, then out-edges by target.
    fn merge(&self, a: Self::Gathered, b: Self::Gathered) -> Result<Self::Gathered>;

    /// The new value. `total` is `None` without gather edges.
    fn apply(&self, vertex: &mut Update<'_>, old: &Self::Value, total: Option<&Self::Gathered>) -> Result<Self::Value>;

    /// Whether to schedule the edge's far end. `old` is the value before `apply`.
    fn scatter(&self, vertex: &mut Update<'_>, edge: &Triplet<'_, Self::Value>, old: &Self::Value) -> Result<bool>;

    /// The size of what an edge gives, where [`Options::words`] is on.
    fn words(&self, _gathered: &Self::Gathered) -> u64 {
        1
    }

    fn gather_edges(&self) -> Edges {
        Edges::In
    }

    fn scatter_edges(&self) -> Edges {
        Edges::Out
    }
}

/// A [`Gas`] program, as an [`EdgeProgram`].
pub struct GasProgram<P>(pub P);

impl<P: Gas> EdgeProgram for GasProgram<P> {
    type Value = P::Value;
    type Message = P::Gathered;

    fn model(&self) -> Model {
        Model::Gas
    }

    fn undirected(&self) -> bool {
        false
    }

    fn first_value(&self, vertex: &NewVertex<'_>) -> Result<P::Value> {
        self.0.init(vertex)
    }

    fn gather(&self, view: &GraphView<'_, P::Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        activation.read = view.incident(activation.slot, self.0.gather_edges());
        if view.order == MergeOrder::Backwards {
            activation.read.reverse();
        }
        let mut vertex = Update::new(view, activation.slot, &mut activation.totals);
        for &edge in &activation.read {
            let next = self.0.gather(&mut vertex, &view.triplet(edge))?;
            if view.observed {
                activation.gathered.push(next.clone());
            }
            activation.total = self.merge_all(activation.total.take().into_iter().chain([next]))?;
        }
        Ok(())
    }

    fn apply(&self, view: &GraphView<'_, P::Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        let mut vertex = Update::new(view, activation.slot, &mut activation.totals);
        activation.value = self.0.apply(&mut vertex, &activation.old, activation.total.as_ref())?;
        Ok(())
    }

    fn scatter(&self, view: &GraphView<'_, P::Value>, activation: &mut ActivationOf<Self>) -> Result<()> {
        for edge in view.incident(activation.slot, self.0.scatter_edges()) {
            activation.evaluated.push(edge);
            if self.0.scatter(
                &mut Update::new(view, activation.slot, &mut activation.totals),
                &view.triplet(edge),
                &activation.old,
            )? {
                activation.send(edge.other(), P::Gathered::default());
            }
        }
        Ok(())
    }

    fn merge(&self, a: P::Gathered, b: P::Gathered) -> Result<P::Gathered> {
        self.0.merge(a, b)
    }

    fn message_words(&self, gathered: &P::Gathered) -> u64 {
        self.0.words(gathered)
    }
}

/// A [`Gas`] program running on a graph.
pub struct GasRun<P: Gas>(Driver<EdgeModel<GasProgram<P>>>);

impl<P: Gas> GasRun<P> {
    /// Gives every vertex its first value, and schedules it.
    pub fn new(program: P, graph: &Graph, options: &Options) -> Result<Self> {
        let model = EdgeModel { program: GasProgram(program), order: MergeOrder::Forwards };
        Driver::new(model, graph, options, Tuning::default()).map(Self)
    }

    /// Runs one superstep, or under `async` one update, whose counts have no workers. `None` once the run has ended.
    pub fn step(&mut self) -> Result<Option<Step>> {
        self.0.run_superstep(None)
    }

    /// Runs to the end, and returns the number of updates that took.
    pub fn finish(&mut self) -> Result<u64> {
        std::iter::from_fn(|| self.step().transpose()).map(|step| Ok(step?.ran)).sum()
    }

    /// How the run ended. `None` while it goes on, and after an error.
    pub fn status(&self) -> Option<Status> {
        self.0.ending()
    }

    /// Each vertex and its value, in vertex order.
    pub fn values(&self) -> impl Iterator<Item = (Id, &P::Value)> {
        self.0.typed_values()
    }

    /// What the latest step printed.
    pub fn log(&self) -> &[LogLine] {
        &self.0.log
    }
}
