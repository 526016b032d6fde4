//! Dicts, and their views.

use super::{none, shortcuts};
use crate::heap::TableEntry;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("dict(source?, **)", |m, a| {
        let dict = Dict(m.heap.new_table(HashTable::default()));
        update(m, &[dict, a[0], a[1]]).map(|_| dict)
    }),
    Builtin::method(class::DICT, "get(key, default?)", |m, a| {
        Ok(m.table_get(a[0].at(), a[1])?.or(a[2].given()).unwrap_or(Object::None))
    })
    .with_shortcut(shortcuts::get),
    Builtin::method(class::DICT, "keys()", |_, a| Ok(Object::Keys(a[0].at()))),
    Builtin::method(class::DICT, "values()", |_, a| Ok(Object::Values(a[0].at()))),
    Builtin::method(class::DICT, "items()", |_, a| Ok(Object::Items(a[0].at()))),
    Builtin::method(class::DICT, "setdefault(key, default?)", set_default),
    Builtin::method(class::DICT, "pop(key, default?)", pop),
    Builtin::method(class::DICT, "popitem()", pop_item),
    Builtin::method(class::DICT, "update(source?, **)", update),
    Builtin::method(class::DICT, "clear()", clear),
    Builtin::method(class::DICT, "copy()", |m, a| m.copy_table(a[0].at()).map(Dict)),
    Builtin::method(class::DICT_KEYS, "isdisjoint(other)", super::sets::is_disjoint),
    Builtin::method(class::DICT_ITEMS, "isdisjoint(other)", super::sets::is_disjoint),
    Builtin::function("_count(counts, iterable)", count),
];

/// Of a set too.
pub fn clear(m: &mut Machine, a: &[Object]) -> Eval {
    m.table_mut(a[0].at()).map(std::mem::take).map(none)
}

fn update(m: &mut Machine, a: &[Object]) -> Eval {
    a[1..].iter().filter_map(|source| source.given()).try_for_each(|source| m.dict_update(a[0].at(), source)).map(none)
}

fn set_default(m: &mut Machine, a: &[Object]) -> Eval {
    let value = a[2].given().unwrap_or(Object::None);
    match m.table_find(a[0].at(), a[1])? {
        (_, Some(position)) => Ok(m.heap.table(a[0].at()).value(position)),
        (hash, None) => m.table_put(a[0].at(), None, TableEntry { hash, key: a[1], value }).map(|()| value),
    }
}

fn pop(m: &mut Machine, a: &[Object]) -> Eval {
    m.table_remove(a[0].at(), a[1])?.or(a[2].given()).ok_or_else(|| m.raise_with(KEY_ERROR, &[a[1]]))
}

fn pop_item(m: &mut Machine, a: &[Object]) -> Eval {
    let table = m.table_mut(a[0].at())?;
    let Some(last) = table.live_before(usize::MAX) else { throw!(m, KEY_ERROR, "popitem(): dictionary is empty") };
    let entry = table.remove(last);
    Ok(m.heap.new_tuple(&[entry.key, entry.value]))
}

/// The loop of `Counter`.
fn count(m: &mut Machine, a: &[Object]) -> Eval {
    let Dict(at) = m.heap.plain(a[0]) else { throw!(m, TYPE_ERROR, "a Counter is required") };
    let pass = m.pass_over(a[1])?;
    while let Some(key) = m.advance(pass, &[])? {
        let (hash, position) = m.table_find(at, key)?;
        match position.map_or(Int(0), |position| m.heap.table(at).value(position)) {
            Int(count) if count < i64::MAX => {
                m.table_put(at, position, TableEntry { hash, key, value: Int(count + 1) })?
            }
            count => m.binary(Operator::Add, false, count, Int(1)).and_then(|count| m.table_set(at, key, count))?,
        }
    }
    Ok(Object::None)
}
