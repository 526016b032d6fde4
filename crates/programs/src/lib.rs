//! Python programs behind the engine's traits: loading, parameters, the objects that a program is given, errors that
//! teach, and tracing for the debugger.
//!
//! Invariant: a program's globals are frozen, and all that a call makes is dropped when it ends. So calls share
//! nothing, and limits apply to each by itself.

mod batches;
mod calls;
mod condition;
mod explain;
mod host;
mod init_log;
mod load;
mod notes;
mod params;
mod processors;
mod results;
mod script;
mod source;
mod trace;
mod verifier;

pub use calls::inbox_text;
pub use params::Params;
pub use results::result_part;
pub use script::Script;
pub use source::Source;
pub use superstep_language::{Access, Statement, StatementKind, SyntaxFacts};
pub use trace::{Detail, MAX_MOMENTS, Note, Notes, shown};
pub use verifier::Verifier;
