//! A value in 16 bytes. Numbers, ids and most pairs need no allocation, and the rest share one.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;
use superstep_base::Value;

/// What 64 bits stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordKind {
    #[default]
    None,
    Bool,
    Int,
    Float,
    /// The rank of a text among those that the [`Codec`](super::Codec) knows, so texts compare as integers.
    Text,
    /// The index of an enum's member.
    Member,
}

#[derive(Clone, Deserialize)]
#[serde(from = "Value")]
pub enum Packed {
    Word(WordKind, u64),
    /// A tuple of two words, of which one fits 32 bits.
    Pair {
        kinds: [WordKind; 2],
        short_first: bool,
        short: i32,
        long: u64,
    },
    Compound(Arc<Compound>),
    /// As the general interpreter left it.
    Other(Arc<Value>),
}

const _: () = assert!(size_of::<Packed>() == 16);

pub struct Compound {
    pub form: CompoundForm,
    /// For a dict, keys and values by turns. No changeable object is in here twice.
    pub items: SmallVec<[Packed; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompoundForm {
    Tuple,
    List,
    Set,
    Dict,
    /// An instance or a named tuple, with the index of its class.
    Record(u16),
}

impl Default for Packed {
    #[inline]
    fn default() -> Self {
        Self::Word(WordKind::None, 0)
    }
}

impl From<Value> for Packed {
    fn from(value: Value) -> Self {
        Self::Other(Arc::new(value))
    }
}

/// A checkpoint has the bytes of the general interpreter's values, so that its size is the same either way.
impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Other(value) => value.serialize(out),
            _ => Err(serde::ser::Error::custom("a packed value has no meaning without its run")),
        }
    }
}

impl WordKind {
    /// Whether a [`Value`] of this kind holds nothing beyond itself.
    #[inline(always)]
    pub(crate) fn is_bare(self) -> bool {
        !matches!(self, Self::Text | Self::Member)
    }
}

impl Packed {
    /// `None` if neither word fits 32 bits.
    #[inline]
    pub fn pair(first: (WordKind, u64), second: (WordKind, u64)) -> Option<Self> {
        let fit = |bits: u64| i32::try_from(bits as i64).ok();
        let kinds = [first.0, second.0];
        match fit(first.1) {
            Some(short) => Some(Self::Pair { kinds, short_first: true, short, long: second.1 }),
            None => Some(Self::Pair { kinds, short_first: false, short: fit(second.1)?, long: first.1 }),
        }
    }

    #[inline]
    pub fn as_pair(&self) -> Option<[(WordKind, u64); 2]> {
        let Self::Pair { kinds, short_first, short, long } = *self else { return None };
        let short = i64::from(short) as u64;
        let (first, second) = if short_first { (short, long) } else { (long, short) };
        Some([(kinds[0], first), (kinds[1], second)])
    }
}

/// One value for each call of a batch.
#[derive(Clone)]
pub enum PackedColumn {
    Words(WordKind, Vec<u64>),
    Any(Vec<Packed>),
}

impl PackedColumn {
    pub fn with_capacity(count: usize) -> Self {
        Self::Words(WordKind::None, Vec::with_capacity(count))
    }

    #[inline(always)]
    pub fn of<'a>(count: usize, all: impl Iterator<Item = &'a Packed> + Clone) -> Self {
        let mut column = Self::with_capacity(count);
        column.extend(all);
        column
    }

    /// `more` is walked a second time if it ends a run of words of one kind.
    #[inline(always)]
    pub fn extend<'a>(&mut self, more: impl Iterator<Item = &'a Packed> + Clone) {
        if let Self::Words(kind, words) = self {
            let (before, mut alike) = (words.len(), true);
            if let (0, Some(Packed::Word(first, _))) = (before, more.clone().next()) {
                *kind = *first;
            }
            let kind = *kind;
            words.extend(more.clone().map(|packed| match *packed {
                Packed::Word(other, bits) if other == kind => bits,
                _ => {
                    alike = false;
                    0
                }
            }));
            if alike {
                return;
            }
            words.truncate(before);
        }
        self.any().extend(more.cloned());
    }

    pub fn append(&mut self, more: Self) {
        match (&mut *self, more) {
            (_, more) if more.is_empty() => {}
            (this, more) if this.is_empty() => *this = more,
            (Self::Words(kind, words), Self::Words(other, more)) if *kind == other => words.extend(more),
            (_, more) => self.any().extend(more.into_vec()),
        }
    }

    fn any(&mut self) -> &mut Vec<Packed> {
        match self {
            Self::Any(all) => all,
            Self::Words(kind, words) => {
                let mut all = Vec::with_capacity(words.capacity());
                all.extend(words.iter().map(|&bits| Packed::Word(*kind, bits)));
                *self = Self::Any(all);
                self.any()
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Words(_, words) => words.len(),
            Self::Any(all) => all.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Packed {
        match self {
            Self::Words(kind, words) => Packed::Word(*kind, words[index]),
            Self::Any(all) => all[index].clone(),
        }
    }

    /// The entries at these `places`.
    pub fn at(&self, places: &[u32]) -> Self {
        match self {
            Self::Words(kind, words) => Self::Words(*kind, places.iter().map(|&at| words[at as usize]).collect()),
            Self::Any(all) => Self::of(places.len(), places.iter().map(|&at| &all[at as usize])),
        }
    }

    pub fn into_vec(mut self) -> Vec<Packed> {
        std::mem::take(self.any())
    }
}
