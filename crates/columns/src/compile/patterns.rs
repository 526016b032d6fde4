//! `match`, as a chain of tests.

use superstep_language::Relation;
use superstep_language::ast::{Pattern, Singleton, StmtMatch};

use super::ColumnCompiler;
use crate::tree::{Action, Line, Local, Primitive, Term};

const MOST_CASES: usize = 32;

impl<'a> ColumnCompiler<'a> {
    pub(super) fn match_statement(&mut self, it: &'a StmtMatch) -> Option<Vec<Line>> {
        let (subject, mut lines, mut cases) = (self.term(&it.subject), Vec::new(), Vec::new());
        let subject = self.keep(subject, &mut lines);
        for case in it.cases.get(..it.cases.len().min(MOST_CASES)).filter(|cases| cases.len() == it.cases.len())? {
            let mut bindings = Vec::new();
            let matches = self.pattern(&case.pattern, subject, &mut bindings)?;
            let guard = case.guard.as_ref().map_or(Term::Constant(true.into()), |guard| self.term(guard));
            let test = Term::Either(false, Box::new([matches, Term::After(bindings, Box::new(guard))]));
            cases.push((test, self.statements(&case.body)));
        }
        let chain = |rest, (test, body)| vec![self.line(Action::If(test, body, rest))];
        lines.extend(cases.into_iter().rfold(Vec::new(), chain));
        Some(lines)
    }

    /// Whether `subject` matches. The names are bound only once the whole pattern has.
    fn pattern(&mut self, pattern: &'a Pattern, subject: Local, bindings: &mut Vec<Line>) -> Option<Term> {
        self.nested(|this| match pattern {
            Pattern::MatchValue(it) => {
                Some(Term::Compare(Relation::Eq, Box::new([this.read(subject), this.term(&it.value)])))
            }
            Pattern::MatchSingleton(it) => {
                let known = if it.value == Singleton::None {
                    Term::NONE
                } else {
                    Term::Constant((it.value == Singleton::True).into())
                };
                Some(Term::primitive(Primitive::Is, [this.read(subject), known]))
            }
            Pattern::MatchAs(it) => {
                let inner = it.pattern.as_ref().map(|inner| this.pattern(inner, subject, bindings));
                if let Some(name) = &it.name {
                    let (local, value) = (this.local(name)?, this.read(subject));
                    bindings.push(this.assign(local, value));
                }
                inner.unwrap_or(Some(Term::Constant(true.into())))
            }
            Pattern::MatchOr(it) if it.patterns.len() <= MOST_CASES => {
                let mut unbound = Vec::new();
                let all = it
                    .patterns
                    .iter()
                    .map(|one| this.pattern(one, subject, &mut unbound))
                    .collect::<Option<Vec<_>>>()?;
                all.into_iter().reduce(|a, b| Term::Either(true, Box::new([a, b]))).filter(|_| unbound.is_empty())
            }
            Pattern::MatchSequence(it) if it.patterns.len() <= MOST_CASES => {
                let mut test = Term::primitive(Primitive::IsSequenceOf(it.patterns.len()), [this.read(subject)]);
                for (index, part) in (0..).zip(&it.patterns) {
                    let (item, mut lines) =
                        (Term::primitive(Primitive::Index, [this.read(subject), Term::int(index)]), Vec::new());
                    let item = this.keep(item, &mut lines);
                    test = Term::Either(
                        false,
                        Box::new([test, Term::After(lines, Box::new(this.pattern(part, item, bindings)?))]),
                    );
                }
                Some(test)
            }
            _ => None,
        })
    }
}
