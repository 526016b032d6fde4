//! The names that nearly all of the interpreter uses.

pub use crate::heap::Object::{
    Big, Bound, Class, Deque, Dict, Float, FrozenSet, Function, Generator, Instance, Int, Iter, List, Missing,
    NotImplemented, Range, Set, Slice, Str, Tuple,
};
pub use crate::heap::class::{
    ATTRIBUTE_ERROR, INDEX_ERROR, KEY_ERROR, OVERFLOW_ERROR, RUNTIME_ERROR, TYPE_ERROR, VALUE_ERROR,
    ZERO_DIVISION_ERROR,
};
pub use crate::heap::{Cursor, HashTable, HeapData, ITEM_BYTES, Name, Object, Ref, class, names};
pub use crate::machine::{Builtin, Eval, Raised, VirtualMachine};
pub use crate::operator::{Operator, Relation, UnaryOperator};

/// Returns from the function, with an exception of a built-in class.
macro_rules! throw {
    ($machine:expr, $class:expr, $($message:tt)*) => {{
        let message = format!($($message)*);
        return Err($machine.raise($class, &message));
    }};
}
pub(crate) use throw;
