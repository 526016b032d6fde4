//! Follows a call line by line. Only a copy of the script that is made for the purpose pays for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use starlark::codemap::FileSpanRef;
use starlark::eval::{BeforeStmtFunc, BeforeStmtFuncDyn, Evaluator};
use superstep_base::{Value, abridged};

use super::caller::with_caller;
use super::convert::from_object;
use super::vertex::VertexObject;
use crate::Script;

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
pub(super) struct Tracer {
    detail: Detail,
    notes: Arc<Mutex<Notes>>,
}

impl Tracer {
    pub fn attach(&self, eval: &mut Evaluator<'_, '_, '_>) {
        eval.before_stmt_for_dap(BeforeStmtFunc::from_dyn(Box::new(self.clone())));
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'e> BeforeStmtFuncDyn<'e> for Tracer {
    fn call<'v>(
        &mut self,
        span: FileSpanRef<'_>,
        continued: bool,
        eval: &mut Evaluator<'v, '_, 'e>,
    ) -> starlark::Result<()> {
        if continued {
            return Ok(());
        }
        let (mut notes, line) = (self.notes(), span.file.find_line(span.span.begin()) + 1);
        if notes.counts.len() <= line {
            notes.counts.resize(line + 1, 0);
        }
        notes.counts[line] += 1;
        notes.cut = notes.moments.len() == MAX_MOMENTS || notes.copied > MAX_COPIED;
        if notes.cut || self.detail == Detail::Counts {
            return Ok(());
        }
        let mut locals = Vec::new();
        for (name, object) in eval.local_variables() {
            let held = VertexObject::value_of(object);
            if held.is_none() && self.detail != Detail::Locals {
                continue;
            }
            let object = held.unwrap_or(object);
            let value = from_object(object, eval.heap());
            notes.copied += value.as_ref().map_or(0, Value::heap_bytes);
            if self.detail == Detail::Locals {
                let text = match &value {
                    Ok(value) => shown(value),
                    // Starlark's writer has no limit on nesting.
                    Err(error) if error.fault().message.contains("limit") => "…".into(),
                    Err(_) => {
                        let text = object.to_str();
                        notes.copied += 8 * text.len();
                        abridged(&text, MAX_TEXT)
                    }
                };
                locals.push((if held.is_some() { name + ".value" } else { name }, text));
            }
            if let (Some(_), Ok(value)) = (held, value) {
                notes.see(value);
            }
        }
        let sent = with_caller(|caller| Some(caller.sent())).unwrap_or(0);
        notes.moments.push(Note { line, depth: eval.call_stack_count(), locals, sent });
        Ok(())
    }
}

impl Script {
    /// Runs `calls` on a copy of this script that notes each statement, and returns the notes too.
    pub fn traced<R>(&self, detail: Detail, calls: impl FnOnce(&Self) -> R) -> (R, Notes) {
        let tracer = Tracer { detail, notes: Arc::default() };
        let result = calls(&Self { tracer: Some(tracer.clone()), ..self.clone() });
        (result, std::mem::take(&mut tracer.notes()))
    }

    /// The text whose lines the notes name.
    pub fn code(&self) -> &str {
        &self.text.code
    }
}
