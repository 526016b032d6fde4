//! The stack of open calls.

use std::ops::{Deref, DerefMut};

use crate::bytecode::{Code, Reg};
use crate::heap::{FunctionData, GeneratorData, GeneratorState};
use crate::internal::*;

#[derive(Clone)]
pub struct CallFrame {
    pub registers: Vec<Object>,
    pub code: u32,
    /// The next instruction.
    pub pc: u32,
    pub exit: FrameExit,
    /// The generator that this frame belongs to, or the instance whose `__init__` it runs. Otherwise missing.
    pub owner: Object,
}

/// Who receives what a frame returns or yields.
#[derive(Clone, Copy)]
pub enum FrameExit {
    Native,
    Value(Reg),
    /// A loop over a generator, which jumps if that yields.
    Item {
        to: Reg,
        target: u32,
    },
    /// A `yield from`, which jumps if the generator returns.
    Delegate {
        to: Reg,
        target: u32,
    },
}

/// The open frames. Closed ones stay behind them, so that a call reuses their registers.
#[derive(Clone, Default)]
pub struct FrameStack {
    all: Vec<CallFrame>,
    open: usize,
}

impl CallFrame {
    /// Gives the frame the registers with which a function starts.
    #[inline(always)]
    pub fn prepare(&mut self, function: &FunctionData, code: &Code) {
        self.registers.clear();
        self.registers.extend_from_slice(&code.registers);
        if !code.closure.is_empty() {
            self.registers[code.closure.clone()].copy_from_slice(&function.captured[code.parameters.defaults.len()..]);
        }
        (self.code, self.pc) = (function.code, 0);
    }

    /// A loop of whole objects would become a call of `memcpy`, which is slower for so few.
    #[inline(always)]
    pub fn take_arguments(&mut self, first: usize, arguments: &[Object]) {
        match (&mut self.registers[first..], arguments) {
            (_, []) => {}
            ([x, ..], [a]) => *x = *a,
            ([x, y, ..], [a, b]) => (*x, *y) = (*a, *b),
            (registers, _) => registers[..arguments.len()].copy_from_slice(arguments),
        }
    }
}

impl FrameStack {
    /// The open frames, and the one that [`FrameStack::open`] will add.
    #[inline(always)]
    pub fn with_next(&mut self) -> (&mut [CallFrame], &mut CallFrame) {
        if self.open == self.all.len() {
            self.grow();
        }
        let (open, closed) = self.all.split_at_mut(self.open);
        (open, &mut closed[0])
    }

    #[cold]
    fn grow(&mut self) {
        self.all.push(CallFrame { registers: Vec::new(), code: 0, pc: 0, exit: FrameExit::Native, owner: Missing });
    }

    #[inline(always)]
    pub fn open(&mut self, exit: FrameExit, owner: Object) {
        let frame = &mut self.all[self.open];
        (frame.exit, frame.owner) = (exit, owner);
        self.open += 1;
    }

    /// There is an open frame.
    #[inline(always)]
    pub fn close(&mut self) -> &mut CallFrame {
        self.open -= 1;
        &mut self.all[self.open]
    }

    /// Opens a paused generator's frame, with `sent` as the value of its `yield`.
    #[inline(always)]
    pub fn open_generator(&mut self, at: Ref, generator: &mut GeneratorData, sent: Object, exit: FrameExit) {
        let frame = self.with_next().1;
        frame.registers.clear();
        std::mem::swap(&mut frame.registers, &mut generator.registers);
        if generator.pc > 0 {
            frame.registers[usize::from(generator.receiver)] = sent;
        }
        (frame.code, frame.pc, generator.state) = (generator.code, generator.pc, GeneratorState::Running);
        self.open(exit, Generator(at));
    }

    #[inline(always)]
    pub fn close_generator(&mut self, generator: &mut GeneratorData, receiver: Reg) {
        let frame = self.close();
        std::mem::swap(&mut frame.registers, &mut generator.registers);
        (generator.pc, generator.receiver, generator.state) = (frame.pc, receiver, GeneratorState::Paused);
    }

    /// The frame that a call began with, even after it has returned.
    pub fn outermost(&self) -> Option<&CallFrame> {
        self.all.first()
    }

    pub fn clear(&mut self) {
        self.open = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.open
    }
}

impl Deref for FrameStack {
    type Target = [CallFrame];

    #[inline(always)]
    fn deref(&self) -> &[CallFrame] {
        &self.all[..self.open]
    }
}

impl DerefMut for FrameStack {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [CallFrame] {
        &mut self.all[..self.open]
    }
}
