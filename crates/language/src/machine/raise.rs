//! Raising exceptions, stopping a call for good, and finding the handler.

use crate::failure::{Failure, FailureKind};
use crate::heap::GeneratorState;
use crate::internal::*;

/// Why the running code is being left.
#[derive(Clone)]
pub enum Pending {
    Nothing,
    Exception(Object),
    /// No handler sees this.
    Stop(Box<Failure>),
    Suspend,
}

/// A frame of the program's that an exception has passed through.
#[derive(Clone)]
pub struct PassedFrame {
    pub code: u32,
    pub pc: u32,
    /// Where its variables are in [`Unwound::locals`].
    pub locals: std::ops::Range<usize>,
}

/// What is known of the latest exception's way.
#[derive(Clone, Default)]
pub struct Unwound {
    exception: Option<Object>,
    /// Innermost first.
    pub frames: Vec<PassedFrame>,
    pub locals: Vec<Object>,
    pub hint: Option<String>,
    /// Whether the top frame is in `frames` already.
    is_reraised: bool,
}

impl Unwound {
    #[inline]
    pub fn clear(&mut self) {
        self.frames.clear();
        self.locals.clear();
        (self.exception, self.hint, self.is_reraised) = (None, None, false);
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.locals.iter().chain(&self.exception)
    }
}

impl Machine {
    #[cold]
    pub(crate) fn raise(&mut self, class: Ref, message: &str) -> Raised {
        let message = self.heap.new_str(message);
        self.raise_with(class, &[message])
    }

    #[cold]
    pub(crate) fn raise_with_hint(&mut self, class: Ref, message: &str, hint: Option<String>) -> Raised {
        self.raise(class, message);
        self.unwound.hint = hint;
        Raised
    }

    pub(crate) fn raise_with(&mut self, class: Ref, arguments: &[Object]) -> Raised {
        let exception = self.new_exception(class, arguments);
        self.raise_object(exception)
    }

    pub(crate) fn new_exception(&mut self, class: Ref, arguments: &[Object]) -> Object {
        let arguments = self.heap.new_tuple(arguments);
        self.heap.new_instance(class, Missing, vec![(names::ARGS, arguments)])
    }

    /// What `raise` makes of its operand.
    pub(crate) fn exception_from(&mut self, operand: Object) -> Eval {
        let exception = match operand {
            Class(class) if self.heap.is_subclass(class, class::BASE_EXCEPTION) => self.invoke(operand, &[])?,
            _ => operand,
        };
        if !self.is_instance_of(exception, class::BASE_EXCEPTION) {
            throw!(self, TYPE_ERROR, "exceptions must derive from BaseException");
        }
        Ok(exception)
    }

    pub(crate) fn raise_object(&mut self, exception: Object) -> Raised {
        self.fuel -= self.frames.len() as i64 / 4;
        let context =
            self.handled_exception().filter(|context| *context != exception && !self.heap.is_frozen(exception.at()));
        // A chain of contexts must not become a cycle.
        if let Some(Instance(at)) = context.filter(|context| !self.is_frozen(*context))
            && self.field(at, names::CONTEXT).is_ok_and(|earlier| earlier == Some(exception))
        {
            _ = self.set_field(at, names::CONTEXT, Object::None);
        }
        if context.is_none_or(|context| self.set_field(exception.at(), names::CONTEXT, context).is_ok()) {
            self.unwound.clear();
            (self.pending, self.unwound.exception) = (Pending::Exception(exception), Some(exception));
        }
        Raised
    }

    pub(super) fn reraise(&mut self, exception: Object) -> Raised {
        if self.unwound.exception != Some(exception) {
            self.unwound.clear();
        }
        self.unwound.is_reraised =
            self.unwound.frames.last().map(|passed| passed.code) == self.frames.last().map(|frame| frame.code);
        (self.pending, self.unwound.exception) = (Pending::Exception(exception), Some(exception));
        Raised
    }

    /// The exception whose `except` or `finally` block is running, here or in a caller.
    pub(crate) fn handled_exception(&self) -> Option<Object> {
        self.frames.iter().rev().find_map(|frame| {
            let register = self.code(frame.code).info.get((frame.pc as usize).checked_sub(1)?)?.handling?;
            Some(frame.registers[usize::from(register)]).filter(|held| matches!(held, Instance(_)))
        })
    }

    /// Takes the pending exception, if it is of this class.
    pub(crate) fn catch(&mut self, class: Ref) -> Eval {
        match self.pending {
            Pending::Exception(exception) if self.is_instance_of(exception, class) => Ok(exception),
            _ => Err(Raised),
        }
    }

    /// Ends the call in a way that the program cannot catch. The hint can be empty.
    #[cold]
    pub(crate) fn stop(&mut self, kind: FailureKind, message: &str, hint: &str) -> Raised {
        self.stop_with(Failure::new(kind, message).with_hint((!hint.is_empty()).then(|| hint.to_owned())))
    }

    pub(crate) fn stop_with(&mut self, failure: Box<Failure>) -> Raised {
        self.unwound.clear();
        self.pending = Pending::Stop(failure);
        Raised
    }

    #[cold]
    pub(crate) fn frozen(&mut self, what: &str) -> Raised {
        let message = format!("{what} cannot change once the file has loaded, because vertices share no memory");
        let hint =
            "Globals, class attributes and default arguments are frozen. Change a copy, or keep state in the value.";
        self.stop(FailureKind::Frozen, &message, hint)
    }

    /// Pops frames until one has a handler for what is pending. An error if none above `base` has.
    pub(super) fn unwind(&mut self, base: usize) -> Eval<()> {
        while let Some(frame) = self.frames.get_mut(base..).and_then(<[_]>::last_mut) {
            let code = &self.image.codes[frame.code as usize];
            let (unwound, handler) =
                (&mut self.unwound, frame.pc.checked_sub(1).and_then(|pc| code.info[pc as usize].handler));
            if matches!(self.pending, Pending::Suspend) {
                break;
            }
            if !std::mem::take(&mut unwound.is_reraised) && code.source.library.is_none() {
                let locals = unwound.locals.len()..unwound.locals.len() + code.locals.len();
                unwound.locals.extend_from_slice(&frame.registers[..code.locals.len()]);
                unwound.frames.push(PassedFrame { code: frame.code, pc: frame.pc, locals });
            }
            if let (Pending::Exception(exception), Some((target, register))) = (&self.pending, handler) {
                (frame.registers[usize::from(register)], frame.pc) = (*exception, target);
                return Ok(());
            }
            if let Generator(at) = self.frames.close().owner {
                self.abandon_generator(at)?;
            }
        }
        Err(Raised)
    }

    /// A `StopIteration` that leaves a generator would pass for its end, so it becomes another error.
    fn abandon_generator(&mut self, at: Ref) -> Eval<()> {
        self.generator_mut(at)?.state = GeneratorState::Finished;
        if let Ok(stop) = self.catch(class::STOP_ITERATION) {
            let message = self.heap.new_str("generator raised StopIteration");
            let error = self.new_exception(RUNTIME_ERROR, &[message]);
            self.set_field(error.at(), names::CAUSE, stop)?;
            self.set_field(error.at(), names::CONTEXT, stop)?;
            (self.pending, self.unwound.exception) = (Pending::Exception(error), Some(error));
        }
        Ok(())
    }
}
