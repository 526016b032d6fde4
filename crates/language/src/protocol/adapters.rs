//! The iterators that draw from others, or from a function: `enumerate`, `zip`, `map`, `filter` and `iter` with a sentinel.

use smallvec::SmallVec;

use crate::internal::*;

impl Machine {
    pub(super) fn advance_adapter(&mut self, at: Ref, cursor: Cursor) -> Eval<Option<Object>> {
        self.work(1)?;
        let called = match cursor {
            Cursor::Enumerate { source, count } => {
                let Some(item) = self.next(source)? else { return Ok(None) };
                let later = super::quick_arithmetic(Operator::Add, count, Int(1));
                let later = later.map_or_else(|| self.binary(Operator::Add, false, count, Int(1)), Ok)?;
                *self.cursor_mut(at)? = Cursor::Enumerate { source, count: later };
                Ok(Some(self.heap.new_tuple(&[count, item])))
            }
            Cursor::Zip { sources, strict } => {
                let row = self.next_of_each(sources)?;
                if strict && row.len() < self.heap.items(sources).len() {
                    self.check_all_ended(sources, row.len())?;
                }
                Ok((!row.is_empty() && row.len() == self.heap.items(sources).len()).then(|| self.heap.new_tuple(&row)))
            }
            Cursor::Map { function, sources } => {
                let row = self.next_of_each(sources)?;
                (row.len() == self.heap.items(sources).len()).then(|| self.invoke(function, &row)).transpose()
            }
            Cursor::Filter { test, source } => self.next_passing(test, source),
            Cursor::Until { function, sentinel } => self.invoke(function, &[]).and_then(|item| {
                let has_ended = self.is_same(sentinel, item)?;
                *self.cursor_mut(at)? = if has_ended { Cursor::Done(class::ITERATOR) } else { cursor };
                Ok((!has_ended).then_some(item))
            }),
            _ => Ok(None),
        };
        called.or_else(|Raised| self.catch(class::STOP_ITERATION).map(|_| None))
    }

    fn next_passing(&mut self, test: Object, source: Object) -> Eval<Option<Object>> {
        let pass = self.pass_over(source)?;
        while let Some(item) = self.advance(pass, &[])? {
            let verdict = if test == Object::None { item } else { self.invoke(test, &[item])? };
            if self.truth(verdict)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// An item from each iterator, up to the first that has none.
    #[inline]
    fn next_of_each(&mut self, sources: Ref) -> Eval<SmallVec<[Object; 4]>> {
        let mut row = SmallVec::new();
        while let Some(&source) = self.heap.items(sources).get(row.len()) {
            self.work(1)?;
            let Some(item) = self.next(source)? else { break };
            row.push(item);
        }
        Ok(row)
    }

    fn check_all_ended(&mut self, sources: Ref, ended: usize) -> Eval<()> {
        let (mut index, mut problem) = (ended, "shorter");
        if ended == 0 {
            (index, problem) = (1, "longer");
            loop {
                let Some(&source) = self.heap.items(sources).get(index) else { return Ok(()) };
                if self.next(source)?.is_some() {
                    break;
                }
                index += 1;
            }
        }
        let earlier = if index == 1 { "argument 1".to_owned() } else { format!("arguments 1-{index}") };
        throw!(self, VALUE_ERROR, "zip() argument {} is {problem} than {earlier}", index + 1)
    }
}
