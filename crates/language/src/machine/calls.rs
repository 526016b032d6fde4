//! Calls. One from Python code pushes a frame, and one from native code also runs the interpreter until that returns.

use super::builtin::Row;
use super::raise::Pending;
use super::{CallFrame, FrameExit};
use crate::failure::FailureKind;
use crate::heap::{GeneratorData, GeneratorState};
use crate::internal::*;

/// The arguments, after one more.
pub fn prepended(first: Object, rest: &[Object]) -> Row {
    let mut row = Row::new();
    row.push(first);
    rest.iter().for_each(|argument| row.push(*argument));
    row
}

impl Machine {
    pub(crate) fn invoke(&mut self, function: Object, arguments: &[Object]) -> Eval {
        self.invoke_with(function, arguments, &[])
    }

    /// `keywords` names the last of the arguments.
    pub(crate) fn invoke_with(&mut self, function: Object, arguments: &[Object], keywords: &[Name]) -> Eval {
        let base = self.frames.len();
        let result = self.nested(|this| match this.start_call(function, arguments, keywords, FrameExit::Native)? {
            Some(result) => Ok(result),
            None => this.run_above(base),
        });
        result.map_err(|Raised| self.refuse_suspension(base))
    }

    /// Calls with a dict of keyword arguments, which can be missing.
    pub(crate) fn invoke_spread(&mut self, function: Object, arguments: &[Object], keywords: Object) -> Eval {
        let (arguments, keywords) = self.spread(arguments, keywords)?;
        self.invoke_with(function, &arguments, &keywords)
    }

    /// Calls a member of the receiver's class, as a method.
    pub(crate) fn invoke_member(&mut self, member: Object, receiver: Object, arguments: &[Object]) -> Eval {
        if member.takes_receiver() {
            return self.invoke(member, &prepended(receiver, arguments));
        }
        let bound = self.bind_member(member, receiver, self.class_of(receiver))?;
        self.invoke(bound, arguments)
    }

    /// Calls a special method, if the receiver's class has it.
    pub(crate) fn invoke_special(
        &mut self,
        receiver: Object,
        name: Name,
        arguments: &[Object],
    ) -> Eval<Option<Object>> {
        let member = self.lookup(self.class_of(receiver), name);
        member.map(|member| self.invoke_member(member, receiver, arguments)).transpose()
    }

    /// Native code is not data on the heap, so a call cannot be suspended through it.
    #[cold]
    pub(super) fn refuse_suspension(&mut self, base: usize) -> Raised {
        if matches!(self.pending, Pending::Suspend) {
            let message = "this call waits, so a special method or a built-in function cannot make it";
            self.stop(FailureKind::Unsupported, message, "Make the call from a plain function or loop.");
            return self.unwind(base).err().unwrap_or(Raised);
        }
        Raised
    }

    pub(crate) fn spread(&mut self, positional: &[Object], keywords: Object) -> Eval<(Vec<Object>, Vec<Name>)> {
        let (mut arguments, mut names) = (positional.to_vec(), Vec::new());
        for (key, value) in keywords.given().map_or(Ok(Vec::new()), |dict| self.table_pairs(dict.at()))? {
            let Str(text) = self.heap.plain(key) else { throw!(self, TYPE_ERROR, "keywords must be strings") };
            names.push(self.name_of(text)?);
            arguments.push(value);
        }
        Ok((arguments, names))
    }

    /// Returns the result, or `None` if a frame has been pushed that will give it to `exit`.
    pub(super) fn start_call(
        &mut self,
        function: Object,
        arguments: &[Object],
        keywords: &[Name],
        exit: FrameExit,
    ) -> Eval<Option<Object>> {
        match function {
            Function(at) => self.start_function(at, Missing, arguments, keywords, exit),
            Object::Builtin(builtin) => self.call_builtin(builtin, arguments, keywords).map(Some),
            Object::HostSlot(slot) => self.call_host(slot, arguments, keywords).map(Some),
            Bound(at) if let (Function(function), receiver) = self.heap.pair(at) => {
                self.start_function(function, receiver, arguments, keywords, exit)
            }
            Bound(at) => {
                let (function, receiver) = self.heap.pair(at);
                self.nested(|this| this.start_call(function, &prepended(receiver, arguments), keywords, exit))
            }
            Class(class) if self.heap.class(class).meta == class::TYPE => {
                self.construct(class, arguments, keywords, exit)
            }
            _ => match (self.lookup(self.class_of(function), names::CALL), function) {
                (Some(Function(at)), _) => self.start_function(at, function, arguments, keywords, exit),
                (Some(member), Instance(_)) => {
                    let bound = self.bind_member(member, function, self.class_of(function))?;
                    self.nested(|this| this.start_call(bound, arguments, keywords, exit))
                }
                (_, Class(class)) => self.construct(class, arguments, keywords, exit),
                _ => throw!(self, TYPE_ERROR, "'{}' object is not callable", self.type_name(function)),
            },
        }
    }

    /// The receiver, unless it is missing, goes before the arguments.
    pub(super) fn start_function(
        &mut self,
        function: Ref,
        receiver: Object,
        arguments: &[Object],
        keywords: &[Name],
        exit: FrameExit,
    ) -> Eval<Option<Object>> {
        let (data, first) = (self.heap.function(function), usize::from(!receiver.is_missing()));
        let (index, code, frame) = (data.code, &*self.image.codes[data.code as usize], self.frames.with_next().1);
        let is_generator = code.is_generator;
        frame.prepare(data, code);
        if keywords.is_empty() && code.plain_arity == Some(first + arguments.len()) {
            frame.take_arguments(0, &[receiver][..first]);
            frame.take_arguments(first, arguments);
        } else {
            let (mut registers, row) =
                (std::mem::take(&mut frame.registers), receiver.given().map(|first| prepended(first, arguments)));
            self.bind(function, row.as_deref().unwrap_or(arguments), keywords, &mut registers)?;
            self.frames.with_next().1.registers = registers;
        }
        if is_generator {
            let registers = self.frames.with_next().1.registers.clone();
            let generator = GeneratorData { registers, code: index, pc: 0, receiver: 0, state: GeneratorState::Paused };
            return Ok(Some(Generator(self.heap.add(Data::Generator(generator)))));
        }
        self.step()?;
        self.check_depth()?;
        self.frames.open(exit, Missing);
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn frame(&mut self) -> &mut CallFrame {
        self.frames.last_mut().expect("code runs in a frame")
    }

    /// Ends the top frame, and hands its result on.
    pub(super) fn leave_frame(&mut self, mut value: Object) -> Eval<()> {
        let CallFrame { exit, owner, .. } = *self.frames.close();
        match owner {
            Missing => {}
            Generator(at) => self.generator_mut(at)?.state = GeneratorState::Finished,
            instance => self.check_initialized(std::mem::replace(&mut value, instance))?,
        }
        match exit {
            FrameExit::Native => self.returned = value,
            FrameExit::Value(_) if matches!(owner, Generator(_)) => {
                return Err(self.raise_with(class::STOP_ITERATION, value.some().as_slice()));
            }
            FrameExit::Value(to) => self.write(to, value),
            FrameExit::Item { .. } => {}
            FrameExit::Delegate { to, target } => self.write_and_jump(to, value, target),
        }
        Ok(())
    }
}
