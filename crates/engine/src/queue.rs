//! The order of updates under `async`.

use std::collections::VecDeque;

use superstep_base::Random;
use superstep_model::{Options, QueueOrder};

/// The vertices that are scheduled, each at most once.
#[derive(Clone)]
pub(crate) struct AsyncQueue {
    waiting: VecDeque<u32>,
    /// By slot.
    is_waiting: Vec<bool>,
    /// By slot: its updates so far.
    updates: Vec<u32>,
    random: Option<Random>,
}

impl AsyncQueue {
    pub fn of_all(vertices: u32, options: &Options) -> Self {
        // No superstep has this number, so the queue's draws are not those of any vertex.
        let random = (options.order == QueueOrder::Random).then(|| Random::new(options.seed).keyed(u64::MAX));
        let (is_waiting, updates) = (vec![false; vertices as usize], vec![0; vertices as usize]);
        let mut queue = Self { waiting: VecDeque::new(), is_waiting, updates, random };
        (0..vertices).for_each(|slot| queue.push(slot));
        queue
    }

    pub fn waiting(&self) -> impl ExactSizeIterator<Item = u32> {
        self.waiting.iter().copied()
    }

    pub fn updates_of_first(&self) -> Option<u32> {
        self.waiting.front().map(|&slot| self.updates[slot as usize])
    }

    /// Takes the first vertex off, and adds those that its update signalled.
    pub fn advance(&mut self, signalled: impl Iterator<Item = u32>) {
        if let Some(slot) = self.waiting.pop_front() {
            self.is_waiting[slot as usize] = false;
            self.updates[slot as usize] += 1;
        }
        signalled.for_each(|slot| self.push(slot));
    }

    pub fn bytes(&self) -> usize {
        self.is_waiting.len() + 4 * (self.updates.len() + self.waiting.len())
    }

    /// In random order the new vertex swaps places with any vertex, itself included. That keeps the queue evenly
    /// shuffled, so taking the first is a fair draw, and the queue can still show which is next.
    fn push(&mut self, slot: u32) {
        if std::mem::replace(&mut self.is_waiting[slot as usize], true) {
            return;
        }
        self.waiting.push_back(slot);
        if let Some(random) = &mut self.random {
            let length = self.waiting.len();
            self.waiting.swap(length - 1, random.below(length));
        }
    }
}
