//! Between [`Value`] and [`Packed`].

use std::collections::BTreeSet;
use std::sync::Arc;

use superstep_base::{TypedForm, TypedValue, Value};
use superstep_graph::{Graph, Names};

use super::{Compound, CompoundForm, Packed, WordKind};

/// What the words and records of one run stand for.
pub struct Codec {
    graph: Graph,
    /// The known texts that are no vertex's id, ascending.
    texts: Vec<Arc<str>>,
    /// For each of those, the number of ids below it, and its rank among all.
    ids_below: Vec<u32>,
    ranks: Vec<u32>,
    /// The first id, if the ids are integers without gaps.
    first_id: Option<i64>,
    pub members: Vec<Value>,
    /// An instance of each class whose fields are fixed.
    pub records: Vec<TypedValue>,
}

impl Codec {
    /// Knows the graph's ids, `texts`, and the empty text, whose rank is therefore 0.
    pub fn new(graph: &Graph, mut texts: BTreeSet<Arc<str>>) -> Self {
        texts.insert("".into());
        let ids = if let Names::Texts(ids) = graph.names() { &ids[..] } else { &[] };
        let (ids_below, texts): (Vec<u32>, _) =
            texts.into_iter().filter_map(|text| Some((ids.binary_search(&text).err()? as u32, text))).unzip();
        let ranks = (0..).zip(&ids_below).map(|(before, ids)| before + ids).collect();
        let ints = if let Names::Ints(ints) = graph.names() { &ints[..] } else { &[] };
        let has_no_gaps = |first: &i64| ints[ints.len() - 1].abs_diff(*first) == ints.len() as u64 - 1;
        let first_id = ints.first().copied().filter(has_no_gaps);
        Self { graph: graph.clone(), texts, ids_below, ranks, first_id, members: Vec::new(), records: Vec::new() }
    }

    pub fn ids(&self, slots: &[u32]) -> (WordKind, Vec<u64>) {
        let slots = slots.iter();
        match (self.first_id, self.graph.names()) {
            (Some(first), _) => (WordKind::Int, slots.map(|&slot| (first + i64::from(slot)) as u64).collect()),
            (_, Names::Ints(ints)) => (WordKind::Int, slots.map(|&slot| ints[slot as usize] as u64).collect()),
            (_, Names::Texts(_)) => (WordKind::Text, slots.map(|&slot| self.rank_of_slot(slot)).collect()),
        }
    }

    /// `None` unless each of `ids` is that of one of the graph's own vertices.
    pub fn slots(&self, kind: WordKind, ids: &[u64]) -> Option<Vec<u32>> {
        let (names, ids) = (self.graph.names(), ids.iter());
        match (kind, self.first_id) {
            (WordKind::Int, Some(first)) => {
                let (count, mut are_known) = (names.count() as u64, true);
                let slots = ids.map(|id| id.wrapping_sub(first as u64)).inspect(|&slot| are_known &= slot < count);
                Some(slots.map(|slot| slot as u32).collect()).filter(|_| are_known)
            }
            (WordKind::Int, None) => ids.map(|&id| Some(names.find_int(id as i64)? as u32)).collect(),
            (WordKind::Text, _) => ids.map(|&rank| self.slot_of_rank(rank).ok()).collect(),
            _ => None,
        }
    }

    /// In a graph whose ids are text.
    #[inline]
    fn rank_of_slot(&self, slot: u32) -> u64 {
        u64::from(slot) + self.ids_below.partition_point(|&ids| ids <= slot) as u64
    }

    /// The vertex that a text names, or else the text's place in `texts`.
    #[inline]
    fn slot_of_rank(&self, rank: u64) -> Result<u32, usize> {
        match self.ranks.binary_search(&(rank as u32)) {
            Ok(place) => Err(place),
            Err(before) => Ok(rank as u32 - before as u32),
        }
    }

    pub fn rank(&self, text: &str) -> Option<u64> {
        match self.texts.binary_search_by(|known| (**known).cmp(text)) {
            Ok(place) => Some(self.ranks[place].into()),
            Err(_) => Some(self.rank_of_slot(self.graph.names().find_text(text)? as u32)),
        }
    }

    #[inline]
    fn word_value(&self, kind: WordKind, bits: u64) -> Value {
        match kind {
            WordKind::None => Value::None,
            WordKind::Bool => Value::Bool(bits != 0),
            WordKind::Int => Value::Int(bits as i64),
            WordKind::Float => Value::Float(f64::from_bits(bits)),
            WordKind::Text => match self.slot_of_rank(bits) {
                Ok(slot) => self.graph.id(slot as usize).into(),
                Err(place) => Value::Text(self.texts[place].clone()),
            },
            WordKind::Member => self.members[bits as usize].clone(),
        }
    }

    #[inline]
    pub fn value(&self, packed: &Packed) -> Value {
        match packed {
            Packed::Word(kind, bits) => self.word_value(*kind, *bits),
            Packed::Other(value) => (**value).clone(),
            Packed::Compound(compound) => self.compound_value(compound),
            Packed::Pair { .. } => Value::Tuple(
                packed.as_pair().iter().flatten().map(|&(kind, bits)| self.word_value(kind, bits)).collect(),
            ),
        }
    }

    /// What [`Value::heap_bytes`] gives for it.
    pub fn heap_bytes(&self, packed: &Packed) -> usize {
        let of_word = |(kind, bits): (WordKind, u64)| match kind {
            WordKind::Text => match (self.slot_of_rank(bits), self.graph.names()) {
                (Ok(slot), Names::Texts(ids)) => ids[slot as usize].len(),
                (found, _) => found.err().map_or(0, |place| self.texts[place].len()),
            },
            WordKind::Member => self.members[bits as usize].heap_bytes(),
            _ => 0,
        };
        match packed {
            Packed::Word(kind, bits) => of_word((*kind, *bits)),
            Packed::Pair { .. } => {
                packed.as_pair().iter().flatten().map(|&word| size_of::<Value>() + of_word(word)).sum()
            }
            Packed::Other(value) => value.heap_bytes(),
            Packed::Compound(compound) => {
                let is_record = matches!(compound.form, CompoundForm::Record(_));
                let items = compound.items.iter().map(|item| size_of::<Value>() + self.heap_bytes(item));
                items.sum::<usize>() + usize::from(is_record) * (size_of::<TypedValue>() + size_of::<Value>())
            }
        }
    }

    fn compound_value(&self, Compound { form, items }: &Compound) -> Value {
        let values = || items.iter().map(|item| self.value(item)).collect();
        match form {
            CompoundForm::Tuple => Value::Tuple(values()),
            CompoundForm::List => Value::List(values()),
            CompoundForm::Set => Value::Set(values()),
            CompoundForm::Dict => {
                Value::Dict(items.chunks(2).map(|pair| (self.value(&pair[0]), self.value(&pair[1]))).collect())
            }
            CompoundForm::Record(class) => {
                TypedValue { values: values(), ..self.records[usize::from(*class)].clone() }.into()
            }
        }
    }

    #[inline]
    fn word(&self, value: &Value) -> Option<Packed> {
        let (kind, bits) = match value {
            Value::None => (WordKind::None, 0),
            Value::Bool(flag) => (WordKind::Bool, u64::from(*flag)),
            Value::Int(int) => (WordKind::Int, *int as u64),
            Value::Float(float) => (WordKind::Float, float.to_bits()),
            Value::Text(text) => (WordKind::Text, self.rank(text)?),
            Value::Typed(typed) if typed.form == TypedForm::Member => {
                (WordKind::Member, self.members.iter().position(|member| member == value)? as u64)
            }
            _ => return None,
        };
        Some(Packed::Word(kind, bits))
    }

    /// Takes no time for the size of `value`, since the general interpreter is likely to be the one that reads it.
    #[inline]
    pub fn wrap(&self, value: Value) -> Packed {
        self.word(&value).unwrap_or_else(|| value.into())
    }

    /// Leaves as [`Packed::Other`] only the parts that have no other form. `None` if it holds one changeable object
    /// twice, which copies would set apart.
    pub fn pack(&self, value: &Value) -> Option<Packed> {
        self.pack_part(value, &mut BTreeSet::new())
    }

    fn pack_part(&self, value: &Value, seen: &mut BTreeSet<*const u8>) -> Option<Packed> {
        let class = |typed: &TypedValue| {
            let is_alike = |known: &TypedValue| {
                (&known.class, known.form, &known.names, &known.content)
                    == (&typed.class, typed.form, &typed.names, &typed.content)
            };
            self.records.iter().position(is_alike)
        };
        let (form, items, address): (_, Vec<&Value>, *const u8) = match value {
            _ if let Some(word) = self.word(value) => return Some(word),
            Value::Tuple(items) => (CompoundForm::Tuple, items.iter().collect(), std::ptr::null()),
            Value::List(items) => (CompoundForm::List, items.iter().collect(), Arc::as_ptr(items).cast()),
            Value::Set(items) => (CompoundForm::Set, items.iter().collect(), Arc::as_ptr(items).cast()),
            Value::Dict(pairs) => {
                let items = pairs.iter().flat_map(|(key, value)| [key, value]);
                (CompoundForm::Dict, items.collect(), Arc::as_ptr(pairs).cast())
            }
            Value::Typed(typed) if let Some(class) = class(typed) => {
                (CompoundForm::Record(class as u16), typed.values.iter().collect(), Arc::as_ptr(typed).cast())
            }
            _ => return Some(value.clone().into()),
        };
        if !address.is_null() && !seen.insert(address) {
            return None;
        }
        let items = items.into_iter().map(|item| self.pack_part(item, seen)).collect::<Option<_>>()?;
        Some(Packed::Compound(Arc::new(Compound { form, items })))
    }
}
