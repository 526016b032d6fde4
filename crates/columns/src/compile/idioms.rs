//! The usual ways to write a fold or a count. Once they are known as such, a loop's turns need not wait for each other.

use superstep_language::Relation;

use super::{ColumnCompiler, LocalUse};
use crate::tree::{Action, ContainerChange, FoldStep, Line, Local, Place, Primitive, Routine, Term};

impl ColumnCompiler<'_> {
    /// `line` as an idiom, if it is one. Its uses of locals start at `uses`, and it has so many `side_effects`.
    pub(super) fn as_idiom(&mut self, line: Line, uses: usize, side_effects: usize) -> Line {
        if self.scope.open_loops == 0 {
            return line;
        }
        if let Some(change) = as_change(&line.action, side_effects) {
            return self.line(Action::Evaluate(change));
        }
        let Some((total, step, item, reads)) = as_accumulation(&line.action).filter(|_| side_effects == 0) else {
            return line;
        };
        // Those reads and the one write must be all that the line does with its total.
        if self.scope.uses[uses..].iter().filter(|(local, _)| *local == total).count() != reads + 1 {
            return line;
        }
        let others: Vec<(Local, LocalUse)> =
            self.scope.uses.drain(uses..).filter(|(local, _)| *local != total).collect();
        self.scope.uses.extend(others);
        self.accumulate(total, step, item.clone())
    }
}

/// The total, its step, the item, and how often the total is read.
fn as_accumulation(action: &Action) -> Option<(Local, FoldStep, &Term, usize)> {
    match action {
        Action::Assign(places, value) if let [Place::Local(total)] = places[..] => {
            let (step, item) = as_step(value, &Term::Local(total))?;
            Some((total, step, item, 1 + usize::from(matches!(value, Term::Choice(_)))))
        }
        Action::If(test, then, otherwise)
            if let ([Line { action: Action::Assign(places, item), .. }], []) = (&then[..], &otherwise[..])
                && let [Place::Local(total)] = places[..] =>
        {
            Some((total, FoldStep::ReplaceIf(relation_to(test, item, &Term::Local(total))?, true), item, 1))
        }
        _ => None,
    }
}

/// The step by which `term` takes an item into `total`, and that item.
fn as_step<'t>(term: &'t Term, total: &Term) -> Option<(FoldStep, &'t Term)> {
    match term {
        Term::Step(step, terms) if terms[0] == *total => Some((*step, &terms[1])),
        Term::Step(FoldStep::ReplaceIf(relation, when), terms) if terms[1] == *total => {
            Some((FoldStep::ReplaceIf(relation.reflected(), !when), &terms[0]))
        }
        Term::Either(when, terms) if terms[0] == *total => Some((FoldStep::KeepIf(*when), &terms[1])),
        Term::Choice(terms) => as_choice(&terms[0], [&terms[1], &terms[2]], total),
        _ => None,
    }
}

fn as_choice<'t>(test: &Term, [yes, no]: [&'t Term; 2], total: &Term) -> Option<(FoldStep, &'t Term)> {
    let (when, item) =
        [(true, yes, no), (false, no, yes)].into_iter().find(|it| it.2 == total).map(|it| (it.0, it.1))?;
    Some((FoldStep::ReplaceIf(relation_to(test, item, total)?, when), item))
}

/// What `test` asks of `item`, against `total`.
fn relation_to(test: &Term, item: &Term, total: &Term) -> Option<Relation> {
    match test {
        Term::Compare(relation, terms) if (&terms[0], &terms[1]) == (item, total) => Some(*relation),
        Term::Compare(relation, terms) if (&terms[0], &terms[1]) == (total, item) => Some(relation.reflected()),
        _ => None,
    }
}

/// `d[k] = d.get(k, 0) + 1`, `d[k] = d[k] + 1`, or `d[k] += 1` beside `d[k] = 1`. Each assignment is one side effect.
fn as_change(action: &Action, side_effects: usize) -> Option<Term> {
    let change = |kind, terms: [&Term; 4]| Some(Term::Change(kind, Box::new(terms.map(Term::clone))));
    match action {
        Action::Assign(places, Term::Step(FoldStep::Apply(operator), terms)) if side_effects == 1 => {
            let ([Place::Item(container, key)], [Term::Primitive(read, from), item]) = (&places[..], &**terms) else {
                return None;
            };
            match (read, &from[..]) {
                (_, [of, at, ..]) if (of, at) != (container, key) => None,
                (Primitive::Get, [_, _, first]) => {
                    change(ContainerChange::UpdateFrom(*operator), [container, key, item, first])
                }
                (Primitive::Index, _) => {
                    change(ContainerChange::Update(*operator), [container, key, item, &Term::NONE])
                }
                _ => None,
            }
        }
        Action::If(test, then, otherwise) if side_effects == 2 => {
            let (test, known, unknown) =
                if let Term::Not(test) = test { (&**test, otherwise, then) } else { (test, then, otherwise) };
            let ([known], [unknown], Term::Primitive(Primitive::Contains, asked)) = (&known[..], &unknown[..], test)
            else {
                return None;
            };
            let (
                Action::Evaluate(Term::Change(ContainerChange::Update(operator), terms)),
                Action::Assign(places, first),
            ) = (&known.action, &unknown.action)
            else {
                return None;
            };
            let [container, key, item, _] = &**terms;
            let is_same_entry =
                *places == [Place::Item(container.clone(), key.clone())] && asked.iter().eq([key, container]);
            change(ContainerChange::UpdateOrSet(*operator), [container, key, item, first]).filter(|_| is_same_entry)
        }
        _ => None,
    }
}

/// The step that a function of two values is, if it is nothing more.
pub fn merge_step(routines: &[Routine], index: usize) -> Option<FoldStep> {
    fn returned(lines: &[Line]) -> Option<&Term> {
        if let [Line { action: Action::Return(term), .. }] = lines { Some(term) } else { None }
    }
    let (a, b, body) = (Term::Local(0), Term::Local(1), &routines[index].body);
    let (step, item) = match (returned(body), body.split_first()?) {
        // A routine that is called from the entry has been finished before it.
        (Some(Term::Call(inner, arguments)), _) if *inner < index && arguments.iter().eq([&a, &b]) => {
            return merge_step(routines, *inner);
        }
        (Some(term), _) => as_step(term, &a)?,
        (_, (Line { action: Action::If(test, then, otherwise), .. }, rest)) => {
            as_choice(test, [returned(then)?, returned(if otherwise.is_empty() { rest } else { otherwise })?], &a)?
        }
        _ => return None,
    };
    (*item == b).then_some(step)
}
