//! The common cases of the most used functions, which the inner loop runs itself. `None` leaves a call to the function.

use super::reductions::extreme_number;
use crate::heap::{ENTRY_BYTES, Heap, TableEntry};
use crate::internal::*;

pub fn len(heap: &mut Heap, a: &[Object]) -> Option<Object> {
    let [object] = *a else { return None };
    heap.plain_len(object)?.try_into().ok().map(Int)
}

pub fn abs(_: &mut Heap, a: &[Object]) -> Option<Object> {
    match *a {
        [Int(int)] => int.checked_abs().map(Int),
        [Float(float)] => Some(float.get().abs().into()),
        _ => None,
    }
}

pub fn min(_: &mut Heap, a: &[Object]) -> Option<Object> {
    extreme_number(Some(a).filter(|a| a.len() > 1)?, Relation::Lt)
}

pub fn max(_: &mut Heap, a: &[Object]) -> Option<Object> {
    extreme_number(Some(a).filter(|a| a.len() > 1)?, Relation::Gt)
}

pub fn append(heap: &mut Heap, a: &[Object]) -> Option<Object> {
    let [List(at), item] = *a else { return None };
    let Data::List(items) = heap.get_mut(at)? else { return None };
    items.push(item);
    heap.bytes += ITEM_BYTES;
    Some(Object::None)
}

pub fn get(heap: &mut Heap, a: &[Object]) -> Option<Object> {
    let (table, key, default) = match *a {
        [Dict(at), key] => (heap.table(at), key, Object::None),
        [Dict(at), key, default] => (heap.table(at), key, default),
        _ => return None,
    };
    Some(heap.quick_find(table, key)?.1.map_or(default, |position| table.value(position)))
}

pub fn add(heap: &mut Heap, a: &[Object]) -> Option<Object> {
    let [Set(at), key] = *a else { return None };
    let (hash, found) = heap.quick_find(heap.table(at), key)?;
    let Data::Table(table) = heap.get_mut(at)? else { return None };
    if found.is_none() {
        table.push(TableEntry { hash, key, value: Object::None });
        heap.bytes += ENTRY_BYTES;
    }
    Some(Object::None)
}
