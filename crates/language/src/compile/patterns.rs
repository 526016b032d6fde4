//! `match`. A pattern's captures wait in registers, and are bound only once all of it has matched.

use indexmap::IndexMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Identifier, Pattern, Singleton, StmtMatch};
use ruff_text_size::Ranged;

use super::Compiler;
use super::builder::Label;
use super::control::join;
use crate::bytecode::{BuildKind, Op, Reg};
use crate::heap::Object;

type Captures<'t> = IndexMap<&'t str, Reg>;

/// The name that a pattern binds itself, apart from those that the patterns inside it bind.
pub fn own_capture(pattern: &Pattern) -> Option<&Identifier> {
    match pattern {
        Pattern::MatchAs(named) => named.name.as_ref(),
        Pattern::MatchStar(star) => star.name.as_ref(),
        Pattern::MatchMapping(mapping) => mapping.rest.as_ref(),
        _ => None,
    }
}

/// The sorted names that a pattern binds. Of alternatives, the first one counts.
fn captures(pattern: &Pattern) -> Vec<&str> {
    struct CaptureSearch<'t>(Vec<&'t str>);
    impl<'t> Visitor<'t> for CaptureSearch<'t> {
        fn visit_pattern(&mut self, pattern: &'t Pattern) {
            self.0.extend(own_capture(pattern).map(Identifier::as_str));
            match pattern {
                Pattern::MatchOr(either) => self.visit_pattern(&either.patterns[0]),
                _ => visitor::walk_pattern(self, pattern),
            }
        }
    }
    let mut search = CaptureSearch(Vec::new());
    search.visit_pattern(pattern);
    search.0.sort_unstable();
    search.0
}

impl Compiler<'_> {
    pub fn choose(&mut self, choice: &StmtMatch) {
        let (subject, end, entry) = (self.computed(&choice.subject), self.label(), self.frame.assigned.clone());
        let mut joined = entry.clone();
        for (index, case) in choice.cases.iter().enumerate() {
            if case.guard.is_none() && case.pattern.is_irrefutable() && index + 1 < choice.cases.len() {
                self.syntax_error(
                    case.pattern.range(),
                    "this pattern matches anything, so the cases after it cannot run",
                );
            }
            let (next, names) = (self.label(), captures(&case.pattern));
            if let Some(twice) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                self.syntax_error(
                    case.pattern.range(),
                    format!("multiple assignments to name '{}' in pattern", twice[0]),
                );
            }
            self.start_statement(case);
            self.at(case, |this| {
                let waiting: Captures<'_> = names.into_iter().map(|name| (name, this.temporary())).collect();
                this.pattern(&case.pattern, subject, &waiting, next);
                waiting.iter().for_each(|(name, from)| this.store_variable(name, *from));
                case.guard.iter().for_each(|guard| this.jump_if(guard, false, next));
            });
            self.body(&case.body);
            self.emit(Op::Jump { target: end });
            self.place(next);
            join(&mut joined, &std::mem::replace(&mut self.frame.assigned, entry.clone()));
        }
        self.place(end);
        self.frame.assigned = joined;
    }

    /// Jumps to `fail` unless the pattern matches.
    fn pattern(&mut self, pattern: &Pattern, subject: Reg, waiting: &Captures<'_>, fail: Label) {
        let own = own_capture(pattern).and_then(|name| waiting.get(name.as_str())).copied();
        self.at(pattern, |this| match pattern {
            Pattern::MatchValue(value) => {
                let wanted = this.operand(&value.value);
                this.jump_if_compared(CmpOp::Eq, subject, wanted, false, fail);
            }
            Pattern::MatchSingleton(singleton) => {
                let is_none = singleton.value == Singleton::None;
                let wanted =
                    this.constant(if is_none { Object::None } else { (singleton.value == Singleton::True).into() });
                this.jump_if_compared(CmpOp::Is, subject, wanted, false, fail);
            }
            Pattern::MatchAs(_) | Pattern::MatchStar(_) => {
                if let Some(inner) = pattern.as_match_as().and_then(|named| named.pattern.as_ref()) {
                    this.pattern(inner, subject, waiting, fail);
                }
                own.into_iter().for_each(|to| this.copy(to, subject));
            }
            Pattern::MatchOr(either) => {
                let matched = this.label();
                if let Some(any) = either.patterns.iter().rev().skip(1).find(|earlier| earlier.is_irrefutable()) {
                    this.syntax_error(any.range(), "this pattern matches anything, so those after it cannot");
                }
                let names = captures(pattern);
                for alternative in &either.patterns {
                    if captures(alternative) != names {
                        this.syntax_error(alternative.range(), "alternative patterns bind different names");
                    }
                    let next = this.label();
                    this.pattern(alternative, subject, waiting, next);
                    this.emit(Op::Jump { target: matched });
                    this.place(next);
                }
                this.emit(Op::Jump { target: fail });
                this.place(matched);
            }
            Pattern::MatchSequence(sequence) => {
                if let Some(second) = sequence.patterns.iter().filter(|part| part.is_match_star()).nth(1) {
                    this.syntax_error(second.range(), "multiple starred names in sequence pattern");
                }
                let star = sequence.patterns.iter().position(Pattern::is_match_star).map_or(Object::None, Object::from);
                let shape =
                    [subject, this.scratch_constant(sequence.patterns.len().into()), this.scratch_constant(star)];
                this.parts("_match_sequence", shape, sequence.patterns.iter().collect(), 0, waiting, fail);
            }
            Pattern::MatchMapping(mapping) => {
                let (source, mut seen) = (this.source.clone(), std::collections::HashSet::new());
                if let Some(key) = mapping.keys.iter().find(|key| !seen.insert(&source.text[key.range()])) {
                    this.syntax_error(key.range(), "mapping pattern checks duplicate key");
                }
                let keys = this.temporary();
                this.display(BuildKind::Tuple, &mapping.keys, keys);
                let shape = [subject, keys, this.scratch_constant(own.is_some().into())];
                let rest = this.parts("_match_mapping", shape, mapping.patterns.iter().collect(), 1, waiting, fail);
                own.into_iter().for_each(|to| this.copy(to, rest));
            }
            Pattern::MatchClass(class) => {
                // A position stands for the attribute that `__match_args__` names there.
                let (positional, named) = (&class.arguments.patterns, &class.arguments.keywords);
                let mut attributes: Vec<Object> = (0..positional.len()).map(Object::from).collect();
                attributes.extend(named.iter().map(|keyword| this.text(&keyword.attr)));
                let attributes = this.target.heap.new_tuple(&attributes);
                let shape = [subject, this.operand(&class.cls), this.scratch_constant(attributes)];
                let parts = positional.iter().chain(named.iter().map(|keyword| &keyword.pattern)).collect();
                this.parts("_match_class", shape, parts, 0, waiting, fail);
            }
        });
    }

    /// Matches the parts that an intrinsic gives, unless it gives `None`. Returns the register of the `extra` ones.
    fn parts(
        &mut self,
        split: &str,
        shape: [Reg; 3],
        parts: Vec<&Pattern>,
        extra: usize,
        waiting: &Captures<'_>,
        fail: Label,
    ) -> Reg {
        let (from, none) = (self.temporary(), self.scratch_constant(Object::None));
        self.call_intrinsic(split, &shape, from);
        self.jump_if_compared(CmpOp::Is, from, none, true, fail);
        let first = self.temporaries(parts.len() + extra);
        self.emit(Op::Unpack { first, from, count: (parts.len() + extra) as u16 });
        (first..Reg::MAX).zip(&parts).for_each(|(subject, part)| self.pattern(part, subject, waiting, fail));
        first.saturating_add(parts.len() as Reg)
    }
}
