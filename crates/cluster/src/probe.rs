//! Measures `g` and `L` of the current rayon pool, by timing h-relations and fitting a line to the times.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use superstep_answers::TimingSample;

/// `h` goes from 0 to `(SIZES - 1) * STRIDE`.
const SIZES: usize = 9;
const STRIDE: usize = 8192;
const ROUNDS: usize = 7;
/// A browser's clock may tick only every 0.1 ms, so supersteps are repeated for this many seconds.
const LONG_ENOUGH: f64 = 0.003;
/// In case the clock stands still.
const MOST_REPEATS: usize = 1024;

pub struct MachineProbe {
    /// Two for each thread, of which one is read while the other is written.
    inboxes: Vec<[Vec<AtomicU64>; 2]>,
    supersteps: usize,
    /// The sizes take turns, so that a busy moment spoils one time of each and not all of one.
    times: Vec<f64>,
}

impl Default for MachineProbe {
    fn default() -> Self {
        let inbox = || (0..(SIZES - 1) * STRIDE).map(|_| AtomicU64::new(0)).collect();
        let inboxes = (0..rayon::current_num_threads()).map(|_| [inbox(), inbox()]).collect();
        Self { inboxes, supersteps: 0, times: Vec::new() }
    }
}

impl MachineProbe {
    /// A lone thread sends to itself.
    pub fn threads(&self) -> usize {
        self.inboxes.len()
    }

    /// Takes one time, in a few milliseconds. `clock` gives seconds. Returns whether there is more to do.
    pub fn advance(&mut self, clock: &dyn Fn() -> f64) -> bool {
        if self.times.len() < SIZES * ROUNDS {
            let h = self.times.len() % SIZES * STRIDE;
            // Wakes the threads.
            self.superstep(h);
            let (started, mut repeats, mut seconds) = (clock(), 0, 0.0);
            while seconds < LONG_ENOUGH && repeats < MOST_REPEATS {
                std::hint::black_box(self.superstep(h));
                (repeats, seconds) = (repeats + 1, clock() - started);
            }
            self.times.push(seconds / repeats as f64);
        }
        self.times.len() < SIZES * ROUNDS
    }

    /// The median time so far for each `h`.
    pub fn samples(&self) -> Vec<TimingSample> {
        let median = |size: usize| {
            let mut times: Vec<f64> = self.times.iter().skip(size).step_by(SIZES).copied().collect();
            times.sort_by(f64::total_cmp);
            Some(TimingSample { h: (size * STRIDE) as u64, seconds: *times.get(times.len() / 2)? })
        };
        (0..SIZES).filter_map(median).collect()
    }

    /// Each thread adds up the mail of the last superstep, and sends an equal share of `h` messages to each other one.
    /// Waiting for them all is the barrier.
    fn superstep(&mut self, h: usize) -> Vec<u64> {
        self.supersteps += 1;
        let (inboxes, read, written) = (&self.inboxes, self.supersteps % 2, 1 - self.supersteps % 2);
        let (p, others) = (inboxes.len(), (inboxes.len() - 1).max(1));
        rayon::broadcast(|thread| {
            let me = thread.index() % p;
            let sum = inboxes[me][read][..h].iter().map(|message| message.load(Relaxed)).sum();
            for nth in 0..others {
                let share = &inboxes[(me + 1 + nth) % p][written][h * nth / others..h * (nth + 1) / others];
                share.iter().for_each(|message| message.store(me as u64 + 1, Relaxed));
            }
            sum
        })
    }
}

#[test]
fn each_thread_hears_equally_from_the_others() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let sums = pool.install(|| {
        let mut probe = MachineProbe::default();
        probe.superstep(10);
        probe.superstep(10)
    });
    assert_eq!(sums, [5 * (2 + 3), 5 * (1 + 3), 5 * (1 + 2)]);
}
