//! Functions, lambdas and classes.

use ruff_python_ast::{Decorator, ExprLambda, Parameters, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::TextRange;

use super::Compiler;
use super::scopes::ScopeKind;
use crate::bytecode::{Op, ParameterList, Reg};
use crate::heap::Object;

impl Compiler<'_> {
    /// The first register that is not in use.
    pub fn temporaries_start(&self) -> Reg {
        self.frame.top as Reg
    }

    /// Compiles a scope's code, and makes its function. Any default arguments are in the registers from `first` on.
    pub fn make_function(
        &mut self,
        scope: usize,
        name: &str,
        hidden: usize,
        first: Reg,
        to: Reg,
        body: impl FnOnce(&mut Self),
    ) {
        let outer = self.open_frame(scope, name, hidden);
        body(self);
        let code = self.close_frame(outer);
        for variable in self.scopes.all[scope].free.clone() {
            let to = self.temporary();
            self.copy(to, self.frame.variables[&variable]);
        }
        self.emit(Op::MakeFunction { to, first, code });
    }

    pub fn take_positional(&mut self, names: &[&str]) {
        let names = names.iter().map(|name| self.target.heap.intern(name)).collect::<Vec<_>>();
        self.take_parameters(ParameterList { positional: names.len(), names, ..ParameterList::default() });
    }

    fn take_parameters(&mut self, list: ParameterList) {
        let count = list.names.len() + usize::from(list.has_rest) + usize::from(list.has_keywords);
        self.frame.assigned.iter_mut().take(count).for_each(|assigned| *assigned = true);
        self.frame.code.plain_arity = (count == list.positional).then_some(count);
        self.frame.code.parameters = list;
    }

    fn function(
        &mut self,
        node: TextRange,
        name: &str,
        parameters: &Parameters,
        to: Reg,
        body: impl FnOnce(&mut Self),
    ) {
        let named = || parameters.iter_non_variadic_params();
        let first = self.row(named().filter_map(|parameter| parameter.default()));
        let list = ParameterList {
            names: named().map(|parameter| self.mangled(parameter.name())).collect(),
            positional_only: parameters.posonlyargs.len(),
            positional: parameters.posonlyargs.len() + parameters.args.len(),
            has_rest: parameters.vararg.is_some(),
            has_keywords: parameters.kwarg.is_some(),
            defaults: (0..Reg::MAX).zip(named()).filter(|(_, one)| one.default.is_some()).map(|(at, _)| at).collect(),
        };
        self.make_function(self.scopes.by_node[&(node, ScopeKind::Function)], name, 0, first, to, |this| {
            this.frame.code.definition = Some(node);
            this.take_parameters(list);
            body(this);
        });
    }

    fn note_doc(&mut self, body: &[Stmt]) {
        if let Some(text) = body.first().and_then(|first| first.as_expr_stmt()?.value.as_string_literal_expr()) {
            self.frame.code.doc = self.text(text.value.to_str());
        }
    }

    pub fn lambda(&mut self, lambda: &ExprLambda, to: Reg) {
        let none = Parameters::default();
        self.function(lambda.range, "<lambda>", lambda.parameters.as_deref().unwrap_or(&none), to, |this| {
            this.start_statement(&*lambda.body);
            let from = this.operand(&lambda.body);
            this.emit(Op::Return { from });
        });
    }

    /// Binds `name` to what `define` computes, after the decorators have had it.
    fn decorated(&mut self, decorators: &[Decorator], name: &str, define: impl FnOnce(&mut Self, Reg)) {
        let written: Vec<Reg> = decorators.iter().map(|decorator| self.computed(&decorator.expression)).collect();
        let defined = self.temporary();
        define(self, defined);
        for (register, decorator) in written.into_iter().zip(decorators).rev() {
            self.at(decorator, |this| this.call_register(register, &[defined], defined));
        }
        self.store_variable(name, defined);
    }

    pub fn define_function(&mut self, function: &StmtFunctionDef) {
        self.decorated(&function.decorator_list, &function.name, |this, to| {
            this.function(function.range, &function.name, &function.parameters, to, |this| {
                this.note_doc(&function.body);
                this.body(&function.body);
                this.return_none();
            });
        });
    }

    /// The body is a function that fills a dict, and returns the cell in which methods expect their class.
    pub fn define_class(&mut self, class: &StmtClassDef) {
        self.decorated(&class.decorator_list, &class.name, |this, to| {
            let (scope, body) = (this.scopes.by_node[&(class.range, ScopeKind::Class)], this.temporary());
            this.make_function(scope, &class.name, 1, this.temporaries_start(), body, |this| {
                this.note_doc(&class.body);
                this.body(&class.body);
                match this.frame.variables.get(&(scope, "__class__".to_owned())) {
                    Some(&from) => this.emit(Op::Return { from }),
                    None => this.return_none(),
                }
            });
            let builder = this.temporary();
            this.call_intrinsic("_class_builder", &[body], builder);
            match &class.arguments {
                Some(arguments) => this.call_spread(builder, arguments, to),
                None => this.call_register(builder, &[], to),
            }
            this.load_constant(body, Object::Missing);
        });
    }
}
