//! Copies values between the engine and a call's heap.

use num_bigint::BigInt;
use starlark::eval::Evaluator;
use starlark::values::dict::{AllocDict, DictRef};
use starlark::values::float::StarlarkFloat;
use starlark::values::list::ListRef;
use starlark::values::tuple::{AllocTuple, TupleRef};
use starlark::values::{Heap, UnpackValue, Value as Object, ValueLike};
use superstep_base::{Error, Result, Value, abridged, grouped};
use superstep_graph::Id;

use super::globals;

const MAX_DEPTH: usize = 64;
const MAX_ITEMS: usize = 4_000_000;

pub(super) fn raised(error: Error) -> starlark::Error {
    starlark::Error::new_native(error)
}

pub(super) fn id_object(id: Id, heap: Heap<'_>) -> Object<'_> {
    match id {
        Id::Int(int) => heap.alloc(int),
        Id::Text(text) => heap.alloc(&*text),
    }
}

pub(super) fn id_from(object: Object<'_>) -> Result<Id> {
    let int = || i64::unpack_value(object).ok().flatten().map(Id::Int);
    object.unpack_str().map(|text| Id::Text(text.into())).or_else(int).ok_or_else(|| {
        let hint = (object.get_type() == "edge").then(|| "Write `edge.target`.".to_owned());
        Error::fail(format!("an id is an integer or text, not {}", described(object))).hint(hint)
    })
}

/// `the float 2.5`, for a message.
pub(super) fn described(object: Object<'_>) -> String {
    match scalar(object) {
        Some(Value::None) => "None".into(),
        Some(value) => format!("the {} {}", object.get_type(), abridged(&value.repr(), 40)),
        None => format!("a value of type {}", object.get_type()),
    }
}

pub(super) fn to_object<'v>(value: &Value, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Object<'v>> {
    let heap = eval.heap();
    let mut all = |items: &[Value]| items.iter().map(|item| to_object(item, eval)).collect::<Result<Vec<_>, _>>();
    Ok(match value {
        Value::None => Object::new_none(),
        Value::Bool(flag) => Object::new_bool(*flag),
        Value::Int(int) => heap.alloc(*int),
        Value::BigInt(_) => heap.alloc(value.as_big().unwrap_or_default()),
        Value::Float(float) => heap.alloc(*float),
        Value::Text(text) => heap.alloc(&**text),
        Value::List(items) => heap.alloc(all(items)?),
        Value::Tuple(items) => heap.alloc(AllocTuple(all(items)?)),
        // Starlark offers no other way to make a set.
        Value::Set(items) => {
            let items = heap.alloc(all(items)?);
            eval.eval_function(globals::set_function(), &[items], &[])?
        }
        Value::Dict(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| Ok((to_object(key, eval)?, to_object(value, eval)?)));
            heap.alloc(AllocDict(pairs.collect::<starlark::Result<Vec<_>>>()?))
        }
        other => return Err(raised(Error::fail(format!("a program cannot hold {}", other.brief(40))))),
    })
}

pub(super) fn scalar(object: Object<'_>) -> Option<Value> {
    if let Some(int) = object.unpack_i32() {
        Some(Value::Int(int.into()))
    } else if let Some(text) = object.unpack_str() {
        Some(text.into())
    } else if let Some(float) = object.downcast_ref::<StarlarkFloat>() {
        Some(Value::Float(float.0))
    } else if object.is_none() {
        Some(Value::None)
    } else {
        object.unpack_bool().map(Value::Bool).or_else(|| Some(Value::from_big(&BigInt::unpack_value(object).ok()??)))
    }
}

pub(super) fn is_scalar(object: Object<'_>) -> bool {
    object.unpack_str().is_some() || scalar(object).is_some()
}

pub(super) fn from_object<'v>(object: Object<'v>, heap: Heap<'v>) -> Result<Value> {
    copy(object, heap, 0, &mut { MAX_ITEMS })
}

fn copy<'v>(object: Object<'v>, heap: Heap<'v>, depth: usize, items_left: &mut usize) -> Result<Value> {
    *items_left = items_left
        .checked_sub(1)
        .ok_or_else(|| Error::fail(format!("a value or message is past the limit of {} items", grouped(MAX_ITEMS))))?;
    if let Some(value) = scalar(object) {
        return Ok(value);
    }
    if depth == MAX_DEPTH {
        let message = format!("a value or message is nested past the limit of {MAX_DEPTH} levels, or holds itself");
        return Err(Error::fail(message));
    }
    let mut inner = |object: Object<'v>| copy(object, heap, depth + 1, items_left);
    if let Some(list) = ListRef::from_value(object) {
        Ok(Value::List(list.iter().map(inner).collect::<Result<_>>()?))
    } else if let Some(tuple) = TupleRef::from_value(object) {
        Ok(Value::Tuple(tuple.iter().map(inner).collect::<Result<_>>()?))
    } else if let Some(dict) = DictRef::from_value(object) {
        Ok(Value::Dict(dict.iter().map(|(key, value)| Ok((inner(key)?, inner(value)?))).collect::<Result<_>>()?))
    } else if let Some(set) = (object.get_type() == "set").then(|| object.iterate(heap).ok()).flatten() {
        Ok(Value::Set(set.map(inner).collect::<Result<_>>()?))
    } else {
        let hint = match object.get_type() {
            "edge" => "Use its parts: `edge.target` and `edge.value`.",
            "vertex" => "Use its parts, such as `vertex.id` and `vertex.value`.",
            "range" => "Write `list(range(…))`.",
            _ => "They can be None, booleans, numbers, text, and lists, tuples, sets and dicts of those.",
        };
        Err(Error::fail(format!("a value or message cannot hold this {}", object.get_type())).hint(hint.to_owned()))
    }
}
