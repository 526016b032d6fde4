//! The command's work, called from Python.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use superstep_answers::{Cause, ChainLink};
use superstep_base::Result;
use superstep_command::{Given, Request};

use crate::error::Fallible;
use crate::graph::Graph;
use crate::value::Decoder;
use crate::work::watched;

#[pyclass(frozen, module = "superstep._engine")]
pub struct LoadedRun(Arc<superstep_command::LoadedRun>);

#[pyclass(frozen, module = "superstep._engine")]
pub struct FinishedRun(superstep_command::FinishedRun);

fn request(arguments: &[String], files: Vec<(String, String)>, graph: Option<PyRef<'_, Graph>>) -> Result<Request> {
    Request::parse(arguments, Given { files, graph: graph.map(|graph| graph.0.clone()) })
}

#[pyfunction]
pub fn load(
    arguments: Vec<String>,
    files: Vec<(String, String)>,
    graph: Option<PyRef<'_, Graph>>,
    watch: Bound<'_, PyAny>,
) -> Fallible<LoadedRun> {
    let request = request(&arguments, files, graph)?;
    Ok(LoadedRun(Arc::new(watched(&watch, |listener| request.load(listener))?)))
}

#[pyfunction]
pub fn answer(
    arguments: Vec<String>,
    files: Vec<(String, String)>,
    graph: Option<PyRef<'_, Graph>>,
    watch: Bound<'_, PyAny>,
) -> Fallible<(String, Option<String>)> {
    let request = request(&arguments, files, graph)?;
    watched(&watch, |listener| request.answer(listener))
}

/// The whole command, which ends the process soon after. `site` has the page's files by name.
#[pyfunction]
pub fn command(py: Python<'_>, arguments: Vec<OsString>, site: HashMap<String, PyBackedBytes>) -> u8 {
    let site: &'static HashMap<_, _> = Box::leak(Box::new(site));
    py.detach(|| superstep_command::main(arguments, Box::new(|name| site.get(name).map(|bytes| &**bytes))))
}

#[pyfunction]
pub fn write_file(path: PathBuf, text: &str) -> Fallible<()> {
    Ok(superstep_command::write_file(&path, text)?)
}

#[pymethods]
impl LoadedRun {
    #[getter]
    fn graph(&self) -> Graph {
        Graph(self.0.graph().clone())
    }

    fn run(&self, watch: Bound<'_, PyAny>) -> Fallible<FinishedRun> {
        let loaded = self.0.clone();
        watched(&watch, move |listener| loaded.run(listener)).map(FinishedRun)
    }

    /// The links, as dicts. Vertices are named by text.
    fn why<'py>(
        &self,
        vertex: String,
        superstep: Option<u32>,
        decoder: Decoder<'py>,
        watch: Bound<'py, PyAny>,
    ) -> Fallible<Vec<Bound<'py, PyDict>>> {
        let (py, loaded) = (watch.py(), self.0.clone());
        let chain = watched(&watch, move |listener| loaded.why(listener, &vertex, superstep))?;
        let cause = |Cause { kind, vertex, value, text, .. }: &Cause| {
            let dict = PyDict::new(py);
            dict.set_item("kind", kind.name())?;
            dict.set_item("vertex", vertex.as_ref().map(|vertex| &*vertex.name))?;
            dict.set_item("value", decoder.value(value)?)?;
            dict.set_item("text", text).map(|()| dict)
        };
        let link = |ChainLink { vertex, superstep, value, line, text, causes, .. }: &ChainLink| {
            let dict = PyDict::new(py);
            dict.set_item("vertex", &*vertex.name)?;
            dict.set_item("superstep", superstep.unwrap_or(0))?;
            dict.set_item("value", decoder.value(value)?)?;
            dict.set_item("line", line)?;
            dict.set_item("text", text)?;
            dict.set_item("causes", causes.iter().map(cause).collect::<PyResult<Vec<_>>>()?).map(|()| dict)
        };
        Ok(chain.links.iter().map(link).collect::<PyResult<_>>()?)
    }

    #[getter]
    fn has_text_ids(&self) -> bool {
        self.0.has_text_ids()
    }

    /// The scenario file, standing at this superstep with this vertex selected.
    fn scenario(&self, py: Python<'_>, superstep: Option<u32>, vertex: Option<String>) -> Fallible<String> {
        let mut saved = py.detach(|| self.0.scenario())?;
        (saved.superstep, saved.vertex) = (superstep, vertex);
        Ok(saved.write())
    }
}

#[pymethods]
impl FinishedRun {
    #[getter]
    fn json(&self) -> &str {
        &self.0.json
    }

    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.columns.clone()
    }

    /// The values, the aggregators and the parameters.
    fn results<'py>(&self, decoder: Decoder<'py>) -> PyResult<[Bound<'py, PyDict>; 3]> {
        let report = &self.0.report;
        Ok([decoder.by_id(&report.values)?, decoder.named(&report.aggregators)?, decoder.named(&report.params)?])
    }

    fn chart(&self) -> String {
        self.0.chart()
    }
}
