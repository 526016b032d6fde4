//! One entry of a column.

use superstep_engine::WordKind;
use superstep_language::Object;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tag {
    None,
    Bool,
    Int,
    Float,
    Text,
    Member,
    /// The bits are a start and a length in the heap's tuples.
    Tuple,
    /// The same, for a start, a stop and a step.
    Range,
    /// The bits of this and the next six are the index of a container.
    List,
    Set,
    Dict,
    Counter,
    DefaultDict,
    Instance,
    NamedTuple,
    /// These four lists and the next three objects are those of the lane's call, and have no bits.
    Inbox,
    OutEdges,
    InEdges,
    Neighbors,
    Vertex,
    GasEdge,
    Triplet,
    /// The bits are the arc.
    OutEdge,
    /// The bits are its source, and its place among the vertex's in-edges.
    InEdge,
    /// The index of a message that has been copied.
    Copied,
    /// A part of a value that has no column form, or a function that is written inside another.
    Opaque,
    /// What a variable holds before it is set. The bits say why.
    Unbound,
}

impl Tag {
    #[inline]
    pub fn word_kind(self) -> Option<WordKind> {
        use WordKind::*;
        [None, Bool, Int, Float, Text, Member].get(self as usize).copied()
    }

    #[inline]
    pub fn is_word(self) -> bool {
        self <= Self::Member
    }

    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float)
    }

    #[inline]
    pub fn is_container(self) -> bool {
        (Self::List..=Self::NamedTuple).contains(&self)
    }

    #[inline]
    pub fn is_dict(self) -> bool {
        matches!(self, Self::Dict | Self::Counter | Self::DefaultDict)
    }

    #[inline]
    pub fn is_tuple(self) -> bool {
        matches!(self, Self::Tuple | Self::NamedTuple)
    }

    #[inline]
    pub fn is_host_list(self) -> bool {
        (Self::Inbox..=Self::Neighbors).contains(&self)
    }

    #[inline]
    pub fn is_list(self) -> bool {
        self == Self::List || self.is_host_list()
    }

    #[inline]
    pub fn is_sequence(self) -> bool {
        self.is_list() || self.is_tuple()
    }
}

impl From<WordKind> for Tag {
    #[inline]
    fn from(kind: WordKind) -> Self {
        [Self::None, Self::Bool, Self::Int, Self::Float, Self::Text, Self::Member][kind as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tagged {
    pub tag: Tag,
    pub bits: u64,
}

impl Tagged {
    pub const NONE: Self = Self::bare(Tag::None);
    pub const UNBOUND: Self = Self::bare(Tag::Unbound);

    /// The total of a fold that has had no item yet.
    pub const NO_TOTAL: Self = Self { tag: Tag::Unbound, bits: 1 };

    /// What a variable holds in place of the value that another turn of this loop would have left in it.
    pub fn left_by(index: usize) -> Self {
        Self { tag: Tag::Unbound, bits: index as u64 + 2 }
    }

    /// The loop of [`Tagged::left_by`].
    pub fn leaving_loop(self) -> Option<usize> {
        (self.bits as usize).checked_sub(2).filter(|_| self.tag == Tag::Unbound)
    }

    pub const fn bare(tag: Tag) -> Self {
        Self { tag, bits: 0 }
    }

    #[inline]
    pub fn count(count: usize) -> Self {
        Self { tag: Tag::Int, bits: count as u64 }
    }

    #[inline]
    pub fn float(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// Of an integer or a boolean.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        matches!(self.tag, Tag::Int | Tag::Bool).then_some(self.bits as i64)
    }

    /// Of a number.
    #[inline]
    pub fn to_object(self) -> Option<Object> {
        match self.tag {
            Tag::Int => Some(Object::Int(self.bits as i64)),
            Tag::Float => Some(self.float().into()),
            Tag::Bool => Some((self.bits != 0).into()),
            _ => None,
        }
    }

    #[inline]
    pub fn from_object(object: Object) -> Option<Self> {
        match object {
            Object::Int(int) => Some(int.into()),
            Object::Float(float) => Some(float.get().into()),
            Object::True | Object::False => Some((object == Object::True).into()),
            _ => None,
        }
    }
}

impl From<bool> for Tagged {
    #[inline]
    fn from(flag: bool) -> Self {
        Self { tag: Tag::Bool, bits: flag.into() }
    }
}

impl From<i64> for Tagged {
    #[inline]
    fn from(int: i64) -> Self {
        Self { tag: Tag::Int, bits: int as u64 }
    }
}

impl From<f64> for Tagged {
    #[inline]
    fn from(float: f64) -> Self {
        Self { tag: Tag::Float, bits: float.to_bits() }
    }
}
