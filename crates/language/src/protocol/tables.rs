//! Dicts and sets, by key. Comparing keys can run the program's code.

use crate::heap::{ENTRY_BYTES, Probe, TableEntry};
use crate::internal::*;

impl VirtualMachine {
    /// A key's hash, and its position if the table has it.
    #[inline]
    pub(crate) fn table_find(&mut self, at: Ref, key: Object) -> Eval<(i64, Option<usize>)> {
        if let Some(found) = self.heap.quick_find(self.heap.table(at), key) {
            return Ok(found);
        }
        let hash = self.hash(key)?;
        Ok((hash, self.table_search(at, hash, key)?))
    }

    pub(super) fn table_search(&mut self, at: Ref, hash: i64, key: Object) -> Eval<Option<usize>> {
        let mut probe = Probe::new(hash);
        while let Some((position, known)) = self.heap.table(at).candidate(&mut probe) {
            self.work(2)?;
            if self.is_same(known, key)? {
                if self.heap.table(at).get(position).is_some_and(|entry| entry.key == known) {
                    return Ok(Some(position));
                }
                // The comparison has changed the table.
                probe = Probe::new(hash);
            }
        }
        Ok(None)
    }

    #[inline]
    pub(crate) fn table_get(&mut self, at: Ref, key: Object) -> Eval<Option<Object>> {
        Ok(self.table_find(at, key)?.1.map(|position| self.heap.table(at).value(position)))
    }

    pub(crate) fn table_set(&mut self, at: Ref, key: Object, value: Object) -> Eval<()> {
        let (hash, position) = self.table_find(at, key)?;
        self.table_put(at, position, TableEntry { hash, key, value })
    }

    /// `position` is what a search for the entry's key has just given.
    #[inline]
    pub(crate) fn table_put(&mut self, at: Ref, position: Option<usize>, entry: TableEntry) -> Eval<()> {
        let table = self.table_mut(at)?;
        match position {
            Some(position) => table.set_value(position, entry.value),
            None => {
                table.push(entry);
                self.heap.bytes += ENTRY_BYTES;
            }
        }
        Ok(())
    }

    /// Returns the value that the key had.
    pub(crate) fn table_remove(&mut self, at: Ref, key: Object) -> Eval<Option<Object>> {
        let Some(position) = self.table_find(at, key)?.1 else { return Ok(None) };
        Ok(Some(self.table_mut(at)?.remove(position).value))
    }

    pub(crate) fn table_entries(&mut self, at: Ref) -> Eval<Vec<TableEntry>> {
        self.work(2 * self.heap.table(at).len())?;
        Ok(self.heap.table(at).iter().copied().collect())
    }

    pub(crate) fn table_pairs(&mut self, at: Ref) -> Eval<Vec<(Object, Object)>> {
        Ok(self.table_entries(at)?.into_iter().map(|entry| (entry.key, entry.value)).collect())
    }

    pub(crate) fn copy_table(&mut self, at: Ref) -> Eval<Ref> {
        self.reserve(self.heap.table(at).len() as u64 * ENTRY_BYTES)?;
        Ok(self.heap.new_table(self.heap.table(at).clone()))
    }

    pub(crate) fn new_table_of(&mut self, pairs: impl IntoIterator<Item = (Object, Object)>) -> Eval<Ref> {
        let at = self.heap.new_table(HashTable::default());
        pairs.into_iter().try_for_each(|(key, value)| self.table_set(at, key, value)).map(|()| at)
    }

    /// Adds the entries of an object that has `keys`. False if it has none.
    pub(crate) fn merge_mapping(&mut self, at: Ref, source: Object) -> Eval<bool> {
        let iterates_plainly = matches!(self.lookup(self.class_of(source), names::ITER), Some(Object::Builtin(_)));
        if let (Dict(other), true) = (self.heap.plain(source), iterates_plainly) {
            for entry in self.table_entries(other)? {
                let position = self.table_search(at, entry.hash, entry.key)?;
                self.table_put(at, position, entry)?;
            }
            return Ok(true);
        }
        let Some(keys) = self.find_attribute(source, names::KEYS)? else { return Ok(false) };
        for key in self.invoke(keys, &[]).and_then(|keys| self.items_of(keys))? {
            let value = self.item(source, key)?;
            self.table_set(at, key, value)?;
        }
        Ok(true)
    }

    /// Adds the entries of a mapping, or of an iterable of pairs.
    pub(crate) fn dict_update(&mut self, at: Ref, source: Object) -> Eval<()> {
        if self.merge_mapping(at, source)? {
            return Ok(());
        }
        let (pass, mut index) = (self.pass_over(source)?, 0);
        while let Some(pair) = self.advance(pass, &[])? {
            if !self.is_iterable(pair) {
                throw!(self, TYPE_ERROR, "cannot convert dictionary update sequence element #{index} to a sequence");
            }
            match self.items_of(pair)?[..] {
                [key, value] => self.table_set(at, key, value)?,
                ref items => {
                    let len = items.len();
                    throw!(
                        self,
                        VALUE_ERROR,
                        "dictionary update sequence element #{index} has length {len}; 2 is required"
                    )
                }
            }
            index += 1;
        }
        Ok(())
    }
}
