//! The workers' shares of one superstep, without memory for idle workers.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Up to this many workers, leaving the idle ones out saves too little to matter.
const ALWAYS_LISTED: usize = 64;

/// One worker's share of one superstep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorkerLoad {
    /// Over its vertices that ran: 1 + messages read + messages sent + declared work.
    pub w: u64,
    /// Messages that leave for another worker, or their words.
    pub sent: u64,
    /// Messages that arrive from another worker, or their words.
    pub received: u64,
}

impl WorkerLoad {
    /// The larger of what it sends and what it receives.
    pub fn h(&self) -> u64 {
        self.sent.max(self.received)
    }
}

/// A [`WorkerLoad`] for each worker. It reads as a slice.
///
/// If most of many workers are idle, only the others are stored until the slice is asked for.
#[derive(Clone, Default)]
pub struct WorkerLoads {
    workers: usize,
    /// Those that are not idle, by worker. Used only while `all` is not set.
    busy: Vec<(usize, WorkerLoad)>,
    all: OnceLock<Vec<WorkerLoad>>,
}

impl WorkerLoads {
    pub fn len(&self) -> usize {
        self.workers
    }

    pub fn is_empty(&self) -> bool {
        self.workers == 0
    }

    /// Each worker that worked, sent or received, with its load.
    pub fn busy(&self) -> impl Iterator<Item = (usize, WorkerLoad)> + '_ {
        let (all, busy) = self.all.get().map_or((&[][..], &self.busy[..]), |all| (all, &[]));
        all.iter().copied().enumerate().filter(|(_, load)| *load != WorkerLoad::default()).chain(busy.iter().copied())
    }

    fn listed(&self) -> Vec<WorkerLoad> {
        let mut all = vec![WorkerLoad::default(); self.workers];
        self.busy().for_each(|(worker, load)| all[worker] = load);
        all
    }
}

impl From<Vec<WorkerLoad>> for WorkerLoads {
    fn from(all: Vec<WorkerLoad>) -> Self {
        let full = Self { workers: all.len(), busy: Vec::new(), all: all.into() };
        if full.workers <= ALWAYS_LISTED || 2 * full.busy().count() > full.workers {
            return full;
        }
        Self { workers: full.workers, busy: full.busy().collect(), all: OnceLock::new() }
    }
}

impl Deref for WorkerLoads {
    type Target = [WorkerLoad];

    fn deref(&self) -> &[WorkerLoad] {
        self.all.get_or_init(|| self.listed())
    }
}

impl DerefMut for WorkerLoads {
    fn deref_mut(&mut self) -> &mut [WorkerLoad] {
        self.all.get_or_init(|| self.listed());
        self.all.get_mut().map_or(&mut [], Vec::as_mut_slice)
    }
}

impl<'a> IntoIterator for &'a WorkerLoads {
    type Item = &'a WorkerLoad;
    type IntoIter = std::slice::Iter<'a, WorkerLoad>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for WorkerLoads {
    fn eq(&self, other: &Self) -> bool {
        self.workers == other.workers && self.busy().eq(other.busy())
    }
}

impl Eq for WorkerLoads {}

impl fmt::Debug for WorkerLoads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.listed().fmt(f)
    }
}

impl Serialize for WorkerLoads {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.listed().serialize(out)
    }
}

impl<'de> Deserialize<'de> for WorkerLoads {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Vec::deserialize(input).map(Self::from)
    }
}

#[test]
fn idle_workers_take_no_memory_and_still_read_as_zeros() {
    let (mut all, load) = (vec![WorkerLoad::default(); 4096], WorkerLoad { w: 3, sent: 1, received: 2 });
    all[77] = load;
    let mut loads = WorkerLoads::from(all.clone());
    assert_eq!(postcard::to_stdvec(&loads), postcard::to_stdvec(&all));
    assert_eq!((loads.len(), loads.busy().collect::<Vec<_>>(), loads.all.get()), (4096, vec![(77, load)], None));
    assert_eq!(loads[..], all);
    (loads[5], all[5]) = (load, load);
    assert_eq!(loads, all.into());
}
