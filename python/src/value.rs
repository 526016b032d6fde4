//! The engine's values as Python's own, and back.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};
use superstep_base::{Error, Value};
use superstep_graph::{Id, Limit};

use crate::error::Fallible;

type Object<'py> = Bound<'py, PyAny>;

/// `superstep._values.Decoder`: the objects that some texts stand for, and how a value gets its class.
#[derive(FromPyObject)]
pub struct Decoder<'py> {
    ids: Bound<'py, PyDict>,
    with_class: Object<'py>,
}

impl<'py> Decoder<'py> {
    fn text(&self, text: &str) -> PyResult<Object<'py>> {
        let text = PyString::new(self.ids.py(), text).into_any();
        Ok(if self.ids.is_empty() { text } else { self.ids.get_item(&text)?.unwrap_or(text) })
    }

    pub fn id(&self, id: &Id) -> PyResult<Object<'py>> {
        match id {
            Id::Int(int) => int.into_bound_py_any(self.ids.py()),
            Id::Text(text) => self.text(text),
        }
    }

    pub fn all(&self, values: &[Value]) -> PyResult<Vec<Object<'py>>> {
        values.iter().map(|value| self.value(value)).collect()
    }

    pub fn named(&self, pairs: &[(String, Value)]) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(self.ids.py());
        pairs.iter().try_for_each(|(name, value)| dict.set_item(name, self.value(value)?)).map(|()| dict)
    }

    pub fn by_id(&self, pairs: &[(Id, Value)]) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(self.ids.py());
        pairs.iter().try_for_each(|(id, value)| dict.set_item(self.id(id)?, self.value(value)?)).map(|()| dict)
    }

    pub fn value(&self, value: &Value) -> PyResult<Object<'py>> {
        let py = self.ids.py();
        match value {
            Value::Bool(flag) => flag.into_bound_py_any(py),
            Value::Int(int) => int.into_bound_py_any(py),
            Value::BigInt(digits) => {
                // `int(text)` refuses more than 4,300 digits.
                py.get_type::<PyInt>().call1((py.import("decimal")?.call_method1("Decimal", (&**digits,))?,))
            }
            Value::Float(float) => float.into_bound_py_any(py),
            Value::Text(text) => self.text(text),
            Value::List(items) => self.all(items)?.into_bound_py_any(py),
            Value::Tuple(items) => PyTuple::new(py, self.all(items)?).map(Bound::into_any),
            Value::Set(items) => PySet::new(py, self.all(items)?).map(Bound::into_any),
            Value::Dict(pairs) => {
                let dict = PyDict::new(py);
                pairs.iter().try_for_each(|(key, value)| dict.set_item(self.value(key)?, self.value(value)?))?;
                Ok(dict.into_any())
            }
            Value::Typed(typed) => {
                let fields = PyDict::new(py);
                typed.fields().try_for_each(|(name, value)| fields.set_item(name, self.value(value)?))?;
                let form = format!("{:?}", typed.form);
                self.with_class.call1((typed.class_name(), form, self.value(&typed.content)?, fields))
            }
            _ => Ok(py.None().into_bound(py)),
        }
    }
}

/// `plain` turns any other object into one of Python's basic types.
pub fn from_python(object: &Object<'_>, plain: &Object<'_>) -> Fallible<Value> {
    nested(object, plain, 1)
}

fn nested(object: &Object<'_>, plain: &Object<'_>, depth: u64) -> Fallible<Value> {
    Limit::NESTING.check(depth)?;
    let inner = |item: &Object<'_>| nested(item, plain, depth + 1);
    let items = || object.try_iter()?.map(|item| inner(&item?)).collect::<Fallible<_>>();
    Ok(if object.is_none() {
        Value::None
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Value::Bool(flag.is_true())
    } else if let Ok(float) = object.cast::<PyFloat>() {
        Value::Float(float.value())
    } else if let Ok(text) = object.cast::<PyString>() {
        text.to_str().map_err(|_| Error::input("a text has half of a surrogate pair"))?.into()
    } else if object.is_instance_of::<PyInt>() {
        match object.extract() {
            Ok(int) => Value::Int(int),
            Err(_) => Value::BigInt(object.str()?.to_str()?.into()),
        }
    } else if object.is_instance_of::<PyList>() {
        Value::List(items()?)
    } else if object.is_instance_of::<PyTuple>() {
        Value::Tuple(items()?)
    } else if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() {
        Value::Set(items()?)
    } else if let Ok(dict) = object.cast::<PyDict>() {
        Value::Dict(dict.iter().map(|(key, value)| Ok((inner(&key)?, inner(&value)?))).collect::<Fallible<_>>()?)
    } else {
        inner(&plain.call1((object,))?)?
    })
}
