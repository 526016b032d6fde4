//! Loops, and comprehensions as loops.

use superstep_language::ast::visitor::Visitor;
use superstep_language::ast::{Comprehension, Expr, StmtFor, StmtWhile};

use super::survey::BoundNames;
use super::{ColumnCompiler, LocalUse};
use crate::item::Tag;
use crate::tree::{
    Action, ContainerChange, ForLoop, HostAttribute, Line, Local, Place, Term, VertexMethod, split_last_send,
};

impl<'a> ColumnCompiler<'a> {
    pub(super) fn for_statement(&mut self, it: &'a StmtFor) -> Action {
        let iterable = self.view(&it.iter);
        let looped = self.for_loop(iterable, |this| (this.place(&it.target), this.statements(&it.body)));
        Action::For(Box::new(ForLoop { otherwise: self.statements(&it.orelse), ..looped }))
    }

    pub(super) fn while_statement(&mut self, it: &'a StmtWhile) -> Action {
        let breaks = self.scope.breaks;
        let (test, body) = (self.term(&it.test), self.statements(&it.body));
        self.scope.breaks = breaks;
        Action::While(test, body, self.statements(&it.orelse))
    }

    pub(super) fn for_loop(
        &mut self,
        iterable: Term,
        compile: impl FnOnce(&mut Self) -> (Place, Vec<Line>),
    ) -> ForLoop {
        let scope = &mut self.scope;
        let (start, exits, side_effects) = (scope.uses.len(), (scope.breaks, scope.returns), scope.side_effects);
        scope.open_loops += 1;
        let (place, body) = compile(self);
        let scope = &mut self.scope;
        self.in_lockstep.push(exits != (scope.breaks, scope.returns));
        (scope.breaks, scope.open_loops) = (exits.0, scope.open_loops - 1);

        let mut uses = scope.uses[start..].to_vec();
        uses.sort_by_key(|(local, _)| *local);
        let (mut inputs, mut totals, mut own, mut is_repeatable) = (Vec::new(), Vec::new(), Vec::new(), true);
        for same in uses.chunk_by(|a, b| a.0 == b.0) {
            let ((local, first), is_only_use) = (same[0], same.iter().all(|it| *it == same[0]));
            match first {
                LocalUse::Read if is_only_use => inputs.push(local),
                LocalUse::Accumulate(_) if is_only_use => totals.push(local),
                _ => own.push(local),
            }
            is_repeatable &= first == LocalUse::Write || first == LocalUse::Read && is_only_use;
        }
        let is_uniform = |item| is_repeatable && uses.iter().filter(|(local, _)| *local == item).count() == 2;
        let repeats_send = matches!(place, Place::Local(item)
            if scope.side_effects == side_effects + 1 && is_uniform(item) && ends_by_sending_to(item, &body));
        let broadcast = as_broadcast(&body).filter(|_| repeats_send);
        let index = self.in_lockstep.len() - 1;
        ForLoop { index, place, iterable, body, otherwise: Vec::new(), inputs, totals, own, repeats_send, broadcast }
    }

    /// The loops of a comprehension, around the line that `innermost` gives.
    pub(super) fn comprehension(
        &mut self,
        generators: &'a [Comprehension],
        innermost: &mut dyn FnMut(&mut Self) -> Line,
    ) -> Line {
        let Some((first, rest)) = generators.split_first() else { return innermost(self) };
        let (iterable, outer_names, mut bound) =
            (self.view(&first.iter), self.scope.names.len(), BoundNames::default());
        bound.visit_expr(&first.target);
        for name in bound.names {
            let local = self.new_local();
            self.scope.names.push((name, local));
        }
        let looped = self.for_loop(iterable, |this| {
            let place = this.place(&first.target);
            let tests: Vec<Term> = first.ifs.iter().map(|test| this.term(test)).collect();
            let inner = this.nested(|this| Some(this.comprehension(rest, innermost)).filter(|_| tests.len() < 8));
            let inner = inner.unwrap_or_else(|| this.line(Action::Evaluate(Term::Unsupported)));
            let guarded = |inner, test| this.line(Action::If(test, vec![inner], Vec::new()));
            (place, vec![tests.into_iter().take(8).rfold(inner, guarded)])
        });
        self.scope.names.truncate(outer_names);
        self.line(Action::For(Box::new(looped)))
    }

    /// A comprehension that fills a new container by one `change` for each key and value.
    pub(super) fn filled(
        &mut self,
        (empty, change): (Term, ContainerChange),
        generators: &'a [Comprehension],
        (key, value): (Option<&'a Expr>, &'a Expr),
    ) -> Term {
        let mut lines = Vec::new();
        let container = self.keep(empty, &mut lines);
        lines.push(self.comprehension(generators, &mut |this| {
            let terms =
                [this.read(container), key.map_or(Term::NONE, |key| this.term(key)), this.term(value), Term::NONE];
            this.line(Action::Evaluate(Term::Change(change, Box::new(terms))))
        }));
        Term::After(lines, Box::new(self.read(container)))
    }

    /// The lines that hand each item of `iterable` to `take`. A comprehension's items are never collected.
    pub(super) fn each_item(&mut self, iterable: &'a Expr, take: &mut dyn FnMut(&mut Self, Term) -> Line) -> Line {
        if let Some((item, generators)) = as_generator(iterable) {
            return self.comprehension(generators, &mut |this| {
                let item = this.term(item);
                take(this, item)
            });
        }
        let iterable = self.view(iterable);
        let looped = self.for_loop(iterable, |this| {
            let local = this.new_local();
            let (place, item) = (this.written(local), this.read(local));
            (place, vec![take(this, item)])
        });
        self.line(Action::For(Box::new(looped)))
    }
}

/// The item and the loops of a generator expression or a list comprehension.
pub(super) fn as_generator(expression: &Expr) -> Option<(&Expr, &[Comprehension])> {
    match expression {
        Expr::Generator(it) => Some((&it.elt, &it.generators)),
        Expr::ListComp(it) => Some((&it.elt, &it.generators)),
        _ => None,
    }
}

/// `body` does the same in each turn, and reads `item` once. This sees whether that is as the target of a last `send`.
fn ends_by_sending_to(item: Local, body: &[Line]) -> bool {
    split_last_send(body).is_some_and(|(before, [_, target, _])| {
        let read = if let Term::Attribute(of, _) = target { of } else { target };
        *read == Term::Local(item) && before.iter().all(|line| matches!(line.action, Action::Assign(..)))
    })
}

/// Such a `body` as a broadcast, with the list that the loop must go over for that.
fn as_broadcast(body: &[Line]) -> Option<(Tag, Vec<Line>)> {
    let (before, [vertex, target, message]) = split_last_send(body)?;
    let list = match target {
        Term::Attribute(_, name) => (name.member == Some(HostAttribute::Target)).then_some(Tag::OutEdges)?,
        _ => Tag::Neighbors,
    };
    let action = Action::Evaluate(Term::Vertex(VertexMethod::SendToNeighbors, vec![vertex.clone(), message.clone()]));
    Some((list, [before, &[Line { action, ..*body.last()? }]].concat()))
}
