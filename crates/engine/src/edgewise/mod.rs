//! The models whose functions are called edge by edge: Gather-Apply-Scatter and GraphX.
//!
//! Both have one compute phase. Each vertex that is due works out a new value from the old ones, the new values take
//! effect, and then functions on its edges send the mail that decides who is due next.

mod activation;
mod again;
mod compute;
mod gas;
mod graphx;
mod packed;
mod record;
mod view;

pub use self::activation::{Activation, Update};
pub use self::again::StepReplay;
pub use self::gas::{Edges, Gas, GasProgram, GasRun};
pub use self::graphx::ActiveDirection;
pub use self::view::{GraphView, Triplet};
use superstep_base::{Result, Value};
use superstep_graph::Graph;
use superstep_model::{Model, Options};

pub(crate) use self::compute::EdgeModel;
use crate::driver::Driver;
use crate::{Data, Master, NewVertex, Rules, Simulation, Tuning};

pub type ActivationOf<P> = Activation<<P as EdgeProgram>::Value, <P as EdgeProgram>::Message>;

/// A program of either model.
pub trait EdgeProgram: Send + Sync + Sized {
    type Value: Data;
    /// What is gathered, or sent.
    type Message: Data;

    fn model(&self) -> Model;
    fn edge_rules(&self) -> Rules;
    fn call_master(&self, master: &mut Master<'_>) -> Result<()>;
    fn call_idle(&self, master: &mut Master<'_>) -> Result<()>;
    fn first_value(&self, vertex: &NewVertex<'_>) -> Result<Self::Value>;
    /// Works out the activation's total, from the old values.
    fn gather(&self, view: &GraphView<'_, Self::Value>, activation: &mut ActivationOf<Self>) -> Result<()>;
    /// Works out the activation's new value, from its old one and its total.
    fn apply(&self, view: &GraphView<'_, Self::Value>, activation: &mut ActivationOf<Self>) -> Result<()>;
    /// Signals or sends along the vertex's edges, from the new values.
    fn scatter(&self, view: &GraphView<'_, Self::Value>, activation: &mut ActivationOf<Self>) -> Result<()>;
    fn merge(&self, a: Self::Message, b: Self::Message) -> Result<Self::Message>;
    fn message_words(&self, message: &Self::Message) -> u64;
    /// Only GraphX copies values between workers.
    fn value_words(&self, _value: &Self::Value) -> u64 {
        1
    }

    /// A left fold.
    fn merge_all(&self, mut all: impl Iterator<Item = Self::Message>) -> Result<Option<Self::Message>> {
        all.next().map(|first| all.try_fold(first, |a, b| self.merge(a, b))).transpose()
    }
}

/// The end from which gathers and messages are merged. A correct program gives one result with both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeOrder {
    Forwards,
    Backwards,
}

/// A run that stands before superstep 0.
pub fn start_edgewise(
    program: impl EdgeProgram<Value = Value, Message = Value> + 'static,
    order: MergeOrder,
    graph: &Graph,
    options: &Options,
    tuning: Tuning,
) -> Result<Box<dyn Simulation>> {
    Driver::new(EdgeModel { program, order }, graph, options, tuning)?.erased()
}
