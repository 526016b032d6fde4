//! One run, taken in pieces.

use superstep_base::{Error, Result, Value};
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::{Model, Options};
use superstep_programs::Source;

/// A piece ends once it has done this many updates, gathers and signals.
const PIECE: u64 = 1500;

pub(super) struct PiecewiseRun {
    pub run: Box<dyn Simulation>,
    pub updates: u64,
}

impl PiecewiseRun {
    /// Its costs are not used, so it runs on one worker and needs no partition.
    pub fn start(source: &Source, graph: &Graph, options: &Options) -> Result<Self> {
        let options = options.on_one_worker();
        Ok(Self { run: source.start(graph, &options)?, updates: 0 })
    }

    /// Does a piece, and shows `look` each state on the way. Returns whether the run goes on.
    pub fn advance(&mut self, mut look: impl FnMut(&Self)) -> Result<bool> {
        let mut work = 0;
        while work < PIECE
            && let Some(step) = self.run.step()?
        {
            (self.updates, work) = (self.updates + step.ran, work + 1 + step.ran + step.sent);
            look(self);
        }
        Ok(self.run.status().is_none())
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.run.setup().slots()).map(|slot| self.run.result(slot))
    }
}

pub(super) fn finite(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.is_finite())
}

pub(super) fn require_gas(source: &Source) -> Result<()> {
    let hint = "Try one of the gas- programs in the catalogue.".to_owned();
    let refusal = || Error::input("only a Gather-Apply-Scatter program can run under async").hint(hint);
    (source.outline().model == Model::Gas).then_some(()).ok_or_else(refusal)
}
