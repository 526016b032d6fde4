//! The limit on what a run's values and messages may hold together.
//!
//! It counts what calls say they hold, and not what the allocator gave, so it falls at the same superstep everywhere.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use superstep_base::{Error, Result, Value};

use crate::Context;

const RUN_BYTES: u64 = 1 << 30;
/// A large graph may hold this much more for each arc.
const ARC_BYTES: u64 = 64;

/// The bytes of one compute phase.
#[derive(Default)]
pub struct MemoryCount {
    limit: u64,
    /// What values held before the phase, and all that it has added. It only grows, so the order of calls has no say.
    peak: AtomicU64,
    /// The part of that which is gone after the barrier.
    released: AtomicU64,
}

impl MemoryCount {
    /// `held` is what the phase before has left.
    pub(crate) fn new(held: u64, arcs: usize) -> Self {
        Self { limit: RUN_BYTES + ARC_BYTES * arcs as u64, peak: held.into(), released: AtomicU64::new(0) }
    }

    fn add(&self, added: usize, released: usize) -> Result<()> {
        self.peak.fetch_add(added as u64, Relaxed);
        self.released.fetch_add(released as u64, Relaxed);
        self.held().map(drop)
    }

    /// What values hold after the phase, unless it went past the limit. No one vertex is to blame for that.
    pub(crate) fn held(&self) -> Result<u64> {
        if self.peak.load(Relaxed) > self.limit {
            let message = format!("the run is past the limit of {} MB of values and messages", self.limit >> 20);
            return Err(Error::limit(message).hint("Look for a value that grows in every superstep.".to_owned()));
        }
        Ok(self.peak.load(Relaxed).saturating_sub(self.released.load(Relaxed)))
    }
}

impl Context<'_> {
    /// Counts a value that takes the place of another.
    #[inline]
    pub fn hold(&self, old: &Value, new: &Value) -> Result<()> {
        self.hold_bytes(old.heap_bytes(), new.heap_bytes())
    }

    #[inline]
    pub(crate) fn hold_bytes(&self, old: usize, new: usize) -> Result<()> {
        match self.memory {
            Some(memory) if old != new => memory.add(new.saturating_sub(old), old.saturating_sub(new)),
            _ => Ok(()),
        }
    }

    /// Counts what several values have grown by, and what others have shrunk by.
    pub(crate) fn hold_changes(&self, (grown, shrunk): (usize, usize)) -> Result<()> {
        self.memory.filter(|_| grown + shrunk > 0).map_or(Ok(()), |memory| memory.add(grown, shrunk))
    }

    /// Counts the bytes of messages and printed lines.
    #[inline]
    pub fn hold_until_barrier(&self, bytes: usize) -> Result<()> {
        self.memory.filter(|_| bytes > 0).map_or(Ok(()), |memory| memory.add(bytes, bytes))
    }
}
