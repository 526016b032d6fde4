//! Program texts behind the engine's traits: loading, parameters, errors that teach, and tracing for the debugger.

mod params;
mod script;
mod source;
mod twins;

pub use params::Params;
pub use script::memory::Metered;
pub use script::trace::{Detail, Note, Notes, shown};
pub use script::{Script, guard, inbox_text};
pub use source::Source;
