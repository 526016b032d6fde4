//! The master's view of a run.

use superstep_base::{Result, Value};
use superstep_model::LogLine;

use crate::{Aggregator, aggregates};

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
}

impl<'a> Master<'a> {
    pub(crate) fn new(
        superstep: u32,
        num_vertices: usize,
        aggregators: &'a [Aggregator],
        aggregates: &'a mut [Value],
        log: &'a mut Vec<LogLine>,
    ) -> Self {
        Self { superstep, num_vertices, aggregators, aggregates, log, set: Vec::new(), halted: false }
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

    /// Adds a line to this superstep's log.
    pub fn print(&mut self, text: impl Into<String>) {
        self.log.push(LogLine::new(self.superstep, None, text.into()));
    }
}
