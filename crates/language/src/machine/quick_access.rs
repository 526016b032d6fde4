//! The common cases of items, attributes and comparisons, for the inner loop. `None` says that a case is not one.

use super::cache::MemberCache;
use crate::heap::{ENTRY_BYTES, Heap, InstanceData, TableEntry};
use crate::internal::*;
use crate::protocol::quick_order;

/// The next item of a loop whose state is a sequence and an index, or a range's next number, count and step.
/// The outer `None` says that the state is an iterator.
#[inline(always)]
pub fn next_in_registers(heap: &Heap, state: &mut [Object]) -> Option<Option<Object>> {
    match state {
        [List(at) | Tuple(at), Int(next), ..] => {
            *next += 1;
            Some(heap.items(*at).get(*next as usize - 1).copied())
        }
        [Int(_), Int(0), ..] => Some(None),
        [Int(next), Int(left), Int(step), ..] => {
            *left = left.wrapping_sub(1);
            Some(Some(Int(std::mem::replace(next, next.wrapping_add(*step)))))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn compare(heap: &Heap, relation: Relation, a: Object, b: Object) -> Option<bool> {
    match quick_order(a, b) {
        Some(order) => Some(relation.holds(order)),
        None if relation.is_equality() => Some(heap.quick_same(a, b)? == (relation == Relation::Eq)),
        None => Some(relation.holds(Some(heap.quick_rank(a, b)?))),
    }
}

#[inline(always)]
fn position(len: usize, index: i64) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    ((from_start as u64) < len as u64).then_some(from_start as usize)
}

#[inline(always)]
pub fn item(heap: &Heap, object: Object, key: Object) -> Option<Object> {
    match (object, key) {
        (List(at) | Tuple(at), Int(index)) => {
            let items = heap.items(at);
            Some(items[position(items.len(), index)?])
        }
        (Dict(at), _) => {
            let table = heap.table(at);
            Some(table.value(heap.quick_find(table, key)?.1?))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn set_item(heap: &mut Heap, object: Object, key: Object, value: Object) -> Option<()> {
    match (object, key) {
        (List(at), Int(index)) => {
            let Data::List(items) = heap.get_mut(at)? else { return None };
            let index = position(items.len(), index)?;
            items[index] = value;
        }
        (Dict(at), _) => {
            let (hash, found) = heap.quick_find(heap.table(at), key)?;
            let Data::Table(table) = heap.get_mut(at)? else { return None };
            if let Some(position) = found {
                table.set_value(position, value);
            } else {
                table.push(TableEntry { hash, key, value });
                heap.bytes += ENTRY_BYTES;
            }
        }
        _ => return None,
    }
    Some(())
}

/// Sets a field that no `__setattr__`, descriptor, `__slots__` or `__dict__` has a say in.
#[inline(always)]
pub fn set_field(heap: &mut Heap, cache: &mut MemberCache, object: Object, name: Name, value: Object) -> Option<()> {
    let Instance(at) = object else { return None };
    let InstanceData { class, fields, .. } = heap.instance(at);
    let known = fields.iter().position(|field| field.0 == name);
    let is_plain = cache.lookup(heap, *class, names::SETATTR).is_default()
        && name != names::DICT
        && (known.is_some()
            || !matches!(cache.lookup(heap, *class, name), Instance(_) | Object::Builtin(_))
                && heap.class(*class).slots.is_none()
                && fields.len() < crate::protocol::MAX_FIELDS
                && fields.first().is_none_or(|field| field.0 != names::DICT));
    let Some(Data::Instance(instance)) = heap.get_mut(at).filter(|_| is_plain) else { return None };
    if let Some(index) = known {
        instance.fields[index].1 = value;
    } else {
        instance.fields.push((name, value));
        heap.bytes += ITEM_BYTES;
    }
    Some(())
}

/// A function of the receiver's class that takes the receiver as its first argument.
#[inline(always)]
pub fn method(heap: &Heap, cache: &mut MemberCache, receiver: Object, name: Name) -> Option<Object> {
    let class = match receiver {
        Instance(at) => {
            let instance = heap.instance(at);
            instance.fields.iter().all(|field| field.0 != name && field.0 != names::DICT).then_some(instance.class)?
        }
        List(_) => class::LIST,
        Dict(_) => class::DICT,
        Set(_) => class::SET,
        Str(_) => class::STR,
        Deque(_) => class::DEQUE,
        _ => return None,
    };
    Some(cache.lookup(heap, class, name)).filter(|member| member.takes_receiver())
}

/// A field of an instance, or an item of a named tuple.
#[inline(always)]
pub fn field(heap: &Heap, cache: &mut MemberCache, object: Object, name: Name) -> Option<Object> {
    let Instance(at) = object else { return None };
    let instance = heap.instance(at);
    if let Some(field) = instance.fields.iter().find(|field| field.0 == name) {
        return Some(field.1);
    }
    let (Tuple(items), [], Instance(getter)) =
        (instance.inner, &instance.fields[..], cache.lookup(heap, instance.class, name))
    else {
        return None;
    };
    let [(names::ITEM_INDEX, Int(index))] = heap.instance(getter).fields[..] else { return None };
    heap.items(items).get(index as usize).copied()
}

/// The built-in value that an instance wraps, if its class has not replaced this method. Any other object is its own.
#[inline(always)]
pub fn unwrapped(heap: &Heap, cache: &mut MemberCache, object: Object, method: Name) -> Object {
    let Instance(at) = object else { return object };
    let (InstanceData { class, inner, .. }, layout) = (heap.instance(at), heap.class(heap.instance(at).class).layout);
    if cache.lookup(heap, *class, method) == cache.lookup(heap, layout, method) { *inner } else { object }
}
