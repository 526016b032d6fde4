//! Runs a scenario again under other conditions, to show that mail arrives differently and no barrier differs.

use superstep_answers::{BarrierDigest, Conditions, Rerun};
use superstep_base::Result;
use superstep_engine::{Phased, Simulation};
use superstep_model::{Arrivals, CallOrder, CallSchedule, Network, Options};
use superstep_partition::Partition;

use crate::start::StartRun;

/// Five that differ in every respect, for a scenario with `workers` workers on the current pool.
pub fn assorted_conditions(workers: usize, seed: u64) -> Vec<Conditions> {
    let pool = rayon::current_num_threads();
    let assorted = [
        (1, Partition::Hash, 1, CallOrder::Ascending, 0),
        (1, Partition::Hash, 1, CallOrder::Descending, 0),
        (workers.max(2), Partition::Hash, 2, CallOrder::Ascending, 20),
        (if workers == 3 { 5 } else { 3 }, Partition::Range, pool.div_ceil(2), CallOrder::Shuffled, 5),
        (if workers == 16 { 11 } else { 16 }, Partition::Hash, pool, CallOrder::Shuffled, 1000),
    ];
    let conditions = |((workers, partition, threads, order, delay), nth): ((usize, _, usize, _, _), u64)| {
        let seed = seed.wrapping_mul(16).wrapping_add(2 * nth);
        let schedule = CallSchedule { threads: threads.min(pool).min(workers), order, seed };
        Conditions { workers, partition, schedule, network: Network { delay, seed: seed + 1, sorts: true } }
    };
    assorted.into_iter().zip(0..).map(conditions).collect()
}

pub struct DeterminismCheck {
    start: StartRun,
    options: Options,
    reruns: Vec<Rerun>,
    /// The first of `reruns` that is not done.
    running: Option<Box<dyn Phased>>,
}

impl DeterminismCheck {
    /// Runs with `options` as they are, and then under each of `conditions`. Each run stops at their `max_supersteps`.
    pub fn new(
        start: impl Fn(&Options) -> Result<Box<dyn Simulation>> + Send + 'static,
        options: &Options,
        conditions: Vec<Conditions>,
    ) -> Self {
        let rerun = |conditions| Rerun { conditions, barriers: Vec::new(), end: None };
        let reruns = std::iter::once(None).chain(conditions.into_iter().map(Some)).map(rerun).collect();
        Self { start: Box::new(start), options: options.clone(), reruns, running: None }
    }

    /// All of them, as far as each has got. The first is the scenario's own.
    pub fn reruns(&self) -> &[Rerun] {
        &self.reruns
    }

    /// Starts one run, or does one superstep. Returns whether there is more to do.
    pub fn advance(&mut self) -> bool {
        let Some(rerun) = self.reruns.iter_mut().find(|rerun| rerun.end.is_none()) else { return false };
        let run = match self.running.take() {
            Some(mut run) => superstep(&mut *run, rerun).map(|()| run),
            None => {
                let mut options = self.options.clone();
                if let Some(Conditions { workers, partition, .. }) = &rerun.conditions {
                    (options.workers, options.partition) = (*workers, partition.clone());
                }
                let lack = "there are none to compare, and the order of its updates is free to change the result";
                (self.start)(&options).and_then(|run| run.setup().require_barriers(lack).map(|()| run.phased()))
            }
        };
        rerun.end = run.as_ref().map(|run| run.run().status()).map_err(Clone::clone).transpose();
        self.running = run.ok().filter(|_| rerun.end.is_none());
        self.reruns.iter().any(|rerun| rerun.end.is_none())
    }
}

fn superstep(run: &mut dyn Phased, rerun: &mut Rerun) -> Result<()> {
    let arrivals = match &rerun.conditions {
        None => run.step()?.map(|_| Arrivals::default()),
        Some(Conditions { schedule, network, .. }) => match run.compute(*schedule)? {
            Some(_) => Some(run.barrier(Some(*network))?.1),
            None => None,
        },
    };
    rerun.barriers.extend(arrivals.map(|arrivals| BarrierDigest { fingerprint: run.run().fingerprint(), arrivals }));
    Ok(())
}
