//! The public face of a run of a compiled Pregel program.

use superstep_base::{Result, Value};
use superstep_graph::{Graph, Id};
use superstep_model::{LogLine, Options, Status, Step};

use crate::driver::Driver;
use crate::{Program, Tuning};

/// A program running on a graph, stopped at a barrier. A clone is a checkpoint.
pub struct Run<P: Program>(Driver<P>);

impl<P: Program> Clone for Run<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P: Program> Run<P> {
    /// Gives every vertex its first value, and stops before superstep 0.
    pub fn new(program: P, graph: &Graph, options: &Options) -> Result<Self> {
        Driver::new(program, graph, options, Tuning::default()).map(Self)
    }

    /// Runs one superstep and its barrier. `None` once the run has ended.
    ///
    /// After an error the values are those of half a superstep, and every later call gives the same error.
    pub fn step(&mut self) -> Result<Option<Step>> {
        self.0.run_superstep(None)
    }

    /// Runs to the end, and returns the counts of the supersteps that took.
    pub fn finish(&mut self) -> Result<Vec<Step>> {
        std::iter::from_fn(|| self.step().transpose()).collect()
    }

    /// How the run ended. `None` while it goes on, and after an error.
    pub fn status(&self) -> Option<Status> {
        self.0.ending()
    }

    /// The number of supersteps that have run.
    pub fn supersteps(&self) -> u32 {
        self.0.superstep
    }

    /// Each vertex that exists and its value, in vertex order.
    pub fn values(&self) -> impl Iterator<Item = (Id, &P::Value)> {
        self.0.typed_values()
    }

    /// Each aggregator's name and latest value.
    pub fn aggregates(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.shared.setup.aggregators.iter().map(String::as_str).zip(&self.0.aggregates)
    }

    /// What the latest superstep printed.
    pub fn log(&self) -> &[LogLine] {
        &self.0.log
    }
}
