//! Objects as formatted text: `format`, f-strings, `%`, and the `repr` of floats and of text.

mod floats;
mod percent;
mod quoting;
mod spec;
mod template;
mod values;

pub use self::floats::{float_digits, float_repr};
pub use self::quoting::{escape_non_ascii, is_printable, quote};
