//! Builds a graph from columns, which are Arrow's buffers or Python's lists.

use std::mem::take;

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyDict;
use superstep_base::{Error, Result, Value};
use superstep_formats::{WEIGHT_NAMES, are_unix_times, heads_times};
use superstep_graph::{AttributeType, Attributes};

use crate::error::Fallible;
use crate::value::from_python;

#[pyclass(frozen, module = "superstep._engine")]
pub struct Graph(pub superstep_graph::Graph);

#[pyclass(module = "superstep._engine")]
pub struct GraphBuilder(superstep_graph::GraphBuilder);

/// The offsets and the data of an Arrow `large_string` array without nulls.
#[derive(FromPyObject)]
pub struct Texts(PyBackedBytes, PyBackedBytes);

#[derive(FromPyObject)]
pub enum NameColumn {
    /// The data of an Arrow `int64` array.
    Ints(PyBackedBytes),
    Texts(Texts),
    List(Vec<PyBackedStr>),
}

fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = [u8; 8]> + Clone {
    bytes.as_chunks().0.iter().copied()
}

impl Texts {
    fn iter(&self) -> Result<impl Iterator<Item = &str>> {
        let text = str::from_utf8(&self.1).map_err(|_| Error::input("a column of text is not UTF-8"))?;
        let offsets = words(&self.0).map(|word| i64::from_ne_bytes(word) as usize);
        Ok(offsets.clone().zip(offsets.skip(1)).map(|(start, end)| text.get(start..end).unwrap_or_default()))
    }
}

impl NameColumn {
    fn numbers(&self, builder: &mut superstep_graph::GraphBuilder) -> Result<Vec<u32>> {
        match self {
            Self::Ints(bytes) => words(bytes).map(|word| builder.integer(i64::from_ne_bytes(word))).collect(),
            Self::Texts(texts) => texts.iter()?.map(|name| builder.number(name)).collect(),
            Self::List(names) => names.iter().map(|name| builder.number(name)).collect(),
        }
    }
}

/// Sets a row for each dict, and calls `also` with each of its values.
fn set_rows(
    data: &mut Attributes,
    rows: impl Iterator<Item = u32>,
    dicts: &[Bound<'_, PyDict>],
    plain: &Bound<'_, PyAny>,
    mut also: impl FnMut(u32, &str, Value),
) -> Fallible<()> {
    for (row, dict) in rows.zip(dicts) {
        for (key, value) in dict {
            let (name, value) = (key.str()?, from_python(&value, plain)?);
            data.set_value(name.to_str()?, row, &value);
            also(row, name.to_str()?, value);
        }
    }
    Ok(Attributes::COLUMNS.check(if data.is_past_limit() { u64::MAX } else { 0 })?)
}

#[pymethods]
impl GraphBuilder {
    /// `size` is about the number of names that are to come.
    #[new]
    fn new(size: usize, text_ids: bool) -> Self {
        let mut builder = superstep_graph::GraphBuilder::for_file(8 * size);
        builder.text_ids = text_ids;
        Self(builder)
    }

    /// The attributes `value` and `label` are also a vertex's first value and its label.
    fn vertices(&mut self, names: NameColumn, data: Vec<Bound<'_, PyDict>>, plain: Bound<'_, PyAny>) -> Fallible<()> {
        let (numbers, mut special) = (names.numbers(&mut self.0)?, Vec::new());
        set_rows(&mut self.0.vertex_data, numbers.into_iter(), &data, &plain, |number, name, value| {
            let is_label = name.eq_ignore_ascii_case("label");
            special.extend((is_label || name.eq_ignore_ascii_case("value")).then_some((number, is_label, value)));
        })?;
        for (number, is_label, value) in special.into_iter().filter(|(.., value)| *value != Value::None) {
            if is_label { self.0.set_label(number, &value.to_string()) } else { self.0.set_first_value(number, value) }
        }
        Ok(())
    }

    /// `weights` is the data of a `float64` array.
    fn edges(&mut self, py: Python<'_>, ends: [NameColumn; 2], weights: Option<PyBackedBytes>) -> Fallible<()> {
        let builder = &mut self.0;
        Ok(py.detach(|| {
            let (sources, targets) = (ends[0].numbers(builder)?, ends[1].numbers(builder)?);
            let mut weights = words(weights.as_deref().unwrap_or_default()).map(f64::from_ne_bytes);
            builder.reserve_edges(sources.len());
            sources.into_iter().zip(targets).try_for_each(|(a, b)| builder.edge_by_number([a, b], weights.next()))
        })?)
    }

    fn edge_rows(&mut self, data: Vec<Bound<'_, PyDict>>, plain: Bound<'_, PyAny>) -> Fallible<()> {
        set_rows(&mut self.0.edge_data, 0.., &data, &plain, |_, _, _| {})
    }

    /// The cells are typed when a program first reads one, as those of a file are.
    fn edge_column(&mut self, name: &str, kind: &str, cells: Texts) -> Fallible<()> {
        let kind = match kind {
            "integer" => AttributeType::Number,
            "float" => AttributeType::Float,
            "boolean" => AttributeType::Boolean,
            _ => AttributeType::Text,
        };
        let Some(column) = self.0.edge_data.column(name) else { return Ok(Attributes::COLUMNS.check(u64::MAX)?) };
        cells.iter()?.zip(0..).for_each(|(cell, row)| self.0.edge_data.set(column, row, cell, kind));
        Ok(())
    }

    fn build(&mut self, py: Python<'_>, directed: bool, simple: bool) -> Graph {
        let mut builder = take(&mut self.0);
        py.detach(|| {
            if simple {
                builder.simplify(directed);
            }
            Graph(builder.build(directed))
        })
    }
}

#[pyfunction]
pub fn weight_names() -> [&'static str; 5] {
    WEIGHT_NAMES
}

/// Whether a column with this heading and this range holds points in time, which are no weights.
#[pyfunction]
pub fn is_time(heading: &str, range: [f64; 2]) -> bool {
    heads_times(heading) || are_unix_times(range)
}
