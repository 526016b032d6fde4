//! Mark and sweep.
//!
//! Native code holds objects where no collector can see them. So before it runs Python code it ends an epoch, and a
//! collection spares everything from that epoch and earlier.

use super::{Data, Heap, Ref};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Epoch(u32);

impl Heap {
    /// Returns an epoch that covers all objects so far.
    #[inline]
    pub fn end_epoch(&mut self) -> Epoch {
        let ended = self.epoch;
        self.epoch.0 = ended.0.saturating_add(1);
        ended
    }

    /// Frees what was made after `spared`, unless `roots` or an older object reaches it. Returns the slots visited.
    pub fn collect(&mut self, spared: Epoch, roots: Vec<Ref>) -> usize {
        let (base, mut marked, mut pending) = (self.base, vec![false; self.slots.len()], Vec::new());
        let mut mark = |at: Ref, pending: &mut Vec<usize>| {
            let index = at.index().wrapping_sub(base);
            if marked.get_mut(index).is_some_and(|seen| !std::mem::replace(seen, true)) {
                pending.push(index);
            }
        };
        let old = self.private().zip(&self.slots).filter(|(_, slot)| slot.born <= spared).map(|(at, _)| at);
        for root in roots.into_iter().chain(self.names.values().map(|name| name.at())).chain(old) {
            mark(root, &mut pending);
            while let Some(index) = pending.pop() {
                self.slots[index].data.references(|at| mark(at, &mut pending));
            }
        }
        self.free.clear();
        self.bytes = 0;
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if marked[index] && !matches!(slot.data, Data::Free) {
                self.bytes += slot.data.bytes();
                release_spare_room(&mut slot.data);
            } else {
                // Most garbage owns nothing, and asking is quicker than dropping.
                let owns_nothing = matches!(slot.data, Data::Free | Data::Short(..) | Data::Iter(_));
                if owns_nothing {
                    std::mem::forget(std::mem::replace(&mut slot.data, Data::Free))
                } else {
                    slot.data = Data::Free
                }
                self.free.push(index as u32);
            }
        }
        self.slots.len()
    }
}

/// A container counts as its length, so one that has shrunk must not keep its old room.
fn release_spare_room(data: &mut Data) {
    match data {
        Data::List(items) if items.capacity() > 4 * items.len() + 8 => items.shrink_to_fit(),
        Data::Deque(deque) if deque.items.capacity() > 4 * deque.items.len() + 8 => deque.items.shrink_to_fit(),
        _ => {}
    }
}
