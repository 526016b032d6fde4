//! `bisect`.

use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("bisect_left(a!, x!, lo=, hi=, *, key=)", |m, a| search(m, a, a[1], false)),
    Builtin::function("bisect_right(a!, x!, lo=, hi=, *, key=)", |m, a| search(m, a, a[1], true)),
    Builtin::function("insort_left(a!, x!, lo=, hi=, *, key=)", |m, a| insert(m, a, false)),
    Builtin::function("insort_right(a!, x!, lo=, hi=, *, key=)", |m, a| insert(m, a, true)),
];

fn keyed(m: &mut VirtualMachine, key: Object, item: Object) -> Eval {
    key.some().map_or(Ok(item), |key| m.invoke(key, &[item]))
}

fn search(m: &mut VirtualMachine, a: &[Object], wanted: Object, after_equals: bool) -> Eval {
    let mut low @ 0.. = m.small_integer_or(a[2], 0)? else { throw!(m, VALUE_ERROR, "lo must be non-negative") };
    let mut high = match a[3].some() {
        Some(high) if high != Int(-1) => m.small_integer(high)?,
        _ => m.len(a[0])?,
    };
    while low < high {
        m.work(2)?;
        let middle = low + (high - low) / 2;
        let known = m.item(a[0], Int(middle)).and_then(|item| keyed(m, a[4], item))?;
        let is_before = if after_equals {
            !m.is_related(Relation::Lt, wanted, known)?
        } else {
            m.is_related(Relation::Lt, known, wanted)?
        };
        if is_before { low = middle + 1 } else { high = middle }
    }
    Ok(Int(low))
}

fn insert(m: &mut VirtualMachine, a: &[Object], after_equals: bool) -> Eval {
    let (wanted, name) = (keyed(m, a[4], a[1])?, m.heap.intern("insert"));
    let (index, insert) = (search(m, a, wanted, after_equals)?, m.attribute(a[0], name)?);
    m.invoke(insert, &[index, a[1]]).map(|_| Object::None)
}
