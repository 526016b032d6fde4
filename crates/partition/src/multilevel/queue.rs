//! Vertices that wait to be moved.

use std::collections::BinaryHeap;

/// The highest gain comes first, and among equals the latest, which keeps a search in one place.
///
/// Entries go stale as neighbours move, so whoever takes one checks its gain.
#[derive(Clone, Default)]
pub(super) struct GainQueue {
    heap: BinaryHeap<u64>,
    vertices: Vec<u32>,
}

impl GainQueue {
    #[inline]
    pub fn push(&mut self, vertex: usize, gain: i32) {
        self.heap.push(u64::from(gain.cast_unsigned() ^ 1 << 31) << 32 | self.vertices.len() as u64);
        self.vertices.push(vertex as u32);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(usize, i32)> {
        self.heap.pop().map(|key| (self.vertices[key as u32 as usize] as usize, gain(key)))
    }

    pub fn best_gain(&self) -> Option<i32> {
        self.heap.peek().copied().map(gain)
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.vertices.clear();
    }
}

fn gain(key: u64) -> i32 {
    ((key >> 32) as u32 ^ 1 << 31).cast_signed()
}
