//! Remembers what a class has under a name. Code is shared between threads, so it cannot hold such a cache itself.

use crate::heap::Heap;
use crate::internal::*;

/// A name has this many entries, for different classes.
const WAYS: usize = 8;
const GROUPS: usize = 128;
const VACANT: (u64, Object) = (u64::MAX, Missing);

#[derive(Clone)]
pub struct MemberCache {
    entries: Box<[(u64, Object); WAYS * GROUPS]>,
    /// Whether an entry names a place that can be freed.
    has_private: bool,
}

impl MemberCache {
    pub fn new() -> Self {
        Self { entries: Box::new([VACANT; WAYS * GROUPS]), has_private: false }
    }

    /// Missing if neither the class nor any of its bases has this member.
    #[inline(always)]
    pub fn lookup(&mut self, heap: &Heap, class: Ref, name: Name) -> Object {
        let key = class.0 << 32 | u64::from(name.0);
        let index = name.0 as usize % GROUPS * WAYS + (class.index() + name.0 as usize / GROUPS) % WAYS;
        if self.entries[index].0 != key {
            self.refill(index, key, heap, class, name);
        }
        self.entries[index].1
    }

    /// The entry that was here moves next door, so that two classes which meet do not evict each other.
    #[inline(never)]
    fn refill(&mut self, index: usize, key: u64, heap: &Heap, class: Ref, name: Name) {
        self.entries.swap(index, index ^ 1);
        if self.entries[index].0 != key {
            self.has_private |= !heap.is_frozen(class) || !heap.is_frozen(name.at());
            let found = heap.class(class).order.iter().find_map(|base| heap.class(*base).members.get(&name).copied());
            self.entries[index] = (key, found.unwrap_or(Missing));
        }
    }

    #[inline]
    pub fn forget_private(&mut self) {
        if std::mem::take(&mut self.has_private) {
            self.entries.fill(VACANT);
        }
    }
}

impl Machine {
    #[inline]
    pub(crate) fn lookup(&mut self, class: Ref, name: Name) -> Option<Object> {
        self.cache.lookup(&self.heap, class, name).given()
    }

    /// Sets a class's own member, or with a missing value removes it. Returns whether there was one.
    pub(crate) fn set_member(&mut self, class: Ref, name: Name, value: Object) -> Eval<bool> {
        self.cache.entries[name.0 as usize % GROUPS * WAYS..][..WAYS].fill(VACANT);
        self.heap.bytes += 2 * ITEM_BYTES;
        let members = &mut self.class_mut(class)?.members;
        Ok(if value.is_missing() { members.shift_remove(&name) } else { members.insert(name, value) }.is_some())
    }
}
