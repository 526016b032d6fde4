//! What the heap holds for each kind of object, and the bytes that it counts as.

use std::collections::VecDeque;

use compact_str::CompactString;
use indexmap::IndexMap;
use num_bigint::BigInt;

use super::{HashTable, Name, Object, Ref};
use crate::machine::Builtin;

/// Sizes are counted by these figures and not by the allocator, so that they are the same on every machine.
pub const OBJECT_BYTES: u64 = 64;
pub const ITEM_BYTES: u64 = 16;
pub const ENTRY_BYTES: u64 = 48;

#[derive(Clone)]
pub enum Data {
    Free,
    Big(BigInt),
    Str(StrData),
    List(Vec<Object>),
    /// A tuple with its length, or a slice.
    Short(u8, [Object; 3]),
    Tuple(Box<[Object]>),
    Table(HashTable),
    Deque(DequeData),
    Range(RangeData),
    Iter(Cursor),
    Generator(GeneratorData),
    Function(FunctionData),
    /// A function with its receiver, or the class and the receiver of a `super()`.
    Pair(Object, Object),
    Class(Box<ClassData>),
    Instance(InstanceData),
    Cell(Object),
    Namespace(Box<NamespaceData>),
}

#[derive(Clone)]
pub struct StrData {
    pub text: CompactString,
    pub chars: usize,
}

impl StrData {
    pub fn new(text: CompactString) -> Self {
        Self { chars: if text.is_ascii() { text.len() } else { text.chars().count() }, text }
    }

    pub fn is_ascii(&self) -> bool {
        self.chars == self.text.len()
    }

    /// The byte at which a character starts.
    pub fn offset(&self, index: usize) -> usize {
        if self.is_ascii() { index } else { self.text.char_indices().nth(index).map_or(self.text.len(), |(at, _)| at) }
    }
}

#[derive(Clone, Default)]
pub struct DequeData {
    pub items: VecDeque<Object>,
    pub most: Option<u64>,
    /// Counts changes, so that an iterator can notice one.
    pub version: u32,
}

#[derive(Clone, Copy)]
pub struct RangeData {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl RangeData {
    pub fn count(self) -> u64 {
        let ahead = if self.step > 0 { self.start < self.stop } else { self.start > self.stop };
        if ahead { (self.start.abs_diff(self.stop) - 1) / self.step.unsigned_abs() + 1 } else { 0 }
    }

    pub fn position(self, number: i64) -> Option<u64> {
        let (distance, stride) = (number.abs_diff(self.start), self.step.unsigned_abs());
        let is_ahead = number == self.start || (number > self.start) == (self.step > 0);
        Some(distance / stride).filter(|index| is_ahead && distance % stride == 0 && *index < self.count())
    }

    pub fn nth(self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }
}

/// The state of a built-in iterator.
#[derive(Clone, Copy)]
pub enum Cursor {
    /// Has the class that it had.
    Done(Ref),
    /// Over a list, a tuple, or an object with `__getitem__`.
    Forward {
        items: Object,
        next: i64,
    },
    Backward {
        items: Object,
        left: i64,
    },
    Chars {
        text: Ref,
        offset: usize,
    },
    Range {
        next: i64,
        step: i64,
        left: u64,
    },
    /// Over a set or a view. `size` is the length that the table must keep.
    Table {
        view: Object,
        next: u32,
        size: u32,
        left: u32,
        backward: bool,
    },
    Deque {
        deque: Ref,
        next: usize,
        version: u32,
        backward: bool,
    },
    Enumerate {
        source: Object,
        count: Object,
    },
    /// `sources`, here and in `Map`, is a tuple of iterators.
    Zip {
        sources: Ref,
        strict: bool,
    },
    Map {
        function: Object,
        sources: Ref,
    },
    Filter {
        test: Object,
        source: Object,
    },
    Until {
        function: Object,
        sentinel: Object,
    },
}

#[derive(Clone)]
pub struct GeneratorData {
    /// Lent to a frame while the generator runs.
    pub registers: Vec<Object>,
    pub code: u32,
    pub pc: u32,
    /// The register for the value of the `yield` at which it is paused.
    pub receiver: u16,
    pub state: GeneratorState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GeneratorState {
    Paused,
    Running,
    Finished,
}

pub type Fields = Vec<(Name, Object)>;

#[derive(Clone)]
pub struct FunctionData {
    pub code: u32,
    /// The default arguments, and then the closure's cells.
    pub captured: Box<[Object]>,
    pub fields: Fields,
}

#[derive(Clone)]
pub struct ClassData {
    pub name: CompactString,
    pub qualified: CompactString,
    pub bases: Vec<Ref>,
    /// The order in which methods are looked up, starting with this class.
    pub order: Vec<Ref>,
    pub members: IndexMap<Name, Object, foldhash::fast::FixedState>,
    /// The class of this class. Only library modules give it another than `type`.
    pub meta: Ref,
    /// The built-in type whose value an instance wraps, or `object`.
    pub layout: Ref,
    /// Of a built-in type that can be called.
    pub constructor: Option<&'static Builtin>,
    /// The only fields that an instance may have, if every class in `order` has `__slots__`.
    pub slots: Option<Vec<Name>>,
    /// The name under which values remember this class. A class that is made during a call has none.
    pub key: Option<Name>,
}

#[derive(Clone)]
pub struct InstanceData {
    pub class: Ref,
    /// The built-in value of an instance of a subclass of `list`, `int` and so on. Otherwise missing.
    pub inner: Object,
    /// Once `__dict__` has been read, that dict is the first field and holds the others.
    pub fields: Fields,
}

/// An imported module.
#[derive(Clone)]
pub struct NamespaceData {
    pub name: &'static str,
    pub members: IndexMap<Name, Object, foldhash::fast::FixedState>,
}

impl Data {
    #[inline(always)]
    pub fn bytes(&self) -> u64 {
        let items = |count: usize| count as u64 * ITEM_BYTES;
        OBJECT_BYTES
            + match self {
                Self::Big(big) => big.bits() / 8,
                Self::Str(text) => text.text.len() as u64,
                Self::List(list) => items(list.len()),
                Self::Tuple(tuple) => items(tuple.len()),
                Self::Table(table) => table.len() as u64 * ENTRY_BYTES,
                Self::Deque(deque) => items(deque.items.len()),
                Self::Generator(generator) => items(generator.registers.len()),
                Self::Function(function) => items(function.captured.len() + function.fields.len()),
                Self::Class(class) => 256 + items(class.order.len() + 2 * class.members.len()),
                Self::Instance(instance) => items(instance.fields.len()),
                _ => 0,
            }
    }

    /// Calls `visit` with every place that this one refers to.
    pub fn references(&self, mut visit: impl FnMut(Ref)) {
        let mut all = |objects: &[Object]| objects.iter().filter_map(|object| object.place()).for_each(&mut visit);
        match self {
            Self::Free | Self::Big(_) | Self::Str(_) | Self::Range(_) => {}
            Self::List(items) => all(items),
            Self::Short(_, items) => all(items),
            Self::Tuple(items) => all(items),
            Self::Table(table) => table.iter().for_each(|entry| all(&[entry.key, entry.value])),
            Self::Deque(deque) => deque.items.iter().for_each(|item| all(&[*item])),
            Self::Iter(cursor) => match *cursor {
                Cursor::Done(_) | Cursor::Range { .. } => {}
                Cursor::Forward { items, .. } | Cursor::Backward { items, .. } | Cursor::Table { view: items, .. } => {
                    all(&[items]);
                }
                Cursor::Chars { text: at, .. } | Cursor::Deque { deque: at, .. } | Cursor::Zip { sources: at, .. } => {
                    visit(at);
                }
                Cursor::Map { function, sources } => all(&[function, Object::Tuple(sources)]),
                Cursor::Enumerate { source: a, count: b }
                | Cursor::Filter { test: a, source: b }
                | Cursor::Until { function: a, sentinel: b } => all(&[a, b]),
            },
            Self::Generator(generator) => all(&generator.registers),
            Self::Function(function) => {
                all(&function.captured);
                function.fields.iter().for_each(|field| all(&[field.1]));
            }
            Self::Pair(a, b) => all(&[*a, *b]),
            Self::Class(class) => {
                class.members.values().for_each(|member| all(&[*member]));
                class.order.iter().chain([&class.meta]).copied().for_each(visit);
            }
            Self::Instance(instance) => {
                all(&[Object::Class(instance.class), instance.inner]);
                instance.fields.iter().for_each(|field| all(&[field.1]));
            }
            Self::Cell(object) => all(&[*object]),
            Self::Namespace(module) => module.members.values().for_each(|member| all(&[*member])),
        }
    }
}
