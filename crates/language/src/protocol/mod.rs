//! What operators and other syntax do to objects: the built-in types' own behaviour, and the special methods of classes.
//!
//! An operation that starts with `plain_` looks for no special method of its operands. A subclass of a built-in type
//! inherits methods that call those.

mod adapters;
mod arithmetic;
mod attributes;
mod brief;
mod classes;
mod comparison;
mod conversion;
mod fields;
mod integers;
mod items;
mod iteration;
mod mutation;
mod numbers;
mod power;
mod repr;
mod sets;
mod slices;
mod tables;

pub use self::comparison::quick_order;
pub use self::fields::MAX_FIELDS;
pub use self::integers::{big_to_float, words};
pub use self::numbers::quick_arithmetic;
pub use self::power::power;
pub use self::slices::clamp_index;
