//! The language against CPython, against its own limits, and as an embedder uses it.

mod cases;
mod embedding;
mod facts;
mod fuzz;
mod generated;
mod generator;
mod limits;
mod oracle;
mod refusals;
mod starlark;
