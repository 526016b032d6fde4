//! Where objects live.
//!
//! A heap has a frozen part, which all threads share, and a private part that numbers its places on from there.
//! Freezing appends the one to the other, so no handle changes. Nothing frozen refers to anything private.

mod access;
pub mod class;
mod collect;
mod cursors;
mod data;
mod keys;
pub mod names;
mod object;
mod table;

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::fast::FixedState;

pub use self::collect::Epoch;
pub use self::data::*;
pub use self::keys::{TupleHasher, hash_big, hash_int};
pub use self::names::Name;
pub use self::object::{FloatBits, HostObject, Object, Ref};
pub use self::table::{HashTable, Probe, TableEntry};

type NameTable = std::collections::HashMap<CompactString, Name, FixedState>;

#[derive(Clone)]
struct HeapSlot {
    born: Epoch,
    data: Data,
}

#[derive(Clone, Default)]
struct FrozenHeap {
    slots: Vec<HeapSlot>,
    names: NameTable,
}

#[derive(Clone, Default)]
pub struct Heap {
    frozen: Arc<FrozenHeap>,
    /// The place of the first private slot.
    base: usize,
    slots: Vec<HeapSlot>,
    free: Vec<u32>,
    names: NameTable,
    epoch: Epoch,
    /// Of the private part, garbage included.
    pub bytes: u64,
    /// Garbage is collected once `bytes` has passed this.
    pub threshold: u64,
}

impl Heap {
    #[inline(always)]
    pub fn get(&self, at: Ref) -> &Data {
        match self.slots.get(at.index().wrapping_sub(self.base)) {
            Some(slot) => &slot.data,
            None => &self.frozen.slots[at.index()].data,
        }
    }

    /// `None` if the place is frozen.
    #[inline(always)]
    pub fn get_mut(&mut self, at: Ref) -> Option<&mut Data> {
        self.slots.get_mut(at.index().wrapping_sub(self.base)).map(|slot| &mut slot.data)
    }

    #[inline]
    pub fn is_frozen(&self, at: Ref) -> bool {
        at.index() < self.base
    }

    #[inline(always)]
    pub fn add(&mut self, data: Data) -> Ref {
        self.bytes += data.bytes();
        let slot = HeapSlot { born: self.epoch, data };
        let index = match self.free.pop() {
            Some(index) => {
                // A free slot owns nothing, so there is nothing to drop.
                std::mem::forget(std::mem::replace(&mut self.slots[index as usize], slot));
                index as usize
            }
            None => {
                self.slots.push(slot);
                self.slots.len() - 1
            }
        };
        Ref((self.base + index) as u64)
    }

    /// The name with this text, if there is one.
    pub fn known_name(&self, text: &str) -> Option<Name> {
        self.frozen.names.get(text).or_else(|| self.names.get(text)).copied()
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.known_name(text).unwrap_or_else(|| {
            let name = Name(self.new_str(text).at().0 as u32);
            self.names.insert(text.into(), name);
            name
        })
    }

    /// The private places, free ones among them.
    pub fn private(&self) -> impl Iterator<Item = Ref> + use<> {
        (self.base..self.base + self.slots.len()).map(|index| Ref(index as u64))
    }

    /// Drops the private part.
    #[inline]
    pub fn clear(&mut self) {
        self.slots.clear();
        self.free.clear();
        self.names.clear();
        (self.bytes, self.epoch) = (0, Epoch::default());
    }

    pub fn freeze(&mut self) {
        let frozen = Arc::make_mut(&mut self.frozen);
        frozen.slots.append(&mut self.slots);
        frozen.names.extend(self.names.drain());
        self.base = frozen.slots.len();
        self.clear();
        self.slots.shrink_to_fit();
    }

    /// Overwrites a cell, frozen or not. Other heaps that share the frozen part do not see it.
    pub fn replace_cell(&mut self, cell: Ref, value: Object) {
        match self.get_mut(cell) {
            Some(data) => *data = Data::Cell(value),
            None => Arc::make_mut(&mut self.frozen).slots[cell.index()].data = Data::Cell(value),
        }
    }
}
