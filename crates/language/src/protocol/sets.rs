//! The algebra of sets. A result lists the left operand's items first, in their order.

use crate::internal::*;

impl VirtualMachine {
    /// A new set's table, with the items of any iterable.
    pub(crate) fn table_of_keys(&mut self, source: Object) -> Eval<Ref> {
        if let Set(at) | FrozenSet(at) = self.heap.plain(source) {
            return self.copy_table(at);
        }
        let at = self.heap.new_table(HashTable::default());
        self.change_set(Operator::Or, at, source).map(|()| at)
    }

    /// The same, but only to be read.
    pub(crate) fn keys_of(&mut self, source: Object) -> Eval<Ref> {
        match self.heap.plain(source) {
            Set(at) | FrozenSet(at) | Object::Keys(at) => Ok(at),
            _ => self.table_of_keys(source),
        }
    }

    /// A set stands for the frozenset with its items, when it is looked for.
    pub(crate) fn as_key(&self, item: Object) -> Object {
        if let Set(at) = item { FrozenSet(at) } else { item }
    }

    /// Applies `|`, `&`, `-` or `^` to a set in place. `other` is any iterable.
    pub(crate) fn change_set(&mut self, operator: Operator, at: Ref, other: Object) -> Eval<()> {
        if operator == Operator::And {
            let common = self.intersect(at, other)?;
            *self.table_mut(at)? = std::mem::take(self.table_mut(common)?);
            return Ok(());
        }
        let is_own = self.heap.plain(other).place() == Some(at);
        let other = if operator == Operator::Xor || is_own { Set(self.table_of_keys(other)?) } else { other };
        let pass = self.pass_over(other)?;
        while let Some(item) = self.advance(pass, &[])? {
            if operator == Operator::Or || self.table_remove(at, item)?.is_none() && operator == Operator::Xor {
                self.table_set(at, item, Object::None)?;
            }
        }
        Ok(())
    }

    /// Takes time for the smaller set. Of equal items, that set's are kept, as in CPython.
    fn intersect(&mut self, left: Ref, other: Object) -> Eval<Ref> {
        let right = self.keys_of(other)?;
        let from_right =
            self.heap.table(right).len() <= self.heap.table(left).len() || !matches!(other, Set(_) | FrozenSet(_));
        let mut common = Vec::new();
        for (index, entry) in self.table_entries(if from_right { right } else { left })?.into_iter().enumerate() {
            if let Some(position) = self.table_search(if from_right { left } else { right }, entry.hash, entry.key)? {
                common.push((if from_right { position } else { index }, entry));
            }
        }
        common.sort_unstable_by_key(|(position, _)| *position);
        let mut table = HashTable::default();
        common.into_iter().for_each(|(_, entry)| table.push(crate::heap::TableEntry { value: Object::None, ..entry }));
        Ok(self.heap.new_table(table))
    }

    /// A new set of the same type as `set`.
    pub(crate) fn combine_sets(&mut self, operator: Operator, set: Object, other: Object) -> Eval {
        let at = match (operator, other) {
            (Operator::And, _) => self.intersect(set.at(), other)?,
            (Operator::Sub, Set(right) | FrozenSet(right)) => {
                let mut table = HashTable::default();
                for entry in self.table_entries(set.at())? {
                    if self.table_search(right, entry.hash, entry.key)?.is_none() {
                        table.push(entry);
                    }
                }
                self.heap.new_table(table)
            }
            _ => {
                let copy = self.copy_table(set.at())?;
                self.change_set(operator, copy, other).map(|()| copy)?
            }
        };
        Ok(if let Set(_) = set { Set(at) } else { FrozenSet(at) })
    }

    /// Both are sets, or views of keys or of items.
    pub(crate) fn compare_sets(&mut self, relation: Relation, a: Object, b: Object) -> Eval<bool> {
        let sizes = Some(self.heap.table(a.at()).len().cmp(&self.heap.table(b.at()).len()));
        match relation {
            Relation::Ne => Ok(!self.compare_sets(Relation::Eq, a, b)?),
            _ if !relation.holds(sizes) => Ok(false),
            Relation::Gt | Relation::Ge => self.is_subset(b, a),
            _ => self.is_subset(a, b),
        }
    }

    fn is_subset(&mut self, part: Object, whole: Object) -> Eval<bool> {
        let pass = self.pass_over(part)?;
        while let Some(item) = self.advance(pass, &[])? {
            if !self.contains(whole, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
