//! Calls of built-in and library functions.

use superstep_language::ast::{Arguments, Expr};
use superstep_language::{NoEmbedder, Object, Operator, Relation};

use super::ColumnCompiler;
use super::loops::as_generator;
use crate::item::{Tag, Tagged};
use crate::tree::{FoldStep, KeyPurpose, Primitive, Term, VertexMethod};

/// The functions that are known here, by module. Those of `math` take and give numbers.
const KNOWN: [(&str, &str); 5] = [
    (
        "builtins",
        "abs all any bool dict enumerate float int isinstance len list max min pow range reversed round set sorted sum tuple zip",
    ),
    ("collections", "Counter defaultdict"),
    (
        "math",
        "atan ceil copysign cos exp fabs floor fmod gcd hypot isclose isfinite isinf isnan isqrt log log10 log1p log2 pow sin sqrt tan tanh trunc",
    ),
    ("operator", "add and_ mul or_"),
    ("random", "random"),
];

/// The values of these keywords. `None` if there is another.
pub(super) fn keywords<'a, const N: usize>(
    arguments: &'a Arguments,
    names: [&str; N],
) -> Option<[Option<&'a Expr>; N]> {
    let are_known =
        arguments.keywords.iter().all(|it| it.arg.as_ref().is_some_and(|name| names.contains(&name.as_str())));
    are_known.then(|| names.map(|name| arguments.find_keyword(name).map(|it| &it.value)))
}

impl<'a> ColumnCompiler<'a> {
    pub(super) fn builtin_name(&self, object: Object) -> Option<&'static str> {
        let mut all = KNOWN.iter().flat_map(|&(module, names)| names.split(' ').map(move |name| (module, name)));
        all.find(|(module, name)| self.module.library_member(module, name) == Some(object)).map(|(_, name)| name)
    }

    pub(super) fn call_builtin(&mut self, name: &str, object: Object, arguments: &'a Arguments) -> Option<Term> {
        match (name, &arguments.args[..]) {
            ("min", _) => return self.extreme(Relation::Lt, arguments),
            ("max", _) => return self.extreme(Relation::Gt, arguments),
            ("sorted", [iterable]) => {
                let iterable = self.consumed(iterable);
                return self.sorted(iterable, arguments);
            }
            _ => keywords(arguments, [])?,
        };
        Some(match (name, &arguments.args[..]) {
            ("sum", [iterable, start @ ..]) if start.len() < 2 => {
                let start = self.pure(|this| start.first().map_or(Term::int(0), |start| this.term(start)))?;
                match as_generator(iterable) {
                    Some(_) => self.accumulated(iterable, FoldStep::SUM, start, None),
                    None => Term::Fold(FoldStep::SUM, [vec![start.into()], self.parts_of(iterable)].concat(), None),
                }
            }
            // Every item is worked out, which only a side effect could tell.
            ("any" | "all", [iterable]) => {
                let start = Term::Constant((name == "all").into());
                let found =
                    self.pure(|this| this.accumulated(iterable, FoldStep::KeepIf(name == "any"), start, None))?;
                Term::Not(Box::new(Term::Not(Box::new(found))))
            }
            ("list", [iterable]) if as_generator(iterable).is_some() => self.consumed(iterable),
            ("list" | "tuple" | "set" | "dict" | "Counter", [iterable]) => {
                let iterable = self.consumed(iterable);
                self.apply_builtin(name, object, vec![iterable])?
            }
            ("zip" | "enumerate", given) => {
                let given = given.iter().map(|iterable| self.view(iterable)).collect();
                self.apply_builtin(name, object, given)?
            }
            ("float", [Expr::StringLiteral(text)]) => {
                let text = self.machine.new_str(text.value.to_str());
                Term::Constant(Tagged::from_object(self.machine.call(&mut NoEmbedder, object, &[text]).ok()?)?)
            }
            ("defaultdict", [factory]) => {
                let factory = self.known_object(factory)?;
                let tags = [("int", Tag::Int), ("float", Tag::Float), ("list", Tag::List), ("set", Tag::Set)];
                let (_, tag) = tags.into_iter().find(|(name, _)| self.builtin_name(factory) == Some(name))?;
                Term::primitive(Primitive::NewDefaultDict(tag), [])
            }
            ("isinstance", [item, classes]) => Term::primitive(self.class_test(classes)?, [self.term(item)]),
            ("random", []) => {
                self.scope.side_effects += 1;
                Term::Vertex(VertexMethod::Random, vec![Term::Constant(Tagged::bare(Tag::Vertex))])
            }
            (_, given) => {
                let given = given.iter().map(|argument| self.term(argument)).collect();
                self.apply_builtin(name, object, given)?
            }
        })
    }

    /// For arguments that need no special treatment.
    pub(super) fn apply_builtin(&mut self, name: &str, object: Object, mut given: Vec<Term>) -> Option<Term> {
        let primitive = match (name, given.len()) {
            ("abs", 1) => Primitive::Abs,
            ("len", 1) => Primitive::Len,
            ("range", 1..=3) => Primitive::Range,
            ("zip", 1..) => Primitive::Zip,
            ("enumerate", 1..=2) => Primitive::Enumerate,
            ("reversed", 1) => Primitive::Reversed,
            ("dict", 0) => Primitive::NewDict,
            ("dict", 1) => Primitive::DictOf,
            ("Counter", 0..=1) => Primitive::NewCounter,
            ("bool", 1) => return Some(Term::Not(Box::new(Term::Not(Box::new(given.pop()?))))),
            ("list" | "tuple" | "set", 0..=1) => {
                let tag = [("list", Tag::List), ("tuple", Tag::Tuple), ("set", Tag::Set)]
                    .into_iter()
                    .find(|it| it.0 == name)?
                    .1;
                return Some(given.pop().map_or(Term::Build(tag, Vec::new()), |iterable| Term::collect(tag, iterable)));
            }
            ("min" | "max" | "add" | "mul" | "and_" | "or_", 2) => {
                let operators =
                    [("add", Operator::Add), ("mul", Operator::Mul), ("and_", Operator::And), ("or_", Operator::Or)];
                let extreme = if name == "min" { FoldStep::MIN } else { FoldStep::MAX };
                let step = operators.into_iter().find(|it| it.0 == name).map_or(extreme, |it| FoldStep::Apply(it.1));
                return Some(Term::Step(step, Box::new(given.try_into().ok()?)));
            }
            _ if ["float", "int", "round"].contains(&name) || KNOWN[2].1.split(' ').any(|known| known == name) => {
                return Some(Term::Numeric(object, given));
            }
            _ => return None,
        };
        Some(Term::Primitive(primitive, given))
    }

    fn accumulated(&mut self, iterable: &'a Expr, step: FoldStep, start: Term, default: Option<Term>) -> Term {
        let mut lines = Vec::new();
        let total = self.keep(start, &mut lines);
        lines.push(self.each_item(iterable, &mut |this, item| this.accumulate(total, step, item)));
        self.read(total);
        Term::After(lines, Box::new(Term::Total(total, default.map(Box::new))))
    }

    fn extreme(&mut self, better: Relation, arguments: &'a Arguments) -> Option<Term> {
        let ([key, default], step) = (keywords(arguments, ["key", "default"])?, FoldStep::ReplaceIf(better, true));
        let default = self.pure(|this| default.map(|default| this.term(default)))?;
        let parts = match &arguments.args[..] {
            [iterable] if iterable.is_starred_expr() => return None,
            [iterable] if key.is_some() => {
                let iterable = self.consumed(iterable);
                return self.keyed(iterable, key, KeyPurpose::Best(better, default));
            }
            [iterable] if as_generator(iterable).is_some() => {
                return Some(self.accumulated(iterable, step, Term::Constant(Tagged::NO_TOTAL), default));
            }
            [iterable] => self.parts_of(iterable),
            // With one argument left after spreading, that would be the iterable.
            given if default.is_some() || given.iter().filter(|it| !it.is_starred_expr()).count() < 2 => return None,
            [a, b] if key.is_none() => return Some(Term::step(step, self.term(a), self.term(b))),
            given => self.parts(given),
        };
        match key {
            Some(_) => self.keyed(Term::Build(Tag::Tuple, parts), key, KeyPurpose::Best(better, None)),
            None => Some(Term::Fold(step, parts, default.map(Box::new))),
        }
    }

    pub(super) fn sorted(&mut self, iterable: Term, arguments: &'a Arguments) -> Option<Term> {
        let [key, reverse] = keywords(arguments, ["key", "reverse"])?;
        let reverse = reverse.map_or(Some(false), |reverse| Some(reverse.as_boolean_literal_expr()?.value))?;
        self.keyed(iterable, key, KeyPurpose::Sort(reverse))
    }

    fn class_test(&mut self, classes: &'a Expr) -> Option<Primitive> {
        let classes = classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |tuple| &tuple.elts);
        let classes = classes.iter().map(|class| self.known_object(class)).collect::<Option<Vec<_>>>()?;
        if let Some(index) = self.survey.records.iter().position(|record| classes == [record.object]) {
            return Some(Primitive::IsOfClass(index as u16));
        }
        let tags = |class: Object| -> Option<&[Tag]> {
            Some(match self.builtin_name(class) {
                _ if Some(class) == self.module.library_member("builtins", "str") => &[Tag::Text],
                Some("bool") => &[Tag::Bool],
                Some("int") => &[Tag::Bool, Tag::Int],
                Some("float") => &[Tag::Float],
                Some("tuple") => &[Tag::Tuple, Tag::NamedTuple],
                Some("list") => &[Tag::List, Tag::Inbox, Tag::OutEdges, Tag::InEdges, Tag::Neighbors],
                Some("set") => &[Tag::Set],
                Some("dict") => &[Tag::Dict, Tag::Counter, Tag::DefaultDict],
                _ => return None,
            })
        };
        let add = |set, &class| Some(tags(class)?.iter().fold(set, |set, &tag| set | 1 << tag as u32));
        classes.iter().try_fold(0, add).map(Primitive::HasTag)
    }
}
