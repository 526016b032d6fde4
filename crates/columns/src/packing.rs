//! Copies values into the heap of a batch, and out of it.

use std::sync::Arc;

use superstep_base::{TypedForm, Value};
use superstep_engine::{Codec, Compound, CompoundForm, Packed, PackedColumn};

use crate::column::Column;
use crate::heap::BatchHeap;
use crate::item::{Tag, Tagged};

const MOST_DEPTH: usize = 32;

impl BatchHeap {
    /// With `frozen`, what it makes cannot be changed.
    pub fn unpack_column(&mut self, codec: &Codec, column: PackedColumn, frozen: bool) -> Option<Column> {
        let all = match column {
            PackedColumn::Words(kind, words) => return Some(Column::typed(kind.into(), words)),
            PackedColumn::Any(all) => all,
        };
        let (first, clock, had_changed) = (self.used, std::mem::take(&mut self.clock), self.has_changed);
        let mut shared: Option<(&Arc<Compound>, Tagged)> = None;
        let column = Column::build(all.len(), |lane| match (&all[lane], shared) {
            (Packed::Word(kind, bits), _) => Some(Tagged { tag: (*kind).into(), bits: *bits }),
            (Packed::Compound(compound), Some((last, item))) if Arc::ptr_eq(compound, last) => Some(item),
            (Packed::Compound(compound), _) => {
                let before = self.used;
                let item = self.unpack_compound(codec, compound)?;
                shared = (frozen || self.used == before).then_some((compound, item));
                Some(item)
            }
            (Packed::Other(value), _) => self.unpack_part(codec, &codec.pack(value)?),
            (pair, _) => self.new_tuple(&pair.as_pair()?.map(|(kind, bits)| Tagged { tag: kind.into(), bits })),
        });
        (self.clock, self.has_changed) = (clock, had_changed);
        if frozen {
            self.freeze_from(first);
        }
        column
    }

    /// What it makes cannot be changed. A part that has no column form stops only the batch that uses it.
    pub fn constant(&mut self, codec: &Codec, value: &Value) -> Option<Tagged> {
        let first = self.used;
        let item = self.unpack_part(codec, &codec.pack(value)?)?;
        self.freeze_from(first);
        Some(item).filter(|item| item.tag != Tag::Opaque)
    }

    #[inline]
    fn unpack_part(&mut self, codec: &Codec, packed: &Packed) -> Option<Tagged> {
        match packed {
            Packed::Word(kind, bits) => Some(Tagged { tag: (*kind).into(), bits: *bits }),
            Packed::Compound(compound) => self.unpack_compound(codec, compound),
            Packed::Pair { .. } => {
                self.new_tuple(&packed.as_pair()?.map(|(kind, bits)| Tagged { tag: kind.into(), bits }))
            }
            Packed::Other(_) => Some(Tagged::bare(Tag::Opaque)),
        }
    }

    fn unpack_compound(&mut self, codec: &Codec, Compound { form, items }: &Compound) -> Option<Tagged> {
        let (tag, class) = match *form {
            CompoundForm::Tuple => {
                // The places come first, since an item may need places of its own.
                let start = self.tuples.len();
                self.tuples.resize(start + items.len(), Tagged::NONE);
                let tuple = self.close_tuple(start)?;
                for (place, item) in (start..).zip(items) {
                    self.tuples[place] = self.unpack_part(codec, item)?;
                }
                return Some(tuple);
            }
            CompoundForm::List => (Tag::List, 0),
            CompoundForm::Set => (Tag::Set, 0),
            CompoundForm::Dict => (Tag::Dict, 0),
            CompoundForm::Record(class) => (record_tag(codec, class), class),
        };
        let container = self.new_container(tag, class, &[])?;
        self.reserve(items.len())?;
        for part in items.chunks(1 + usize::from(tag == Tag::Dict)) {
            let item = self.unpack_part(codec, &part[0])?;
            match (tag, part) {
                (Tag::Set, _) => self.insert(container, item, Tagged::NONE)?,
                (_, [_, value]) => {
                    self.unpack_part(codec, value).and_then(|value| self.insert(container, item, value))?
                }
                _ => self.write(container)?.items.push(item),
            }
        }
        Some(container)
    }

    pub fn pack_column(&self, column: Column, count: usize, copied: &[Packed]) -> Option<PackedColumn> {
        if let Some(kind) = column.tag().and_then(Tag::word_kind) {
            return Some(PackedColumn::Words(kind, column.into_bits(count)));
        }
        let mut all = Vec::with_capacity(count);
        for item in (0..count).map(|lane| column.get(lane)) {
            all.push(if item.tag == Tag::Copied { copied[item.bits as usize].clone() } else { self.pack(item)? });
        }
        Some(PackedColumn::Any(all))
    }

    #[inline(always)]
    pub fn pack(&self, item: Tagged) -> Option<Packed> {
        self.copies.set(self.copies.get().wrapping_add(1));
        self.pack_part(item, 0)
    }

    #[inline(always)]
    fn pack_part(&self, item: Tagged, depth: usize) -> Option<Packed> {
        if let Some(kind) = item.tag.word_kind() {
            return Some(Packed::Word(kind, item.bits));
        }
        if item.tag == Tag::Tuple
            && let [a, b] = self.tuple(item.bits)
            && let Some((first, second)) = a.tag.word_kind().zip(b.tag.word_kind())
            && let Some(pair) = Packed::pair((first, a.bits), (second, b.bits))
        {
            return Some(pair);
        }
        self.pack_compound(item, depth)
    }

    fn pack_compound(&self, item: Tagged, depth: usize) -> Option<Packed> {
        let form = match item.tag {
            _ if depth > MOST_DEPTH => return None,
            Tag::Tuple => CompoundForm::Tuple,
            Tag::List => CompoundForm::List,
            Tag::Set => CompoundForm::Set,
            Tag::Dict => CompoundForm::Dict,
            Tag::Instance | Tag::NamedTuple => CompoundForm::Record(self.peek(item).class),
            _ => return None,
        };
        let (items, values) = match item.tag {
            Tag::Tuple => (self.tuple(item.bits), &[][..]),
            // A value that holds one object twice must come back that way.
            _ if self.peek(item).copied.replace(self.copies.get()) == self.copies.get() => return None,
            _ => (&self.read(item).items[..], &self.peek(item).values[..]),
        };
        self.spend(4 * (items.len() + values.len()))?;
        let mut compound = Compound { form, items: Default::default() };
        compound.items.reserve_exact(items.len() + values.len());
        for (place, &part) in items.iter().enumerate() {
            compound.items.push(self.pack_part(part, depth + 1)?);
            if let Some(&value) = values.get(place) {
                compound.items.push(self.pack_part(value, depth + 1)?);
            }
        }
        Some(Packed::Compound(Arc::new(compound)))
    }
}

pub fn record_tag(codec: &Codec, class: u16) -> Tag {
    if codec.records[usize::from(class)].form == TypedForm::NamedTuple { Tag::NamedTuple } else { Tag::Instance }
}
