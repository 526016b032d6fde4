//! What every other crate uses: the error type, dynamic values, seeded random numbers, named bytes, and
//! pieces of English for messages. It knows nothing of graphs.

mod english;
mod error;
mod file;
mod random;
mod value;

pub use english::{abridged, choices, counted, grouped, listed, processor_list, suggestion};
pub use error::{Error, Fault, Remedy, Result, TracebackFrame};
pub use file::{File, line_at};
pub use random::{Random, test_seed};
pub use value::{TypedForm, TypedValue, Value, distinguished};
