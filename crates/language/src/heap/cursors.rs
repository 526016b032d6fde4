//! The next item of an iterator, where that is plain to see.

use super::{Cursor, Data, Heap, Object, Ref};

impl Heap {
    #[inline(always)]
    fn cursor_mut(&mut self, at: Ref) -> Option<&mut Cursor> {
        if let Data::Iter(cursor) = self.get_mut(at)? { Some(cursor) } else { None }
    }

    /// Steps through a list, a tuple or a range.
    #[inline(always)]
    fn next_in_sequence(&mut self, at: Ref) -> Option<Object> {
        match self.cursor_mut(at)? {
            Cursor::Range { next, step, left: left @ 1.. } => {
                *left -= 1;
                Some(Object::Int(std::mem::replace(next, next.wrapping_add(*step))))
            }
            &mut Cursor::Forward { items: Object::List(items) | Object::Tuple(items), next } => {
                let item = *self.items(items).get(next as usize)?;
                let Cursor::Forward { next, .. } = self.cursor_mut(at)? else { return None };
                *next += 1;
                Some(item)
            }
            _ => None,
        }
    }

    /// `None`, with nothing changed, at the end and wherever the slow way is needed.
    pub fn quick_next(&mut self, at: Ref) -> Option<Object> {
        match *self.cursor_mut(at)? {
            Cursor::Chars { text, offset } => {
                let char = self.str(text)[offset..].chars().next()?;
                *self.cursor_mut(at)? = Cursor::Chars { text, offset: offset + char.len_utf8() };
                Some(self.new_char(char))
            }
            Cursor::Table { view, next, size, left: left @ 1.., backward: false } => {
                let table = Some(self.table(view.at())).filter(|table| table.len() == size as usize)?;
                let position = table.live_from(next as usize)?;
                let entry = *table.get(position)?;
                *self.cursor_mut(at)? =
                    Cursor::Table { view, next: position as u32 + 1, size, left: left - 1, backward: false };
                Some(self.shown_by(view, entry.key, entry.value))
            }
            Cursor::Enumerate { source: source @ Object::Iter(inner), count: Object::Int(count) } => {
                let (later, item) = (count.checked_add(1)?, self.next_in_sequence(inner)?);
                *self.cursor_mut(at)? = Cursor::Enumerate { source, count: Object::Int(later) };
                Some(self.new_tuple(&[Object::Int(count), item]))
            }
            Cursor::Zip { sources, .. } => {
                let [Object::Iter(first), Object::Iter(second)] = *self.items(sources) else { return None };
                let before = *self.cursor(first);
                let pair = (self.next_in_sequence(first)?, self.next_in_sequence(second));
                let (a, Some(b)) = pair else {
                    *self.cursor_mut(first)? = before;
                    return None;
                };
                Some(self.new_tuple(&[a, b]))
            }
            _ => self.next_in_sequence(at),
        }
    }

    /// What a set or a view shows of an entry.
    #[inline]
    pub fn shown_by(&mut self, view: Object, key: Object, value: Object) -> Object {
        match view {
            Object::Values(_) => value,
            Object::Items(_) => self.new_tuple(&[key, value]),
            _ => key,
        }
    }
}
