//! Time travel: checkpoints under a byte budget, and replay between them. A run is deterministic, so this is exact.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use superstep_base::{Error, Result};
use superstep_engine::{Record, Simulation, Traffic};
use superstep_model::{LogLine, Model, Status, Step, StepLog};

/// A barrier counts as this many calls or messages.
const BARRIER_WORK: usize = 64;
/// The turn of a processor counts as this many calls.
const PROCESSOR_WORK: u64 = 2048;
/// Without this, a small graph would have a checkpoint after every update.
const LEAST_ASYNC_WORK: usize = 256;

/// A run, and the means to see any barrier of it again.
///
/// *State `s`* is the state at the start of superstep `s`. A run of `n` supersteps has the states `0..=n`.
/// Under `async`, each update stands for a superstep.
pub struct History {
    /// The furthest state reached. After a failure it is half a superstep further, and is not used.
    head: Box<dyn Simulation>,
    step_log: StepLog,
    end: Option<Result<Status>>,
    checkpoints: BTreeMap<u32, (Box<dyn Simulation>, usize)>,
    checkpoint_bytes: usize,
    budget: usize,
    /// Checkpoints are this many times as far apart as at first.
    spacing_factor: usize,
    work_since_checkpoint: usize,
    /// The state that was replayed last. It is kept because the one after it is usually wanted next.
    cursor: Option<Box<dyn Simulation>>,
    foreseen: Option<Error>,
    failed_replays: usize,
}

/// One superstep, run again and watched.
pub struct ReplayedStep {
    pub before: Box<dyn Simulation>,
    pub after: Box<dyn Simulation>,
    pub record: Record,
    /// `None` if the master halted the run instead. After an error, `after` is the same as `before`.
    pub step: Result<Option<Step>>,
}

impl History {
    /// `start` stands before superstep 0. Its checkpoint is kept whatever the `budget`, which is in bytes.
    pub fn new(start: Box<dyn Simulation>, budget: usize) -> Self {
        let (checkpoints, end) = (BTreeMap::from([(0, (start.fork(), start.bytes()))]), start.status().map(Ok));
        Self {
            checkpoint_bytes: checkpoints[&0].1,
            head: start,
            step_log: StepLog::default(),
            end,
            checkpoints,
            budget,
            spacing_factor: 1,
            work_since_checkpoint: 0,
            cursor: None,
            foreseen: None,
            failed_replays: 0,
        }
    }

    pub fn step_log(&self) -> &StepLog {
        &self.step_log
    }

    /// The number of supersteps that have been completed.
    pub fn supersteps(&self) -> u32 {
        (self.step_log.steps.len() + self.step_log.updated.len()) as u32
    }

    /// `None` while the run can go further.
    pub fn end(&self) -> Option<&Result<Status>> {
        self.end.as_ref()
    }

    pub fn start(&self) -> &dyn Simulation {
        &*self.checkpoints[&0].0
    }

    /// The last state, with all that a master who halted the run had set.
    pub fn last(&mut self) -> Box<dyn Simulation> {
        if matches!(self.end, Some(Err(_))) { self.state(self.supersteps()) } else { self.head.fork() }
    }

    /// What the latest superstep printed, even if it failed or the master halted it.
    pub fn last_log(&self) -> &[LogLine] {
        self.head.log()
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoint_bytes
    }

    /// The share of the budget that checkpoints leave to the debugger's own records.
    pub fn spare_bytes(&self) -> usize {
        self.budget / 8
    }

    /// The latest checkpoint that is not after state `superstep`.
    pub fn checkpoint(&self, superstep: u32) -> &dyn Simulation {
        &*self.checkpoints.range(..=superstep).next_back().expect("state 0 is always kept").1.0
    }

    /// Ends the run with `error` when it comes to the error's superstep, without running that.
    /// This is for a failure that takes the whole process with it.
    pub fn foresee(&mut self, error: Error) {
        self.foreseen = Some(error);
    }

    /// The failure that forbids running `superstep`.
    pub fn foreseen(&self, superstep: u32) -> Option<&Error> {
        self.foreseen.as_ref().filter(|error| error.fault().superstep == Some(superstep))
    }

    /// Runs one more superstep, unless the run has ended. Returns whether it can go further.
    pub fn extend(&mut self) -> bool {
        if self.end.is_none() {
            self.end = self.foreseen(self.supersteps()).cloned().map(Err);
        }
        if self.end.is_none() {
            let step = self.step_head();
            self.end = step.clone().map(|_| self.head.status()).transpose();
            if let Ok(Some(work)) = step {
                self.work_since_checkpoint +=
                    work as usize + if self.head.setup().asynchronous { 0 } else { BARRIER_WORK };
                self.consider_checkpoint();
            }
        }
        self.end.is_none()
    }

    /// Runs one step and notes it. Gives its calls and messages together, if there was one to run.
    fn step_head(&mut self) -> Result<Option<u64>> {
        let updated = if self.head.setup().asynchronous { self.head.due().pop() } else { None };
        let Some(step) = self.head.step()? else { return Ok(None) };
        let per_call = if self.head.setup().model == Model::Processors { PROCESSOR_WORK } else { 1 };
        let work = step.ran * per_call + step.sent;
        if let Some(slot) = updated {
            self.step_log.updated.push(slot);
        } else {
            self.step_log.steps.push(step);
            self.step_log.aggregates.push(self.head.aggregates().to_vec());
        }
        Ok(Some(work))
    }

    /// Spacing by work, not by supersteps, keeps the copying a small share of any run, and each replay equally short.
    fn consider_checkpoint(&mut self) {
        let latest_bytes = self.checkpoints.last_key_value().map_or(0, |(_, (_, bytes))| *bytes);
        let least = if self.head.setup().asynchronous { LEAST_ASYNC_WORK } else { 0 };
        if self.work_since_checkpoint < (latest_bytes / 32).max(least).saturating_mul(self.spacing_factor) {
            return;
        }
        self.work_since_checkpoint = 0;
        let bytes = self.head.bytes();
        self.checkpoints.insert(self.supersteps(), (self.head.fork(), bytes));
        self.checkpoint_bytes += bytes;
        while self.checkpoints.len() > 1 && self.checkpoint_bytes > self.budget - self.spare_bytes() {
            let mut keep = [true, false].into_iter().cycle();
            self.checkpoints.retain(|_, _| keep.next() == Some(true));
            self.checkpoint_bytes = self.checkpoints.values().map(|(_, bytes)| bytes).sum();
            self.spacing_factor = self.spacing_factor.saturating_mul(2);
        }
    }

    /// State `superstep`, if it takes no replay.
    fn without_replay(&self, superstep: u32) -> Option<&dyn Simulation> {
        let head = self.end.is_none().then_some(&*self.head);
        let states = [Some(self.checkpoint(superstep)), head, self.cursor.as_deref()];
        states.into_iter().flatten().find(|state| state.supersteps() == superstep)
    }

    /// Replays at most one superstep on the way to state `superstep`. Returns whether more are needed.
    pub fn approach(&mut self, superstep: u32) -> bool {
        let wanted = superstep.min(self.supersteps());
        if self.without_replay(wanted).is_some() {
            return false;
        }
        let from = self.checkpoint(wanted).supersteps();
        let usable = self.cursor.take().filter(|cursor| (from..=wanted).contains(&cursor.supersteps()));
        let mut cursor = usable.unwrap_or_else(|| self.checkpoint(wanted).fork());
        let replayed = cursor.supersteps();
        match cursor.step() {
            Ok(step) => step.is_some() && self.cursor.insert(cursor).supersteps() < wanted,
            Err(error) => {
                self.end_in_replay(replayed, error);
                true
            }
        }
    }

    /// A superstep that has run before can still meet a limit on memory when it is replayed. Nothing after it can be
    /// shown then, so the run ends there.
    fn end_in_replay(&mut self, superstep: u32, error: Error) {
        let StepLog { steps, aggregates, updated } = &mut self.step_log;
        steps.truncate(superstep as usize);
        aggregates.truncate(superstep as usize);
        updated.truncate(superstep as usize);
        self.checkpoints.retain(|&state, _| state <= superstep);
        self.checkpoint_bytes = self.checkpoints.values().map(|(_, bytes)| bytes).sum();
        (self.head, self.cursor) = (self.start().fork(), None);
        (self.end, self.foreseen) = (Some(Err(error.clone())), Some(error));
        self.failed_replays += 1;
    }

    /// How often a failed replay has shortened the run. Whatever was read from it before is then out of date.
    pub fn failed_replays(&self) -> usize {
        self.failed_replays
    }

    /// Calls `visit` with the states of `range`, as far as the run has got, in order.
    pub fn visit(&mut self, range: RangeInclusive<u32>, mut visit: impl FnMut(&dyn Simulation)) {
        for wanted in range {
            while wanted <= self.supersteps() && self.approach(wanted) {}
            let Some(state) = self.without_replay(wanted) else { return };
            visit(state);
        }
    }

    /// Calls `work` with state `superstep`, or with the last state if the run has not got so far.
    pub fn with_state<R>(&mut self, superstep: u32, work: impl FnOnce(&dyn Simulation) -> R) -> R {
        while self.approach(superstep) {}
        work(self.without_replay(superstep.min(self.supersteps())).expect("the state has just been replayed"))
    }

    /// A copy of that state.
    pub fn state(&mut self, superstep: u32) -> Box<dyn Simulation> {
        self.with_state(superstep, |state| state.fork())
    }

    /// Runs `superstep` again, keeping what it sent and printed, and its traffic.
    pub fn watch(&mut self, superstep: u32) -> ReplayedStep {
        let before = self.state(superstep);
        let (mut after, mut record) =
            (before.fork(), Record { traffic: Some(Traffic::default()), ..Record::default() });
        let step = after.recorded_step(&mut record);
        if let Err(error) = &step {
            (after, record) = (before.fork(), Record::default());
            if before.supersteps() < self.supersteps() {
                self.end_in_replay(before.supersteps(), error.clone());
            }
        }
        ReplayedStep { before, after, record, step }
    }
}
