//! The binary heap of `heapq`. Items move as they do in CPython, since a program can see the list.

use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("heappush(heap, item)", |m, a| {
        let at = list(m, a[0])?;
        m.list_push(at, a[1])?;
        rise(m, at, 0, m.heap.items(at).len() - 1).map(|()| Object::None)
    }),
    Builtin::function("heappop(heap)", |m, a| {
        let at = list(m, a[0])?;
        match m.list_mut(at)?.pop() {
            Some(last) if m.heap.items(at).is_empty() => Ok(last),
            last => replace(m, at, last.unwrap_or(Object::None)),
        }
    }),
    Builtin::function("heapreplace(heap, item)", |m, a| list(m, a[0]).and_then(|at| replace(m, at, a[1]))),
    Builtin::function("heappushpop(heap, item)", |m, a| {
        let at = list(m, a[0])?;
        match m.heap.items(at).first().copied() {
            Some(least) if m.is_related(Relation::Lt, least, a[1])? => replace(m, at, a[1]),
            _ => Ok(a[1]),
        }
    }),
    Builtin::function("heapify(heap)", |m, a| {
        let at = list(m, a[0])?;
        (0..m.heap.items(at).len() / 2).rev().try_for_each(|top| sink(m, at, top)).map(|()| Object::None)
    }),
];

fn list(m: &mut VirtualMachine, heap: Object) -> Eval<Ref> {
    let List(at) = m.heap.plain(heap) else { throw!(m, TYPE_ERROR, "heap argument must be a list") };
    Ok(at)
}

fn replace(m: &mut VirtualMachine, at: Ref, item: Object) -> Eval {
    let Some(first) = m.list_mut(at)?.first_mut() else { throw!(m, INDEX_ERROR, "index out of range") };
    let least = std::mem::replace(first, item);
    sink(m, at, 0).map(|()| least)
}

#[inline]
fn is_less(m: &mut VirtualMachine, at: Ref, a: usize, b: usize) -> Eval<bool> {
    let items = m.heap.items(at);
    let (len, answer) = (items.len(), m.is_related(Relation::Lt, items[a], items[b])?);
    if m.heap.items(at).len() != len {
        throw!(m, RUNTIME_ERROR, "list changed size during iteration");
    }
    m.work(1).map(|()| answer)
}

fn rise(m: &mut VirtualMachine, at: Ref, top: usize, mut position: usize) -> Eval<()> {
    while position > top && is_less(m, at, position, (position - 1) / 2)? {
        m.list_mut(at)?.swap(position, (position - 1) / 2);
        position = (position - 1) / 2;
    }
    Ok(())
}

/// Moves an item all the way down and then back up, which takes fewer comparisons than stopping on the way.
fn sink(m: &mut VirtualMachine, at: Ref, top: usize) -> Eval<()> {
    let (len, mut position) = (m.heap.items(at).len(), top);
    while 2 * position + 1 < len {
        let left = 2 * position + 1;
        let child = left + usize::from(left + 1 < len && !is_less(m, at, left, left + 1)?);
        m.list_mut(at)?.swap(position, child);
        position = child;
    }
    rise(m, at, top, position)
}
