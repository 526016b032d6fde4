//! Typed ways to make and read objects. An object's variant says which data its place holds.

use compact_str::CompactString;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::*;

#[cold]
fn mismatch() -> ! {
    unreachable!("a handle's variant matches the data in its place")
}

macro_rules! readers {
    ($($name:ident $variant:ident $type:ty;)*) => {$(
        #[inline(always)]
        pub fn $name(&self, at: Ref) -> &$type {
            if let Data::$variant(data) = self.get(at) { data } else { mismatch() }
        }
    )*};
}

impl Heap {
    readers! {
        big Big BigInt;
        str_data Str StrData;
        table Table HashTable;
        deque Deque DequeData;
        range Range RangeData;
        cursor Iter Cursor;
        generator Generator GeneratorData;
        function Function FunctionData;
        class Class ClassData;
        instance Instance InstanceData;
        cell Cell Object;
        namespace Namespace NamespaceData;
    }

    #[inline]
    pub fn str(&self, at: Ref) -> &str {
        &self.str_data(at).text
    }

    pub fn name(&self, name: Name) -> &str {
        self.str(name.at())
    }

    /// The items of a list or a tuple, or the three parts of a slice.
    #[inline(always)]
    pub fn items(&self, at: Ref) -> &[Object] {
        match self.get(at) {
            Data::List(items) => items,
            Data::Short(len, items) => &items[..usize::from(*len).min(3)],
            Data::Tuple(items) => items,
            _ => mismatch(),
        }
    }

    #[inline]
    pub fn pair(&self, at: Ref) -> (Object, Object) {
        if let Data::Pair(a, b) = self.get(at) { (*a, *b) } else { mismatch() }
    }

    /// The built-in value of an instance of a subclass of `list`, `int` and so on. Any other object is its own.
    #[inline]
    pub fn plain(&self, object: Object) -> Object {
        match object {
            Object::Instance(at) => self.instance(at).inner.given().unwrap_or(object),
            _ => object,
        }
    }

    /// The value of any integer.
    pub fn to_big(&self, object: Object) -> Option<BigInt> {
        if let Object::Big(at) = object { Some(self.big(at).clone()) } else { object.as_int().map(BigInt::from) }
    }

    pub fn new_int(&mut self, int: impl Into<BigInt> + ToPrimitive) -> Object {
        int.to_i64().map_or_else(|| Object::Big(self.add(Data::Big(int.into()))), Object::Int)
    }

    pub fn new_str(&mut self, text: impl Into<CompactString>) -> Object {
        self.add_str(text.into())
    }

    fn add_str(&mut self, text: CompactString) -> Object {
        Object::Str(self.add(Data::Str(StrData::new(text))))
    }

    pub fn new_char(&mut self, char: char) -> Object {
        Name::of_char(char).map_or_else(|| self.new_str(&*char.encode_utf8(&mut [0; 4])), Name::object)
    }

    pub fn new_list(&mut self, items: Vec<Object>) -> Object {
        Object::List(self.add(Data::List(items)))
    }

    #[inline(always)]
    pub fn new_tuple(&mut self, items: &[Object]) -> Object {
        Object::Tuple(match *items {
            [] => self.add(Data::Short(0, [Object::None; 3])),
            [a] => self.add(Data::Short(1, [a, Object::None, Object::None])),
            [a, b] => self.add(Data::Short(2, [a, b, Object::None])),
            [a, b, c] => self.add(Data::Short(3, [a, b, c])),
            _ => self.add(Data::Tuple(items.into())),
        })
    }

    pub fn new_table(&mut self, table: HashTable) -> Ref {
        self.add(Data::Table(table))
    }

    pub fn new_iter(&mut self, cursor: Cursor) -> Object {
        Object::Iter(self.add(Data::Iter(cursor)))
    }

    pub fn new_cell(&mut self, value: Object) -> Ref {
        self.add(Data::Cell(value))
    }

    pub fn new_bound(&mut self, function: Object, receiver: Object) -> Object {
        Object::Bound(self.add(Data::Pair(function, receiver)))
    }

    pub fn new_instance(&mut self, class: Ref, inner: Object, fields: Fields) -> Object {
        Object::Instance(self.add(Data::Instance(InstanceData { class, inner, fields })))
    }

    pub fn is_subclass(&self, class: Ref, of: Ref) -> bool {
        class == of || self.class(class).order.contains(&of)
    }
}
