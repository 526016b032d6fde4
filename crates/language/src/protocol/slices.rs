//! Reading, replacing and deleting slices.

use num_traits::Signed;

use crate::heap::RangeData;
use crate::internal::*;

/// An index as a bound of a search or an insertion: counted from the end if negative, and then within the sequence.
pub fn clamp_index(index: i64, len: usize) -> usize {
    (if index < 0 { index.saturating_add(len as i64) } else { index }).clamp(0, len as i64) as usize
}

impl VirtualMachine {
    /// A part of a slice. One beyond 64 bits acts as the largest that fits.
    pub(crate) fn slice_bound(&mut self, part: Object) -> Eval<Option<i64>> {
        let Some(part) = part.some() else { return Ok(None) };
        match self.try_integer(part)? {
            Some(Big(at)) => Ok(Some(if self.heap.big(at).is_negative() { -i64::MAX } else { i64::MAX })),
            Some(int) => Ok(int.as_int().map(|int| int.max(-i64::MAX))),
            None => throw!(self, TYPE_ERROR, "slice indices must be integers or None or have an __index__ method"),
        }
    }

    /// The positions that a slice picks. `len` is asked last, since `__index__` can change a list.
    pub(crate) fn slice_positions(&mut self, slice: Ref, len: impl FnOnce(&Self) -> i64) -> Eval<RangeData> {
        let [start, stop, step] = [0, 1, 2].map(|part| self.heap.items(slice)[part]);
        let (step, start, stop) =
            (self.slice_bound(step)?.unwrap_or(1), self.slice_bound(start)?, self.slice_bound(stop)?);
        if step == 0 {
            throw!(self, VALUE_ERROR, "slice step cannot be zero");
        }
        let len = len(self);
        let (low, high) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let within = |index: i64| if index < 0 { index + len } else { index }.clamp(low, high);
        let (first, last) = if step < 0 { (high, low) } else { (low, high) };
        Ok(RangeData { start: start.map_or(first, within), stop: stop.map_or(last, within), step })
    }

    fn positions_in(&mut self, sequence: Object, slice: Ref) -> Eval<RangeData> {
        self.len(sequence)?;
        self.slice_positions(slice, |this| this.heap.plain_len(sequence).unwrap_or(0) as i64)
    }

    /// Of a list, a tuple, text or a range.
    pub(super) fn slice(&mut self, sequence: Object, slice: Ref) -> Eval {
        let picked = self.positions_in(sequence, slice)?;
        let (count, at) = (picked.count(), sequence.at());
        let positions = (0..count).map(|nth| picked.nth(nth) as usize);
        match sequence {
            Range(_) => {
                let range = *self.heap.range(at);
                let number = |index: i64| index.checked_mul(range.step)?.checked_add(range.start);
                match (number(picked.start), number(picked.stop), range.step.checked_mul(picked.step)) {
                    (Some(start), Some(stop), Some(step)) => {
                        Ok(Range(self.heap.add(HeapData::Range(RangeData { start, stop, step }))))
                    }
                    _ => Err(self.range_too_large()),
                }
            }
            Str(_) => {
                let data = self.heap.str_data(at);
                self.scan(if data.is_ascii() { count as usize } else { 4 * data.text.len() })?;
                let data = self.heap.str_data(at);
                let text: compact_str::CompactString = if picked.step == 1 {
                    data.text[data.offset(picked.start as usize)..data.offset(picked.start as usize + count as usize)]
                        .into()
                } else if data.is_ascii() {
                    positions.map(|index| char::from(data.text.as_bytes()[index])).collect()
                } else {
                    let chars: Vec<char> = data.text.chars().collect();
                    positions.map(|index| chars[index]).collect()
                };
                Ok(self.heap.new_str(text))
            }
            _ => {
                self.reserve_items(count as usize)?;
                let items = self.heap.items(at);
                let copy = match picked.step {
                    1 => items[picked.start as usize..][..count as usize].to_vec(),
                    _ => positions.map(|index| items[index]).collect(),
                };
                Ok(self.sequence_like(sequence, copy))
            }
        }
    }

    pub(crate) fn range_too_large(&mut self) -> Raised {
        let message = "a range of numbers that need more than 64 bits is not available";
        self.stop(
            crate::FailureKind::Unsupported,
            message,
            "Count with a `while` loop, or add the large part to each item.",
        )
    }

    /// Replaces a slice of a list, or with a missing value deletes it.
    pub(super) fn set_slice(&mut self, list: Ref, slice: Ref, value: Object) -> Eval<()> {
        if !value.is_missing() && !self.is_iterable(value) {
            throw!(self, TYPE_ERROR, "can only assign an iterable");
        }
        let new = value.given().map(|value| self.items_of(value)).transpose()?;
        let picked = self.positions_in(List(list), slice)?;
        let (count, start) = (picked.count() as usize, picked.start as usize);
        self.work(
            count + self.heap.items(list).len().saturating_sub(picked.start.min(picked.stop).max(0) as usize) / 16,
        )?;
        self.heap.bytes += new.as_ref().map_or(0, Vec::len) as u64 * ITEM_BYTES;
        let (items, positions) = (self.list_mut(list)?, (0..count as u64).map(|nth| picked.nth(nth) as usize));
        match new {
            _ if picked.step == 1 => drop(items.splice(start..start + count, new.unwrap_or_default())),
            Some(new) if new.len() != count => {
                throw!(
                    self,
                    VALUE_ERROR,
                    "attempt to assign sequence of size {} to extended slice of size {count}",
                    new.len()
                )
            }
            Some(new) => positions.zip(new).for_each(|(index, item)| items[index] = item),
            None => {
                positions.for_each(|index| items[index] = Missing);
                items.retain(|item| !item.is_missing());
            }
        }
        Ok(())
    }
}
