//! The hash table behind dicts and sets. It keeps insertion order.
//!
//! Comparing keys can run a program's own code, which can change the table. So the table only proposes candidates, and
//! its user compares them.

use super::Object;

/// Up to this many entries are searched one by one.
const SMALL: usize = 8;
const EMPTY: u32 = u32::MAX;
/// A search goes on past such a bucket, and a new entry can take it.
const REMOVED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub struct TableEntry {
    pub hash: i64,
    /// Missing once the entry is removed.
    pub key: Object,
    pub value: Object,
}

#[derive(Clone, Default)]
pub struct HashTable {
    entries: Vec<TableEntry>,
    /// Positions in `entries`, by open addressing. Empty while the table is small.
    buckets: Box<[u32]>,
    len: u32,
    /// The buckets in use, with those of removed entries.
    filled: u32,
    /// No entry before this position is live.
    first: u32,
}

/// How far the search for one hash has come.
pub struct Probe {
    hash: i64,
    bucket: u64,
    perturb: u64,
    scanned: usize,
}

impl Probe {
    #[inline(always)]
    pub fn new(hash: i64) -> Self {
        Self { hash, bucket: hash as u64, perturb: hash as u64, scanned: 0 }
    }

    /// The high bits of the hash join in by turns, so runs of integers stay close together and patterns still spread.
    #[inline(always)]
    fn advance(&mut self, buckets: usize) -> usize {
        let bucket = self.bucket & (buckets as u64 - 1);
        self.perturb >>= 5;
        self.bucket = (bucket * 5 + 1).wrapping_add(self.perturb);
        bucket as usize
    }
}

impl HashTable {
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The next live entry that has the probe's hash: its position and its key.
    #[inline(always)]
    pub fn candidate(&self, probe: &mut Probe) -> Option<(usize, Object)> {
        let hash = probe.hash;
        let fits = |entry: &&TableEntry| entry.hash == hash && !entry.key.is_missing();
        if self.buckets.is_empty() {
            while let Some(entry) = self.entries.get(probe.scanned) {
                probe.scanned += 1;
                if fits(&entry) {
                    return Some((probe.scanned - 1, entry.key));
                }
            }
            return None;
        }
        loop {
            let position = self.buckets[probe.advance(self.buckets.len())];
            if position == EMPTY {
                return None;
            }
            if let Some(entry) = self.entries.get(position as usize).filter(fits) {
                return Some((position as usize, entry.key));
            }
        }
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<&TableEntry> {
        self.entries.get(position).filter(|entry| !entry.key.is_missing())
    }

    #[inline]
    pub fn value(&self, position: usize) -> Object {
        self.entries[position].value
    }

    #[inline]
    pub fn set_value(&mut self, position: usize, value: Object) {
        self.entries[position].value = value;
    }

    /// Adds a key that the table does not have.
    #[inline]
    pub fn push(&mut self, entry: TableEntry) {
        let room = if self.buckets.is_empty() { SMALL } else { self.buckets.len() / 3 * 2 };
        if self.entries.len().max(self.filled as usize) >= room {
            self.rebuild();
        }
        self.link(entry.hash, self.entries.len());
        self.entries.push(entry);
        self.len += 1;
    }

    /// The first bucket on the way of a hash that passes the test. The table has buckets, and one of them does.
    #[inline]
    fn bucket(&mut self, hash: i64, test: impl Fn(u32) -> bool) -> &mut u32 {
        let mut probe = Probe::new(hash);
        loop {
            let bucket = probe.advance(self.buckets.len());
            if test(self.buckets[bucket]) {
                return &mut self.buckets[bucket];
            }
        }
    }

    #[inline]
    fn link(&mut self, hash: i64, position: usize) {
        if !self.buckets.is_empty() {
            let held = std::mem::replace(self.bucket(hash, |held| held >= REMOVED), position as u32);
            self.filled += u32::from(held == EMPTY);
        }
    }

    #[cold]
    fn rebuild(&mut self) {
        if self.entries.len() != self.len() {
            self.entries.retain(|entry| !entry.key.is_missing());
        }
        let size = if self.len() < SMALL { 0 } else { (self.len() * 3).next_power_of_two() };
        (self.buckets, self.filled, self.first) = (vec![EMPTY; size].into(), 0, 0);
        for position in 0..self.entries.len() {
            self.link(self.entries[position].hash, position);
        }
    }

    pub fn remove(&mut self, position: usize) -> TableEntry {
        let removed = self.entries[position];
        self.entries[position] = TableEntry { hash: 0, key: Object::Missing, value: Object::Missing };
        self.len -= 1;
        if !self.buckets.is_empty() {
            *self.bucket(removed.hash, |held| held as usize == position) = REMOVED;
        }
        // A table that has shrunk must not take the time and room of its old size.
        if self.buckets.len() > 32 * (self.len() + SMALL) {
            self.rebuild();
            self.entries.shrink_to_fit();
        }
        while self.entries.pop_if(|entry| entry.key.is_missing()).is_some() {}
        self.first = self.live_from(0).unwrap_or(0) as u32;
        removed
    }

    /// The first live position that is not before `position`.
    #[inline]
    pub fn live_from(&self, position: usize) -> Option<usize> {
        (position.max(self.first as usize)..self.entries.len()).find(|&at| !self.entries[at].key.is_missing())
    }

    /// The last live position before `position`.
    pub fn live_before(&self, position: usize) -> Option<usize> {
        (self.first as usize..position.min(self.entries.len())).rfind(|&at| !self.entries[at].key.is_missing())
    }

    pub fn iter(&self) -> impl Iterator<Item = &TableEntry> {
        self.entries[self.first as usize..].iter().filter(|entry| !entry.key.is_missing())
    }
}
