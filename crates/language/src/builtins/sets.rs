//! Sets. A set has the methods of a frozenset too.

use super::{none, shortcuts};
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("set(iterable?)", |m, a| table(m, a[0]).map(Set)),
    Builtin::function("frozenset(iterable?)", |m, a| {
        if let FrozenSet(_) = a[0] { Ok(a[0]) } else { table(m, a[0]).map(FrozenSet) }
    }),
    Builtin::method(class::FROZENSET, "copy()", |m, a| combine(m, Operator::Or, a)),
    Builtin::method(class::FROZENSET, "union(*others)", |m, a| combine(m, Operator::Or, a)),
    Builtin::method(class::FROZENSET, "intersection(*others)", |m, a| combine(m, Operator::And, a)),
    Builtin::method(class::FROZENSET, "difference(*others)", |m, a| combine(m, Operator::Sub, a)),
    Builtin::method(class::FROZENSET, "symmetric_difference(other)", |m, a| combine(m, Operator::Xor, a)),
    Builtin::method(class::FROZENSET, "issubset(other)", |m, a| relate(m, Relation::Le, a)),
    Builtin::method(class::FROZENSET, "issuperset(other)", |m, a| relate(m, Relation::Ge, a)),
    Builtin::method(class::FROZENSET, "isdisjoint(other)", is_disjoint),
    Builtin::method(class::SET, "add(item)", |m, a| m.table_set(a[0].at(), a[1], Object::None).map(none))
        .with_shortcut(shortcuts::add),
    Builtin::method(class::SET, "discard(item)", |m, a| m.table_remove(a[0].at(), m.as_key(a[1])).map(none)),
    Builtin::method(class::SET, "remove(item)", |m, a| {
        m.table_remove(a[0].at(), m.as_key(a[1]))?.map(none).ok_or_else(|| m.raise_with(KEY_ERROR, &[a[1]]))
    }),
    Builtin::method(class::SET, "pop()", pop),
    Builtin::method(class::SET, "clear()", super::dicts::clear),
    Builtin::method(class::SET, "update(*others)", |m, a| change(m, Operator::Or, a)),
    Builtin::method(class::SET, "intersection_update(*others)", |m, a| change(m, Operator::And, a)),
    Builtin::method(class::SET, "difference_update(*others)", |m, a| change(m, Operator::Sub, a)),
    Builtin::method(class::SET, "symmetric_difference_update(other)", |m, a| change(m, Operator::Xor, a)),
];

fn table(m: &mut Machine, iterable: Object) -> Eval<Ref> {
    if iterable.is_missing() { Ok(m.heap.new_table(HashTable::default())) } else { m.table_of_keys(iterable) }
}

fn combine(m: &mut Machine, operator: Operator, a: &[Object]) -> Eval {
    match a {
        [Set(at)] => m.copy_table(*at).map(Set),
        _ => a[1..].iter().try_fold(a[0], |set, other| m.combine_sets(operator, set, *other)),
    }
}

fn change(m: &mut Machine, operator: Operator, a: &[Object]) -> Eval {
    a[1..].iter().try_for_each(|other| m.change_set(operator, a[0].at(), *other)).map(none)
}

fn relate(m: &mut Machine, relation: Relation, a: &[Object]) -> Eval {
    let other = Set(m.keys_of(a[1])?);
    m.compare_sets(relation, a[0], other).map(Object::from)
}

pub fn is_disjoint(m: &mut Machine, a: &[Object]) -> Eval {
    let is_larger = matches!(a[1], Set(_) | FrozenSet(_)) && m.heap.plain_len(a[1]) > m.heap.plain_len(a[0]);
    let (pass, searched) = (m.pass_over(a[usize::from(!is_larger)])?, a[usize::from(is_larger)]);
    while let Some(item) = m.advance(pass, &[])? {
        if m.contains(searched, item)? {
            return Ok(Object::False);
        }
    }
    Ok(Object::True)
}

fn pop(m: &mut Machine, a: &[Object]) -> Eval {
    let table = m.table_mut(a[0].at())?;
    let Some(first) = table.live_from(0) else { throw!(m, KEY_ERROR, "pop from an empty set") };
    Ok(table.remove(first).key)
}
