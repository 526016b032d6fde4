//! The master's view of a run.

use superstep_base::{Error, Random, Result, Value};
use superstep_model::LogLine;

use crate::{Aggregator, Context, aggregates};

/// What [`Program::master`](crate::Program::master) can see and do, before the vertices of a superstep run.
pub struct Master<'a> {
    pub(crate) superstep: u32,
    pub(crate) num_vertices: usize,
    pub(crate) aggregators: &'a [Aggregator],
    pub(crate) aggregates: &'a mut [Value],
    pub(crate) log: &'a mut Vec<LogLine>,
    /// The aggregators that it set.
    pub(crate) set: Vec<usize>,
    pub(crate) halted: bool,
    /// `None` unless the run is idle.
    pub(crate) woke: Option<bool>,
    random: Random,
}

impl<'a> Master<'a> {
    /// Before the step of `context`, whose own aggregates are not used.
    pub(crate) fn new(context: &Context<'a>, aggregates: &'a mut [Value], log: &'a mut Vec<LogLine>) -> Self {
        let &Context { step: superstep, num_vertices, aggregators, seed, .. } = context;
        // No superstep has this number, so the master's draws are not those of any vertex.
        let random = Random::new(seed).keyed(u64::MAX - 1).keyed(superstep.into());
        Self {
            superstep,
            num_vertices,
            aggregators,
            aggregates,
            log,
            set: Vec::new(),
            halted: false,
            woke: None,
            random,
        }
    }

    /// For `idle`.
    pub(crate) fn when_idle(self) -> Self {
        Self { woke: Some(false), random: self.random.keyed(0), ..self }
    }

    pub fn superstep(&self) -> u32 {
        self.superstep
    }

    pub fn num_vertices(&self) -> usize {
        self.num_vertices
    }

    /// What the aggregator came to in the last superstep.
    pub fn aggregated(&self, name: &str) -> Result<&Value> {
        Ok(&self.aggregates[aggregates::find(self.aggregators, name)?])
    }

    /// Replaces what vertices see in this superstep, and what a persistent aggregator goes on from.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let index = aggregates::find(self.aggregators, name)?;
        self.aggregates[index] = value.into();
        if !self.set.contains(&index) {
            self.set.push(index);
        }
        Ok(())
    }

    /// Ends the run. No vertex runs, and this superstep is not counted.
    pub fn halt(&mut self) {
        self.halted = true;
    }

    /// Makes every vertex active again, so that the run goes on. Only `idle` can do this.
    pub fn wake(&mut self) -> Result<()> {
        let hint = "Call it in `def idle(master):`, which runs when every vertex has halted and no mail waits.";
        let refusal = || Error::fail("only idle can wake the vertices").hint(hint.to_owned());
        self.woke.as_mut().map(|woke| *woke = true).ok_or_else(refusal)
    }

    /// In [0, 1). Decided by the run's seed, the superstep and the number of earlier draws in this call.
    pub fn random(&mut self) -> f64 {
        self.random.unit()
    }

    /// Adds a line to this superstep's log.
    pub fn print(&mut self, text: impl Into<String>) {
        self.log.push(LogLine::new(self.superstep, None, text.into()));
    }
}
