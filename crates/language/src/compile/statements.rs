//! Simple statements, and assignment.

use ruff_python_ast::{Expr, Stmt, StmtAnnAssign, StmtAssign, StmtAugAssign};
use ruff_text_size::Ranged;

use super::Compiler;
use super::expressions::operator_of;
use super::scopes::ScopeKind;
use crate::bytecode::{Op, Reg};
use crate::heap::Object;

/// Longer rows of targets and of operands are handled piece by piece, to spare registers.
pub const MAX_ROW: usize = 100;

impl Compiler<'_> {
    pub fn body(&mut self, body: &[Stmt]) {
        for statement in body {
            let is_text = statement.as_expr_stmt().is_some_and(|only| only.value.is_string_literal_expr());
            if !is_text && !matches!(statement, Stmt::Global(_) | Stmt::Nonlocal(_)) {
                self.start_statement(statement);
                self.at(statement, |this| this.statement(statement));
            }
            self.end_statement();
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(only) => {
                let to = self.temporary();
                self.expression(&only.value, to);
            }
            Stmt::Assign(assign) => self.assign(assign),
            Stmt::AugAssign(change) => self.assign_in_place(change),
            Stmt::AnnAssign(assign) => self.assign_annotated(assign),
            Stmt::Delete(delete) => delete.targets.iter().for_each(|target| self.delete(target)),
            Stmt::FunctionDef(function) => self.define_function(function),
            Stmt::ClassDef(class) => self.define_class(class),
            Stmt::If(branch) => self.branch(branch),
            Stmt::While(repeat) => self.while_loop(repeat),
            Stmt::For(each) => self.for_loop(each),
            Stmt::Break(_) | Stmt::Continue(_) => self.leave_loop(statement),
            Stmt::Return(back) => self.leave_function(back),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) => self.with(&with.items, &with.body),
            Stmt::Raise(raise) => self.raise(raise),
            Stmt::Assert(assert) => self.assert(assert),
            Stmt::Match(choice) => self.choose(choice),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => self.syntax_error(statement.range(), "invalid syntax"),
        }
    }

    fn assign(&mut self, assign: &StmtAssign) {
        let has_star = |items: &[Expr]| items.iter().any(Expr::is_starred_expr);
        match (&assign.targets[..], &*assign.value) {
            // `a, b = b, a` makes no tuple.
            ([Expr::Tuple(targets)], Expr::Tuple(values))
                if targets.len() == values.len()
                    && values.len() <= MAX_ROW
                    && !has_star(&targets.elts)
                    && !has_star(&values.elts) =>
            {
                let first = self.row(&values.elts);
                (first..).zip(&targets.elts).for_each(|(from, target)| self.store(target, from));
            }
            ([target], value) => self.assign_one(target, value),
            (targets, value) => {
                let from = self.computed(value);
                targets.iter().for_each(|target| self.store(target, from));
            }
        }
    }

    fn assign_one(&mut self, target: &Expr, value: &Expr) {
        let from = match self.register_of_target(target) {
            Some(register) => {
                self.expression(value, register);
                register
            }
            None => self.operand(value),
        };
        self.store(target, from);
    }

    fn assign_annotated(&mut self, assign: &StmtAnnAssign) {
        if let Some(value) = &assign.value {
            self.assign_one(&assign.target, value);
        }
        if let (Expr::Name(name), ScopeKind::Class) = (&*assign.target, self.scopes.all[self.frame.scope].kind) {
            // Data classes and named tuples read their fields from these, as text.
            let (key, source) = (self.mangled(&name.id).object(), self.source.clone());
            let text = self.text(&source.text[assign.annotation.range()]);
            let (key, text) = (self.scratch_constant(key), self.scratch_constant(text));
            self.call_intrinsic("_annotate", &[0, key, text], key);
        }
    }

    fn assign_in_place(&mut self, change: &StmtAugAssign) {
        let operate = |this: &mut Self, to: Reg, a: Reg| {
            let b = this.operand(&change.value);
            this.emit(Op::Binary { operator: operator_of(change.op), in_place: true, to, a, b });
        };
        let held = self.temporary();
        match &*change.target {
            Expr::Attribute(dot) => {
                let (object, name) = (self.operand(&dot.value), self.mangled(&dot.attr));
                self.emit(Op::GetAttr { to: held, object, name });
                operate(self, held, held);
                self.emit(Op::SetAttr { from: held, object, name });
            }
            Expr::Subscript(item) => {
                let (object, key) = (self.operand(&item.value), self.operand(&item.slice));
                self.emit(Op::GetItem { to: held, object, key });
                operate(self, held, held);
                self.emit(Op::SetItem { from: held, object, key });
            }
            target => {
                let (a, to) = (self.operand(target), self.register_of_target(target).unwrap_or(held));
                operate(self, to, a);
                self.store(target, to);
            }
        }
    }

    pub fn store(&mut self, target: &Expr, from: Reg) {
        self.at(target, |this| match target {
            Expr::Name(name) => this.store_variable(&name.id, from),
            Expr::Attribute(dot) => {
                let (object, name) = (this.operand(&dot.value), this.mangled(&dot.attr));
                this.emit(Op::SetAttr { from, object, name });
            }
            Expr::Subscript(item) => {
                let (object, key) = (this.operand(&item.value), this.operand(&item.slice));
                this.emit(Op::SetItem { from, object, key });
            }
            Expr::Tuple(tuple) => this.unpack(&tuple.elts, from),
            Expr::List(list) => this.unpack(&list.elts, from),
            _ => this.syntax_error(target.range(), "starred assignment target must be in a list or tuple"),
        });
    }

    fn unpack(&mut self, targets: &[Expr], mut from: Reg) {
        if let Some(second) = targets.iter().filter(|target| target.is_starred_expr()).nth(1) {
            return self.syntax_error(second.range(), "multiple starred expressions in assignment");
        }
        if let Some(star) = targets.iter().position(Expr::is_starred_expr) {
            let before = self.scratch_constant(star.into());
            let after = self.scratch_constant(Object::from(targets.len() - star - 1));
            self.call_intrinsic("_unpack_starred", &[from, before, after], before);
            from = before;
        }
        let registers: Option<Vec<Reg>> = targets.iter().map(|target| self.register_of_target(target)).collect();
        let in_a_row =
            registers.filter(|all| all.is_sorted_by(|a, b| a + 1 == *b)).and_then(|all| all.first().copied());
        let first = in_a_row.unwrap_or_else(|| self.temporaries(targets.len()));
        self.emit(Op::Unpack { first, from, count: targets.len() as u16 });
        for (from, target) in (first..Reg::MAX).zip(targets) {
            self.store(target.as_starred_expr().map_or(target, |star| &star.value), from);
        }
    }

    fn delete(&mut self, target: &Expr) {
        self.at(target, |this| {
            let to = this.temporary();
            match target {
                Expr::Name(name) => {
                    this.load_variable(name, to);
                    this.unbind_variable(&name.id);
                }
                Expr::Attribute(dot) => {
                    let (object, name) = (this.operand(&dot.value), this.mangled(&dot.attr));
                    let name = this.scratch_constant(name.object());
                    this.call_intrinsic("delattr", &[object, name], to);
                }
                Expr::Subscript(item) => {
                    let operands = [this.operand(&item.value), this.operand(&item.slice)];
                    this.call_intrinsic("_delete_item", &operands, to);
                }
                Expr::Tuple(tuple) => tuple.iter().for_each(|target| this.delete(target)),
                Expr::List(list) => list.iter().for_each(|target| this.delete(target)),
                _ => this.syntax_error(target.range(), "cannot delete this"),
            }
        });
    }
}
