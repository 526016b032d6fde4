//! Walks a syntax tree, and notes in each scope the names that it binds and uses.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, ExceptHandler, Expr, ExprContext, ExprName, Parameters, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::scopes::{ScopeKind, ScopeTree, Variable};

pub struct BindingSearch<'a> {
    pub scopes: ScopeTree,
    pub current: usize,
    text: &'a str,
    /// The names that `from module import *` binds.
    exports: &'a dyn Fn(&str) -> Vec<String>,
    /// Whether the program names `NameError`, and so may mean to raise it.
    pub expects_name_error: bool,
    /// A binding that Python does not allow where it is.
    pub misplaced: Option<(TextRange, String)>,
}

impl<'a> BindingSearch<'a> {
    pub fn new(text: &'a str, exports: &'a dyn Fn(&str) -> Vec<String>) -> Self {
        let mut scopes = ScopeTree::default();
        scopes.open(ScopeKind::Module, 0, TextRange::default());
        Self { scopes, current: 0, text, exports, expects_name_error: false, misplaced: None }
    }

    fn note_use(&mut self, name: &str) {
        let name = self.scopes.mangle(self.current, name);
        self.scopes.all[self.current].used.insert(name);
    }

    pub fn bind(&mut self, name: &str) -> &mut Variable {
        self.bind_in(self.current, name)
    }

    fn bind_in(&mut self, scope: usize, name: &str) -> &mut Variable {
        self.note_use(name);
        let name = self.scopes.mangle(self.current, name);
        let scope = if self.scopes.all[scope].globals.contains(&name) { 0 } else { scope };
        let variable = self.scopes.all[scope].variables.entry(name).or_default();
        variable.bindings += 1;
        variable
    }

    /// Binds the target of a `:=`.
    fn bind_outside_comprehensions(&mut self, name: &ExprName) {
        let mut scope = self.current;
        while matches!(self.scopes.all[scope].kind, ScopeKind::Inline | ScopeKind::Generator) {
            let outer = self.scopes.all[scope].parent;
            if self.scopes.all[scope].variables.contains_key(name.id.as_str())
                || self.scopes.all[outer].kind == ScopeKind::Class
            {
                self.misplaced = Some((name.range, format!("`:=` cannot bind '{}' from this comprehension", name.id)));
            }
            scope = outer;
        }
        self.bind_in(scope, &name.id).volatile = true;
    }

    pub fn inside(&mut self, kind: ScopeKind, node: TextRange, visit: impl FnOnce(&mut Self)) {
        let outer = self.current;
        self.current = self.scopes.open(kind, outer, node);
        visit(self);
        self.current = outer;
    }

    fn function(&mut self, node: TextRange, parameters: Option<&Parameters>, visit_body: impl FnOnce(&mut Self)) {
        let named = || parameters.into_iter().flat_map(Parameters::iter_non_variadic_params);
        named().filter_map(|parameter| parameter.default()).for_each(|default| self.visit_expr(default));
        self.inside(ScopeKind::Function, node, |this| {
            let variadic = parameters.into_iter().flat_map(|all| all.vararg.iter().chain(&all.kwarg));
            for name in named().map(|parameter| parameter.name()).chain(variadic.map(|parameter| &parameter.name)) {
                if this.bind(name).bindings > 1 {
                    this.misplaced = Some((name.range, format!("duplicate argument '{name}' in function definition")));
                }
            }
            visit_body(this);
        });
    }

    fn comprehension(&mut self, kind: ScopeKind, node: TextRange, clauses: &[Comprehension], items: &[&Expr]) {
        clauses.iter().take(1).for_each(|first| self.visit_expr(&first.iter));
        self.inside(kind, node, |this| {
            for (index, clause) in clauses.iter().enumerate() {
                if index > 0 {
                    this.visit_expr(&clause.iter);
                }
                this.visit_expr(&clause.target);
                clause.ifs.iter().for_each(|test| this.visit_expr(test));
            }
            items.iter().for_each(|item| this.visit_expr(item));
        });
    }

    fn note_operand(&mut self, operand: &Expr) {
        let unsigned = operand.as_unary_op_expr().map_or(operand, |signed| &signed.operand);
        if unsigned.is_literal_expr() || unsigned.as_name_expr().is_some_and(|name| name.id == "inf") {
            let frame = self.scopes.all[self.current].frame;
            self.scopes.all[frame].operands.insert(self.text[operand.range()].to_owned());
        }
    }

    fn declare(&mut self, names: &[ruff_python_ast::Identifier], is_global: bool) {
        for written in names {
            let name = self.scopes.mangle(self.current, written);
            let scope = &mut self.scopes.all[self.current];
            let is_known = if is_global { scope.globals.contains(&name) } else { scope.nonlocals.contains_key(&name) };
            if !is_known && !scope.used.insert(name.clone()) {
                let keyword = if is_global { "global" } else { "nonlocal" };
                self.misplaced = Some((written.range, format!("name '{name}' is used prior to {keyword} declaration")));
            }
            if is_global {
                scope.globals.insert(name);
            } else {
                scope.nonlocals.insert(name, written.range);
            }
        }
    }
}

impl<'t> Visitor<'t> for BindingSearch<'_> {
    fn visit_stmt(&mut self, statement: &'t Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.bind(&function.name);
                self.function(function.range, Some(&function.parameters), |this| this.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.arguments.iter().for_each(|arguments| self.visit_arguments(arguments));
                self.bind(&class.name);
                self.inside(ScopeKind::Class, class.range, |this| {
                    this.scopes.all[this.current].class_name = Some(class.name.to_string());
                    for name in ["__module__", "__qualname__"] {
                        this.bind(name);
                    }
                    this.visit_body(&class.body);
                });
            }
            Stmt::Global(global) => self.declare(&global.names, true),
            Stmt::Nonlocal(nonlocal) => self.declare(&nonlocal.names, false),
            Stmt::Import(import) => {
                for alias in &import.names {
                    let variable = self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
                    if variable.imports == 0 || variable.module == alias.name.as_str() {
                        (variable.imports, variable.module) = (variable.imports + 1, alias.name.to_string());
                    }
                }
            }
            Stmt::ImportFrom(import) => {
                for alias in &import.names {
                    let names = match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
                        "*" => (self.exports)(import.module.as_ref().map_or("", |module| module)),
                        name => vec![name.to_owned()],
                    };
                    for name in names {
                        self.bind(&name);
                    }
                }
            }
            _ => {
                if let Stmt::AugAssign(change) = statement {
                    self.note_operand(&change.value);
                }
                visitor::walk_stmt(self, statement);
            }
        }
    }

    fn visit_annotation(&mut self, _: &'t Expr) {}

    fn visit_except_handler(&mut self, handler: &'t ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.bind(name).volatile = true;
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'t Pattern) {
        if let Some(name) = super::patterns::own_capture(pattern) {
            self.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_expr(&mut self, expression: &'t Expr) {
        let range = expression.range();
        match expression {
            Expr::Name(name) if name.ctx == ExprContext::Load => {
                self.note_use(&name.id);
                self.expects_name_error |= name.id == "NameError";
                if name.id == "super" {
                    self.note_use("__class__");
                }
            }
            Expr::Name(name) => self.bind(&name.id).volatile |= name.ctx == ExprContext::Del,
            Expr::Named(walrus) => {
                walrus.target.as_name_expr().into_iter().for_each(|name| self.bind_outside_comprehensions(name));
                return self.visit_expr(&walrus.value);
            }
            Expr::Lambda(lambda) => {
                return self.function(range, lambda.parameters.as_deref(), |this| this.visit_expr(&lambda.body));
            }
            Expr::ListComp(list) => {
                return self.comprehension(ScopeKind::Inline, range, &list.generators, &[&list.elt]);
            }
            Expr::SetComp(set) => return self.comprehension(ScopeKind::Inline, range, &set.generators, &[&set.elt]),
            Expr::DictComp(dict) => {
                let items: Vec<&Expr> = dict.key.as_deref().into_iter().chain([&*dict.value]).collect();
                return self.comprehension(ScopeKind::Inline, range, &dict.generators, &items);
            }
            Expr::Generator(each) => {
                return self.comprehension(ScopeKind::Generator, range, &each.generators, &[&each.elt]);
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.scopes.all[self.current].is_generator = true,
            Expr::BinOp(binary) => [&binary.left, &binary.right].into_iter().for_each(|side| self.note_operand(side)),
            Expr::Compare(compare) => {
                std::iter::once(&*compare.left).chain(&compare.comparators).for_each(|side| self.note_operand(side));
            }
            Expr::Subscript(item) => self.note_operand(&item.slice),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}
