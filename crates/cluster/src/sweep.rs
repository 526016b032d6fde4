//! One scenario on several clusters: with each partition, or with more and more workers.

use std::collections::VecDeque;

use superstep_answers::{CostSums, Trial};
use superstep_base::{Error, Result, counted};
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::{Options, Status, Straggler};
use superstep_partition::{Partition, Partitioner, Quality};

use crate::start::StartRun;

pub struct Sweep {
    start: StartRun,
    graph: Graph,
    slow: Option<Straggler>,
    /// Whether the trial on one worker is what speed-ups are measured against. That worker is never slow.
    has_baseline: bool,
    /// The first is being worked on.
    waiting: VecDeque<Options>,
    work: Option<TrialState>,
    trials: Vec<Trial>,
}

enum TrialState {
    Placing(Partitioner),
    Running(Box<dyn Simulation>, Trial),
}

impl Sweep {
    /// Each of [`Partition::METHODS`], and then the explicit partition of `options` if it has one.
    pub fn of_partitions(
        start: impl Fn(&Options) -> Result<Box<dyn Simulation>> + Send + 'static,
        graph: &Graph,
        options: &Options,
        slow: Option<Straggler>,
    ) -> Self {
        let own = Some(options.partition.clone()).filter(|own| !Partition::METHODS.contains(own));
        let all =
            Partition::METHODS.into_iter().chain(own).map(|partition| options.on_workers(options.workers, partition));
        Self::new(Box::new(start), graph, all.collect(), slow)
    }

    /// Each number of workers in `counts`. An explicit partition fits one number only: elsewhere `multilevel` stands in.
    pub fn of_workers(
        start: impl Fn(&Options) -> Result<Box<dyn Simulation>> + Send + 'static,
        graph: &Graph,
        options: &Options,
        slow: Option<Straggler>,
        counts: &[usize],
    ) -> Self {
        let with = |&workers: &usize| {
            let partition = match &options.partition {
                Partition::Explicit(_) if workers != options.workers => Partition::Multilevel,
                own => own.clone(),
            };
            options.on_workers(workers, partition)
        };
        Self { has_baseline: true, ..Self::new(Box::new(start), graph, counts.iter().map(with).collect(), slow) }
    }

    fn new(start: StartRun, graph: &Graph, waiting: VecDeque<Options>, slow: Option<Straggler>) -> Self {
        Self { start, graph: graph.clone(), slow, has_baseline: false, waiting, work: None, trials: Vec::new() }
    }

    /// Those that are finished.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// Does a piece of partitioning, or one superstep. Returns whether there is more to do. An error ends the job.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(options) = self.waiting.pop_front() else { return Ok(false) };
        let work = self.work.take();
        self.work = self.next(work, &options).inspect_err(|_| self.waiting.clear())?;
        if self.work.is_some() {
            self.waiting.push_front(options);
        }
        Ok(!self.waiting.is_empty())
    }

    fn next(&mut self, work: Option<TrialState>, options: &Options) -> Result<Option<TrialState>> {
        let Options { workers, ref partition, .. } = *options;
        Ok(Some(match work {
            None => TrialState::Placing(Partitioner::new(&self.graph, workers, partition)?),
            Some(TrialState::Placing(mut partitioner)) => {
                if partitioner.advance() {
                    return Ok(Some(TrialState::Placing(partitioner)));
                }
                let worker_of = partitioner.finish();
                let quality = Quality::of(&self.graph, workers, &worker_of)?;
                let run = (self.start)(&options.on_workers(workers, Partition::Explicit(worker_of)))?;
                run.setup().require_barriers("it has no cost to compare")?;
                TrialState::Running(
                    run,
                    Trial { workers, partition: partition.name().into(), quality, sums: CostSums::default() },
                )
            }
            Some(TrialState::Running(mut run, mut trial)) => {
                let Some(step) = run.step()? else {
                    if run.status() != Some(Status::Halted) {
                        let took = counted(run.supersteps(), "superstep");
                        return Err(Error::input(format!("the run is cut off after {took}, so it has no total cost")));
                    }
                    self.trials.push(trial);
                    return Ok(None);
                };
                trial.sums.add(&step, self.slow.filter(|_| !(self.has_baseline && workers == 1)));
                TrialState::Running(run, trial)
            }
        }))
    }
}
