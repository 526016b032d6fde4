//! The tuples and containers of one batch.

use std::cell::Cell;

use crate::column::Column;
use crate::item::{Tag, Tagged};

/// A batch stops before any one of its calls could be at the general interpreter's limit of steps or of memory.
const FUEL: i64 = 8_000_000;
const MOST_ITEMS: usize = 1_000_000;

/// A table with more entries than this has an index.
const SHORT_TABLE: usize = 8;

const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A list, set, dict or record.
#[derive(Clone, Default)]
pub struct Container {
    /// For a dict, the keys.
    pub items: Vec<Tagged>,
    pub values: Vec<Tagged>,
    /// Open addressing: 1 more than an entry's place, or 0.
    index: Vec<u32>,
    /// Of a record, its class. Of a `defaultdict`, the tag of its default.
    pub class: u16,
    pub frozen: bool,
    /// The clock at its latest read and write. Loops tell from these whether their turns depend on each other.
    pub read: Cell<u32>,
    pub written: u32,
    /// The copy that it was last made part of.
    pub copied: Cell<u32>,
}

#[derive(Clone, Default)]
pub struct BatchHeap {
    pub tuples: Vec<Tagged>,
    /// Those from `used` on are kept for their buffers.
    containers: Vec<Container>,
    pub used: usize,
    /// How many tuple items and containers are the program's constants.
    constants: (usize, usize),
    pub clock: u32,
    pub copies: Cell<u32>,
    pub has_changed: bool,
    spent: Cell<i64>,
    made: usize,
}

impl BatchHeap {
    /// Makes all that it holds constant.
    pub fn keep(&mut self) {
        self.freeze_from(0);
        self.constants = (self.tuples.len(), self.used);
        self.clear();
    }

    pub fn freeze_from(&mut self, first: usize) {
        self.containers[first..self.used].iter_mut().for_each(|container| container.frozen = true);
    }

    pub fn clear(&mut self) {
        self.tuples.truncate(self.constants.0);
        (self.used, self.clock, self.has_changed, self.made) = (self.constants.1, 0, false, 0);
        self.spent.set(0);
    }

    #[inline]
    pub fn spend(&self, units: usize) -> Option<()> {
        self.spent.set(self.spent.get().saturating_add_unsigned(units as u64));
        (self.spent.get() < FUEL).then_some(())
    }

    /// Runs work that has been paid for.
    pub fn without_fuel(&self, work: impl FnOnce(&Self)) {
        let spent = self.spent.replace(i64::MIN);
        work(self);
        self.spent.set(spent);
    }

    #[inline]
    pub fn reserve(&mut self, items: usize) -> Option<()> {
        self.made = self.made.saturating_add(items);
        (self.made < MOST_ITEMS).then_some(())
    }

    /// The tuple of all that was pushed on `tuples` from `start` on.
    #[inline]
    pub fn close_tuple(&mut self, start: usize) -> Option<Tagged> {
        let len = self.tuples.len() - start;
        self.reserve(len + 1)?;
        Some(Tagged { tag: Tag::Tuple, bits: (start as u64) << 32 | len as u64 })
    }

    #[inline(always)]
    pub fn new_tuple(&mut self, items: &[Tagged]) -> Option<Tagged> {
        self.tuples.extend_from_slice(items);
        self.close_tuple(self.tuples.len() - items.len())
    }

    /// A tuple for each of `count` lanes, with its entry of each of the `parts`.
    pub fn new_tuples<'c>(&mut self, count: usize, parts: impl ExactSizeIterator<Item = &'c Column>) -> Option<Column> {
        let (start, width) = (self.tuples.len(), parts.len());
        self.reserve(count * (width + 1))?;
        self.tuples.resize(start + count * width, Tagged::NONE);
        for (nth, part) in parts.enumerate() {
            let places = self.tuples[start..].chunks_exact_mut(width).map(|tuple| &mut tuple[nth]);
            match part {
                Column::Typed(tag, all) => {
                    places.zip(all.iter()).for_each(|(place, &bits)| *place = Tagged { tag: *tag, bits })
                }
                _ => places.enumerate().for_each(|(lane, place)| *place = part.get(lane)),
            }
        }
        Some(Column::typed(
            Tag::Tuple,
            (0..count).map(|lane| ((start + lane * width) as u64) << 32 | width as u64).collect(),
        ))
    }

    #[inline]
    pub fn tuple(&self, bits: u64) -> &[Tagged] {
        &self.tuples[(bits >> 32) as usize..][..bits as u32 as usize]
    }

    /// For a set or a dict, `items` must be empty.
    #[inline]
    pub fn new_container(&mut self, tag: Tag, class: u16, items: &[Tagged]) -> Option<Tagged> {
        self.reserve(items.len() + 1)?;
        if self.used == self.containers.len() {
            self.containers.push(Container::default());
        }
        let container = &mut self.containers[self.used];
        container.items.clear();
        container.items.extend_from_slice(items);
        container.values.clear();
        container.index.clear();
        (container.class, container.frozen, container.written, container.read) = (class, false, 0, Cell::new(0));
        self.used += 1;
        Some(Tagged { tag, bits: self.used as u64 - 1 })
    }

    pub fn copy_of(&mut self, tag: Tag, original: Tagged) -> Option<Tagged> {
        self.reserve(2 * self.read(original).items.len())?;
        let copy = self.new_container(tag, self.peek(original).class, &[])?;
        let [from, to] = self.containers.get_disjoint_mut([original.bits as usize, copy.bits as usize]).ok()?;
        to.items.clone_from(&from.items);
        to.index.clone_from(&from.index);
        if tag.is_dict() {
            to.values.clone_from(&from.values);
        }
        Some(copy)
    }

    /// Gives `container` the entries of `other`, which is not used again.
    pub fn refill(&mut self, container: Tagged, other: Tagged) -> Option<()> {
        let Container { items, values, index, .. } = std::mem::take(self.write(other)?);
        let container = self.write(container)?;
        (container.items, container.values, container.index) = (items, values, index);
        Some(())
    }

    /// For what no change can affect, and for the change itself.
    #[inline]
    pub fn peek(&self, container: Tagged) -> &Container {
        &self.containers[container.bits as usize]
    }

    #[inline]
    pub fn read(&self, container: Tagged) -> &Container {
        let container = self.peek(container);
        container.read.set(self.clock);
        container
    }

    #[inline]
    pub fn write(&mut self, container: Tagged) -> Option<&mut Container> {
        self.has_changed = true;
        let container = &mut self.containers[container.bits as usize];
        container.written = self.clock;
        (!container.frozen).then_some(container)
    }

    /// The items of a tuple or of a list that is a container.
    #[inline]
    pub fn sequence(&self, item: Tagged) -> Option<&[Tagged]> {
        match item.tag {
            Tag::Tuple => Some(self.tuple(item.bits)),
            Tag::List | Tag::NamedTuple => Some(&self.read(item).items),
            _ => None,
        }
    }

    /// Equal keys have equal hashes. `None` for what cannot be a key, and for NaN, which is found by its identity.
    #[inline(never)]
    fn hash(&self, key: Tagged) -> Option<u64> {
        let bits = match key.tag {
            Tag::Float if key.float().is_nan() => return None,
            Tag::Float if key.float() as i64 as f64 == key.float() => key.float() as i64 as u64,
            tag if tag.is_word() => key.bits,
            _ => self.hash_tuple(key, 0)?,
        };
        Some(bits.wrapping_mul(SCATTER))
    }

    fn hash_tuple(&self, key: Tagged, depth: usize) -> Option<u64> {
        let items = self.sequence(key).filter(|_| key.tag.is_tuple() && depth < 8)?;
        self.spend(items.len())?;
        items.iter().try_fold(0u64, |all, &item| {
            let own = if item.tag.is_word() { self.hash(item)? } else { self.hash_tuple(item, depth + 1)? };
            Some(all.rotate_left(23).wrapping_add(own).wrapping_mul(0x100_0000_01b3))
        })
    }

    #[inline(always)]
    fn is_same_key(&self, a: Tagged, b: Tagged) -> Option<bool> {
        if a.tag == b.tag && matches!(a.tag, Tag::Int | Tag::Text) { Some(a.bits == b.bits) } else { self.equal(a, b) }
    }

    /// The place of `key` in a set or a dict, or else the place in its index where that would go.
    #[inline(always)]
    pub fn find(&self, table: &Container, key: Tagged) -> Option<Result<usize, usize>> {
        let hash =
            if matches!(key.tag, Tag::Int | Tag::Text) { key.bits.wrapping_mul(SCATTER) } else { self.hash(key)? };
        if table.index.is_empty() {
            for (place, &known) in table.items.iter().enumerate() {
                if self.is_same_key(known, key)? {
                    return Some(Ok(place));
                }
            }
            return Some(Err(0));
        }
        let mut probe = (hash >> (u64::BITS - table.index.len().ilog2())) as usize;
        while let Some(place) = (table.index[probe] as usize).checked_sub(1) {
            if self.is_same_key(table.items[place], key)? {
                return Some(Ok(place));
            }
            probe = (probe + 1) & (table.index.len() - 1);
        }
        Some(Err(probe))
    }

    /// The place of `key`, and whether it had to be added, in a dict with the value `None`.
    #[inline]
    pub fn entry(&mut self, table: Tagged, key: Tagged) -> Option<(usize, bool)> {
        let found = self.find(self.peek(table), key)?;
        self.reserve(2 * usize::from(found.is_err()))?;
        let container = self.write(table)?;
        let probe = match found {
            Ok(place) => return Some((place, false)),
            Err(probe) => probe,
        };
        container.items.push(key);
        container.values.extend((table.tag != Tag::Set).then_some(Tagged::NONE));
        let len = container.items.len();
        if 2 * len <= container.index.len() {
            container.index[probe] = len as u32;
        } else if len > SHORT_TABLE || !container.index.is_empty() {
            self.reindex(table)?;
        }
        Some((len - 1, true))
    }

    #[inline]
    pub fn insert(&mut self, table: Tagged, key: Tagged, value: Tagged) -> Option<()> {
        let (place, _) = self.entry(table, key)?;
        self.write(table)?.values.get_mut(place).into_iter().for_each(|old| *old = value);
        Some(())
    }

    /// A new `Counter` of integers, or of texts.
    pub fn count_words(&mut self, tag: Tag, words: &[u64]) -> Option<Tagged> {
        self.reserve(2 * words.len())?;
        let counter = self.new_container(Tag::Counter, 0, &[])?;
        let Container { items, values, index, .. } = &mut self.containers[counter.bits as usize];
        index.resize((3 * words.len()).next_power_of_two().max(2), 0);
        let (shift, mask) = (u64::BITS - index.len().ilog2(), index.len() - 1);
        for &bits in words {
            let mut probe = (bits.wrapping_mul(SCATTER) >> shift) as usize;
            while index[probe] != 0 && items[index[probe] as usize - 1].bits != bits {
                probe = (probe + 1) & mask;
            }
            if index[probe] == 0 {
                items.push(Tagged { tag, bits });
                values.push(Tagged::count(0));
                index[probe] = items.len() as u32;
            }
            values[index[probe] as usize - 1].bits += 1;
        }
        Some(counter)
    }

    /// Gives the value, or for a set `None`.
    pub fn remove(&mut self, table: Tagged, place: usize) -> Option<Tagged> {
        let container = self.write(table)?;
        container.items.remove(place);
        let value = if table.tag == Tag::Set { Tagged::NONE } else { container.values.remove(place) };
        self.reindex(table).map(|()| value)
    }

    #[inline(never)]
    fn reindex(&mut self, table: Tagged) -> Option<()> {
        let mut index = std::mem::take(&mut self.write(table)?.index);
        let keys = &self.peek(table).items;
        self.spend(keys.len())?;
        index.clear();
        if keys.len() > SHORT_TABLE {
            index.resize((4 * keys.len()).next_power_of_two(), 0);
            for (place, &key) in (1..).zip(keys) {
                let mut probe = (self.hash(key)? >> (u64::BITS - index.len().ilog2())) as usize;
                while index[probe] != 0 {
                    probe = (probe + 1) & (index.len() - 1);
                }
                index[probe] = place;
            }
        }
        self.write(table)?.index = index;
        Some(())
    }
}
