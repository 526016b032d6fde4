//! The engine's errors as the package's exceptions.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use superstep_base::Error;

/// An error on its way to Python.
pub enum Failure {
    Engine(Error),
    Python(PyErr),
}

pub type Fallible<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Engine(error) => {
                Python::attach(|py| exception(py, &error).map_or_else(|other| other, Self::from_value))
            }
            Failure::Python(error) => error,
        }
    }
}

pub fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let (fault, place) = (error.fault(), PyDict::new(py));
    place.set_item("file", &fault.file)?;
    place.set_item("line", fault.line)?;
    place.set_item("superstep", fault.superstep)?;
    place.set_item("vertex", &fault.vertex)?;
    let make = py.import("superstep._errors")?.getattr("from_engine")?;
    make.call1((error.to_string(), fault.while_running, place))
}
