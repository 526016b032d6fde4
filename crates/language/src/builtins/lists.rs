//! Lists and tuples.

use super::{none, shortcuts};
use crate::internal::*;
use crate::protocol::clamp_index;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("list(iterable?)", |m, a| {
        if a[0].is_missing() { Ok(m.heap.new_list(Vec::new())) } else { m.list_of(a[0]) }
    }),
    Builtin::method(class::LIST, "append(item)", |m, a| m.list_push(a[0].at(), a[1]).map(none))
        .with_shortcut(shortcuts::append),
    Builtin::method(class::LIST, "extend(iterable)", extend),
    Builtin::method(class::LIST, "insert(index, item)", insert),
    Builtin::method(class::LIST, "pop(index?)", pop),
    Builtin::method(class::LIST, "remove(item)", remove),
    Builtin::method(class::LIST, "clear()", |m, a| m.list_mut(a[0].at()).map(Vec::clear).map(none)),
    Builtin::method(class::LIST, "copy()", |m, a| m.copy_items(a[0].at()).map(|items| m.heap.new_list(items))),
    Builtin::method(class::LIST, "reverse()", reverse),
    Builtin::method(class::LIST, "index(item, start?, stop?)", index),
    Builtin::method(class::LIST, "count(item)", count),
    Builtin::function("tuple(iterable?)", tuple),
    Builtin::method(class::TUPLE, "index(item, start?, stop?)", index),
    Builtin::method(class::TUPLE, "count(item)", count),
];

fn tuple(m: &mut Machine, a: &[Object]) -> Eval {
    match a[0] {
        Tuple(_) => Ok(a[0]),
        Missing => Ok(m.heap.new_tuple(&[])),
        iterable => m.items_of(iterable).map(|items| m.heap.new_tuple(&items)),
    }
}

fn extend(m: &mut Machine, a: &[Object]) -> Eval {
    m.list_extend(a[0].at(), if m.heap.plain(a[1]) == a[0] { a[0] } else { a[1] }).map(none)
}

fn insert(m: &mut Machine, a: &[Object]) -> Eval {
    let (index, len) = (m.small_integer(a[1])?, m.heap.items(a[0].at()).len());
    let index = clamp_index(index, len);
    m.work((len - index) / 16)?;
    m.heap.bytes += ITEM_BYTES;
    m.list_mut(a[0].at())?.insert(index, a[2]);
    Ok(Object::None)
}

fn pop(m: &mut Machine, a: &[Object]) -> Eval {
    let (index, len) = (m.small_integer_or(a[1], -1)?, m.heap.items(a[0].at()).len() as i64);
    match len {
        0 => throw!(m, INDEX_ERROR, "pop from empty list"),
        _ if (-len..len).contains(&index) => m.list_remove(a[0].at(), clamp_index(index, len as usize)),
        _ => throw!(m, INDEX_ERROR, "pop index out of range"),
    }
}

fn remove(m: &mut Machine, a: &[Object]) -> Eval {
    match m.search(a[0], a[1], 0..usize::MAX)? {
        Some(index) if index < m.heap.items(a[0].at()).len() => m.list_remove(a[0].at(), index).map(none),
        Some(_) => Ok(Object::None),
        None => throw!(m, VALUE_ERROR, "list.remove(x): x not in list"),
    }
}

fn reverse(m: &mut Machine, a: &[Object]) -> Eval {
    m.work(m.heap.items(a[0].at()).len() / 8)?;
    m.list_mut(a[0].at())?.reverse();
    Ok(Object::None)
}

/// Of a deque too.
pub fn index(m: &mut Machine, a: &[Object]) -> Eval {
    if a[2..].contains(&Object::None) {
        throw!(m, TYPE_ERROR, "slice indices must be integers or have an __index__ method");
    }
    let (start, stop, len) = (m.slice_bound(a[2])?, m.slice_bound(a[3])?, m.len(a[0])? as usize);
    match (
        m.search(a[0], a[1], clamp_index(start.unwrap_or(0), len)..clamp_index(stop.unwrap_or(i64::MAX), len))?,
        a[0],
    ) {
        (Some(index), _) => Ok(index.into()),
        (None, Tuple(_)) => throw!(m, VALUE_ERROR, "tuple.index(x): x not in tuple"),
        (None, _) => {
            let item = m.repr_text(a[1])?;
            throw!(m, VALUE_ERROR, "{item} is not in {}", m.type_name(a[0]))
        }
    }
}

/// Of a deque too.
pub fn count(m: &mut Machine, a: &[Object]) -> Eval {
    let (mut found, mut next) = (0, 0);
    while let Some(index) = m.search(a[0], a[1], next..usize::MAX)? {
        (found, next) = (found + 1, index + 1);
    }
    Ok(Int(found))
}
