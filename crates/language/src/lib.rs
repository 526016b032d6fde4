//! Python, for programs that must run exactly: a text gives what CPython 3.11 gives, or it is refused with its line.
//! This crate knows nothing of graphs.
//!
//! A [`SyntaxTree`] is parsed, and loaded as a [`Module`], whose globals are then frozen and shared by all threads.
//! Each thread calls its functions on a [`VirtualMachine`]. An [`Embedder`] stands behind the host's objects and hooks.
//!
//! ```
//! use superstep_base::Value;
//! use superstep_language::*;
//!
//! const TYPES: &[HostType] =
//!     &[HostType { name: "vertex", members: &[HostMember::attribute("id"), HostMember::method("send(target, m)")] }];
//!
//! struct Sends(Vec<Value>);
//!
//! impl Embedder for Sends {
//!     fn get(&mut self, _: &mut VirtualMachine, vertex: HostObject, _member: usize) -> Result<Object, Interrupt> {
//!         Ok(Object::Int(vertex.index().into()))
//!     }
//!
//!     fn call(&mut self, vm: &mut VirtualMachine, _: HostObject, _: usize, args: &[Object]) -> Result<Object, Interrupt> {
//!         self.0.push(vm.to_value(args[1])?);
//!         Ok(Object::None)
//!     }
//! }
//!
//! let text = "SCALE = 1\ndef compute(vertex, messages):\n    vertex.send(0, m=SCALE * sum(messages) // vertex.id)";
//! let options = LoadOptions { host_types: TYPES, ..LoadOptions::default() };
//! let module = Module::load(SyntaxTree::parse("my.py", text)?, options, &mut NoEmbedder)?;
//! let module = module.with_global("SCALE", &Value::Int(10))?;
//! let compute = module.global("compute").unwrap();
//!
//! let (mut machine, mut sends) = (module.machine(), Sends(Vec::new()));
//! let messages = machine.to_list(&[Value::Int(4), Value::Int(5)])?;
//! machine.call(&mut sends, compute, &[HostObject::new(0, 3).into(), messages])?;
//! assert_eq!(sends.0, [Value::Int(30)]);
//!
//! let failure = machine.call(&mut sends, compute, &[HostObject::new(0, 0).into(), messages]).unwrap_err();
//! assert_eq!(failure.summary(), "ZeroDivisionError: integer division or modulo by zero");
//! assert_eq!(failure.line, Some(3));
//! assert_eq!(failure.traceback[0].locals, [("messages".into(), "[4, 5]".into())]);
//! machine.reset();
//! # Ok::<(), Box<CallFailure>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | hold an object, such as a vertex's value, across host methods | [`VirtualMachine::keep`] |
//! | step through a call, or count its lines | [`VirtualMachine::set_tracing`], [`Embedder::line`], [`VirtualMachine::locals`] |
//! | find the line that called a host method | [`VirtualMachine::line`] |
//! | suspend a call at a barrier | [`VirtualMachine::start`], [`Interrupt::Suspend`], [`VirtualMachine::resume`] |
//! | test a breakpoint's condition | [`Module::with_expression`] |
//! | read a parameter | [`read_literal`] |
//! | ask what a text defines and uses | [`SyntaxTree::facts`], or the whole tree with [`SyntaxTree::body`] |
//! | compile a function in another way | [`Module::definition`], [`Module::resolve`] |
//! | open a program of the Starlark release | [`migrate_from_starlark`] |
//!
//! Inside, `syntax` checks a text, `compile` turns it into `bytecode`, and `machine` runs that on a `heap`. `protocol`
//! says what operators do, `builtins` and `library` hold what programs call, and `values` copies objects in and out.

mod builtins;
mod bytecode;
mod compile;
mod failure;
mod format;
mod heap;
mod inspection;
mod internal;
mod library;
mod machine;
mod module;
mod operator;
mod overrides;
mod protocol;
mod syntax;
mod values;

/// The types of [`SyntaxTree::body`].
pub use ruff_python_ast as ast;
pub use ruff_text_size::{Ranged, TextRange};

pub use self::failure::{CallFailure, FailureKind, Fallible, TracebackEntry};
pub use self::heap::{FloatBits, HostObject, Object};
pub use self::machine::{
    CallLimits, Embedder, ExceptionKind, HostMember, HostType, Interrupt, NoEmbedder, VirtualMachine,
};
pub use self::module::{LoadOptions, Module, library_modules};
pub use self::operator::{Operator, Relation};
pub use self::protocol::quick_arithmetic;
pub use self::syntax::{
    Access, AttributeUse, FunctionDefinition, NameUse, Statement, StatementKind, SyntaxFacts, SyntaxTree,
    migrate_from_starlark, read_literal, with_stack,
};
pub use self::values::KeptObject;
