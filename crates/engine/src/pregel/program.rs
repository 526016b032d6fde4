//! What a compiled vertex program provides.

use superstep_base::{Result, Value};

use crate::{Combiner, Data, Master, NewVertex, Rules, Storable, Vertex};

/// A vertex program.
///
/// Every method takes `&self`, because vertices share no memory: they talk by message and through aggregators.
pub trait Program: Send + Sync + Sized {
    /// What a vertex holds.
    type Value: Data;
    /// What vertices send.
    type Message: Data;
    /// What an edge holds, made from its weight. Most programs say `f64`.
    type Edge: Data + From<f64>;

    /// A vertex's first value.
    fn init(&self, vertex: &NewVertex<'_>) -> Result<Self::Value>;

    /// Runs once in each superstep for each vertex that is active or has mail.
    /// `messages` is ordered by sender, then by the order of that sender's sends.
    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[Self::Message]) -> Result<()>;

    /// Merges the mail for one vertex, as in `Some(|a: &f64, b: &f64| a + b)`.
    fn combiner(&self) -> Option<impl Combiner<Self::Message>> {
        None::<fn(&Self::Message, &Self::Message) -> Self::Message>
    }

    /// A message's size, where [`Options::words`](superstep_model::Options) is on.
    fn words(&self, _message: &Self::Message) -> u64 {
        1
    }

    /// Runs before the vertices in each superstep.
    fn master(&self, _master: &mut Master<'_>) -> Result<()> {
        Ok(())
    }

    /// Runs when every vertex has halted and no mail waits. It can [`wake`](Master::wake) them all.
    fn idle(&self, _master: &mut Master<'_>) -> Result<()> {
        Ok(())
    }

    /// The weight of an edge that is added with this value.
    fn weight(_value: &Self::Edge) -> f64 {
        1.0
    }

    /// The program's aggregators, and how it treats the graph. Asked once.
    fn rules(&self) -> Rules {
        Rules::default()
    }
}

/// A program whose runs can be looked into, and written to checkpoints.
pub trait Inspectable: Program<Value: Storable, Message: Storable, Edge: Storable + Into<Value>> + 'static {
    fn show_value(&self, value: &Self::Value) -> Value;
    fn show_message(&self, message: &Self::Message) -> Value;
}

/// A program whose values, messages and edges can be of any type, as those of a Python text are.
pub trait ValueProgram: Inspectable<Value = Value, Message = Value, Edge = Value> {}

impl<P: Inspectable<Value = Value, Message = Value, Edge = Value>> ValueProgram for P {}
