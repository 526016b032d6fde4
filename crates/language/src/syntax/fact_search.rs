//! The walk that gathers a text's facts.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, Stmt, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

use super::facts::*;
use super::{SyntaxTree, with_stack};

impl SyntaxTree {
    pub fn facts(&self) -> SyntaxFacts {
        let facts = SyntaxFacts::default();
        let mut search = FactSearch { tree: self, facts, statement: None, function: None, in_class: false };
        with_stack(|| search.visit_body(self.body()));
        search.facts
    }
}

struct FactSearch<'a> {
    tree: &'a SyntaxTree,
    facts: SyntaxFacts,
    statement: Option<usize>,
    function: Option<usize>,
    in_class: bool,
}

fn kind_of(statement: &Stmt) -> StatementKind {
    match statement {
        Stmt::FunctionDef(_) => StatementKind::Def,
        Stmt::ClassDef(_) => StatementKind::Class,
        Stmt::If(_) => StatementKind::If,
        Stmt::For(_) | Stmt::While(_) => StatementKind::Loop,
        Stmt::Match(_) => StatementKind::Match,
        Stmt::Try(_) => StatementKind::Try,
        Stmt::With(_) => StatementKind::With,
        Stmt::Assign(_) | Stmt::AugAssign(_) | Stmt::AnnAssign(_) => StatementKind::Assign,
        Stmt::Return(_) => StatementKind::Return,
        Stmt::Raise(_) => StatementKind::Raise,
        Stmt::Break(_) => StatementKind::Break,
        Stmt::Continue(_) => StatementKind::Continue,
        Stmt::Expr(only) if only.value.is_compare_expr() => StatementKind::Comparison,
        Stmt::Expr(only) if only.value.is_string_literal_expr() => StatementKind::Docstring,
        Stmt::Expr(_) => StatementKind::Expression,
        _ => StatementKind::Other,
    }
}

impl FactSearch<'_> {
    fn open(&mut self, kind: StatementKind, range: TextRange) {
        let ((line, columns), last_line) = (self.tree.locate(&range), self.tree.source.line_of(range.end()));
        let parent = self.statement.replace(self.facts.statements.len());
        self.facts.statements.push(Statement { kind, line, columns, last_line, parent, function: self.function });
    }

    fn name(&mut self, name: &str, range: TextRange, access: Access) {
        let ((line, columns), statement) = (self.tree.locate(&range), self.statement.unwrap_or(0));
        self.facts.names.push(NameUse { name: name.to_owned(), access, line, columns, statement });
    }

    fn define(&mut self, function: &StmtFunctionDef) {
        self.name(&function.name, function.name.range, Access::Written);
        let (line, columns) = self.tree.locate(&function.name);
        let positional = function.parameters.posonlyargs.iter().chain(&function.parameters.args);
        self.facts.functions.push(FunctionDefinition {
            name: function.name.to_string(),
            line,
            columns,
            last_line: self.tree.source.line_of(function.end()),
            parameters: positional.map(|parameter| parameter.name().to_string()).collect(),
            is_top_level: self.function.is_none() && !self.in_class,
            returns_value: false,
            is_generator: false,
            statement: self.statement.unwrap_or(0),
        });
        self.function = Some(self.facts.functions.len() - 1);
    }

    fn note_function(&mut self, note: impl FnOnce(&mut FunctionDefinition)) {
        if let Some(index) = self.function {
            note(&mut self.facts.functions[index]);
        }
    }

    /// Notes an expression that is used in this way, unless it is a target.
    fn used(&mut self, expression: &Expr, access: Access) {
        let unless_target =
            |context| if context == ExprContext::Load || access != Access::Read { access } else { Access::Written };
        match expression {
            Expr::Name(name) => self.name(&name.id, name.range, unless_target(name.ctx)),
            Expr::Attribute(dot) => {
                self.visit_expr(&dot.value);
                let ((line, columns), statement) = (self.tree.locate(&dot.attr), self.statement.unwrap_or(0));
                let receiver = dot.value.as_name_expr().map(|name| name.id.to_string());
                let (name, access) = (dot.attr.to_string(), unless_target(dot.ctx));
                self.facts.attributes.push(AttributeUse { name, receiver, access, line, columns, statement });
            }
            Expr::Call(call) => {
                self.used(&call.func, Access::Called);
                self.visit_arguments(&call.arguments);
            }
            Expr::BoolOp(either) if access == Access::Tested => {
                either.values.iter().for_each(|one| self.used(one, access))
            }
            Expr::UnaryOp(not) if access == Access::Tested && not.op.is_not() => self.used(&not.operand, access),
            Expr::Compare(compare) => {
                self.visit_expr(&compare.left);
                for (op, operand) in compare.ops.iter().zip(&compare.comparators) {
                    self.used(operand, if op.is_in() || op.is_not_in() { Access::Searched } else { Access::Read });
                }
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                self.note_function(|function| function.is_generator = true);
                visitor::walk_expr(self, expression);
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    /// Notes that the target of `x += 1`, which was just noted as written, is read too.
    fn also_read(&mut self, target: &Expr) {
        let SyntaxFacts { names, attributes, .. } = &mut self.facts;
        match target {
            Expr::Name(_) => names.extend(names.last().cloned().map(|name| NameUse { access: Access::Read, ..name })),
            Expr::Attribute(_) => {
                attributes.extend(attributes.last().cloned().map(|dot| AttributeUse { access: Access::Read, ..dot }));
            }
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for FactSearch<'_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = (self.statement, self.function, self.in_class);
        self.open(kind_of(statement), statement.range());
        match statement {
            Stmt::FunctionDef(function) => {
                self.define(function);
                visitor::walk_stmt(self, statement);
            }
            Stmt::ClassDef(class) => {
                self.name(&class.name, class.name.range, Access::Written);
                self.in_class = true;
                visitor::walk_stmt(self, statement);
            }
            Stmt::If(branch) => {
                self.used(&branch.test, Access::Tested);
                self.visit_body(&branch.body);
                for clause in &branch.elif_else_clauses {
                    if let Some(test) = &clause.test {
                        self.open(StatementKind::If, clause.range.cover_offset(branch.end()));
                        self.used(test, Access::Tested);
                    }
                    self.visit_body(&clause.body);
                }
            }
            Stmt::While(repeat) => {
                self.used(&repeat.test, Access::Tested);
                self.visit_body(&repeat.body);
                self.visit_body(&repeat.orelse);
            }
            Stmt::AugAssign(change) => {
                self.visit_expr(&change.value);
                self.visit_expr(&change.target);
                self.also_read(&change.target);
            }
            Stmt::Expr(only) => self.used(&only.value, Access::Discarded),
            _ => {
                if statement.as_return_stmt().is_some_and(|back| back.value.is_some()) {
                    self.note_function(|function| function.returns_value = true);
                }
                visitor::walk_stmt(self, statement);
            }
        }
        (self.statement, self.function, self.in_class) = outer;
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.used(expression, Access::Read);
    }
}
