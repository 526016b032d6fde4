//! Calls of the program's own functions and classes.

use superstep_language::Object;
use superstep_language::ast::{Expr, ExprCall};

use super::survey::{FunctionBody, FunctionSyntax};
use super::{ColumnCompiler, LocalUse};
use crate::tree::{KeyPurpose, Keyed, Primitive, Term};

impl<'a> ColumnCompiler<'a> {
    /// With `as_view`, the result is only looped over.
    pub(super) fn call(&mut self, call: &'a ExprCall, as_view: bool) -> Option<Term> {
        let (given, keywords) = (&call.arguments.args, &call.arguments.keywords);
        let known = self.known_object(&call.func);
        let term = match (known, &*call.func) {
            (Some(object), _) if let Some(name) = self.builtin_name(object) => {
                self.call_builtin(name, object, &call.arguments)?
            }
            (Some(object), _) => {
                let positional: Vec<Term> = given.iter().map(|argument| self.term(argument)).collect();
                let named = |this: &mut Self| {
                    keywords.iter().map(|it| Some((it.arg.as_deref()?, this.term(&it.value)))).collect()
                };
                // They are worked out in the order of the parameters.
                let named: Vec<_> = self.pure::<Option<_>>(named)??;
                self.call_record(object, &positional, &named)
                    .or_else(|| self.call_function(object, positional, named, false))?
            }
            (None, Expr::Attribute(of)) => self.call_method(&of.value, &of.attr, &call.arguments)?,
            (None, function) if keywords.is_empty() => {
                let arguments = given.iter().map(|argument| self.term(argument)).collect();
                self.apply(function, arguments)?
            }
            _ => return None,
        };
        Some(term).filter(|term| as_view || !matches!(term, Term::Primitive(primitive, _) if primitive.is_view()))
    }

    /// Calls a function that is named or written out, as for `key=`.
    fn apply(&mut self, function: &'a Expr, arguments: Vec<Term>) -> Option<Term> {
        match function {
            _ if let Some(object) = self.known_object(function) => self.call_object(object, arguments),
            _ if let Some(lambda) = FunctionSyntax::of_lambda(function) => {
                self.inline(lambda, arguments, self.scope.names.len())
            }
            Expr::Attribute(of) if &of.attr == "get" && of.value.is_name_expr() && arguments.len() == 1 => Some(
                Term::Primitive(Primitive::Get, [vec![self.term(&of.value)], arguments, vec![Term::NONE]].concat()),
            ),
            Expr::Name(name) => {
                let local = self.local(&name.id)?;
                let index = self.scope.inner_functions.iter().rposition(|(known, _)| *known == local)?;
                let is_that = Term::primitive(Primitive::Is, [self.read(local), Self::inner_function_mark(index)]);
                // With its variable hidden, a function that calls itself is not followed.
                let syntax = self.scope.inner_functions[index].1;
                self.scope.inner_functions[index].0 = usize::MAX;
                let inlined = self.inline(syntax, arguments, self.scope.own_names).filter(|_| self.scope.locals < 1000);
                self.scope.inner_functions[index].0 = local;
                Some(Term::Choice(Box::new([is_that, inlined?, Term::Unsupported])))
            }
            _ => None,
        }
    }

    /// The body of a function that sees the first `visible` names.
    fn inline(&mut self, syntax: FunctionSyntax<'a>, arguments: Vec<Term>, visible: usize) -> Option<Term> {
        let FunctionBody::Expression(body) = syntax.body else { return None };
        let names =
            syntax.parameter_names().filter(|names| names.len() == arguments.len() && self.scope.locals < 1000)?;
        let (hidden, mut lines) = (self.scope.names.split_off(visible), Vec::new());
        for (name, argument) in names.into_iter().zip(arguments) {
            let local = self.keep(argument, &mut lines);
            self.scope.names.push((name, local));
        }
        // That also rules out `:=`, which would bind a variable of the inner function.
        let body = self.pure(|this| this.term(body));
        self.scope.names.truncate(visible);
        self.scope.names.extend(hidden);
        Some(Term::After(lines, Box::new(body?)))
    }

    pub(super) fn call_object(&mut self, object: Object, arguments: Vec<Term>) -> Option<Term> {
        match self.builtin_name(object) {
            Some(name) => self.apply_builtin(name, object, arguments),
            None => self.call_function(object, arguments, Vec::new(), false),
        }
    }

    pub(super) fn call_function(
        &mut self,
        function: Object,
        positional: Vec<Term>,
        named: Vec<(&str, Term)>,
        sends_result: bool,
    ) -> Option<Term> {
        let (names, (_, defaults)) = (self.syntax_of(function)?.parameter_names()?, self.module.definition(function)?);
        let defaults: Vec<_> =
            defaults.iter().map(|&it| self.constant(it).map_or(Term::Unsupported, Term::Constant)).collect();
        let (arguments, routine) =
            (bind(&names, &defaults, &positional, &named)?, self.routine(function, sends_result)?);
        self.scope.side_effects += usize::from(!self.routines[routine].is_pure);
        Some(Term::Call(routine, arguments))
    }

    fn call_record(&self, class: Object, positional: &[Term], named: &[(&str, Term)]) -> Option<Term> {
        let index = self.survey.records.iter().position(|record| record.object == class)?;
        let names: Vec<&str> = self.codec.records[index].names.iter().map(|name| &**name).collect();
        let defaults: Vec<Term> = self.survey.records[index].defaults.iter().copied().map(Term::Constant).collect();
        Some(Term::Primitive(Primitive::NewRecord(index as u16), bind(&names, &defaults, positional, named)?))
    }

    /// Without a `key`, each item is its own.
    pub(super) fn keyed(&mut self, iterable: Term, key: Option<&'a Expr>, purpose: KeyPurpose) -> Option<Term> {
        let (item, start) = (self.new_local(), self.scope.uses.len());
        let key =
            key.map_or(Some(Term::Local(item)), |key| self.pure(|this| this.apply(key, vec![Term::Local(item)]))?)?;
        // What the key sets is its own, and is gone with it.
        let reads = self.scope.uses.split_off(start).into_iter().filter(|it| it.0 < item && it.1 == LocalUse::Read);
        let mut inputs: Vec<_> = reads.map(|(local, _)| local).collect();
        inputs.sort_unstable();
        inputs.dedup();
        self.scope.uses.extend(inputs.iter().map(|&local| (local, LocalUse::Read)));
        Some(Term::Keyed(Box::new(Keyed { iterable, item, inputs, key, purpose })))
    }
}

/// An argument for each of `names`. The `defaults` are those of the last.
fn bind(names: &[&str], defaults: &[Term], positional: &[Term], named: &[(&str, Term)]) -> Option<Vec<Term>> {
    let rest = names.get(positional.len()..).filter(|rest| named.iter().all(|(name, _)| rest.contains(name)))?;
    let argument = |(nth, name): (usize, &&str)| {
        let default = || defaults.get((defaults.len() + nth).checked_sub(rest.len())?);
        named.iter().find(|(given, _)| given == name).map(|(_, term)| term).or_else(default).cloned()
    };
    positional.iter().cloned().map(Some).chain(rest.iter().enumerate().map(argument)).collect()
}
