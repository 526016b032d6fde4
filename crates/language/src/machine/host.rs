//! The embedder's side of a call: its objects, and its hooks.

use scoped_tls_hkt::scoped_thread_local;
use superstep_base::Error;

use super::CallShape;
use super::builtin::Row;
use super::raise::Pending;
use crate::failure::{CallFailure, FailureKind};
use crate::heap::HostObject;
use crate::internal::*;

/// A kind of object that the embedder gives to programs.
#[derive(Clone, Copy)]
pub struct HostType {
    pub name: &'static str,
    /// An [`Embedder`] is asked about these by their indices.
    pub members: &'static [HostMember],
}

#[derive(Clone, Copy)]
pub struct HostMember {
    pub(crate) shape: CallShape,
    is_method: bool,
    is_settable: bool,
}

impl HostMember {
    pub const fn attribute(name: &'static str) -> Self {
        Self { shape: CallShape::new(name), is_method: false, is_settable: false }
    }

    pub const fn settable(name: &'static str) -> Self {
        Self { is_settable: true, ..Self::attribute(name) }
    }

    /// `usage` is written like `add_edge(target, value=1)`. Any argument can be given by name. The method gets one
    /// for each parameter, and an optional one that was left out is [`Object::Missing`].
    pub const fn method(usage: &'static str) -> Self {
        let mut member = Self { is_method: true, ..Self::attribute(usage) };
        member.shape.all_named = true;
        member
    }
}

/// The classes of the exceptions that an embedder can raise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExceptionKind {
    Type,
    Value,
    Index,
    Key,
    Attribute,
    Runtime,
}

/// Why a method of an [`Embedder`] gives no result.
#[derive(Debug)]
pub enum Interrupt {
    /// Ends the call. The program cannot catch this.
    Stop(Box<CallFailure>),
    /// An exception that the program can catch.
    Raise(ExceptionKind, Box<str>),
    /// From a host method, suspends a call that [`VirtualMachine::start`] began.
    Suspend,
}

impl From<Error> for Interrupt {
    fn from(error: Error) -> Self {
        let (message, hint) = (error.fault().message.clone(), error.fault().hint.clone());
        Self::Stop(CallFailure::new(FailureKind::Host(error), message).with_hint(hint))
    }
}

impl From<Box<CallFailure>> for Interrupt {
    fn from(failure: Box<CallFailure>) -> Self {
        Self::Stop(failure)
    }
}

fn unavailable(what: &str) -> Interrupt {
    Interrupt::Stop(CallFailure::new(FailureKind::Unsupported, format!("{what} is not available here")))
}

/// What a call can ask of the code that made it. `member` is an index into the object's [`HostType::members`].
#[allow(unused_variables)]
pub trait Embedder {
    fn get(&mut self, machine: &mut VirtualMachine, object: HostObject, member: usize) -> Result<Object, Interrupt> {
        Err(unavailable("this attribute"))
    }

    fn set(
        &mut self,
        machine: &mut VirtualMachine,
        object: HostObject,
        member: usize,
        value: Object,
    ) -> Result<(), Interrupt> {
        Err(unavailable("this attribute"))
    }

    fn call(
        &mut self,
        machine: &mut VirtualMachine,
        object: HostObject,
        member: usize,
        arguments: &[Object],
    ) -> Result<Object, Interrupt> {
        Err(unavailable("this method"))
    }

    /// All that one `print` writes, with its line ending.
    fn print(&mut self, text: &str) {}

    /// The next number of the stream behind the module `random`, in [0, 1).
    fn random(&mut self) -> Result<f64, Interrupt> {
        Err(unavailable("`random`"))
    }

    /// While the machine is tracing, is called before each of the program's statements, and at each turn of a loop.
    fn line(&mut self, machine: &mut VirtualMachine, line: usize) -> Result<(), Interrupt> {
        Ok(())
    }

    /// The `repr` of an object, if it should say more than the name of its type.
    fn describe(&mut self, object: HostObject) -> Option<String> {
        None
    }

    /// What to tell a program that uses an attribute which the object lacks, or sets one that cannot be set.
    /// Without this, a near name is suggested.
    fn hint(&mut self, object: HostObject, attribute: &str) -> Option<String> {
        None
    }
}

/// For calls that need nothing of the embedder. What they print is dropped.
pub struct NoEmbedder;

impl Embedder for NoEmbedder {}

// The machine does not hold the embedder, so that it has no lifetime and can be kept between calls.
scoped_thread_local!(static mut EMBEDDER: for<'a> &'a mut (dyn Embedder + 'a));

#[inline]
pub fn lend<T>(embedder: &mut dyn Embedder, run: impl FnOnce() -> T) -> T {
    EMBEDDER.set(embedder, run)
}

/// The embedder is away while one of its own methods runs.
#[inline]
fn with_embedder<T>(ask: impl FnOnce(&mut dyn Embedder) -> T) -> T {
    if EMBEDDER.is_set() { EMBEDDER.with(|embedder| ask(embedder)) } else { ask(&mut NoEmbedder) }
}

impl VirtualMachine {
    #[inline]
    fn ask<T>(&mut self, ask: impl FnOnce(&mut dyn Embedder, &mut Self) -> Result<T, Interrupt>) -> Eval<T> {
        with_embedder(|embedder| ask(embedder, self)).map_err(|interrupt| self.interrupt(interrupt))
    }

    #[cold]
    fn interrupt(&mut self, interrupt: Interrupt) -> Raised {
        match interrupt {
            Interrupt::Stop(failure) => self.stop_with(failure),
            Interrupt::Raise(kind, message) => {
                let classes = [TYPE_ERROR, VALUE_ERROR, INDEX_ERROR, KEY_ERROR, ATTRIBUTE_ERROR, RUNTIME_ERROR];
                self.raise(classes[kind as usize], &message)
            }
            Interrupt::Suspend => {
                self.pending = Pending::Suspend;
                Raised
            }
        }
    }

    #[inline]
    fn host_member(&self, slot: HostObject) -> &'static HostMember {
        &self.image.host_types[slot.kind()].members[slot.index() as usize]
    }

    #[inline]
    pub(crate) fn is_host_method(&self, slot: HostObject) -> bool {
        self.host_member(slot).is_method
    }

    #[inline]
    pub(crate) fn host_attribute(&mut self, object: HostObject, slot: HostObject) -> Eval {
        self.ask(|embedder, this| embedder.get(this, object, slot.index() as usize))
    }

    pub(crate) fn set_host_attribute(&mut self, object: HostObject, name: Name, value: Object) -> Eval<()> {
        match self.lookup(self.image.host_classes[object.kind()], name) {
            Some(Object::HostSlot(slot)) if self.host_member(slot).is_settable && !value.is_missing() => {
                self.ask(|embedder, this| embedder.set(this, object, slot.index() as usize, value))
            }
            Some(_) => {
                let (name, owner) = (self.heap.name(name), self.image.host_types[object.kind()].name);
                let (message, hint) =
                    (format!("attribute '{name}' of '{owner}' objects is not writable"), self.host_hint(object, name));
                Err(self.raise_with_hint(ATTRIBUTE_ERROR, &message, hint))
            }
            None => Err(self.no_attribute(Object::Host(object), name)),
        }
    }

    pub(super) fn call_host(&mut self, slot: HostObject, arguments: &[Object], keywords: &[Name]) -> Eval {
        let member = self.host_member(slot);
        let (object, arguments) = match arguments {
            [Object::Host(object), rest @ ..]
                if object.kind() == slot.kind() && member.is_method && rest.len() >= keywords.len() =>
            {
                (*object, rest)
            }
            _ => throw!(self, TYPE_ERROR, "{} cannot be called like this", member.shape.name()),
        };
        if keywords.is_empty() && member.shape.fits(arguments.len()) {
            return self.ask(|embedder, this| embedder.call(this, object, slot.index() as usize, arguments));
        }
        let mut row = Row::new();
        self.arrange(&member.shape, arguments, keywords, &mut row)?;
        self.ask(|embedder, this| embedder.call(this, object, slot.index() as usize, &row))
    }

    pub(super) fn report_line(&mut self, line: usize) -> Eval<()> {
        self.ask(|embedder, this| match embedder.line(this, line) {
            Err(Interrupt::Suspend) => Err(unavailable("suspending")),
            done => done,
        })
    }

    pub(crate) fn draw_random(&mut self) -> Eval<f64> {
        self.ask(|embedder, _| embedder.random())
    }

    pub(crate) fn print(&self, text: &str) {
        with_embedder(|embedder| embedder.print(text));
    }

    pub(crate) fn host_hint(&self, object: HostObject, attribute: &str) -> Option<String> {
        with_embedder(|embedder| embedder.hint(object, attribute))
    }

    pub(crate) fn describe_host(&self, object: HostObject) -> String {
        let described = with_embedder(|embedder| embedder.describe(object));
        described.unwrap_or_else(|| format!("<{}>", self.image.host_types[object.kind()].name))
    }
}
