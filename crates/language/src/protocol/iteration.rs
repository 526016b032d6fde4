//! Iterators.

use smallvec::SmallVec;

use crate::heap::Epoch;
use crate::internal::*;
use crate::machine::Resumed;

/// Native code's way through an iterable. Garbage that is made on the way is collected between items.
#[derive(Clone, Copy)]
pub struct IterationPass {
    iterator: Object,
    start: Epoch,
}

impl Machine {
    pub(crate) fn is_iterable(&mut self, object: Object) -> bool {
        let class = self.class_of(object);
        self.lookup(class, names::ITER)
            .or_else(|| self.lookup(class, names::GETITEM))
            .is_some_and(|method| method != Object::None)
    }

    pub(crate) fn iterator(&mut self, object: Object) -> Eval {
        if !object.is_custom() || !self.is_iterable(object) {
            return self.plain_iterator(object);
        }
        match self.invoke_special(object, names::ITER, &[])? {
            Some(iterator) if self.lookup(self.class_of(iterator), names::NEXT).is_some() => Ok(iterator),
            Some(other) => throw!(self, TYPE_ERROR, "iter() returned non-iterator of type '{}'", self.type_name(other)),
            None => Ok(self.heap.new_iter(Cursor::Forward { items: object, next: 0 })),
        }
    }

    pub(crate) fn plain_iterator(&mut self, object: Object) -> Eval {
        let cursor = match object {
            Iter(_) | Generator(_) => return Ok(object),
            List(_) | Tuple(_) => Cursor::Forward { items: object, next: 0 },
            Str(text) => Cursor::Chars { text, offset: 0 },
            Range(at) => {
                let range = self.heap.range(at);
                Cursor::Range { next: range.start, step: range.step, left: range.count() }
            }
            Dict(_) | Set(_) | FrozenSet(_) | Object::Keys(_) | Object::Values(_) | Object::Items(_) => {
                self.table_cursor(object, false)
            }
            Deque(deque) => Cursor::Deque { deque, next: 0, version: self.heap.deque(deque).version, backward: false },
            _ => throw!(self, TYPE_ERROR, "'{}' object is not iterable", self.type_name(object)),
        };
        Ok(self.heap.new_iter(cursor))
    }

    fn table_cursor(&self, object: Object, backward: bool) -> Cursor {
        let (view, size) =
            (if let Dict(at) = object { Object::Keys(at) } else { object }, self.heap.table(object.at()).len() as u32);
        Cursor::Table { view, next: if backward { u32::MAX } else { 0 }, size, left: size, backward }
    }

    /// `reversed`, without asking for `__reversed__`.
    pub(crate) fn plain_reversed(&mut self, object: Object) -> Eval {
        let cursor = match object {
            Dict(_) | Object::Keys(_) | Object::Values(_) | Object::Items(_) => self.table_cursor(object, true),
            Deque(deque) => Cursor::Deque { deque, next: 0, version: self.heap.deque(deque).version, backward: true },
            Range(at) => {
                let (range, left) = (self.heap.range(at), self.heap.range(at).count());
                Cursor::Range { next: range.nth(left.wrapping_sub(1)), step: range.step.wrapping_neg(), left }
            }
            _ if self.lookup(self.class_of(object), names::GETITEM).is_some() => {
                Cursor::Backward { items: object, left: self.len(object)? }
            }
            _ => return Err(self.not_a_list(object, &format!("'{}' object is not reversible", self.type_name(object)))),
        };
        Ok(self.heap.new_iter(cursor))
    }

    pub(crate) fn next(&mut self, iterator: Object) -> Eval<Option<Object>> {
        match iterator {
            Iter(at) => self.heap.quick_next(at).map_or_else(|| self.advance_cursor(at), |item| Ok(Some(item))),
            Generator(at) => match self.resume_generator(at, Object::None)? {
                Resumed::Yielded(item) => Ok(Some(item)),
                Resumed::Returned(_) => Ok(None),
            },
            _ => match self.invoke_special(iterator, names::NEXT, &[]) {
                Ok(None) => throw!(self, TYPE_ERROR, "'{}' object is not an iterator", self.type_name(iterator)),
                item => item.or_else(|Raised| self.catch(class::STOP_ITERATION).map(|_| None)),
            },
        }
    }

    #[inline(never)]
    fn advance_cursor(&mut self, at: Ref) -> Eval<Option<Object>> {
        let mut cursor = *self.cursor_mut(at)?;
        let item = match &mut cursor {
            Cursor::Done(_) => return Ok(None),
            Cursor::Forward { items, next } => {
                *next += 1;
                self.item_if_any(*items, *next - 1)?
            }
            // The quick way gives every item of the last two.
            Cursor::Backward { left: 0, .. } | Cursor::Range { .. } | Cursor::Chars { .. } => None,
            Cursor::Backward { items, left } => {
                *left -= 1;
                self.item_if_any(*items, *left)?
            }
            Cursor::Table { view, next, size, left, backward } => {
                self.next_entry(*view, next, *size, left, *backward)?
            }
            Cursor::Deque { deque, next, version, backward } => {
                let deque = self.heap.deque(*deque);
                if deque.version != *version {
                    throw!(self, RUNTIME_ERROR, "deque mutated during iteration");
                }
                *next += 1;
                deque.items.get(if *backward { deque.items.len().wrapping_sub(*next) } else { *next - 1 }).copied()
            }
            _ => return self.nested(|this| this.advance_adapter(at, cursor)),
        };
        *self.cursor_mut(at)? = if item.is_some() { cursor } else { Cursor::Done(self.class_of(Iter(at))) };
        Ok(item)
    }

    #[inline]
    fn item_if_any(&mut self, sequence: Object, index: i64) -> Eval<Option<Object>> {
        if let List(at) | Tuple(at) = sequence {
            return Ok(self.heap.items(at).get(index as usize).copied());
        }
        let item = self.item(sequence, Int(index)).map(Some);
        item.or_else(|Raised| self.catch(INDEX_ERROR).or_else(|Raised| self.catch(class::STOP_ITERATION)).map(|_| None))
    }

    #[inline]
    fn next_entry(
        &mut self,
        view: Object,
        next: &mut u32,
        size: u32,
        left: &mut u32,
        backward: bool,
    ) -> Eval<Option<Object>> {
        let (table, is_set) = (self.heap.table(view.at()), matches!(view, Set(_) | FrozenSet(_)));
        if table.len() != size as usize {
            throw!(self, RUNTIME_ERROR, "{} changed size during iteration", if is_set { "Set" } else { "dictionary" });
        }
        let position = if backward { table.live_before(*next as usize) } else { table.live_from(*next as usize) };
        let Some((position, &entry)) = position.and_then(|position| Some((position, table.get(position)?))) else {
            return Ok(None);
        };
        match left.checked_sub(1) {
            Some(fewer) => (*left, *next) = (fewer, position as u32 + u32::from(!backward)),
            None if is_set => return Ok(None),
            None => throw!(self, RUNTIME_ERROR, "dictionary keys changed during iteration"),
        }
        Ok(Some(self.heap.shown_by(view, entry.key, entry.value)))
    }

    pub(crate) fn pass_over(&mut self, iterable: Object) -> Eval<IterationPass> {
        Ok(IterationPass { iterator: self.iterator(iterable)?, start: self.heap.end_epoch() })
    }

    /// The caller holds nothing that was made since the pass started, but for `held`.
    #[inline]
    pub(crate) fn advance(&mut self, pass: IterationPass, held: &[Object]) -> Eval<Option<Object>> {
        self.work(3)?;
        self.collect_if_due(pass.start, held)?;
        self.next(pass.iterator)
    }

    pub(crate) fn list_of(&mut self, iterable: Object) -> Eval {
        let list = self.heap.new_list(Vec::new());
        self.list_extend(list.at(), iterable).map(|()| list)
    }

    pub(crate) fn items_of(&mut self, iterable: Object) -> Eval<Vec<Object>> {
        if let List(at) | Tuple(at) = iterable {
            return self.copy_items(at);
        }
        let list = self.list_of(iterable)?;
        Ok(std::mem::take(self.list_mut(list.at())?))
    }

    pub(crate) fn check_unpackable(&mut self, object: Object) -> Eval<()> {
        if !self.is_iterable(object) {
            throw!(self, TYPE_ERROR, "cannot unpack non-iterable {} object", self.type_name(object));
        }
        Ok(())
    }

    pub(crate) fn unpack(&mut self, iterable: Object, count: usize) -> Eval<SmallVec<[Object; 4]>> {
        self.check_unpackable(iterable)?;
        let (iterator, mut items) = (self.iterator(iterable)?, SmallVec::new());
        while let Some(item) = self.next(iterator)? {
            if items.len() == count {
                throw!(self, VALUE_ERROR, "too many values to unpack (expected {count})");
            }
            items.push(item);
        }
        if items.len() < count {
            throw!(self, VALUE_ERROR, "not enough values to unpack (expected {count}, got {})", items.len());
        }
        Ok(items)
    }
}
