//! Comprehensions, which run in the frame around them, and generator expressions, which have their own.

use ruff_python_ast::{Comprehension, Expr, ExprGenerator};
use ruff_text_size::Ranged;

use super::Compiler;
use super::scopes::ScopeKind;
use crate::bytecode::{BuildKind, Op, Reg};
use crate::heap::Object;

impl Compiler<'_> {
    pub fn comprehension(&mut self, expression: &Expr, to: Reg) {
        let (kind, clauses, key, item) = match expression {
            Expr::ListComp(list) => (BuildKind::List, &list.generators, None, &list.elt),
            Expr::SetComp(set) => (BuildKind::Set, &set.generators, None, &set.elt),
            Expr::DictComp(dict) => (BuildKind::Dict, &dict.generators, dict.key.as_deref(), &dict.value),
            _ => return,
        };
        let (container, state) = (self.temporary(), self.temporaries(3));
        self.start_loop(&clauses[0].iter, state);
        self.emit(Op::Build { kind, to: container, first: 0, count: 0 });
        let scope = self.scopes.by_node[&(expression.range(), ScopeKind::Inline)];
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        self.make_cells(scope);
        self.clauses(clauses, state, &|this| match (key.map(|key| this.operand(key)), this.operand(item)) {
            (Some(key), from) => this.emit(Op::SetItem { from, object: container, key }),
            (None, item) => this.emit(Op::Append { container, item }),
        });
        // The debugger must not show the comprehension's variables after it.
        for name in self.scopes.all[scope].variables.keys().cloned().collect::<Vec<_>>() {
            self.load_constant(self.frame.variables[&(scope, name)], Object::Missing);
        }
        self.frame.scope = outer;
        self.copy(to, container);
    }

    /// The first clause's loop has been started in `state`.
    fn clauses(&mut self, clauses: &[Comprehension], state: Reg, innermost: &dyn Fn(&mut Self)) {
        let Some((clause, rest)) = clauses.split_first() else { return innermost(self) };
        self.each_item(clause.range, state, &clause.target, |this| {
            let next = this.label();
            clause.ifs.iter().for_each(|test| this.jump_if(test, false, next));
            let state = this.temporaries(if rest.is_empty() { 0 } else { 3 });
            rest.iter().take(1).for_each(|inner| this.start_loop(&inner.iter, state));
            this.clauses(rest, state, innermost);
            this.place(next);
        });
    }

    /// The first loop is started here, and its state is passed as the generator's three arguments.
    pub fn generator_expression(&mut self, each: &ExprGenerator, to: Reg) {
        let function = self.temporaries(4);
        self.start_loop(&each.generators[0].iter, function + 1);
        let scope = self.scopes.by_node[&(each.range, ScopeKind::Generator)];
        self.make_function(scope, "<genexpr>", 3, self.temporaries_start(), function, |this| {
            this.clauses(&each.generators, 0, &|this| {
                let (from, to) = (this.operand(&each.elt), this.temporary());
                this.emit(Op::Yield { delegated: false, to, from });
            });
            this.return_none();
        });
        self.emit(Op::Call { method: false, to, function, count: 3, keywords: 0 });
    }
}
