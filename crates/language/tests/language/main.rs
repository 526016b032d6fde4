//! The language against CPython, against its own limits, and as an embedder uses it.

mod cases;
mod embedding;
mod oracle;
