//! The part of a sharded run that belongs to no vertex: the master, and the aggregates.

use superstep_base::{Result, Value};
use superstep_graph::GraphBuilder;
use superstep_model::{LogLine, Options};

use super::{Globals, partials, shared};
use crate::driver::Shared;
use crate::{Aggregator, Master, Program, Rules, ValueProgram};

pub struct Coordinator<P>(Shared<P>);

pub struct MasterOutcome {
    pub aggregates: Vec<Value>,
    /// Whether the vertices are to run: the master has not halted the run, or `idle` has woken them.
    pub goes_on: bool,
}

impl<P: ValueProgram> Coordinator<P> {
    pub fn new(program: P, options: &Options) -> Result<Self> {
        shared(program, &GraphBuilder::new().directed(), options).map(Self)
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    pub fn first_aggregates(&self) -> Vec<Value> {
        self.rules().aggregators.iter().map(Aggregator::start).collect()
    }

    /// Calls `master` before the superstep of `globals`, or else `idle`.
    pub fn call_master(&self, globals: &Globals, is_idle: bool, log: &mut Vec<LogLine>) -> Result<MasterOutcome> {
        let mut aggregates = globals.aggregates.clone();
        let master = Master::new(&globals.context(&self.0, None), &mut aggregates, log);
        let mut master = if is_idle { master.when_idle() } else { master };
        let call = if is_idle { Program::idle } else { Program::master };
        // A failure of `idle` belongs to the superstep whose barrier called it.
        let superstep = globals.superstep.saturating_sub(is_idle.into());
        call(&self.0.program, &mut master).map_err(|error| error.in_superstep(superstep))?;
        let goes_on = !master.halted && master.woke != Some(false);
        Ok(MasterOutcome { aggregates, goes_on })
    }

    /// The aggregates after the superstep of `globals`. `partials` are in the order of the shards.
    pub fn fold(&self, globals: &Globals, partials: &[&[u8]]) -> Result<Vec<Value>> {
        let mut aggregates = globals.aggregates.clone();
        let folded = partials::fold::<P>(&self.rules().aggregators, &mut aggregates, partials);
        folded.map(|()| aggregates).map_err(|error| error.in_superstep(globals.superstep))
    }
}
