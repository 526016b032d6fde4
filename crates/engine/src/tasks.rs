//! Shares work out among threads, so that no result shows how it was shared.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use superstep_base::{Error, Result};
use superstep_graph::Graph;
use superstep_model::{CallOrder, CallSchedule, Ids};

use crate::block::BLOCK;

/// Choices that change speed and nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The fewest blocks that are worth a task of their own.
    pub grain: usize,
    /// Mail is pulled when it travels along more than this share of the arcs.
    pub pull_above: f64,
    /// Whether the program is compiled. Its combiner is then called for each message and not for each inbox, and
    /// limits are checked for each block and not for each call.
    pub cheap_calls: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { grain: 16, pull_above: 0.2, cheap_calls: true }
    }
}

impl Tuning {
    /// For a program that is interpreted, whose one call takes about as long as a compiled program's whole block.
    pub const INTERPRETED: Self = Self { grain: 1, pull_above: 0.2, cheap_calls: false };

    /// How many tasks to make of this many blocks. Several for each thread balance the load when there are hubs.
    pub(crate) fn tasks(&self, blocks: usize) -> usize {
        (blocks / self.grain).clamp(1, (16 * rayon::current_num_threads()).min(128))
    }
}

/// Ascending calls, on all the threads of the current pool.
pub fn usual_schedule() -> CallSchedule {
    CallSchedule { threads: rayon::current_num_threads(), order: CallOrder::Ascending, seed: 0 }
}

/// Maps tasks in parallel, keeping their order. A lone task wakes no thread.
pub(crate) fn map<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    match tasks.len() {
        0 | 1 => tasks.into_iter().map(work).collect(),
        _ => tasks.into_par_iter().with_max_len(1).inspect(|_| note_thread()).map(work).collect(),
    }
}

/// Runs `supersteps` on a thread of the pool if the graph is large enough to share out. From outside the pool, each
/// phase of each superstep would wait for sleeping threads to wake.
pub fn in_pool<R: Send>(graph: &Graph, supersteps: impl FnOnce() -> R + Send) -> R {
    let is_shared = Tuning::default().tasks(graph.num_vertices() / BLOCK) > 1;
    if is_shared { rayon::scope(|_| supersteps()) } else { supersteps() }
}

/// One bit for each pool thread that has run a task.
static THREADS_USED: AtomicU64 = AtomicU64::new(0);

fn note_thread() {
    THREADS_USED.fetch_or(1 << (rayon::current_thread_index().unwrap_or(0) % 64), Relaxed);
}

/// How many pool threads have done some of the engine's work so far.
pub fn threads_used() -> u32 {
    THREADS_USED.load(Relaxed).count_ones()
}

/// Cuts `items` at the ascending indices `starts`, and gives each piece with its start.
pub(crate) fn split_at_indices<T>(
    mut items: &mut [T],
    starts: impl DoubleEndedIterator<Item = usize>,
) -> Vec<(usize, &mut [T])> {
    let mut pieces: Vec<_> =
        starts.rev().map(|start| (start, items.split_off_mut(start..).unwrap_or_default())).collect();
    pieces.reverse();
    pieces
}

/// Keeps the failure of the lowest vertex, so that the calls of higher ones can be skipped.
pub(crate) struct LowestFailure<'a> {
    ids: &'a Ids,
    any: AtomicBool,
    lowest: Mutex<Option<(u32, Error)>>,
}

impl<'a> LowestFailure<'a> {
    pub fn new(ids: &'a Ids) -> Self {
        Self { ids, any: AtomicBool::new(false), lowest: Mutex::new(None) }
    }

    /// Whether a lower vertex has failed.
    #[inline]
    pub fn skips(&self, slot: u32) -> bool {
        self.any.load(Relaxed) && self.is_above_lowest(slot)
    }

    #[cold]
    fn is_above_lowest(&self, slot: u32) -> bool {
        self.lowest().is_some_and(|lowest| self.ids.order(lowest, slot).is_lt())
    }

    #[cold]
    pub fn report(&self, slot: u32, error: Error) {
        let mut lowest = self.lowest.lock().unwrap_or_else(PoisonError::into_inner);
        if lowest.as_ref().is_none_or(|(lowest, _)| self.ids.order(slot, *lowest).is_lt()) {
            *lowest = Some((slot, error));
        }
        self.any.store(true, Relaxed);
    }

    pub fn lowest(&self) -> Option<u32> {
        self.lowest.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(|(slot, _)| *slot)
    }

    pub fn result(self) -> Result<()> {
        let lowest = self.lowest.into_inner().unwrap_or_else(PoisonError::into_inner);
        lowest.map_or(Ok(()), |(slot, error)| Err(error.at_vertex(self.ids.id(slot))))
    }
}
