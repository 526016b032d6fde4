//! Generators. A paused one holds its frame's registers, and lends them to a frame to run.

use super::{CallFrame, FrameExit};
use crate::bytecode::{Op, Reg};
use crate::heap::GeneratorState;
use crate::internal::*;

pub enum Resumed {
    Yielded(Object),
    Returned(Object),
}

impl Machine {
    /// Pushes the generator's frame, with `sent` as the value of its `yield`. False if it has finished.
    pub(super) fn enter_generator(&mut self, at: Ref, sent: Object, exit: FrameExit) -> Eval<bool> {
        let generator = self.heap.generator(at);
        let pc = generator.pc;
        match generator.state {
            GeneratorState::Finished => return Ok(false),
            GeneratorState::Running => throw!(self, VALUE_ERROR, "generator already executing"),
            GeneratorState::Paused if pc == 0 && !matches!(sent, Object::None) => {
                throw!(self, TYPE_ERROR, "can't send non-None value to a just-started generator")
            }
            GeneratorState::Paused => {}
        }
        self.check_depth()?;
        let Some(Data::Generator(generator)) = self.heap.get_mut(at) else { return Err(self.frozen("this generator")) };
        self.frames.open_generator(at, generator, sent, exit);
        Ok(true)
    }

    #[inline]
    pub(super) fn last_op(&self, code: u32, pc: u32) -> Option<Op> {
        self.code(code).ops.get((pc as usize).wrapping_sub(1)).copied()
    }

    pub(super) fn pause_generator(&mut self, value: Object, receiver: Reg) {
        let CallFrame { exit, owner, .. } = *self.frame();
        if let Some(Data::Generator(generator)) = self.heap.get_mut(owner.at()) {
            self.frames.close_generator(generator, receiver);
        }
        match exit {
            FrameExit::Native => self.returned = value,
            FrameExit::Value(to) | FrameExit::Delegate { to, .. } => self.write(to, value),
            FrameExit::Item { to, target } => self.write_and_jump(to, value, target),
        }
    }

    fn run_generator(&mut self, at: Ref, base: usize) -> Eval<Resumed> {
        let value = self.run_above(base).map_err(|Raised| self.refuse_suspension(base))?;
        let has_finished = self.heap.generator(at).state == GeneratorState::Finished;
        Ok(if has_finished { Resumed::Returned(value) } else { Resumed::Yielded(value) })
    }

    pub(crate) fn resume_generator(&mut self, at: Ref, sent: Object) -> Eval<Resumed> {
        let base = self.frames.len();
        self.nested(|this| match this.enter_generator(at, sent, FrameExit::Native)? {
            true => this.run_generator(at, base),
            false => Ok(Resumed::Returned(Object::None)),
        })
    }

    /// Calls `send`, `throw` or `__next__`, and reads a `StopIteration` as a return.
    pub(super) fn ask_iterator(&mut self, iterator: Object, method: Name, arguments: &[Object]) -> Eval<Resumed> {
        let method = self.attribute(iterator, method)?;
        match self.invoke(method, arguments) {
            Ok(item) => Ok(Resumed::Yielded(item)),
            Err(Raised) => {
                let stop = self.catch(class::STOP_ITERATION)?;
                self.attribute(stop, names::VALUE).map(Resumed::Returned)
            }
        }
    }

    /// Whether a generator is paused inside a `try` or a `with`.
    pub(crate) fn is_guarded(&self, at: Ref) -> bool {
        let generator = self.heap.generator(at);
        let info = self.code(generator.code).info.get((generator.pc as usize).wrapping_sub(1));
        info.is_some_and(|info| info.handler.is_some()) || self.delegate_of(at).is_some()
    }

    /// The iterator of the `yield from` at which a generator is paused.
    fn delegate_of(&self, at: Ref) -> Option<Object> {
        let generator = self.heap.generator(at);
        match self.last_op(generator.code, generator.pc)? {
            Op::Yield { delegated: true, to, .. } => generator.registers.get(usize::from(to) + 1).copied(),
            _ => None,
        }
    }

    /// Offers an exception to the iterator of a `yield from`. An error is what its generator has to raise.
    fn throw_to_delegate(&mut self, delegate: Object, exception: Object) -> Eval<Resumed> {
        if self.is_instance_of(exception, class::GENERATOR_EXIT) {
            if let Some(close) = self.find_attribute(delegate, names::CLOSE)? {
                self.invoke(close, &[])?;
            }
        } else if self.find_attribute(delegate, names::THROW)?.is_some() {
            return self.ask_iterator(delegate, names::THROW, &[exception]);
        }
        Err(self.raise_object(exception))
    }

    pub(crate) fn throw_into_generator(&mut self, at: Ref, exception: Object) -> Eval<Resumed> {
        let (base, delegate) = (self.frames.len(), self.delegate_of(at));
        self.nested(|this| {
            if !this.enter_generator(at, Object::None, FrameExit::Native)? {
                return Err(this.raise_object(exception));
            }
            let reply = match delegate {
                Some(delegate) => this.throw_to_delegate(delegate, exception),
                None => Err(this.raise_object(exception)),
            };
            let CallFrame { code, pc, .. } = *this.frame();
            match (reply, this.last_op(code, pc.saturating_sub(1))) {
                (Ok(Resumed::Yielded(item)), Some(Op::Send { value, .. })) => this.pause_generator(item, value),
                (Ok(Resumed::Returned(result)), Some(Op::Send { value, target })) => {
                    this.write_and_jump(value, result, target)
                }
                _ => this.unwind(base)?,
            }
            this.run_generator(at, base)
        })
    }
}
