//! One partition of a Pregel run whose partitions lie in different processes, as on Spark.
//!
//! A shard owns a range of ids. Its graph has the edges that touch its vertices, and the far ends of those edges are
//! slots that do not exist here. Ranges keep vertex order, so the parcels of shards 0, 1, 2… are in sender order.
//!
//! Invariant: a shard calls the same functions as a whole run does, in the same order, so results are equal to the bit.

mod capture;
mod compute;
mod coordinator;
mod in_edges;
mod parcel;
mod partials;

use std::ops::Range;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, Value};
use superstep_graph::{Graph, Id};
use superstep_model::{Options, RunState};
use superstep_partition::Partition;

pub use self::compute::{Computed, ShardCounts};
pub use self::coordinator::{Coordinator, MasterOutcome};
use crate::block::locate;
use crate::driver::{Driver, Shared};
use crate::in_edges::RewiredEdges;
use crate::placement::Placement;
use crate::vertices::{Totals, Vertices};
use crate::{Checkpoint, Context, NewVertex, Program, Tuning, ValueProgram};

/// Which ids a shard owns: those from `bounds[index - 1]` on that are below `bounds[index]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardRange {
    pub index: usize,
    /// Ascending. There is one fewer than there are shards.
    pub bounds: Vec<Id>,
}

/// What every shard is told of the whole run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Globals {
    pub superstep: u32,
    pub num_vertices: usize,
    pub num_edges: usize,
    pub aggregates: Vec<Value>,
}

/// Where a shard failed. Of several failures, a whole run reports the earliest stage, and there the lowest vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShardStage {
    Init,
    Requests,
    Missing,
    Delivery,
    Compute,
    Output,
}

#[derive(Debug)]
pub struct ShardFailure {
    pub stage: ShardStage,
    pub error: Error,
    /// For a call of `compute`: the vertex and its edges, with a [`CapturedCall`](superstep_graph::CapturedCall).
    pub call: Option<Graph>,
}

type ShardResult<T> = Result<T, ShardFailure>;

pub struct Shard<P: ValueProgram> {
    /// Its totals count this shard's vertices and arcs alone.
    run: Driver<P>,
    range: ShardRange,
    /// The first slot of each shard but the first.
    slot_bounds: Vec<u32>,
    /// The place of its first vertex in the whole graph as loaded.
    first_position: u64,
    /// Those of the latest compute phase, which its barrier sees too.
    globals: Globals,
}

#[derive(Serialize, Deserialize)]
struct SavedShard {
    first_position: u64,
    globals: Globals,
    added: Vec<Id>,
    /// The master's part and the one worker's part of a [`Checkpoint`].
    checkpoint: [Vec<u8>; 2],
    rewired: Option<Arc<RewiredEdges>>,
}

pub fn to_bytes(item: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(item).expect("it is plain data")
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let hint = "The driver and the executors must have the same release of Superstep.".to_owned();
    postcard::from_bytes(bytes).map_err(|error| Error::input(format!("a partition is damaged: {error}")).hint(hint))
}

fn shared<P: ValueProgram>(program: P, graph: &Graph, options: &Options) -> Result<Shared<P>> {
    Shared::new(program, None, graph, &options.on_workers(1, Partition::Hash), Tuning::INTERPRETED)
}

impl Globals {
    fn context<'a, P>(&'a self, shared: &'a Shared<P>, rewired: Option<&'a Arc<RewiredEdges>>) -> Context<'a> {
        let totals = Totals { vertices: self.num_vertices, arcs: self.num_edges };
        Context { rewired, ..shared.context(self.superstep, totals, &self.aggregates) }
    }
}

impl<P: ValueProgram> Shard<P> {
    /// Its vertices have no values until [`Self::init`] or [`Self::restore`].
    pub fn new(program: P, graph: &Graph, options: &Options, range: ShardRange) -> Result<Self> {
        let shared = shared(program, graph, options)?;
        let slot_bounds: Vec<u32> = range.bounds.iter().map(|bound| graph.names().count_below(bound) as u32).collect();
        let owned = owned_slots(&slot_bounds, range.index, shared.setup.ids.own);
        let mut vertices =
            Vertices::without_values(&shared.setup, owned, Placement::new(graph, &shared.setup.options)?);
        // This makes the barrier check each target, as it must where some slots do not exist.
        vertices.changed = true;
        let run = Driver::at_start(shared, vertices, 0);
        Ok(Self { run, range, slot_bounds, first_position: 0, globals: Globals::default() })
    }

    /// The slots of its vertices in the graph as loaded.
    fn owned(&self) -> Range<u32> {
        owned_slots(&self.slot_bounds, self.range.index, self.run.shared.setup.ids.own)
    }

    fn count(&self) -> usize {
        self.range.bounds.len() + 1
    }

    fn owner(&self, slot: u32) -> usize {
        let ids = &self.run.shared.setup.ids;
        if slot < ids.own {
            return self.slot_bounds.partition_point(|&bound| bound <= slot);
        }
        let id = ids.id(slot);
        self.range.bounds.partition_point(|bound| *bound <= id)
    }

    fn failure(&self, stage: ShardStage, error: Error) -> ShardFailure {
        let error = self.run.shared.setup.with_label(error);
        let error = if stage == ShardStage::Init { error } else { error.in_superstep(self.globals.superstep) };
        ShardFailure { stage, error, call: None }
    }

    /// Its vertices and arcs, how many of them have not voted to halt, and how many run next.
    pub fn census(&self) -> [usize; 4] {
        let vertices = &self.run.vertices;
        let Totals { vertices: count, arcs } = vertices.totals;
        [count, arcs, count - vertices.halted() as usize, vertices.due().count()]
    }

    /// Gives each vertex its first value. `first_position` is the number of vertices in the shards before this one.
    pub fn init(&mut self, globals: &Globals, first_position: u64) -> ShardResult<()> {
        let (shared, aggregates) = (self.run.shared.clone(), self.run.aggregates.clone());
        (self.globals, self.first_position) = (Globals { aggregates, ..globals.clone() }, first_position);
        let context = self.globals.context(&shared, None);
        for slot in self.owned() {
            let value = Program::init(&shared.program, &NewVertex { context: &context, slot, loaded: true });
            let (index, i) = locate(slot);
            self.run.vertices.blocks[index].values[i] = value.map_err(|error| self.failure(ShardStage::Init, error))?;
        }
        Ok(())
    }

    /// Makes every vertex active, as `idle` can.
    pub fn wake(&mut self) {
        self.run.vertices.wake();
    }

    /// Each vertex's result, in vertex order, once the run has ended.
    pub fn results(mut self, globals: &Globals) -> ShardResult<Vec<(Id, Value)>> {
        self.run.vertices.totals = Totals { vertices: globals.num_vertices, arcs: globals.num_edges };
        (self.run.superstep, self.run.aggregates) = (globals.superstep, globals.aggregates.clone());
        self.run.call_output().map_err(|error| self.failure(ShardStage::Output, error))?;
        Ok(self.run.values())
    }

    /// All that has changed since [`Self::new`].
    pub fn save(&self) -> Result<Vec<u8>> {
        let (ids, Checkpoint { master, mut workers, .. }) = (&self.run.shared.setup.ids, Checkpoint::of(&self.run)?);
        Ok(to_bytes(&SavedShard {
            first_position: self.first_position,
            globals: self.globals.clone(),
            added: (ids.own..ids.slots()).map(|slot| ids.id(slot)).collect(),
            checkpoint: [master, workers.remove(0)],
            rewired: self.run.vertices.rewired.clone(),
        }))
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let SavedShard { first_position, globals, added, checkpoint: [master, worker], rewired } = from_bytes(bytes)?;
        let (ids, now) = (&self.run.shared.setup.ids, &mut self.run.vertices);
        added.iter().try_for_each(|id| ids.slot(id).map(drop))?;
        now.make_room(ids.slots());
        let mut checkpoint = Checkpoint::default();
        (checkpoint.master, checkpoint.workers) = (master, vec![worker]);
        *now = Vertices { rewired, ..checkpoint.read(|_| true, now)?.1 };
        (self.first_position, self.globals) = (first_position, globals);
        Ok(())
    }
}

fn owned_slots(slot_bounds: &[u32], index: usize, slots: u32) -> Range<u32> {
    index.checked_sub(1).map_or(0, |before| slot_bounds[before])..slot_bounds.get(index).copied().unwrap_or(slots)
}
