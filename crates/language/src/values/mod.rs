//! Objects as the embedder makes and reads them.

mod export;
mod import;
mod reply;

use superstep_base::Value;

use crate::failure::Fallible;
use crate::internal::*;

/// An object that a machine keeps for the embedder, until it is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeptObject(usize);

impl VirtualMachine {
    /// A copy of a value, with its types. An instance of a class that this module lacks becomes plain data.
    /// Parts of the value that are clones of one list, dict, set or instance become one object.
    #[inline]
    pub fn to_object(&mut self, value: &Value) -> Fallible<Object> {
        match value {
            Value::Int(int) => Ok(Int(*int)),
            Value::Float(float) => Ok((*float).into()),
            _ => self.for_embedder(|this| this.import_whole(value)),
        }
    }

    /// A new list of copies of these values.
    pub fn to_list(&mut self, values: &[Value]) -> Fallible<Object> {
        let mut items = Vec::with_capacity(values.len());
        for value in values {
            items.push(self.to_object(value)?);
        }
        Ok(self.heap.new_list(items))
    }

    /// A copy of an object, which no later change affects. It fails for a function, a generator, a cycle and the like.
    #[inline]
    pub fn to_value(&mut self, object: Object) -> Fallible<Value> {
        match object {
            Int(int) => Ok(Value::Int(int)),
            Float(float) => Ok(Value::Float(float.get())),
            _ => self.for_embedder(|this| this.export(object)),
        }
    }

    /// Python's `bool`.
    pub fn is_true(&mut self, object: Object) -> Fallible<bool> {
        self.for_embedder(|this| this.truth(object))
    }

    /// The items of any iterable.
    pub fn to_items(&mut self, object: Object) -> Fallible<Vec<Object>> {
        self.for_embedder(|this| this.items_of(object))
    }

    /// Work between calls has a limit of its own, and work in a host method counts towards the call's.
    pub(crate) fn for_embedder<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Fallible<T> {
        if self.is_running() {
            return work(self).map_err(|Raised| self.failure());
        }
        self.with_fresh_fuel(|this| work(this).map_err(|Raised| this.failure()))
    }

    pub fn new_list(&mut self, items: Vec<Object>) -> Object {
        self.heap.new_list(items)
    }

    pub fn new_tuple(&mut self, items: &[Object]) -> Object {
        self.heap.new_tuple(items)
    }

    pub fn new_str(&mut self, text: &str) -> Object {
        self.heap.new_str(text)
    }

    pub fn new_dict(&mut self, pairs: &[(Object, Object)]) -> Fallible<Object> {
        self.for_embedder(|this| this.new_table_of(pairs.iter().copied())).map(Dict)
    }

    pub fn as_str(&self, object: Object) -> Option<&str> {
        if let Str(at) = self.heap.plain(object) { Some(self.heap.str(at)) } else { None }
    }

    /// The items of a list or a tuple.
    pub fn as_items(&self, object: Object) -> Option<&[Object]> {
        if let List(at) | Tuple(at) = self.heap.plain(object) { Some(self.heap.items(at)) } else { None }
    }

    pub fn is_list(&self, object: Object) -> bool {
        matches!(self.heap.plain(object), List(_))
    }

    /// The items of a list that is not frozen, to overwrite.
    pub fn as_items_mut(&mut self, object: Object) -> Option<&mut [Object]> {
        let List(at) = self.heap.plain(object) else { return None };
        if let HeapData::List(items) = self.heap.get_mut(at)? { Some(items) } else { None }
    }

    /// The entries of a dict.
    pub fn as_pairs(&self, object: Object) -> Option<Vec<(Object, Object)>> {
        let Dict(at) = self.heap.plain(object) else { return None };
        Some(self.heap.table(at).iter().map(|entry| (entry.key, entry.value)).collect())
    }

    /// Whether an object is part of what loading made, and so cannot change.
    pub fn is_frozen(&self, object: Object) -> bool {
        object.place().is_some_and(|at| self.heap.is_frozen(at))
    }

    pub fn is_callable(&mut self, object: Object) -> bool {
        matches!(object, Function(_) | Object::Builtin(_) | Bound(_) | Class(_) | Object::HostSlot(_))
            || self.lookup(self.class_of(object), names::CALL).is_some()
    }

    /// Keeps an object from being collected.
    #[inline]
    pub fn keep(&mut self, object: Object) -> KeptObject {
        self.kept.push(object);
        KeptObject(self.kept.len() - 1)
    }

    #[inline]
    pub fn kept(&self, kept: KeptObject) -> Object {
        self.kept[kept.0]
    }

    /// Keeps another object in the place of one that was kept.
    #[inline]
    pub fn replace_kept(&mut self, kept: KeptObject, object: Object) {
        self.kept[kept.0] = object;
    }
}

/// Classes of things that are values only as the `default_factory` of a `defaultdict`, or as a sentinel.
const FROZEN_OBJECT: &str = "frozen object";
const CLOSURE: &str = "closure";
