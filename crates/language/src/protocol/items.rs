//! Subscripts, and `in`.

use crate::internal::*;

impl VirtualMachine {
    pub(crate) fn item(&mut self, object: Object, key: Object) -> Eval {
        if let Some(item) = self.ask_custom(object, names::GETITEM, &[key])? {
            return Ok(item);
        }
        match object {
            Class(class) => match self.lookup(class, names::CLASS_GETITEM) {
                Some(hook) => self.bind_member(hook, Missing, class).and_then(|hook| self.invoke(hook, &[key])),
                None => throw!(self, TYPE_ERROR, "type '{}' is not subscriptable", self.heap.class(class).name),
            },
            _ => self.plain_item(object, key),
        }
    }

    /// `object` can be an instance that wraps a built-in value, whose class can have `__missing__`.
    pub(crate) fn plain_item(&mut self, object: Object, key: Object) -> Eval {
        let plain = self.heap.plain(object);
        match (plain, key) {
            (Dict(at), _) => match self.table_get(at, key)? {
                Some(value) => Ok(value),
                None => {
                    self.ask_custom(object, names::MISSING, &[key])?.ok_or_else(|| self.raise_with(KEY_ERROR, &[key]))
                }
            },
            (List(_) | Tuple(_) | Str(_) | Range(_), Slice(slice)) => self.slice(plain, slice),
            (List(at) | Tuple(at), _) => self.position(plain, key, "").map(|index| self.heap.items(at)[index as usize]),
            (Deque(at), _) => self.position(plain, key, "").map(|index| self.heap.deque(at).items[index as usize]),
            (Range(at), _) => self.position(plain, key, "").map(|index| Int(self.heap.range(at).nth(index))),
            (Str(at), _) => {
                let index = self.position(plain, key, "")? as usize;
                self.scan(if self.heap.str_data(at).is_ascii() { 0 } else { 4 * index })?;
                let data = self.heap.str_data(at);
                Ok(self.heap.new_char(data.text[data.offset(index)..].chars().next().unwrap_or_default()))
            }
            _ => Err(self.not_a_list(object, &format!("'{}' object is not subscriptable", self.type_name(object)))),
        }
    }

    /// The place of an index in a sequence. `purpose` is for the message if there is none.
    fn position(&mut self, sequence: Object, key: Object, purpose: &str) -> Eval<u64> {
        let index = self.try_integer(key)?;
        let (len, name) = (self.heap.plain_len(sequence).unwrap_or(0), self.type_name(sequence));
        let from_start = |index: i64| if index < 0 { len.checked_add_signed(index) } else { Some(index as u64) };
        match (index, sequence) {
            (Some(Int(index)), _) if let Some(index) = from_start(index).filter(|index| *index < len) => Ok(index),
            (Some(Big(_)), _) => throw!(self, INDEX_ERROR, "cannot fit 'int' into an index-sized integer"),
            (Some(_), Str(_)) => throw!(self, INDEX_ERROR, "string index out of range"),
            (Some(_), Range(_)) => throw!(self, INDEX_ERROR, "range object index out of range"),
            (Some(_), _) => throw!(self, INDEX_ERROR, "{name} {purpose}index out of range"),
            (None, Str(_)) => {
                throw!(self, TYPE_ERROR, "string indices must be integers, not '{}'", self.type_name(key))
            }
            (None, Deque(_)) => {
                throw!(self, TYPE_ERROR, "sequence index must be integer, not '{}'", self.type_name(key))
            }
            (None, _) => {
                throw!(self, TYPE_ERROR, "{name} indices must be integers or slices, not {}", self.type_name(key))
            }
        }
    }

    /// Sets an item, or with a missing value deletes it.
    pub(crate) fn set_item(&mut self, object: Object, key: Object, value: Object) -> Eval<()> {
        let (method, count) = if value.is_missing() { (names::DELITEM, 1) } else { (names::SETITEM, 2) };
        match self.ask_custom(object, method, &[key, value][..count])? {
            Some(_) => Ok(()),
            None => self.plain_set_item(object, key, value),
        }
    }

    pub(crate) fn plain_set_item(&mut self, object: Object, key: Object, value: Object) -> Eval<()> {
        let plain = self.heap.plain(object);
        match (plain, key, value) {
            (Dict(at), _, Missing) => {
                _ = self.table_remove(at, key)?.ok_or_else(|| self.raise_with(KEY_ERROR, &[key]))?
            }
            (Dict(at), ..) => self.table_set(at, key, value)?,
            (List(at), Slice(slice), _) => self.set_slice(at, slice, value)?,
            (List(at), ..) => {
                let index = self.position(plain, key, "assignment ")? as usize;
                match value {
                    Missing => _ = self.list_remove(at, index)?,
                    _ => self.list_mut(at)?[index] = value,
                }
            }
            (Deque(at), ..) => {
                let index = self.position(plain, key, "")? as usize;
                match value {
                    Missing => _ = self.work(index / 16).and_then(|()| self.deque_mut(at))?.items.remove(index),
                    _ => self.deque_data_mut(at)?.items[index] = value,
                }
            }
            _ => {
                let problem = if value.is_missing() {
                    "doesn't support item deletion"
                } else {
                    "does not support item assignment"
                };
                return Err(self.not_a_list(object, &format!("'{}' object {problem}", self.type_name(object))));
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn list_remove(&mut self, at: Ref, index: usize) -> Eval {
        self.work((self.heap.items(at).len() - index) / 16)?;
        Ok(self.list_mut(at)?.remove(index))
    }

    pub(crate) fn contains(&mut self, container: Object, item: Object) -> Eval<bool> {
        match self.ask_custom(container, names::CONTAINS, &[item])? {
            Some(answer) => self.truth(answer),
            None => self.plain_contains(container, item),
        }
    }

    pub(crate) fn plain_contains(&mut self, container: Object, item: Object) -> Eval<bool> {
        match (container, self.heap.plain(item)) {
            (Dict(at) | Object::Keys(at), _) => Ok(self.table_find(at, item)?.1.is_some()),
            (Set(at) | FrozenSet(at), _) => Ok(self.table_find(at, self.as_key(item))?.1.is_some()),
            (Object::Items(at), Tuple(pair)) if let [key, value] = *self.heap.items(pair) => {
                self.table_get(at, key)?.map_or(Ok(false), |known| self.is_same(known, value))
            }
            (Object::Items(_), _) => Ok(false),
            (List(_) | Tuple(_) | Deque(_), _) => Ok(self.search(container, item, 0..usize::MAX)?.is_some()),
            (Str(at), Str(part)) => {
                self.scan(self.heap.str(at).len()).map(|()| self.heap.str(at).contains(self.heap.str(part)))
            }
            (Str(_), _) => {
                throw!(self, TYPE_ERROR, "'in <string>' requires string as left operand, not {}", self.type_name(item))
            }
            (Range(at), Int(int)) => Ok(self.heap.range(at).position(int).is_some()),
            (Range(_), Big(_)) => Ok(false),
            _ if !self.is_iterable(container) => {
                throw!(self, TYPE_ERROR, "argument of type '{}' is not iterable", self.type_name(container))
            }
            _ => {
                let pass = self.pass_over(container)?;
                while let Some(known) = self.advance(pass, &[])? {
                    if self.is_same(known, item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// The first of these positions at which a list, a tuple or a deque has the item.
    pub(crate) fn search(
        &mut self,
        sequence: Object,
        item: Object,
        positions: std::ops::Range<usize>,
    ) -> Eval<Option<usize>> {
        for index in positions {
            let known = match sequence {
                Deque(at) => self.heap.deque(at).items.get(index),
                _ => self.heap.items(sequence.at()).get(index),
            };
            let Some(&known) = known else { break };
            self.work(1)?;
            if self.is_same(known, item)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
