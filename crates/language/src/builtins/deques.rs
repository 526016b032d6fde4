//! `collections.deque`.

use super::{lists, none};
use crate::heap::DequeData;
use crate::internal::*;
use crate::protocol::clamp_index;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("deque(iterable=, maxlen=)", new),
    Builtin::attribute(class::DEQUE, "maxlen", |m, a| {
        Ok(m.heap.deque(a[0].at()).most.map_or(Object::None, |most| Int(most as i64)))
    }),
    Builtin::method(class::DEQUE, "append(item)", |m, a| m.deque_push(a[0].at(), a[1], false).map(none)),
    Builtin::method(class::DEQUE, "appendleft(item)", |m, a| m.deque_push(a[0].at(), a[1], true).map(none)),
    Builtin::method(class::DEQUE, "extend(iterable)", |m, a| m.deque_extend(a[0].at(), a[1], false).map(none)),
    Builtin::method(class::DEQUE, "extendleft(iterable)", |m, a| m.deque_extend(a[0].at(), a[1], true).map(none)),
    Builtin::method(class::DEQUE, "pop()", |m, a| m.deque_mut(a[0].at())?.items.pop_back().ok_or_else(|| empty(m))),
    Builtin::method(class::DEQUE, "popleft()", |m, a| {
        m.deque_mut(a[0].at())?.items.pop_front().ok_or_else(|| empty(m))
    }),
    Builtin::method(class::DEQUE, "clear()", |m, a| m.deque_mut(a[0].at()).map(|deque| deque.items.clear()).map(none)),
    Builtin::method(class::DEQUE, "copy()", |m, a| m.copy_deque(a[0].at())),
    Builtin::method(class::DEQUE, "index(item, start?, stop?)", lists::index),
    Builtin::method(class::DEQUE, "count(item)", lists::count),
    Builtin::method(class::DEQUE, "insert(index, item)", insert),
    Builtin::method(class::DEQUE, "remove(item)", |m, a| {
        let index = lists::index(m, &[a[0], a[1], Missing, Missing])?;
        m.plain_set_item(a[0], index, Missing).map(none)
    }),
    Builtin::method(class::DEQUE, "reverse()", |m, a| {
        m.work(m.heap.deque(a[0].at()).items.len() / 8)?;
        m.deque_mut(a[0].at()).map(|deque| deque.items.make_contiguous().reverse()).map(none)
    }),
    Builtin::method(class::DEQUE, "rotate(steps?)", |m, a| {
        let (steps, len) = (m.small_integer_or(a[1], 1)?, m.heap.deque(a[0].at()).items.len());
        let steps = steps.rem_euclid(len.max(1) as i64) as usize;
        m.work(steps.min(len - steps) / 16)?;
        m.deque_mut(a[0].at()).map(|deque| deque.items.rotate_right(steps)).map(none)
    }),
];

impl VirtualMachine {
    pub(crate) fn deque_extend(&mut self, at: Ref, source: Object, at_front: bool) -> Eval<()> {
        let source = if self.heap.plain(source) == Deque(at) { self.list_of(source)? } else { source };
        let pass = self.pass_over(source)?;
        while let Some(item) = self.advance(pass, &[])? {
            self.deque_push(at, item, at_front)?;
        }
        Ok(())
    }

    pub(crate) fn copy_deque(&mut self, at: Ref) -> Eval {
        self.reserve_items(self.heap.deque(at).items.len())?;
        Ok(Deque(self.heap.add(HeapData::Deque(self.heap.deque(at).clone()))))
    }
}

fn empty(m: &mut VirtualMachine) -> Raised {
    m.raise(INDEX_ERROR, "pop from an empty deque")
}

fn new(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let most = a[1].some().map(|most| m.small_integer(most)).transpose()?;
    let most = most.map(u64::try_from).transpose().map_err(|_| m.raise(VALUE_ERROR, "maxlen must be non-negative"))?;
    let at = m.heap.add(HeapData::Deque(DequeData { most, ..DequeData::default() }));
    a[0].given().map_or(Ok(()), |source| m.deque_extend(at, source, false)).map(|()| Deque(at))
}

fn insert(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let (index, len) = (m.small_integer(a[1])?, m.heap.deque(a[0].at()).items.len());
    if m.heap.deque(a[0].at()).most == Some(len as u64) {
        throw!(m, INDEX_ERROR, "deque already at its maximum size");
    }
    m.work(len / 32)?;
    m.heap.bytes += ITEM_BYTES;
    m.deque_mut(a[0].at()).map(|deque| deque.items.insert(clamp_index(index, len), a[2])).map(none)
}
