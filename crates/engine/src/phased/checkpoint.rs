//! A run's state as bytes, worker by worker, and the way back.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use superstep_base::{Error, Result, Value};
use superstep_model::EdgeOrigin;

use crate::block::{BLOCK, Block, bits, has, locate};
use crate::driver::Driver;
use crate::in_edges::RewiredEdges;
use crate::simulation::DynamicModel;
use crate::vertices::{Totals, Vertices};
use crate::{Edge, VertexId};

/// The state at the start of a superstep.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    pub superstep: u32,
    /// The size of the graph and the aggregates, if either can change.
    pub master: Vec<u8>,
    /// One vertex after another.
    pub workers: Vec<Vec<u8>>,
    /// By slot: copies of the values that are suspended calls, each with its bytes.
    suspended: BTreeMap<u32, (Arc<dyn Any + Send + Sync>, u64)>,
    pub(super) held_bytes: u64,
}

/// Added vertices get their slots in no fixed order. A fixed width keeps that out of a checkpoint's size.
type WideSlot = [u8; 4];

/// `None` for the graph's own edges, which are read from the graph again.
type SavedEdges<E> = Option<Vec<(WideSlot, E, EdgeOrigin)>>;

struct SavedVertex<P: DynamicModel> {
    active: bool,
    value: P::Value,
    inbox: Vec<P::Message>,
    edges: SavedEdges<P::Edge>,
}

fn damaged(error: postcard::Error) -> Error {
    Error::fail(format!("the checkpoint is damaged: {error}"))
}

fn write_vertex<P: DynamicModel>(slot: u32, block: &Block<P>, bytes: &mut Vec<u8>) -> postcard::Result<()> {
    let (_, i) = locate(slot);
    let state = (has(block.active, i), &block.values[i], block.inboxes.of(i));
    if !P::CHANGES_GRAPH {
        return postcard::to_io(&(slot, state), bytes).map(drop);
    }
    let own = block.edges.get(i).and_then(Option::as_ref);
    let edges: SavedEdges<_> =
        own.map(|own| own.iter().map(|edge| (edge.target.0.to_le_bytes(), &edge.value, edge.origin)).collect());
    postcard::to_io(&(slot.to_le_bytes(), state, edges), bytes).map(drop)
}

/// Takes one vertex off the front of `bytes`.
fn read_vertex<P: DynamicModel>(bytes: &mut &[u8]) -> postcard::Result<(u32, SavedVertex<P>)> {
    let (active, value, inbox);
    if !P::CHANGES_GRAPH {
        let slot;
        ((slot, (active, value, inbox)), *bytes) = postcard::take_from_bytes(bytes)?;
        return Ok((slot, SavedVertex { active, value, inbox, edges: None }));
    }
    let (slot, edges): (WideSlot, _);
    ((slot, (active, value, inbox), edges), *bytes) = postcard::take_from_bytes(bytes)?;
    Ok((u32::from_le_bytes(slot), SavedVertex { active, value, inbox, edges }))
}

impl Checkpoint {
    /// How much one worker has stored. A worker that has a suspended call has the slot of its own number.
    pub fn bytes_of(&self, worker: usize) -> u64 {
        self.workers[worker].len() as u64 + self.suspended.get(&(worker as u32)).map_or(0, |(_, bytes)| *bytes)
    }

    pub(crate) fn of<P: DynamicModel>(run: &Driver<P>) -> Result<Self> {
        let Vertices { blocks, placement, totals, .. } = &run.vertices;
        let (mut workers, mut suspended) = (vec![Vec::new(); placement.workers], BTreeMap::new());
        for (block, first) in blocks.iter().zip((0..).step_by(BLOCK)) {
            let storable = run.shared.batches.as_ref().map(|batches| batches.storable(block));
            let block = storable.as_ref().unwrap_or(block);
            for slot in bits(block.exists).map(|i| first + i) {
                let bytes = &mut workers[usize::from(placement.worker_of[slot])];
                write_vertex(slot as u32, block, bytes).map_err(damaged)?;
                let value = &block.values[slot % BLOCK];
                if let Some(call) = P::suspended(value) {
                    suspended.insert(slot as u32, (Arc::new(value.clone()) as _, call.reachable_bytes()));
                }
            }
        }
        let master = match P::CHANGES_GRAPH || !run.aggregates.is_empty() {
            true => postcard::to_stdvec(&(totals, &run.aggregates)).map_err(damaged)?,
            false => Vec::new(),
        };
        Ok(Self { superstep: run.superstep, master, workers, suspended, held_bytes: run.held_bytes })
    }

    /// The aggregates, and the vertices of the workers that are `wanted`.
    ///
    /// Of `now`, only what outlives a failure is used: which worker has each id, and the number of slots.
    pub(crate) fn read<P: DynamicModel>(
        &self,
        wanted: impl Fn(u16) -> bool,
        now: &Vertices<P>,
    ) -> Result<(Vec<Value>, Vertices<P>)> {
        let (totals, aggregates): (Totals, _) = match &self.master[..] {
            [] => (now.totals, Vec::new()),
            master => postcard::from_bytes(master).map_err(damaged)?,
        };
        let mut all = BTreeMap::new();
        for (_, bytes) in (0..).zip(&self.workers).filter(|(worker, _)| wanted(*worker)) {
            let mut bytes = &bytes[..];
            while !bytes.is_empty() {
                let (slot, vertex) = read_vertex::<P>(&mut bytes).map_err(damaged)?;
                all.insert(slot, vertex);
            }
        }
        let blank = |block: &Block<P>| Block { edges: vec![None; block.edges.len()], ..Block::new(Vec::new()) };
        let mut blocks: Vec<_> = now.blocks.iter().map(blank).collect();
        for (slot, SavedVertex { active, value, inbox, edges }) in all {
            let (index, i) = locate(slot);
            let block = blocks.get_mut(index).ok_or_else(|| damaged(postcard::Error::DeserializeBadEncoding))?;
            block.exists |= 1 << i;
            block.active |= u64::from(active) << i;
            block.values[i] =
                self.suspended.get(&slot).and_then(|(copy, _)| copy.downcast_ref().cloned()).unwrap_or(value);
            if !inbox.is_empty() {
                block.inboxes.messages.extend(inbox);
                block.inboxes.close(i);
            }
            if let Some(edges) = edges {
                let edge =
                    |(target, value, origin)| Edge { target: VertexId(u32::from_le_bytes(target)), value, origin };
                block.edges.resize(BLOCK, None);
                block.edges[i] = Some(Arc::new(edges.into_iter().map(edge).collect()));
            }
        }
        let frontier = (0..blocks.len()).filter(|&index| blocks[index].due() != 0).collect();
        let placement = now.placement.clone();
        let rewired = now.rewired.as_ref().map(|_| RewiredEdges::of(&blocks));
        Ok((aggregates, Vertices { blocks, frontier, queue: None, placement, totals, changed: now.changed, rewired }))
    }
}
