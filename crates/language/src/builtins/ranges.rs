//! Ranges and slices.

use crate::heap::RangeData;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("range(start, stop?, step?)", range),
    Builtin::attribute(class::RANGE, "start", |m, a| Ok(Int(m.heap.range(a[0].at()).start))),
    Builtin::attribute(class::RANGE, "stop", |m, a| Ok(Int(m.heap.range(a[0].at()).stop))),
    Builtin::attribute(class::RANGE, "step", |m, a| Ok(Int(m.heap.range(a[0].at()).step))),
    Builtin::method(class::RANGE, "count(item)", |m, a| m.plain_contains(a[0], a[1]).map(|has| Int(has.into()))),
    Builtin::method(class::RANGE, "index(item)", index),
    Builtin::function("slice(start, stop?, step?)", |m, a| {
        let parts = if a[1].is_missing() { [Missing, a[0], Missing] } else { [a[0], a[1], a[2]] };
        Ok(Slice(m.heap.new_tuple(&parts.map(|part| part.given().unwrap_or(Object::None))).at()))
    }),
    Builtin::attribute(class::SLICE, "start", |m, a| Ok(m.heap.items(a[0].at())[0])),
    Builtin::attribute(class::SLICE, "stop", |m, a| Ok(m.heap.items(a[0].at())[1])),
    Builtin::attribute(class::SLICE, "step", |m, a| Ok(m.heap.items(a[0].at())[2])),
    Builtin::method(class::SLICE, "indices(length)", indices),
];

fn range(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let mut number = |given: Object| m.integer(given)?.as_int().ok_or_else(|| m.range_too_large());
    let (start, stop) = if a[1].is_missing() { (0, number(a[0])?) } else { (number(a[0])?, number(a[1])?) };
    match a[2].given().map_or(Ok(1), number)? {
        0 => throw!(m, VALUE_ERROR, "range() arg 3 must not be zero"),
        step => Ok(Range(m.heap.add(HeapData::Range(RangeData { start, stop, step })))),
    }
}

fn index(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let Some(int) = a[1].as_int() else {
        return m.list_of(a[0]).and_then(|list| super::lists::index(m, &[list, a[1], Missing, Missing]));
    };
    match m.heap.range(a[0].at()).position(int) {
        Some(position) => Ok(m.heap.new_int(position)),
        None => throw!(m, VALUE_ERROR, "{int} is not in range"),
    }
}

fn indices(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let len @ 0.. = m.small_integer(a[1])? else { throw!(m, VALUE_ERROR, "length should not be negative") };
    let RangeData { start, stop, step } = m.slice_positions(a[0].at(), |_| len)?;
    Ok(m.heap.new_tuple(&[Int(start), Int(stop), Int(step)]))
}
