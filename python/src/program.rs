//! A program that has been seen to load.

use pyo3::prelude::*;
use superstep_catalogue::CATALOGUE;
use superstep_model::Model;

use crate::error::Fallible;
use crate::value::from_python;
use crate::work::on_one_thread;

#[pyclass(frozen, module = "superstep._engine")]
pub struct Source(pub superstep_programs::Source);

#[pymethods]
impl Source {
    #[new]
    fn new(py: Python<'_>, file: &str, text: &str) -> Fallible<Self> {
        Ok(Self(on_one_thread(py, || superstep_programs::Source::new(file, text))??))
    }

    /// A name of the catalogue, a `.py` file or a scenario.
    #[staticmethod]
    fn find(py: Python<'_>, name: &str) -> Fallible<Self> {
        Ok(Self(on_one_thread(py, || superstep_command::find_program(name))??))
    }

    #[getter]
    fn file(&self) -> &str {
        self.0.file()
    }

    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    #[getter]
    fn is_pregel(&self) -> bool {
        self.0.outline().model == Model::Pregel
    }

    /// The default of a parameter, as it would be typed.
    fn default_text(&self, name: &str) -> Option<String> {
        self.0.outline().params.iter().find(|(known, _)| known == name).map(|(_, value)| value.to_string())
    }

    fn param_text(&self, name: &str, value: Bound<'_, PyAny>, plain: Bound<'_, PyAny>) -> Fallible<String> {
        Ok(self.0.param_text(name, &from_python(&value, &plain)?))
    }
}

#[pyfunction]
pub fn catalogue() -> Vec<&'static str> {
    CATALOGUE.iter().map(|entry| entry.name).collect()
}
