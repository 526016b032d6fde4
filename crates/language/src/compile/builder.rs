//! The function that is being compiled: its instructions, registers and labels.

use std::collections::HashMap;
use std::sync::Arc;

use ruff_text_size::{Ranged, TextRange};

use super::control::OpenBlock;
use super::scopes::ScopeKind;
use super::{Compiler, IntoSpan};
use crate::bytecode::{Code, Op, OpInfo, ParameterList, Reg};
use crate::failure::FailureKind;
use crate::heap::Object;
use crate::syntax::SourceText;

const MAX_REGISTERS: usize = 10_000;
/// Each costs every call a copy.
const MAX_CONSTANT_REGISTERS: usize = 24;
/// A long stretch of code costs steps too, or a huge loop body could run for hours within the limit.
const OPS_IN_A_STEP: usize = 256;

/// A place in the code. An instruction holds one as its target until the frame is closed.
pub type Label = u32;

pub struct FrameBuilder {
    pub code: Code,
    /// The current scope, which can be an inline one.
    pub scope: usize,
    pub variables: HashMap<(usize, String), Reg>,
    /// By register, whether a variable has a value on every path to here.
    pub assigned: Vec<bool>,
    pub blocks: Vec<OpenBlock>,
    /// For the next instruction.
    pub info: OpInfo,
    /// The first register that is not in use.
    pub top: usize,
    constant_registers: std::ops::Range<usize>,
    labels: Vec<u32>,
    /// The instructions since the last that was added to cost a step.
    uncounted: usize,
}

impl FrameBuilder {
    pub fn new(source: Arc<SourceText>) -> Self {
        let code = Code {
            name: String::new(),
            qualified: String::new(),
            doc: Object::None,
            definition: None,
            source,
            ops: Vec::new(),
            info: Vec::new(),
            loops: Vec::new(),
            constants: Vec::new(),
            keywords: vec![Box::default()],
            parameters: ParameterList::default(),
            plain_arity: Some(0),
            registers: Vec::new(),
            locals: Vec::new(),
            closure: 0..0,
            is_generator: false,
        };
        let (variables, assigned, blocks, labels) = Default::default();
        Self {
            code,
            scope: 0,
            variables,
            assigned,
            blocks,
            info: OpInfo::default(),
            top: 0,
            uncounted: 0,
            constant_registers: 0..0,
            labels,
        }
    }

    fn add_variable(&mut self, scope: usize, name: &str) {
        self.variables.insert((scope, name.to_owned()), self.code.locals.len() as Reg);
        self.code.locals.push(name.to_owned());
    }
}

impl Compiler<'_> {
    /// Starts a frame whose first `hidden` registers are parameters without names. Returns the one that was open.
    pub fn open_frame(&mut self, index: usize, name: &str, hidden: usize) -> FrameBuilder {
        let (scope, mut frame) = (&self.scopes.all[index], FrameBuilder::new(self.source.clone()));
        let outer = &self.frame.code.qualified;
        frame.code.qualified = match self.scopes.all[self.scopes.all[scope.parent].frame].kind {
            _ if self.scopes.all[scope.parent].globals.contains(name) => name.to_owned(),
            ScopeKind::Module => name.to_owned(),
            ScopeKind::Class => format!("{outer}.{name}"),
            _ => format!("{outer}.<locals>.{name}"),
        };
        (frame.code.name, frame.code.is_generator, frame.scope) = (name.to_owned(), scope.is_generator, index);
        (frame.code.locals, frame.code.plain_arity) = (vec![String::new(); hidden], Some(hidden));
        for owner in std::iter::once(index).chain(scope.inline.iter().copied()) {
            let owner_scope = &self.scopes.all[owner];
            let has_register = |name: &&String| match owner_scope.kind {
                ScopeKind::Module => false,
                ScopeKind::Class => *name == "__class__",
                _ => !owner_scope.nonlocals.contains_key(*name),
            };
            owner_scope.variables.keys().filter(has_register).for_each(|name| frame.add_variable(owner, name));
        }
        let own = frame.code.locals.len();
        scope.free.iter().for_each(|(owner, name)| frame.add_variable(*owner, name));
        let named = frame.code.locals.len();
        (frame.code.closure, frame.assigned) = (own..named, vec![false; named]);
        frame.top = named + scope.operands.len().min(MAX_CONSTANT_REGISTERS);
        (frame.constant_registers, frame.code.registers) = (named..frame.top, vec![Object::Missing; frame.top]);
        frame.info.span = self.frame.info.span.clone();
        let outer = std::mem::replace(&mut self.frame, frame);
        self.make_cells(index);
        outer
    }

    /// Returns the index of the finished code.
    pub fn close_frame(&mut self, outer: FrameBuilder) -> u32 {
        let FrameBuilder { mut code, labels, info, .. } = std::mem::replace(&mut self.frame, outer);
        if code.registers.len() > MAX_REGISTERS || code.keywords.len() > usize::from(u16::MAX) {
            let message = format!("`{}` is past the limit of 10,000 variables", code.name);
            self.refuse(TextRange::empty(info.span.start.into()), FailureKind::TooLarge, message, |_| None);
        }
        for (op, info) in code.ops.iter_mut().zip(&mut code.info) {
            for label in target_of(op).into_iter().chain(info.handler.as_mut().map(|handler| &mut handler.0)) {
                *label = labels[*label as usize];
            }
        }
        self.target.codes.push(Arc::new(code));
        self.target.codes.len() as u32 - 1
    }

    pub fn emit(&mut self, op: Op) {
        self.frame.uncounted += 1;
        // These two look at the instruction before them.
        if self.frame.uncounted > OPS_IN_A_STEP && !matches!(op, Op::Yield { .. } | Op::StartLoop { .. }) {
            let next = self.label();
            self.frame.uncounted = 0;
            self.emit(Op::Loop { target: next });
            self.place(next);
        }
        self.frame.code.ops.push(op);
        self.frame.code.info.push(self.frame.info.clone());
        self.frame.info.statement = 0;
    }

    /// Says that the next instruction starts a statement.
    pub fn start_statement(&mut self, node: &impl Ranged) {
        self.end_statement();
        self.frame.info.span = node.range().into_span();
        self.frame.info.statement = self.source.line_of(node.start()) as u32;
    }

    /// Gives a statement that has no instruction yet a place for the debugger to stop.
    pub fn end_statement(&mut self) {
        if self.frame.info.statement != 0 {
            self.emit(Op::Nop);
        }
    }

    /// Runs `compile` with errors pointing at `node`, and frees the registers that it took.
    pub fn at(&mut self, node: &impl Ranged, compile: impl FnOnce(&mut Self)) {
        let (outer, top) = (std::mem::replace(&mut self.frame.info.span, node.range().into_span()), self.frame.top);
        compile(self);
        (self.frame.info.span, self.frame.top) = (outer, top);
    }

    pub fn label(&mut self) -> Label {
        self.frame.labels.push(0);
        self.frame.labels.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.frame.labels[label as usize] = self.frame.code.ops.len() as u32;
    }

    /// The first of `count` registers in a row.
    pub fn temporaries(&mut self, count: usize) -> Reg {
        let first = self.frame.top;
        self.frame.top += count;
        if self.frame.code.registers.len() < self.frame.top {
            self.frame.code.registers.resize(self.frame.top, Object::Missing);
        }
        // A frame that is past the limit is refused, and until then sums of registers must not overflow.
        first.min(MAX_REGISTERS) as Reg
    }

    pub fn temporary(&mut self) -> Reg {
        self.temporaries(1)
    }

    pub fn load_constant(&mut self, to: Reg, constant: Object) {
        self.emit(Op::Constant { to, index: self.frame.code.constants.len() as u32 });
        self.frame.code.constants.push(constant);
    }

    /// A register that holds a constant, and must not be written.
    pub fn constant(&mut self, constant: Object) -> Reg {
        let pool = self.frame.constant_registers.clone();
        let fits = |held: &Object| !constant.is_missing() && (*held == constant || held.is_missing());
        if let Some(index) = self.frame.code.registers[pool.clone()].iter().position(fits) {
            self.frame.code.registers[pool.start + index] = constant;
            return (pool.start + index) as Reg;
        }
        self.scratch_constant(constant)
    }

    /// The same, for one that is seldom used.
    pub fn scratch_constant(&mut self, constant: Object) -> Reg {
        let to = self.temporary();
        self.load_constant(to, constant);
        to
    }

    pub fn text(&mut self, text: &str) -> Object {
        self.target.heap.intern(text).object()
    }

    pub fn copy(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.emit(Op::Move { to, from });
        }
    }
}

fn target_of(op: &mut Op) -> Option<&mut u32> {
    match op {
        Op::LoadMember { target, .. }
        | Op::Jump { target }
        | Op::Loop { target }
        | Op::JumpIf { target, .. }
        | Op::JumpIfCompare { target, .. }
        | Op::JumpIfIs { target, .. }
        | Op::NextItem { target, .. }
        | Op::Send { target, .. }
        | Op::EnterFinally { target, .. } => Some(target),
        _ => None,
    }
}
