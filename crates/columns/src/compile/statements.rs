//! Statements, and the places that they assign to.

use superstep_language::ast::{ElifElseClause, Expr, ParameterWithDefault, Stmt, StmtAugAssign};

use super::expressions::operator;
use super::survey::{FunctionBody, FunctionSyntax};
use super::{ColumnCompiler, LocalUse};
use crate::item::{Tag, Tagged};
use crate::tree::{Action, AttributeName, ContainerChange, FoldStep, Line, Part, Place, Primitive, Term, VertexMethod};

impl<'a> ColumnCompiler<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Stmt]) -> Vec<Line> {
        let (mut lines, outer) = (Vec::new(), self.scope.line);
        for statement in statements {
            self.scope.line = self.module.tree().locate(statement).0;
            let compiled = self.nested(|this| this.statement(statement));
            lines.extend(compiled.unwrap_or_else(|| vec![self.line(Action::Evaluate(Term::Unsupported))]));
        }
        self.scope.line = outer;
        lines
    }

    fn statement(&mut self, statement: &'a Stmt) -> Option<Vec<Line>> {
        let action = match statement {
            Stmt::Pass(_) => return Some(Vec::new()),
            Stmt::Expr(it) if it.value.is_string_literal_expr() => return Some(Vec::new()),
            Stmt::Expr(it) => Action::Evaluate(self.term(&it.value)),
            Stmt::Assign(it) => return self.assignment(&it.targets, &it.value),
            Stmt::AnnAssign(it) => match &it.value {
                Some(value) => return self.assignment(std::slice::from_ref(&it.target), value),
                None => return it.target.is_name_expr().then(Vec::new),
            },
            Stmt::AugAssign(it) => return self.augmented(it),
            Stmt::If(it) => return Some(self.branches(&it.test, &it.body, &it.elif_else_clauses)),
            Stmt::For(it) => self.for_statement(it),
            Stmt::While(it) => self.while_statement(it),
            Stmt::Match(it) => return self.match_statement(it),
            Stmt::Return(it) => return Some(self.return_lines(it.value.as_deref())),
            Stmt::Break(_) => {
                self.scope.breaks += 1;
                Action::Break
            }
            Stmt::Continue(_) => Action::Continue,
            Stmt::Assert(it) => {
                Action::If(self.term(&it.test), Vec::new(), vec![self.line(Action::Evaluate(Term::Unsupported))])
            }
            // An exception stops the batch, so no handler runs here.
            Stmt::Try(it) if it.finalbody.is_empty() => {
                return Some([self.statements(&it.body), self.statements(&it.orelse)].concat());
            }
            Stmt::Delete(it) if let [Expr::Subscript(of)] = &it.targets[..] => {
                let arguments = vec![self.term(&of.value), self.term(&of.slice)];
                Action::Evaluate(self.primitive(Primitive::Pop, arguments))
            }
            Stmt::FunctionDef(def) if def.decorator_list.is_empty() => {
                return self.inner_function(&def.name, FunctionSyntax::of_def(statement)?);
            }
            _ => return None,
        };
        Some(vec![self.line(action)])
    }

    fn inner_function(&mut self, name: &str, mut syntax: FunctionSyntax<'a>) -> Option<Vec<Line>> {
        if let FunctionBody::Statements(body) = syntax.body {
            let [Stmt::Return(returned)] = body else { return None };
            syntax.body = FunctionBody::Expression(returned.value.as_deref()?);
        }
        let is_plain = |it: &ParameterWithDefault| it.default.is_none();
        let local = self.local(name).filter(|_| syntax.parameters.is_none_or(|list| list.args.iter().all(is_plain)))?;
        self.scope.inner_functions.push((local, syntax));
        Some(vec![self.assign(local, Self::inner_function_mark(self.scope.inner_functions.len() - 1))])
    }

    fn branches(&mut self, test: &'a Expr, body: &'a [Stmt], rest: &'a [ElifElseClause]) -> Vec<Line> {
        let (uses, side_effects) = (self.scope.uses.len(), self.scope.side_effects);
        let (test, then) = (self.term(test), self.statements(body));
        let otherwise = match rest.split_first() {
            Some((clause @ ElifElseClause { test: Some(test), .. }, rest)) => {
                let outer = std::mem::replace(&mut self.scope.line, self.module.tree().locate(clause).0);
                let lines = self.nested(|this| Some(this.branches(test, &clause.body, rest)));
                let lines = lines.unwrap_or_else(|| vec![self.line(Action::Evaluate(Term::Unsupported))]);
                self.scope.line = outer;
                lines
            }
            Some((clause, _)) => self.statements(&clause.body),
            None => Vec::new(),
        };
        let whole = self.line(Action::If(test, then, otherwise));
        vec![self.as_idiom(whole, uses, self.scope.side_effects - side_effects)]
    }

    fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr) -> Option<Vec<Line>> {
        if let ([Expr::Name(name)], Some(lambda)) = (targets, FunctionSyntax::of_lambda(value)) {
            return self.inner_function(&name.id, lambda);
        }
        if let ([Expr::Tuple(to)], Expr::Tuple(from)) = (targets, value)
            && to.len() == from.len()
            && !to.iter().chain(from).any(Expr::is_starred_expr)
        {
            let mut lines = Vec::new();
            let mut keep = |item| {
                let term = self.term(item);
                self.keep(term, &mut lines)
            };
            for (target, local) in to.iter().zip(from.iter().map(&mut keep).collect::<Vec<_>>()) {
                let (value, place) = (self.read(local), self.place(target));
                lines.push(self.line(Action::Assign(vec![place], value)));
            }
            return Some(lines);
        }
        let (uses, side_effects) = (self.scope.uses.len(), self.scope.side_effects);
        let (value, places) = (self.term(value), targets.iter().map(|target| self.place(target)).collect());
        let whole = self.line(Action::Assign(places, value));
        Some(vec![self.as_idiom(whole, uses, self.scope.side_effects - side_effects)])
    }

    pub(super) fn place(&mut self, target: &'a Expr) -> Place {
        let place = self.nested(|this| match target {
            Expr::Name(name) => this.local(&name.id).map(|local| this.written(local)),
            Expr::Tuple(it) => Some(Place::Unpack(it.iter().map(|target| this.place(target)).collect())),
            Expr::List(it) => Some(Place::Unpack(it.iter().map(|target| this.place(target)).collect())),
            Expr::Subscript(of) => {
                this.scope.side_effects += 1;
                Some(Place::Item(this.term(&of.value), this.term(&of.slice)))
            }
            Expr::Attribute(of) => {
                this.scope.side_effects += 1;
                Some(Place::Attribute(this.term(&of.value), AttributeName::new(&of.attr)))
            }
            _ => None,
        });
        place.unwrap_or(Place::Unsupported)
    }

    fn augmented(&mut self, StmtAugAssign { target, op, value, .. }: &'a StmtAugAssign) -> Option<Vec<Line>> {
        let (operator, mut lines) = (operator(*op), Vec::new());
        let step = FoldStep::ApplyInPlace(operator);
        // It changes a list or a set. A number that is written out rules those out, but for `*=`.
        self.scope.side_effects +=
            usize::from(!target.is_name_expr() || !value.is_number_literal_expr() || op.is_mult());
        let action = match &**target {
            Expr::Name(name) => {
                let (local, uses) = (self.local(&name.id)?, self.scope.uses.len());
                let item = self.term(value);
                if !self.scope.uses[uses..].contains(&(local, LocalUse::Write)) {
                    return Some(vec![self.accumulate(local, step, item)]);
                }
                let total = Term::step(step, self.read(local), item);
                Action::Assign(vec![self.written(local)], total)
            }
            Expr::Attribute(of) => {
                let (owner, name) = (self.term(&of.value), AttributeName::new(&of.attr));
                let owner = self.keep(owner, &mut lines);
                let old = Term::Attribute(Box::new(self.read(owner)), name.clone());
                Action::Assign(vec![Place::Attribute(self.read(owner), name)], Term::step(step, old, self.term(value)))
            }
            Expr::Subscript(of) => {
                let (container, key, side_effects) =
                    (self.term(&of.value), self.term(&of.slice), self.scope.side_effects);
                let item = self.term(value);
                if self.scope.side_effects == side_effects {
                    let change =
                        Term::Change(ContainerChange::Update(operator), Box::new([container, key, item, Term::NONE]));
                    return Some(vec![self.line(Action::Evaluate(change))]);
                }
                let [container, key] = [container, key].map(|term| self.keep(term, &mut lines));
                let [container, key] = [container, key].map(|local| self.read(local));
                let old = Term::primitive(Primitive::Index, [container.clone(), key.clone()]);
                Action::Assign(vec![Place::Item(container, key)], Term::step(step, old, item))
            }
            _ => return None,
        };
        lines.push(self.line(action));
        Some(lines)
    }

    pub(super) fn return_lines(&mut self, value: Option<&'a Expr>) -> Vec<Line> {
        self.scope.returns += 1;
        let side_effects = self.scope.side_effects;
        let value = value.map_or(Term::NONE, |value| self.term(value));
        if !self.scope.sends_result {
            return vec![self.line(Action::Return(value))];
        }
        let mut lines = self.send_pairs(value, self.scope.side_effects == side_effects);
        lines.push(self.line(Action::Return(Term::NONE)));
        lines
    }

    /// Sends what `send_msg` returns. Pairs that are written out are never built.
    fn send_pairs(&mut self, pairs: Term, is_pure: bool) -> Vec<Line> {
        let send = |this: &Self, id, message| {
            let arguments = vec![Term::Constant(Tagged::bare(Tag::Triplet)), id, message];
            this.line(Action::Evaluate(Term::Vertex(VertexMethod::SendFromTriplet, arguments)))
        };
        let items = |term: &Term| match term {
            Term::Build(Tag::List | Tag::Tuple, parts) => parts.iter().map(Part::as_item).collect(),
            _ => None::<Vec<Term>>,
        };
        let pair = |term: &Term| <[Term; 2]>::try_from(items(term)?).ok();
        let written =
            items(&pairs).filter(|_| is_pure).and_then(|all| all.iter().map(pair).collect::<Option<Vec<_>>>());
        match (pairs, written) {
            (Term::Constant(Tagged::NONE), _) => Vec::new(),
            (_, Some(pairs)) => pairs.into_iter().map(|[id, message]| send(self, id, message)).collect(),
            (Term::Choice(terms), _) => {
                let [test, yes, no] = *terms;
                let action = Action::If(test, self.send_pairs(yes, is_pure), self.send_pairs(no, is_pure));
                vec![self.line(action)]
            }
            (pairs, _) => {
                let looped = self.for_loop(Term::primitive(Primitive::Sequence, [pairs]), |this| {
                    let [pair, id, message] = [(); 3].map(|()| this.new_local());
                    let (whole, parts) =
                        (this.written(pair), Place::Unpack(vec![this.written(id), this.written(message)]));
                    let checked = Term::primitive(Primitive::Sequence, [this.read(pair)]);
                    let (id, message) = (this.read(id), this.read(message));
                    (whole, vec![this.line(Action::Assign(vec![parts], checked)), send(this, id, message)])
                });
                vec![self.line(Action::For(Box::new(looped)))]
            }
        }
    }
}
