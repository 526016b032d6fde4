//! Follows a call line by line. Only a copy of the script that is made for the purpose pays for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use superstep_base::{Value, abridged};
use superstep_language::{Embedder, Object, VirtualMachine};

use crate::Script;
use crate::host::{CallHost, HostKind};

/// A trace ends here, for it copies values at every line.
pub const MAX_MOMENTS: usize = 5000;
/// It also ends once it has copied this many bytes.
const MAX_COPIED: usize = 256 << 20;
const MAX_TEXT: usize = 200;

/// How much is noted at each statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only how often each line runs.
    Counts,
    /// Moments without locals.
    Effects,
    Locals,
}

/// The moment before a statement runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub line: usize,
    /// The number of calls that are open.
    pub depth: usize,
    /// Names and values, `vertex.value` among them.
    pub locals: Vec<(String, String)>,
    /// The number of messages sent so far.
    pub sent: usize,
}

#[derive(Debug, Default)]
pub struct Notes {
    pub moments: Vec<Note>,
    /// Whether later moments were left out.
    pub cut: bool,
    /// By line. Complete even if the moments are not.
    pub counts: Vec<u64>,
    /// The vertex's value when last seen, that moment, and the last moment that showed another.
    value: Option<(Value, usize, Option<usize>)>,
    copied: usize,
}

impl Notes {
    /// The last moment at which the vertex did not yet hold `value`, its value at the end.
    pub fn last_without(&self, value: &Value) -> Option<usize> {
        let (seen, last, earlier) = self.value.as_ref()?;
        if seen == value { *earlier } else { Some(*last).filter(|_| !self.cut) }
    }

    fn see(&mut self, value: Value) {
        self.value = Some((value.clone(), self.moments.len(), self.last_without(&value)));
    }
}

/// A value as a trace shows it.
pub fn shown(value: &Value) -> String {
    abridged(&if value.heap_bytes() < 10 * MAX_TEXT { value.repr() } else { value.brief(MAX_TEXT) }, MAX_TEXT)
}

#[derive(Clone)]
pub(crate) struct Tracer {
    detail: Detail,
    notes: Arc<Mutex<Notes>>,
}

impl Tracer {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Is called before each statement.
    pub fn note(&self, host: &mut CallHost<'_, '_>, machine: &mut VirtualMachine, line: usize) {
        let mut notes = self.notes();
        if notes.counts.len() <= line {
            notes.counts.resize(line + 1, 0);
        }
        notes.counts[line] += 1;
        notes.cut = notes.moments.len() == MAX_MOMENTS || notes.copied > MAX_COPIED;
        if notes.cut || self.detail == Detail::Counts {
            return;
        }
        let mut locals = Vec::new();
        if self.detail == Detail::Locals {
            for (name, object) in machine.locals() {
                locals.push(match object {
                    _ if object == HostKind::Vertex.object() => {
                        (format!("{name}.value"), host.value_in_brief(machine).unwrap_or_default())
                    }
                    Object::Host(object) if let Some(text) = host.describe(object) => (name.to_owned(), text),
                    _ => (name.to_owned(), machine.brief(object, MAX_TEXT)),
                });
            }
        }
        if let Some(value) = host.current_value(machine) {
            notes.copied += value.heap_bytes();
            notes.see(value);
        }
        notes.moments.push(Note { line, depth: machine.depth(), locals, sent: host.sent() });
    }
}

impl Script {
    /// Runs `calls` on a copy of this script that notes each statement, and returns the notes too.
    pub fn traced<R>(&self, detail: Detail, calls: impl FnOnce(&Self) -> R) -> (R, Notes) {
        let tracer = Tracer { detail, notes: Arc::default() };
        let result = calls(&Self { tracer: Some(tracer.clone()), ..self.clone() });
        (result, std::mem::take(&mut tracer.notes()))
    }
}
