//! The values that registers hold.

use crate::machine::Builtin;

/// A Python object. Small ones are held whole, and the rest are handles into the heap of the machine that made them.
///
/// Every payload is one 64-bit word, so that an object travels in two processor registers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Object {
    /// No object: an unbound variable, or an optional argument that was left out.
    Missing,
    None,
    False,
    True,
    Ellipsis,
    NotImplemented,
    Int(i64),
    Float(FloatBits),
    Builtin(&'static Builtin),
    Host(HostObject),
    /// An attribute or method of a host type: the type, and the member's index.
    HostSlot(HostObject),
    /// An integer that does not fit [`Object::Int`].
    Big(Ref),
    Str(Ref),
    List(Ref),
    Tuple(Ref),
    Dict(Ref),
    Set(Ref),
    FrozenSet(Ref),
    Deque(Ref),
    Range(Ref),
    Slice(Ref),
    /// This view, like the next two, holds the handle of its dict.
    Keys(Ref),
    Values(Ref),
    Items(Ref),
    Iter(Ref),
    Generator(Ref),
    Function(Ref),
    Bound(Ref),
    Class(Ref),
    Instance(Ref),
    Super(Ref),
    Cell(Ref),
    Namespace(Ref),
}

/// A float, compared by its bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatBits(u64);

impl FloatBits {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// A place in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ref(pub(crate) u64);

impl Ref {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An object of the embedder's, such as a vertex or an edge. It takes no memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostObject(u64);

impl HostObject {
    /// `kind` is an index into the module's host types, and `index` is the embedder's to choose.
    #[inline]
    pub const fn new(kind: usize, index: u32) -> Self {
        Self((kind as u64) << 32 | index as u64)
    }

    #[inline]
    pub const fn kind(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub const fn index(self) -> u32 {
        self.0 as u32
    }
}

impl Object {
    /// Where in the heap this object is, if it is there.
    #[inline]
    pub(crate) fn place(self) -> Option<Ref> {
        use Object::*;
        match self {
            Big(at) | Str(at) | List(at) | Tuple(at) | Dict(at) | Set(at) | FrozenSet(at) | Deque(at) | Range(at)
            | Slice(at) | Keys(at) | Values(at) | Items(at) | Iter(at) | Generator(at) | Function(at) | Bound(at)
            | Class(at) | Instance(at) | Super(at) | Cell(at) | Namespace(at) => Some(at),
            _ => Option::None,
        }
    }

    /// The place of an object that is known to be in the heap.
    #[inline]
    pub(crate) fn at(self) -> Ref {
        self.place().expect("the object's type was checked")
    }

    /// `None` for an argument that was left out.
    #[inline]
    pub fn given(self) -> Option<Self> {
        (!self.is_missing()).then_some(self)
    }

    /// `None` for an argument that was left out, or that is Python's `None`.
    #[inline]
    pub fn some(self) -> Option<Self> {
        (!matches!(self, Self::Missing | Self::None)).then_some(self)
    }

    #[inline(always)]
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Missing)
    }

    /// The value of a bool, or of an int that fits 64 bits.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::False => Some(0),
            Self::True => Some(1),
            _ => None,
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int(_) | Self::False | Self::True | Self::Big(_))
    }

    pub(crate) fn is_number(self) -> bool {
        self.is_integer() || matches!(self, Self::Float(_))
    }

    /// Whether a program's own methods can decide what this object does.
    #[inline]
    pub(crate) fn is_custom(self) -> bool {
        matches!(self, Self::Instance(_) | Self::Class(_))
    }
}

impl From<bool> for Object {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<i64> for Object {
    #[inline(always)]
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<usize> for Object {
    #[inline(always)]
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<f64> for Object {
    #[inline(always)]
    fn from(float: f64) -> Self {
        Self::Float(FloatBits(float.to_bits()))
    }
}

impl From<HostObject> for Object {
    #[inline(always)]
    fn from(object: HostObject) -> Self {
        Self::Host(object)
    }
}
