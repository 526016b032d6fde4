//! One run for its cost alone, a piece at a time.

use superstep_answers::{CostSums, Trial, Unfinished};
use superstep_base::{Error, Result};
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::{Options, Status, Straggler};
use superstep_partition::{Partition, Partitioner, Quality};
use superstep_programs::Source;

/// What decides a run's cost, beside the graph and the prices.
pub(crate) struct TrialPlan {
    pub source: Source,
    pub options: Options,
    pub slow: Option<Straggler>,
}

#[derive(Default)]
pub(crate) enum TrialState {
    #[default]
    Waiting,
    Placing(Box<Partitioner>),
    Running(Box<dyn Simulation>, Trial),
    Done(Result<Trial, Unfinished>),
}

impl TrialState {
    /// Does a piece of partitioning, or one superstep. Only bad input is an error.
    pub fn advance(self, TrialPlan { source, options, slow }: &TrialPlan, graph: &Graph) -> Result<Self> {
        let Options { workers, ref partition, .. } = *options;
        let failed = |error: Error| match error.fault().while_running {
            true => Ok(Self::Done(Err(Unfinished::Failed(error)))),
            false => Err(error),
        };
        Ok(match self {
            Self::Waiting => Self::Placing(Box::new(Partitioner::new(graph, workers, partition, options.balance)?)),
            Self::Placing(mut partitioner) => {
                if partitioner.advance() {
                    return Ok(Self::Placing(partitioner));
                }
                let worker_of = partitioner.finish();
                let quality = Quality::of(graph, workers, &worker_of)?;
                let run = match source.start(graph, &options.on_workers(workers, Partition::Explicit(worker_of))) {
                    Ok(run) => run,
                    Err(error) => return failed(error),
                };
                run.setup().require_barriers("it has no cost to compare")?;
                Self::Running(run, Trial { partition: partition.name().into(), quality, sums: CostSums::default() })
            }
            Self::Running(mut run, mut trial) => match run.step() {
                Ok(Some(step)) => {
                    trial.sums.add(&step, *slow);
                    Self::Running(run, trial)
                }
                Ok(None) if run.status() == Some(Status::Halted) => Self::Done(Ok(trial)),
                Ok(None) => Self::Done(Err(Unfinished::CutOff(run.supersteps()))),
                Err(error) => Self::Done(Err(Unfinished::Failed(error))),
            },
            done @ Self::Done(_) => done,
        })
    }
}
