//! What a program declares about itself, and about its types.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use superstep_base::{Error, Result, Value};

use crate::{Aggregator, FinalVertex};

/// What vertices, edges and messages can hold. The default fills places that hold nothing yet.
pub trait Data: Clone + Default + Send + Sync {}

impl<T: Clone + Default + Send + Sync> Data for T {}

/// What a checkpoint can hold.
pub trait Storable: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Storable for T {}

/// A left fold over an inbox. Any `Fn(&M, &M) -> M` is one.
pub trait Combiner<M>: Sync {
    fn fold<'a>(&self, first: &'a M, rest: impl Iterator<Item = &'a M>) -> Result<M>;
}

impl<M: Clone, F: Fn(&M, &M) -> M + Sync> Combiner<M> for F {
    #[inline]
    fn fold<'a>(&self, first: &'a M, rest: impl Iterator<Item = &'a M>) -> Result<M> {
        Ok(rest.fold(first.clone(), |merged, next| self(&merged, next)))
    }
}

/// What a program declares about itself.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    #[doc(hidden)]
    pub aggregators: Vec<Aggregator>,
    #[doc(hidden)]
    pub undirected: bool,
    #[doc(hidden)]
    pub missing: Missing,
    #[doc(hidden)]
    pub in_edges: bool,
    #[doc(hidden)]
    pub output: Option<OutputFunction>,
    /// The program's functions that need a barrier to be called at.
    #[doc(hidden)]
    pub barrier_functions: Vec<&'static str>,
}

type Output = dyn Fn(&FinalVertex<'_>, &mut Vec<String>) -> Result<Value> + Send + Sync;

/// Gives a vertex's result, and may add lines to its log.
#[derive(Clone)]
pub struct OutputFunction(pub Arc<Output>);

impl std::fmt::Debug for OutputFunction {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("output")
    }
}

impl Rules {
    pub fn aggregator(mut self, aggregator: Aggregator) -> Self {
        self.aggregators.push(aggregator);
        self
    }

    /// On a directed graph, adds the reverse of every edge but self-loops.
    pub fn undirected(self) -> Self {
        Self { undirected: true, ..self }
    }

    /// Keeps [`Vertex::in_edges`](crate::Vertex::in_edges) up to date while the program changes the graph.
    pub fn in_edges(self) -> Self {
        Self { in_edges: true, ..self }
    }

    pub fn missing(self, missing: Missing) -> Self {
        Self { missing, ..self }
    }

    /// Refuses what has no meaning in a run without barriers.
    pub(crate) fn check_asynchronous(&self) -> Result<()> {
        let restarted = self.aggregators.iter().find(|aggregator| !aggregator.persistent);
        let (lack, hint) = match (self.barrier_functions.first(), restarted) {
            (Some(function), _) => (format!("call `{function}`"), "Use the sync schedule."),
            (None, Some(aggregator)) => (
                format!("start the aggregator `{}` again", aggregator.name),
                "Use the sync schedule, or a persistent aggregator, which takes in each update at once.",
            ),
            (None, None) => return Ok(()),
        };
        Err(Error::input(format!("an async run has no barriers at which to {lack}")).hint(hint.to_owned()))
    }
}

/// What becomes of mail for a vertex that does not exist, or of a new edge from one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// The run fails.
    #[default]
    Error,
    Drop,
    /// The vertex appears, with the value that `init` gives it.
    Create,
}
