//! The fields of instances. A few are kept in a row, and many, or those that `__dict__` has shown, in a dict.

use crate::internal::*;

pub const MAX_FIELDS: usize = 32;

impl VirtualMachine {
    fn field_dict(&self, at: Ref) -> Option<Ref> {
        self.heap.instance(at).fields.first().filter(|field| field.0 == names::DICT).map(|field| field.1.at())
    }

    /// An exception keeps these in the row, and out of its `__dict__`.
    fn stays_in_row(&self, at: Ref, name: Name) -> bool {
        matches!(name, names::ARGS | names::CAUSE | names::CONTEXT | names::SUPPRESS_CONTEXT)
            && self.heap.class(self.heap.instance(at).class).layout == class::BASE_EXCEPTION
    }

    pub(crate) fn field(&mut self, at: Ref, name: Name) -> Eval<Option<Object>> {
        match self.field_dict(at).filter(|_| !self.stays_in_row(at, name)) {
            Some(dict) => self.table_get(dict, name.object()),
            None => Ok(self.heap.instance(at).fields.iter().find(|field| field.0 == name).map(|field| field.1)),
        }
    }

    /// Each field's name, as text, and its value.
    pub(crate) fn fields(&self, at: Ref) -> Vec<(Object, Object)> {
        let row = self.heap.instance(at).fields.iter().filter(|field| field.0 != names::DICT);
        let entries = self.field_dict(at).into_iter().flat_map(|dict| self.heap.table(dict).iter());
        row.map(|(name, value)| (name.object(), *value)).chain(entries.map(|entry| (entry.key, entry.value))).collect()
    }

    /// Sets a field, or with a missing value removes it. Returns whether there was one.
    pub(crate) fn set_field(&mut self, at: Ref, name: Name, value: Object) -> Eval<bool> {
        let has_room = self.heap.instance(at).fields.len() < MAX_FIELDS && self.field_dict(at).is_none();
        if has_room || self.heap.is_frozen(at) || self.stays_in_row(at, name) {
            self.heap.bytes += ITEM_BYTES;
            return Ok(set_in_row(&mut self.instance_mut(at)?.fields, name, value));
        }
        let dict = self.instance_dict(at)?;
        let had = self.table_get(dict, name.object())?.is_some();
        match value {
            Missing => self.table_remove(dict, name.object()).map(drop)?,
            _ => self.table_set(dict, name.object(), value)?,
        }
        Ok(had)
    }

    /// The instance's `__dict__`. That of a frozen one is a copy.
    pub(crate) fn instance_dict(&mut self, at: Ref) -> Eval<Ref> {
        if let Some(dict) = self.field_dict(at) {
            return Ok(dict);
        }
        let (mut row, moved): (Vec<_>, Vec<_>) =
            self.heap.instance(at).fields.iter().partition(|field| self.stays_in_row(at, field.0));
        let dict = self.new_table_of(moved.into_iter().map(|(name, value)| (name.object(), value)))?;
        row.insert(0, (names::DICT, Dict(dict)));
        if !self.heap.is_frozen(at) {
            self.instance_mut(at)?.fields = row;
        }
        Ok(dict)
    }

    pub(super) fn set_function_field(&mut self, at: Ref, name: Name, value: Object) -> Eval<bool> {
        self.work(self.heap.function(at).fields.len())?;
        Ok(set_in_row(&mut self.function_mut(at)?.fields, name, value))
    }
}

fn set_in_row(fields: &mut Vec<(Name, Object)>, name: Name, value: Object) -> bool {
    let known = fields.iter().position(|field| field.0 == name);
    match (known, value) {
        (Some(index), Missing) => drop(fields.remove(index)),
        (Some(index), _) => fields[index].1 = value,
        (None, Missing) => {}
        (None, _) => fields.push((name, value)),
    }
    known.is_some()
}
