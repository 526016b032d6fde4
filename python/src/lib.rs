//! `superstep._engine`: what the Python package calls. `_engine.pyi` has the same surface for the type checker.

mod error;
mod graph;
mod program;
mod run;
mod spark;
mod value;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _engine {
    #[pymodule_export]
    use crate::graph::{Graph, GraphBuilder, is_time, weight_names};
    #[pymodule_export]
    use crate::program::{Source, catalogue};
    #[pymodule_export]
    use crate::run::{FinishedRun, LoadedRun, answer, command, load, write_file};
    #[pymodule_export]
    use crate::spark::Pregel;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
