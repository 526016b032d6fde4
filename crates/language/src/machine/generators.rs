//! Generators. A paused one holds its frame's registers, and lends them to a frame to run.

use super::{CallFrame, FrameExit};
use crate::bytecode::{Op, Reg};
use crate::heap::GeneratorState;
use crate::internal::*;

pub enum Resumed {
    Yielded(Object),
    Returned(Object),
}

/// How to make a call that passes a generator to a built-in function.
pub enum Route {
    Direct,
    /// It is `next` or `send`, with this value.
    Resume(Ref, Object),
    /// Through this function of the prelude, which takes the built-in one as its first argument.
    Prelude(Object),
}

impl Machine {
    /// A generator that native code runs cannot suspend the call, so the usual consumers leave the loop to Python.
    pub(super) fn reroute(&self, callee: Object, arguments: &[Object], is_positional: bool) -> Route {
        let name = match callee {
            Object::Builtin(builtin) => builtin.shape.name(),
            Class(class) if class.index() < class::TABLE.len() => class::TABLE[class.index()].1,
            _ => "",
        };
        let helper = match (name, arguments) {
            ("next", [Generator(at)]) if is_positional => return Route::Resume(*at, Object::None),
            ("send", [Generator(at), sent]) if is_positional => return Route::Resume(*at, *sent),
            _ if !self.can_suspend => return Route::Direct,
            ("next", [_, _]) => "_next_or",
            ("any" | "all", [_]) => "_first_deciding",
            ("join", [Str(_), _]) => "_drained_second",
            (
                "list" | "tuple" | "set" | "frozenset" | "dict" | "deque" | "sorted" | "sum" | "min" | "max",
                [Generator(_), ..],
            ) => "_drained",
            _ => return Route::Direct,
        };
        Route::Prelude(self.image.builtins[helper])
    }

    /// The generator's next item goes to the register, and its end raises `StopIteration`.
    pub(super) fn resume_into(&mut self, at: Ref, sent: Object, to: Reg) -> Eval<()> {
        self.step()?;
        if self.enter_generator(at, sent, FrameExit::Value(to))? {
            Ok(())
        } else {
            Err(self.raise_with(class::STOP_ITERATION, &[]))
        }
    }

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
