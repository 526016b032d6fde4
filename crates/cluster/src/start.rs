//! How an experiment starts its runs, without knowing the program.

use superstep_base::Result;
use superstep_engine::Simulation;
use superstep_model::Options;

/// Starts one program on one graph, with any options.
pub(crate) type StartRun = Box<dyn Fn(&Options) -> Result<Box<dyn Simulation>> + Send>;
