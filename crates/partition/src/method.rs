//! The methods by name, and the work of one, piece by piece.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, choices, counted, grouped};
use superstep_graph::{Graph, Names};

use crate::level::Level;
use crate::multilevel::Multilevel;
use crate::stream::{Stream, StreamRule};
use crate::{Balance, MultilevelStage, StreamChoice};

pub const MAX_WORKERS: usize = 4096;
/// A [`Walkthrough`] is made for graphs of up to this many vertices.
pub const MAX_WALKTHROUGH: usize = 1000;

/// A way to put vertices on `p` workers. Vertices that are added during a run follow [`Partition::Hash`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Partition {
    /// An integer id goes to worker `id mod p`, and a text id to `position mod p`.
    #[default]
    Hash,
    /// Position `i` of `n` goes to worker `floor(i·p/n)`.
    Range,
    /// Linear deterministic greedy: each vertex in turn joins its neighbours, weighed by the room that they have left.
    Ldg,
    /// Each vertex in turn joins its neighbours, less a charge that grows with their worker's load.
    Fennel,
    /// Coarsens the graph, splits the coarsest, and refines the split on the way back, as METIS does.
    Multilevel,
    /// The worker of each vertex, in vertex order.
    Explicit(Vec<u16>),
}

impl Partition {
    /// Those that have a name to be asked for by.
    pub const METHODS: [Self; 5] = [Self::Hash, Self::Range, Self::Ldg, Self::Fennel, Self::Multilevel];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Hash => "hash",
            Self::Range => "range",
            Self::Ldg => "ldg",
            Self::Fennel => "fennel",
            Self::Multilevel => "multilevel",
            Self::Explicit(_) => "explicit",
        }
    }

    /// The worker of each vertex, in vertex order.
    pub fn assign(&self, graph: &Graph, workers: usize) -> Result<Vec<u16>> {
        Ok(Partitioner::new(graph, workers, self, Balance::Vertices)?.finish())
    }

    /// The same, with what is to be evened out.
    pub fn assign_balancing(&self, graph: &Graph, workers: usize, balance: Balance) -> Result<Vec<u16>> {
        Ok(Partitioner::new(graph, workers, self, balance)?.finish())
    }
}

impl FromStr for Partition {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::METHODS.into_iter().find(|method| method.name() == name).ok_or_else(|| {
            let known = Self::METHODS.map(|method| method.name());
            Error::input(format!("there is no partition called `{name}`")).hint(choices(name, &known))
        })
    }
}

/// Works out an assignment a piece at a time.
pub struct Partitioner(PartitionerState);

enum PartitionerState {
    Done(Vec<u16>),
    Stream(Box<Stream>),
    Multilevel(Box<Multilevel>),
}

impl Partitioner {
    pub fn new(graph: &Graph, workers: usize, partition: &Partition, balance: Balance) -> Result<Self> {
        check_workers(workers)?;
        let (n, p) = (graph.num_vertices() as u64, workers as u64);
        let stream = |rule| PartitionerState::Stream(Box::new(Stream::new(Level::of(graph, balance), workers, rule)));
        Ok(Self(match (partition, graph.names()) {
            (Partition::Hash, Names::Ints(ids)) => {
                PartitionerState::Done(ids.iter().map(|id| id.rem_euclid(p as i64) as u16).collect())
            }
            (Partition::Hash, Names::Texts(_)) => PartitionerState::Done((0..n).map(|i| (i % p) as u16).collect()),
            (Partition::Range, _) => {
                let sizes = balance.sizes(graph).into_iter().map(u64::from);
                let total: u64 = sizes.clone().sum();
                let before = sizes.scan(0, |before, size| Some(std::mem::replace(before, *before + size)));
                PartitionerState::Done(before.map(|before| (before * p / total) as u16).collect())
            }
            (Partition::Ldg, _) => stream(StreamRule::Ldg),
            (Partition::Fennel, _) => stream(StreamRule::Fennel),
            (Partition::Multilevel, _) => {
                PartitionerState::Multilevel(Box::new(Multilevel::new(Level::of(graph, balance), workers)))
            }
            (Partition::Explicit(worker_of), _) => {
                check_assignment(graph, workers, worker_of)?;
                PartitionerState::Done(worker_of.clone())
            }
        }))
    }

    /// Places a batch of vertices, or deals with one level. Returns whether there is more to do.
    pub fn advance(&mut self) -> bool {
        match &mut self.0 {
            PartitionerState::Done(_) => false,
            PartitionerState::Stream(stream) => stream.advance(),
            PartitionerState::Multilevel(multilevel) => multilevel.advance(),
        }
    }

    /// Does what is left, and gives the worker of each vertex.
    pub fn finish(mut self) -> Vec<u16> {
        while self.advance() {}
        match self.0 {
            PartitionerState::Done(worker_of) => worker_of,
            PartitionerState::Stream(stream) => stream.worker_of,
            PartitionerState::Multilevel(multilevel) => multilevel.best.worker_of,
        }
    }
}

/// How a method came to its assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Walkthrough {
    /// One choice for each vertex, in vertex order. A worker that has reached `capacity` takes no more.
    Stream { capacity: u32, choices: Vec<StreamChoice> },
    /// From the graph itself to the coarsest level, and back.
    Multilevel(Vec<MultilevelStage>),
}

impl Walkthrough {
    /// `None` for a method without steps, and for a graph of more than [`MAX_WALKTHROUGH`] vertices.
    pub fn new(graph: &Graph, workers: usize, partition: &Partition, balance: Balance) -> Result<Option<Self>> {
        if graph.num_vertices() > MAX_WALKTHROUGH {
            return Ok(None);
        }
        Ok(match Partitioner::new(graph, workers, partition, balance)?.0 {
            PartitionerState::Done(_) => None,
            PartitionerState::Stream(stream) => {
                Some(Self::Stream { capacity: stream.capacity, choices: stream.choices() })
            }
            PartitionerState::Multilevel(multilevel) => Some(Self::Multilevel(multilevel.stages())),
        })
    }
}

pub(crate) fn check_workers(workers: usize) -> Result<()> {
    if (1..=MAX_WORKERS).contains(&workers) {
        return Ok(());
    }
    Err(Error::input(format!("the number of workers must be from 1 to {}, not {workers}", grouped(MAX_WORKERS))))
}

pub(crate) fn check_assignment(graph: &Graph, workers: usize, worker_of: &[u16]) -> Result<()> {
    if worker_of.len() != graph.num_vertices() {
        let (given, wanted) = (counted(worker_of.len(), "vertex"), grouped(graph.num_vertices()));
        return Err(Error::input(format!("the partition places {given}, but the graph has {wanted}")));
    }
    let beyond = worker_of.iter().find(|&&worker| usize::from(worker) >= workers);
    beyond.map_or(Ok(()), |&worker| Err(no_such_worker(worker.into(), workers)))
}

pub fn no_such_worker(worker: u64, workers: usize) -> Error {
    let known = match workers {
        0 | 1 => "the only one is worker 0".to_owned(),
        _ => format!("the {workers} workers are numbered from 0 to {}", workers - 1),
    };
    Error::input(format!("there is no worker {worker}: {known}"))
}
