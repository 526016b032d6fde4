//! Access for changing an object, which fails if it is frozen.

use crate::heap::{ClassData, DequeData, FunctionData, GeneratorData, InstanceData};
use crate::internal::*;

macro_rules! writers {
    ($($name:ident $variant:ident $type:ty, $what:literal;)*) => {$(
        #[inline]
        pub(crate) fn $name(&mut self, at: Ref) -> Eval<&mut $type> {
            if self.heap.is_frozen(at) {
                return Err(self.frozen($what));
            }
            match self.heap.get_mut(at) {
                Some(HeapData::$variant(data)) => Ok(data),
                _ => unreachable!("a handle's variant matches the data in its place"),
            }
        }
    )*};
}

impl VirtualMachine {
    writers! {
        list_mut List Vec<Object>, "this list";
        table_mut Table HashTable, "this dict or set";
        deque_data_mut Deque DequeData, "this deque";
        cursor_mut Iter Cursor, "this iterator";
        generator_mut Generator GeneratorData, "this generator";
        function_mut Function FunctionData, "this function";
        class_mut Class ClassData, "this class";
        instance_mut Instance InstanceData, "this object";
    }

    #[inline]
    pub(crate) fn deque_mut(&mut self, at: Ref) -> Eval<&mut DequeData> {
        let deque = self.deque_data_mut(at)?;
        deque.version = deque.version.wrapping_add(1);
        Ok(deque)
    }

    #[inline]
    pub(crate) fn list_push(&mut self, at: Ref, item: Object) -> Eval<()> {
        self.heap.bytes += ITEM_BYTES;
        self.list_mut(at)?.push(item);
        Ok(())
    }

    pub(crate) fn list_extend(&mut self, at: Ref, source: Object) -> Eval<()> {
        if let List(other) | Tuple(other) = source {
            let more = self.copy_items(other)?;
            self.heap.bytes += more.len() as u64 * ITEM_BYTES;
            self.list_mut(at)?.extend(more);
            return Ok(());
        }
        if let Range(range) = source {
            self.reserve(self.heap.range(range).count().saturating_mul(ITEM_BYTES))?;
        }
        let pass = self.pass_over(source)?;
        while let Some(item) = self.advance(pass, &[])? {
            self.list_push(at, item)?;
        }
        Ok(())
    }

    pub(crate) fn copy_items(&mut self, at: Ref) -> Eval<Vec<Object>> {
        self.reserve_items(self.heap.items(at).len())?;
        Ok(self.heap.items(at).to_vec())
    }

    /// Adds at one end, and drops from the other if the deque is full.
    #[inline]
    pub(crate) fn deque_push(&mut self, at: Ref, item: Object, at_front: bool) -> Eval<()> {
        let DequeData { items, most, .. } = self.deque_mut(at)?;
        if at_front {
            items.push_front(item)
        } else {
            items.push_back(item)
        }
        if most.is_some_and(|most| items.len() as u64 > most) {
            _ = if at_front { items.pop_back() } else { items.pop_front() };
        }
        self.heap.bytes += ITEM_BYTES;
        Ok(())
    }
}
