//! The functions that make iterators, and `next`.

use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("iter(object, sentinel?)", iterate),
    Builtin::function("next(iterator, default?)", next),
    Builtin::function("reversed(sequence)", reversed),
    Builtin::function("enumerate(iterable!, start=)", |m, a| {
        let (source, count) = (m.iterator(a[0])?, m.integer(a[1].given().unwrap_or(Int(0)))?);
        Ok(m.heap.new_iter(Cursor::Enumerate { source, count }))
    }),
    Builtin::function("zip(*iterables, strict=)", |m, a| {
        let (sources, strict) = (sources(m, &a[1..])?, m.flag(a[0])?);
        Ok(m.heap.new_iter(Cursor::Zip { sources, strict }))
    }),
    Builtin::function("map(function, iterable, *iterables)", |m, a| {
        sources(m, &a[1..]).map(|sources| m.heap.new_iter(Cursor::Map { function: a[0], sources }))
    }),
    Builtin::function("filter(function, iterable)", |m, a| {
        m.iterator(a[1]).map(|source| m.heap.new_iter(Cursor::Filter { test: a[0], source }))
    }),
];

fn sources(m: &mut VirtualMachine, iterables: &[Object]) -> Eval<Ref> {
    let iterators = iterables.iter().map(|iterable| m.iterator(*iterable)).collect::<Eval<Vec<_>>>()?;
    Ok(m.heap.new_tuple(&iterators).at())
}

fn iterate(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match a[1] {
        Missing => m.iterator(a[0]),
        _ if !m.is_callable(a[0]) => throw!(m, TYPE_ERROR, "iter(v, w): v must be callable"),
        sentinel => Ok(m.heap.new_iter(Cursor::Until { function: a[0], sentinel })),
    }
}

pub fn next(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    // These two can end with a value, which the exception must keep.
    match (a[0], a[1]) {
        (Generator(at), Missing) => return super::generators::send(m, at, Object::None),
        (Instance(_), Missing) if let Some(item) = m.invoke_special(a[0], names::NEXT, &[])? => return Ok(item),
        _ => {}
    }
    m.next(a[0])?.or(a[1].given()).ok_or_else(|| m.raise_with(class::STOP_ITERATION, &[]))
}

fn reversed(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    m.ask_custom(a[0], names::REVERSED, &[])?.map_or_else(|| m.plain_reversed(a[0]), Ok)
}
