//! The state of 64 neighbouring slots: the unit that threads share out, and that idle supersteps skip.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::Edge;
use crate::compute_model::ComputeModel;

/// Aggregates fold block by block, so changing this would change the last bits of float sums.
pub(crate) const BLOCK: usize = 64;
const _: () = assert!(BLOCK == superstep_graph::GROUP, "mail is pulled for one block at a time");

/// Out-edges that a program has changed. Checkpoints share them until they change again.
pub(crate) type OwnEdges<E> = Option<Arc<VecDeque<Edge<E>>>>;

/// The masks have one bit for each slot.
pub(crate) struct Block<P: ComputeModel> {
    pub exists: u64,
    /// Has not voted to halt.
    pub active: u64,
    pub values: Vec<P::Value>,
    pub inboxes: Inboxes<P::Message>,
    /// Empty while all the block's vertices have the graph's own edges.
    pub edges: Vec<OwnEdges<P::Edge>>,
}

impl<P: ComputeModel> Block<P> {
    /// A block whose first slots hold active vertices with these values.
    pub fn new(mut values: Vec<P::Value>) -> Self {
        let exists = u64::MAX.unbounded_shr((BLOCK - values.len()) as u32);
        values.resize_with(BLOCK, Default::default);
        Self { exists, active: exists, values, inboxes: Inboxes::default(), edges: Vec::new() }
    }

    /// The vertices that run in the coming superstep.
    pub fn due(&self) -> u64 {
        self.active | self.inboxes.filled
    }
}

impl<P: ComputeModel> Clone for Block<P> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), inboxes: self.inboxes.clone(), edges: self.edges.clone(), ..*self }
    }
}

/// The inboxes of a block that hold mail, back to back.
#[derive(Clone, Default)]
pub(crate) struct Inboxes<M> {
    pub filled: u64,
    /// Empty when the mail is combined, for then each inbox holds one message.
    ends: Vec<u32>,
    pub messages: Vec<M>,
}

impl<M> Inboxes<M> {
    /// Gives the messages added since the last call to slot `i`. Slots must come in ascending order.
    #[inline]
    pub fn close(&mut self, i: usize) {
        self.filled |= 1 << i;
        self.ends.push(self.messages.len() as u32);
    }

    /// Adds the inbox of slot `i` among combined ones, and gives the place for its message. Slots must ascend.
    #[inline]
    pub fn open(&mut self, i: usize) -> &mut M
    where
        M: Default,
    {
        self.filled |= 1 << i;
        self.messages.push_mut(M::default())
    }

    /// Fills empty inboxes with combined mail in any order. `fill` gets a place for each slot, and says which it used.
    #[inline(always)]
    pub fn fill(&mut self, fill: impl FnOnce(&mut [M]) -> u64)
    where
        M: Default,
    {
        self.messages.resize_with(BLOCK, M::default);
        let places = &mut self.messages[..BLOCK];
        self.filled = fill(places);
        if self.filled != u64::MAX {
            bits(self.filled).enumerate().for_each(|(nth, i)| places.swap(nth, i));
            self.messages.truncate(self.filled.count_ones() as usize);
        }
    }

    /// Gives empty inboxes places for so many messages each, and adds the first of each one's places to `starts`.
    pub fn make_room(&mut self, sizes: impl Iterator<Item = u32>, starts: &mut Vec<u32>)
    where
        M: Default,
    {
        let mut end = 0;
        for (i, size) in sizes.enumerate() {
            starts.push(end);
            end += size;
            self.filled |= u64::from(size > 0) << i;
            self.ends.extend((size > 0).then_some(end));
        }
        self.messages.reserve_exact(end as usize);
        self.messages.resize_with(end as usize, M::default);
    }

    pub fn is_combined(&self) -> bool {
        self.ends.is_empty()
    }

    /// Where in `messages` the `nth` inbox of those that hold mail ends.
    #[inline(always)]
    pub fn end_of(&self, nth: usize) -> u32 {
        self.ends.get(nth).map_or(nth as u32 + 1, |&end| end)
    }

    /// Leaves these messages, one for each inbox that holds mail.
    pub fn replace_with(&mut self, merged: impl Iterator<Item = M>) {
        self.ends.clear();
        self.messages.clear();
        self.messages.extend(merged);
    }

    /// The `nth` inbox of those that hold mail.
    #[inline(always)]
    pub fn nth(&self, nth: usize) -> &[M] {
        if self.is_combined() {
            return std::slice::from_ref(&self.messages[nth]);
        }
        &self.messages[nth.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[nth] as usize]
    }

    pub fn of(&self, i: usize) -> &[M] {
        if has(self.filled, i) { self.nth((self.filled & ((1 << i) - 1)).count_ones() as usize) } else { &[] }
    }

    pub fn clear(&mut self) {
        self.filled = 0;
        self.ends.clear();
        self.messages.clear();
    }
}

#[inline]
pub(crate) fn has(mask: u64, i: usize) -> bool {
    mask >> i & 1 == 1
}

/// The set bits of `mask`, ascending.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let i = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(i)
    })
}

/// A slot's block, and its place there.
#[inline]
pub(crate) fn locate(slot: u32) -> (usize, usize) {
    (slot as usize / BLOCK, slot as usize % BLOCK)
}
