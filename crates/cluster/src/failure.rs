//! Runs with checkpoints, in which workers die by plan and are brought back.

use superstep_answers::{CheckpointSize, FailureLog, Recovery};
use superstep_base::{Error, Result};
use superstep_engine::{Checkpoint, Phased, Simulation, usual_schedule};
use superstep_model::{Failure, FailurePlan, LogLine, RecoveryMode, Step};

#[derive(Clone, Copy, PartialEq)]
enum RunPhase {
    Barrier,
    /// After a compute phase.
    Computed,
    Recovering,
    End,
}

/// A run that follows a [`FailurePlan`].
pub struct FailureRun {
    cluster: Box<dyn Phased>,
    plan: FailurePlan,
    checkpoint: Checkpoint,
    failure_log: FailureLog,
    phase: RunPhase,
}

impl FailureRun {
    /// `start` stands before superstep 0.
    pub fn new(start: &dyn Simulation, plan: &FailurePlan) -> Result<Self> {
        start
            .setup()
            .require_barriers("there is no moment at which all workers can take a checkpoint, or go back to one")?;
        plan.check(start.setup().options.workers)?;
        if start.supersteps() > 0 {
            return Err(Error::input("a run with failures starts before superstep 0"));
        }
        let mut pending = plan.failures.clone();
        pending.sort_by_key(|failure| failure.superstep);
        Ok(Self {
            cluster: start.phased(),
            plan: plan.clone(),
            checkpoint: Checkpoint::default(),
            failure_log: FailureLog { pending, ..FailureLog::default() },
            phase: if start.status().is_some() { RunPhase::End } else { RunPhase::Barrier },
        })
    }

    /// During a recovery, this lacks the lost worker's vertices or stands at an earlier barrier.
    pub fn run(&self) -> &dyn Simulation {
        self.cluster.run()
    }

    pub fn failure_log(&self) -> &FailureLog {
        &self.failure_log
    }

    /// Whether the run has ended, or has failed as a program.
    pub fn is_done(&self) -> bool {
        self.phase == RunPhase::End
    }

    /// What the superstep printed, if [`FailureRun::advance`] has just ended one. Repeats print nothing.
    pub fn log(&self) -> &[LogLine] {
        if matches!(self.phase, RunPhase::Barrier | RunPhase::End) { self.run().log() } else { &[] }
    }

    /// Does one superstep at most. Gives its counts if that passes a barrier for the first time.
    pub fn advance(&mut self) -> Result<Option<Step>> {
        let step = match self.phase {
            RunPhase::Barrier => self.begin_superstep(),
            RunPhase::Computed => self.fail_or_pass_barrier(),
            RunPhase::Recovering => self.repeat().map(|()| None),
            RunPhase::End => Ok(None),
        };
        if step.is_err() || self.run().status().is_some() {
            self.phase = RunPhase::End;
        }
        step
    }

    fn begin_superstep(&mut self) -> Result<Option<Step>> {
        let superstep = self.run().supersteps();
        let checkpoint = self.plan.checkpoint_before(superstep);
        if checkpoint == superstep {
            self.checkpoint = self.cluster.checkpoint()?;
            let Checkpoint { master, workers, .. } = &self.checkpoint;
            let (master, workers) =
                (master.len() as u64, (0..workers.len()).map(|worker| self.checkpoint.bytes_of(worker)).collect());
            self.failure_log.checkpoints.push(CheckpointSize { superstep, master, workers });
        }
        // Real workers would always log. The plan tells which logs will never be read.
        let next = self.failure_log.pending.first().map(|failure| failure.superstep);
        let logs = self.plan.recovery == RecoveryMode::Confined
            && next.is_some_and(|next| self.plan.checkpoint_before(next) == checkpoint);
        if !logs && next != Some(superstep) {
            return self.cluster.step();
        }
        if self.cluster.compute(usual_schedule())?.is_some() {
            self.phase = RunPhase::Computed;
            if logs {
                self.cluster.log_mail();
            }
        }
        Ok(None)
    }

    fn fail_or_pass_barrier(&mut self) -> Result<Option<Step>> {
        if self.failure_log.pending.first().is_none_or(|failure| failure.superstep != self.run().supersteps()) {
            self.phase = RunPhase::Barrier;
            return self.cluster.barrier(None).map(|(step, _)| Some(step));
        }
        let (Failure { worker, superstep }, saved) = (self.failure_log.pending.remove(0), &self.checkpoint);
        let lost = self.cluster.kill(worker as u16);
        let restored = match self.plan.recovery {
            RecoveryMode::Full => self
                .cluster
                .roll_back(saved)
                .map(|()| (0..saved.workers.len()).map(|worker| saved.bytes_of(worker)).sum()),
            RecoveryMode::Confined => {
                self.cluster.restore(saved, worker as u16).map(|()| saved.bytes_of(worker as usize))
            }
        }?;
        let (checkpoint, repeated) = (saved.superstep, Vec::new());
        self.failure_log.recoveries.push(Recovery { worker, superstep, checkpoint, lost, restored, repeated });
        self.phase = RunPhase::Recovering;
        Ok(None)
    }

    fn repeat(&mut self) -> Result<()> {
        let Some(recovery) = self.failure_log.recoveries.last_mut() else { return Ok(()) };
        let is_last = recovery.checkpoint + recovery.repeated.len() as u32 == recovery.superstep;
        recovery.repeated.extend(match self.plan.recovery {
            RecoveryMode::Full if is_last => self.cluster.compute(usual_schedule())?,
            RecoveryMode::Full => self.cluster.step()?,
            RecoveryMode::Confined => Some(self.cluster.replay()?),
        });
        if is_last {
            self.phase = RunPhase::Computed;
        }
        Ok(())
    }
}

#[test]
fn recovery_has_only_the_bytes_to_go_on() {
    use superstep_engine::{Tuning, start_pregel};
    use superstep_reference::{Action, Recipe};
    let graph = superstep_graph::Graph::built_in("ring:8").unwrap();
    let (actions, ids) = (vec![(Action::Broadcast, 1.0)], vec![graph.id(0)]);
    let recipe = Recipe {
        actions,
        combines: false,
        undirected: false,
        extended: false,
        missing: superstep_engine::Missing::Error,
        ids,
    };
    let start = start_pregel(recipe, &graph, &superstep_model::Options::default(), Tuning::default()).unwrap();
    for recovery in RecoveryMode::ALL {
        let plan = FailurePlan { checkpoint_every: Some(2), failures: vec!["1@3".parse().unwrap()], recovery };
        let until = |stop: &dyn Fn(&FailureRun) -> bool| {
            let mut faulty = FailureRun::new(&*start, &plan).unwrap();
            while !stop(&faulty) {
                faulty.advance().unwrap();
            }
            faulty
        };
        if recovery == RecoveryMode::Confined {
            assert_eq!(until(&|faulty| faulty.phase == RunPhase::Recovering).run().vertices(), [0, 2, 3, 4, 6, 7]);
        }
        let mut faulty = until(&|faulty| faulty.run().supersteps() == 3);
        faulty.checkpoint.workers[1].pop();
        let error = (0..9).find_map(|_| faulty.advance().err()).unwrap();
        assert!(error.to_string().contains("the checkpoint is damaged"), "{error}");
    }
}
