//! Looking for text in text.

use std::ops::Range;

use crate::internal::*;
use crate::protocol::clamp_index;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::method(class::STR, "find(part, start?, end?)", |m, a| Ok(find(m, a, false)?.unwrap_or(Int(-1)))),
    Builtin::method(class::STR, "rfind(part, start?, end?)", |m, a| Ok(find(m, a, true)?.unwrap_or(Int(-1)))),
    Builtin::method(class::STR, "index(part, start?, end?)", |m, a| find(m, a, false)?.ok_or_else(|| not_found(m))),
    Builtin::method(class::STR, "rindex(part, start?, end?)", |m, a| find(m, a, true)?.ok_or_else(|| not_found(m))),
    Builtin::method(class::STR, "count(part, start?, end?)", count),
    Builtin::method(class::STR, "startswith(prefix, start?, end?)", |m, a| {
        has_end(m, a, "startswith", |text, end| text.starts_with(end))
    }),
    Builtin::method(class::STR, "endswith(suffix, start?, end?)", |m, a| {
        has_end(m, a, "endswith", |text, end| text.ends_with(end))
    }),
];

fn not_found(m: &mut VirtualMachine) -> Raised {
    m.raise(VALUE_ERROR, "substring not found")
}

/// The bytes between the arguments `start` and `end`. `None` if they are in the wrong order.
fn window(m: &mut VirtualMachine, a: &[Object]) -> Eval<Option<Range<usize>>> {
    let (start, end, data) = (m.slice_bound(a[2])?.unwrap_or(0), m.slice_bound(a[3])?, m.heap.str_data(a[0].at()));
    let (first, last) = (clamp_index(start, data.chars), clamp_index(end.unwrap_or(i64::MAX), data.chars));
    let window = (start <= data.chars as i64 && first <= last).then(|| data.offset(first)..data.offset(last));
    m.scan(if data.is_ascii() { 0 } else { 4 * data.text.len() }).map(|()| window)
}

fn find(m: &mut VirtualMachine, a: &[Object], from_end: bool) -> Eval<Option<Object>> {
    let (part, Some(window)) = (m.text(a[1])?, window(m, a)?) else { return Ok(None) };
    let (data, part) = (m.heap.str_data(a[0].at()), m.heap.str(part));
    let found = if from_end { data.text[window.clone()].rfind(part) } else { data.text[window.clone()].find(part) };
    let index = found
        .map(|at| if data.is_ascii() { window.start + at } else { data.text[..window.start + at].chars().count() });
    m.scan(found.filter(|_| !from_end).unwrap_or(window.len())).map(|()| index.map(Object::from))
}

fn count(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let (part, Some(window)) = (m.text(a[1])?, window(m, a)?) else { return Ok(Int(0)) };
    m.work(window.len() / 4)?;
    Ok(m.heap.str(a[0].at())[window].matches(m.heap.str(part)).count().into())
}

fn has_end(m: &mut VirtualMachine, a: &[Object], name: &str, has: fn(&str, &str) -> bool) -> Eval {
    let choices = match m.heap.plain(a[1]) {
        Tuple(at) => m.copy_items(at)?,
        Str(_) => vec![a[1]],
        _ => throw!(m, TYPE_ERROR, "{name} first arg must be str or a tuple of str, not {}", m.type_name(a[1])),
    };
    let window = window(m, a)?;
    for choice in choices {
        let choice = m.text(choice)?;
        if window.clone().is_some_and(|window| has(&m.heap.str(a[0].at())[window], m.heap.str(choice))) {
            return Ok(Object::True);
        }
    }
    Ok(Object::False)
}
