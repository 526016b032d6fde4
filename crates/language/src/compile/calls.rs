//! Calls.

use ruff_python_ast::{Arguments, Expr, ExprCall};

use super::Compiler;
use super::scopes::{Home, ScopeKind};
use super::statements::MAX_ROW;
use crate::bytecode::{BuildKind, Op, Reg};
use crate::heap::{Object, class};

impl Compiler<'_> {
    pub fn call(&mut self, call: &ExprCall, to: Reg) {
        let (arguments, known) = (&call.arguments, self.literal(&call.func));
        if known == Some(Object::Class(class::SUPER)) && arguments.is_empty() && self.call_super(call, to) {
            return;
        }
        let mut seen = std::collections::HashSet::new();
        if let Some(name) =
            arguments.keywords.iter().filter_map(|one| one.arg.as_ref()).find(|name| !seen.insert(&name.id))
        {
            self.syntax_error(name.range, format!("keyword argument repeated: {name}"));
        }
        let is_spread = arguments.len() > MAX_ROW
            || arguments.args.iter().any(Expr::is_starred_expr)
            || arguments.keywords.iter().any(|keyword| keyword.arg.is_none());
        if is_spread {
            let function = self.computed(&call.func);
            return self.call_spread(function, arguments, to);
        }
        let (function, method) = match &*call.func {
            Expr::Attribute(dot) if known.is_none() => {
                let function = self.temporaries(2);
                self.at(&dot.attr, |this| {
                    let (object, name) = (this.operand(&dot.value), this.mangled(&dot.attr));
                    this.emit(Op::GetMethod { to: function, object, name });
                });
                (function, true)
            }
            other => (self.computed(other), false),
        };
        self.row(arguments.args.iter().chain(arguments.keywords.iter().map(|keyword| &keyword.value)));
        let mut keywords = 0;
        if !arguments.keywords.is_empty() {
            let written = arguments.keywords.iter().filter_map(|keyword| keyword.arg.as_ref());
            keywords = self.frame.code.keywords.len() as u16;
            self.frame.code.keywords.push(written.map(|name| self.target.heap.intern(name)).collect());
        }
        self.emit(Op::Call { method, to, function, count: arguments.len() as u16, keywords });
    }

    /// Calls what is in `function`, which must be the last register in use.
    pub fn call_spread(&mut self, function: Reg, arguments: &Arguments, to: Reg) {
        let (list, dict) = (self.temporary(), self.temporary());
        self.display(BuildKind::List, &arguments.args, list);
        self.emit(Op::Build { kind: BuildKind::Dict, to: dict, first: 0, count: 0 });
        for keyword in &arguments.keywords {
            self.at(keyword, |this| {
                let name = keyword.arg.as_ref().map(|name| this.text(name));
                let first = this.scratch_constant(name.unwrap_or(Object::None));
                let more = this.computed(&keyword.value);
                if name.is_some() {
                    this.emit(Op::Build { kind: BuildKind::Dict, to: more, first, count: 2 });
                }
                this.call_intrinsic("_merge_keywords", &[dict, more, function], more);
            });
        }
        self.emit(Op::CallSpread { to, function });
    }

    /// Compiles `super()` as `super(__class__, self)`, if this is inside a method.
    fn call_super(&mut self, call: &ExprCall, to: Reg) -> bool {
        let scope = &self.scopes.all[self.frame.scope];
        let in_class = matches!(self.scopes.home(self.frame.scope, "__class__"), Home::Variable(_));
        let has_receiver = scope.kind == ScopeKind::Function && self.frame.code.parameters.positional > 0;
        let Some(written) = call.func.as_name_expr().filter(|name| in_class && has_receiver && name.id == "super")
        else {
            return false;
        };
        let function = self.computed(&call.func);
        for name in ["__class__", &self.frame.code.locals[0].clone()] {
            self.computed(&Expr::Name(ruff_python_ast::ExprName { id: name.into(), ..written.clone() }));
        }
        self.emit(Op::Call { method: false, to, function, count: 2, keywords: 0 });
        true
    }

    pub fn call_register(&mut self, function: Reg, arguments: &[Reg], to: Reg) {
        self.call_with(|this, first| this.copy(first, function), arguments, to);
    }

    /// Calls a built-in function, whatever the program has done with its name. Rare instructions are such calls.
    pub fn call_intrinsic(&mut self, name: &str, arguments: &[Reg], to: Reg) {
        self.call_with(|this, first| this.load_constant(first, this.target.builtins[name]), arguments, to);
    }

    fn call_with(&mut self, load: impl FnOnce(&mut Self, Reg), arguments: &[Reg], to: Reg) {
        let top = self.frame.top;
        let function = self.temporaries(1 + arguments.len());
        load(self, function);
        (function + 1..).zip(arguments).for_each(|(to, from)| self.copy(to, *from));
        self.emit(Op::Call { method: false, to, function, count: arguments.len() as u16, keywords: 0 });
        self.frame.top = top;
    }
}
