//! Branches and loops, and the ways out of them.

use ruff_python_ast::{Expr, Stmt, StmtFor, StmtIf, StmtReturn, StmtWhile};
use ruff_text_size::{Ranged, TextRange};

use super::builder::Label;
use super::scopes::ScopeKind;
use super::{Compiler, IntoSpan};
use crate::bytecode::{LoopInfo, Op, OpInfo, Reg};
use crate::heap::Object;

/// A statement that `break`, `continue` and `return` must deal with on their way out.
#[derive(Clone)]
pub struct OpenBlock {
    pub kind: BlockKind,
    /// The handlers that are in force outside it.
    pub outside: OpInfo,
}

#[derive(Clone)]
pub enum BlockKind {
    /// `state` is that of a `for` loop over the result of a call.
    Loop {
        next: Label,
        exit: Label,
        state: Option<Reg>,
    },
    Finally {
        link: Reg,
        label: Label,
    },
    /// Has the register of the bound `__exit__`.
    With(Reg),
    /// The body of `except … as name`.
    Named(String),
}

/// Keeps of `joined` the variables that have values on this path too.
pub fn join(joined: &mut [bool], path: &[bool]) {
    joined.iter_mut().zip(path).for_each(|(joined, path)| *joined &= path);
}

impl Compiler<'_> {
    /// Says that no path leads here.
    pub fn unreachable(&mut self) {
        self.frame.assigned.fill(true);
    }

    pub fn branch(&mut self, branch: &StmtIf) {
        let (end, entry) = (self.label(), self.frame.assigned.clone());
        let mut joined = vec![true; entry.len()];
        let later = branch.elif_else_clauses.iter().map(|clause| (Some(clause), clause.test.as_ref(), &clause.body));
        let mut clauses = std::iter::once((None, Some(&*branch.test), &branch.body)).chain(later).peekable();
        while let Some((clause, test, body)) = clauses.next() {
            let (next, is_last) = (self.label(), clauses.peek().is_none());
            if let Some(test) = test {
                clause.into_iter().for_each(|clause| self.start_statement(clause));
                self.jump_if(test, false, next);
                if is_last {
                    join(&mut joined, &entry);
                }
            }
            self.body(body);
            join(&mut joined, &std::mem::replace(&mut self.frame.assigned, entry.clone()));
            if !is_last {
                self.emit(Op::Jump { target: end });
            }
            self.place(next);
        }
        self.place(end);
        self.frame.assigned = joined;
    }

    /// Runs `compile` for the instructions of a loop, so that a limit can name it.
    pub fn in_loop(&mut self, header: TextRange, is_while: bool, compile: impl FnOnce(&mut Self)) {
        let (outer, entry) = (self.frame.info.in_loop, self.frame.assigned.clone());
        self.frame.info.in_loop = Some(self.frame.code.loops.len() as u32);
        self.frame.code.loops.push(LoopInfo { span: header.into_span(), outer, is_while });
        self.at(&header, compile);
        (self.frame.info.in_loop, self.frame.assigned) = (outer, entry);
    }

    pub fn in_block(&mut self, kind: BlockKind, outside: &OpInfo, compile: impl FnOnce(&mut Self)) {
        self.frame.blocks.push(OpenBlock { kind, outside: outside.clone() });
        compile(self);
        self.frame.blocks.pop();
    }

    fn loop_body(&mut self, next: Label, exit: Label, state: Option<Reg>, body: &[Stmt]) {
        self.in_block(BlockKind::Loop { next, exit, state }, &self.frame.info.clone(), |this| this.body(body));
        self.place(next);
    }

    fn loop_end(&mut self, orelse: &[Stmt], exit: Label) {
        let entry = self.frame.assigned.clone();
        self.body(orelse);
        self.place(exit);
        self.frame.assigned = entry;
    }

    pub fn while_loop(&mut self, repeat: &StmtWhile) {
        let [top, next, done, exit] = [(); 4].map(|()| self.label());
        let header = TextRange::new(repeat.start(), repeat.test.end());
        self.in_loop(header, true, |this| {
            this.place(top);
            this.jump_if(&repeat.test, false, done);
            this.loop_body(next, exit, None, &repeat.body);
            this.frame.info.span = header.into_span();
            this.emit(Op::Loop { target: top });
        });
        self.place(done);
        self.loop_end(&repeat.orelse, exit);
    }

    pub fn for_loop(&mut self, each: &StmtFor) {
        let [next, exit] = [(); 2].map(|()| self.label());
        let state = self.temporaries(3);
        self.start_loop(&each.iter, state);
        let header = TextRange::new(each.start(), each.iter.end());
        self.each_item(header, state, &each.target, |this| {
            this.loop_body(next, exit, each.iter.is_call_expr().then_some(state), &each.body);
            this.start_statement(&header);
        });
        self.loop_end(&each.orelse, exit);
    }

    pub fn start_loop(&mut self, source: &Expr, state: Reg) {
        self.at(source, |this| {
            let from = this.operand(source);
            this.emit(Op::StartLoop { state, from });
        });
    }

    /// A loop that stores each item in `target`. Its test is at the bottom, so a turn takes one instruction.
    pub fn each_item(&mut self, header: TextRange, state: Reg, target: &Expr, body: impl FnOnce(&mut Self)) {
        self.in_loop(header, false, |this| {
            let [top, done] = [(); 2].map(|()| this.label());
            let to = this.register_of_target(target).unwrap_or_else(|| this.temporary());
            this.emit(Op::NextItem { to, state, target: top });
            this.emit(Op::Jump { target: done });
            this.place(top);
            this.store(target, to);
            body(this);
            this.emit(Op::NextItem { to, state, target: top });
            this.place(done);
        });
    }

    /// Does what each open block asks on the way out, until `is_goal`. Then jumps as `finish` says.
    fn leave_blocks(
        &mut self,
        is_goal: impl Fn(&BlockKind) -> bool,
        finish: impl FnOnce(&mut Self, Option<BlockKind>),
    ) {
        let (inside, mut goal) = ((self.frame.info.handler, self.frame.info.handling), None);
        for OpenBlock { kind, outside } in self.frame.blocks.clone().into_iter().rev() {
            (self.frame.info.handler, self.frame.info.handling) = (outside.handler, outside.handling);
            match kind {
                _ if is_goal(&kind) => {
                    goal = Some(kind);
                    break;
                }
                BlockKind::Loop { state, .. } => self.abandon(state),
                BlockKind::Finally { link, label } => self.emit(Op::EnterFinally { link, target: label }),
                BlockKind::With(exit) => self.exit_context(exit),
                BlockKind::Named(name) => self.unbind_variable(&name),
            }
        }
        finish(self, goal);
        (self.frame.info.handler, self.frame.info.handling) = inside;
        self.unreachable();
    }

    /// CPython closes a generator when a loop that alone holds it is left, which runs its `finally` blocks.
    fn abandon(&mut self, state: Option<Reg>) {
        let Some(state) = state else { return };
        let (past, yes) = (self.label(), self.scratch_constant(Object::True));
        self.emit(Op::JumpIfIs { when: false, a: state + 1, b: yes, target: past });
        self.call_intrinsic("_abandon", &[state], yes);
        self.place(past);
    }

    pub fn leave_loop(&mut self, statement: &Stmt) {
        let is_break = statement.is_break_stmt();
        self.leave_blocks(
            |kind| matches!(kind, BlockKind::Loop { .. }),
            |this, goal| match goal {
                Some(BlockKind::Loop { next, .. }) if !is_break => this.emit(Op::Jump { target: next }),
                Some(BlockKind::Loop { exit, state, .. }) => {
                    this.abandon(state);
                    this.emit(Op::Jump { target: exit });
                }
                _ if is_break => this.syntax_error(statement.range(), "'break' outside loop"),
                _ => this.syntax_error(statement.range(), "'continue' not properly in loop"),
            },
        );
    }

    pub fn leave_function(&mut self, back: &StmtReturn) {
        if self.scopes.all[self.frame.scope].kind != ScopeKind::Function {
            return self.syntax_error(back.range, "'return' outside function");
        }
        let mut from = match &back.value {
            Some(value) => self.operand(value),
            None => self.scratch_constant(Object::None),
        };
        // The value waits beside the outermost `finally`'s link, where no `finally` block has its own registers.
        let waiting = self.frame.blocks.iter().find_map(|block| match block.kind {
            BlockKind::Finally { link, .. } => Some(link + 2),
            _ => None,
        });
        if let Some(waiting) = waiting {
            self.copy(waiting, from);
            from = waiting;
        }
        self.leave_blocks(|_| false, |this, _| this.emit(Op::Return { from }));
    }

    pub fn return_none(&mut self) {
        let from = self.scratch_constant(Object::None);
        self.emit(Op::Return { from });
    }
}
