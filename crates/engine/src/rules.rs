//! What a program declares about itself, and about its types.

use serde::Serialize;
use serde::de::DeserializeOwned;
use superstep_base::Result;

use crate::Aggregator;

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

    pub fn missing(self, missing: Missing) -> Self {
        Self { missing, ..self }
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
