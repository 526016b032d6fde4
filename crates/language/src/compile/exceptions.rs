//! `try`, `with`, `raise` and `assert`. A handler is a note on the instructions that it guards, so entering one is free.

use ruff_python_ast::{ExceptHandler, ExceptHandlerExceptHandler, Stmt, StmtAssert, StmtRaise, StmtTry, WithItem};

use super::Compiler;
use super::builder::Label;
use super::control::{BlockKind, join};
use crate::bytecode::{Op, Reg};
use crate::heap::{Object, class};

impl Compiler<'_> {
    /// Runs `compile` for instructions whose exceptions go to `caught`, and then jump to `handler`.
    fn guarded(&mut self, handler: Label, caught: Reg, compile: impl FnOnce(&mut Self)) {
        let outer = self.frame.info.handler.replace((handler, caught));
        compile(self);
        self.frame.info.handler = outer;
    }

    fn handling(&mut self, caught: Reg, compile: impl FnOnce(&mut Self)) {
        let outer = self.frame.info.handling.replace(caught);
        compile(self);
        self.frame.info.handling = outer;
    }

    pub fn attempt(&mut self, attempt: &StmtTry) {
        if attempt.finalbody.is_empty() {
            return self.attempt_with_handlers(attempt);
        }
        // The link, the exception that the block sees as the current one, and a value that waits to be returned.
        let link = self.temporaries(3);
        let [raised, block, end] = [(); 3].map(|()| self.label());
        let (outside, entry) = (self.frame.info.clone(), self.frame.assigned.clone());
        match outside.handling {
            Some(outer) => self.copy(link + 1, outer),
            None => self.load_constant(link + 1, Object::None),
        }
        self.in_block(BlockKind::Finally { link, label: block }, &outside, |this| {
            this.guarded(raised, link, |this| this.attempt_with_handlers(attempt));
        });
        self.emit(Op::EnterFinally { link, target: block });
        self.emit(Op::Jump { target: end });
        let after = std::mem::replace(&mut self.frame.assigned, entry);
        self.place(raised);
        self.copy(link + 1, link);
        self.place(block);
        self.handling(link + 1, |this| this.body(&attempt.finalbody));
        self.emit(Op::LeaveFinally { link });
        self.place(end);
        self.frame.assigned.iter_mut().zip(after).for_each(|(assigned, after)| *assigned |= after);
    }

    fn attempt_with_handlers(&mut self, attempt: &StmtTry) {
        if attempt.handlers.is_empty() {
            return self.body(&attempt.body);
        }
        let (caught, entry) = (self.temporary(), self.frame.assigned.clone());
        let [raised, end] = [(); 2].map(|()| self.label());
        self.guarded(raised, caught, |this| this.body(&attempt.body));
        self.body(&attempt.orelse);
        self.emit(Op::Jump { target: end });
        let mut joined = self.frame.assigned.clone();
        self.place(raised);
        for (index, ExceptHandler::ExceptHandler(clause)) in attempt.handlers.iter().enumerate() {
            if clause.type_.is_none() && index + 1 < attempt.handlers.len() {
                self.syntax_error(clause.range, "default 'except:' must be last");
            }
            self.frame.assigned.clone_from(&entry);
            self.at(clause, |this| this.except_clause(clause, caught, end));
            join(&mut joined, &self.frame.assigned);
        }
        self.emit(Op::Reraise { from: caught });
        self.place(end);
        self.frame.assigned = joined;
    }

    fn except_clause(&mut self, clause: &ExceptHandlerExceptHandler, caught: Reg, end: Label) {
        let (next, outside) = (self.label(), self.frame.info.clone());
        self.handling(caught, |this| {
            if let Some(classes) = &clause.type_ {
                let test = this.computed(classes);
                this.call_intrinsic("_catches", &[caught, test], test);
                this.emit(Op::JumpIf { when: false, test, target: next });
            }
            let Some(name) = &clause.name else {
                this.body(&clause.body);
                return this.emit(Op::Jump { target: end });
            };
            let (raised, second) = (this.label(), this.temporary());
            this.store_variable(name, caught);
            this.in_block(BlockKind::Named(name.to_string()), &outside, |this| {
                this.guarded(raised, second, |this| this.body(&clause.body));
            });
            this.unbind_variable(name);
            this.emit(Op::Jump { target: end });
            this.place(raised);
            this.unbind_variable(name);
            this.emit(Op::Reraise { from: second });
        });
        self.place(next);
    }

    pub fn with(&mut self, items: &[WithItem], body: &[Stmt]) {
        let Some((item, rest)) = items.split_first() else { return self.body(body) };
        if rest.len() >= 20 {
            return self.syntax_error(item.range, "too many statically nested blocks");
        }
        let (exit, caught) = (self.temporaries(2), self.temporary());
        let [raised, end] = [(); 2].map(|()| self.label());
        let entered = exit + 1;
        self.at(item, |this| {
            this.expression(&item.context_expr, exit);
            this.call_intrinsic("_context", &[exit], exit);
            this.emit(Op::Unpack { first: exit, from: exit, count: 2 });
            this.call_register(entered, &[], entered);
        });
        let (outside, entry) = (self.frame.info.clone(), self.frame.assigned.clone());
        self.in_block(BlockKind::With(exit), &outside, |this| {
            this.guarded(raised, caught, |this| {
                item.optional_vars.iter().for_each(|target| this.store(target, entered));
                this.with(rest, body);
            });
        });
        self.exit_context(exit);
        self.emit(Op::Jump { target: end });
        self.place(raised);
        self.handling(caught, |this| {
            this.call_intrinsic("_exit_context", &[exit, caught], entered);
            this.emit(Op::JumpIf { when: true, test: entered, target: end });
        });
        self.emit(Op::Reraise { from: caught });
        self.place(end);
        self.frame.assigned = entry;
    }

    /// Calls `__exit__` when there is no exception.
    pub fn exit_context(&mut self, exit: Reg) {
        let none = self.scratch_constant(Object::None);
        self.call_register(exit, &[none; 3], none);
    }

    pub fn raise(&mut self, raise: &StmtRaise) {
        let from = self.temporary();
        if let Some(exception) = &raise.exc {
            self.expression(exception, from);
            if let Some(cause) = &raise.cause {
                let cause = self.operand(cause);
                self.call_intrinsic("_caused", &[from, cause], from);
            }
            self.emit(Op::Raise { from });
        } else {
            self.call_intrinsic("_current_exception", &[], from);
            self.emit(Op::Reraise { from });
        }
        self.unreachable();
    }

    pub fn assert(&mut self, assert: &StmtAssert) {
        let holds = self.label();
        self.jump_if(&assert.test, true, holds);
        let from = self.scratch_constant(Object::Class(class::ASSERTION_ERROR));
        if let Some(message) = &assert.msg {
            let message = self.operand(message);
            self.call_register(from, &[message], from);
        }
        self.emit(Op::Raise { from });
        self.place(holds);
    }
}
