//! Calls of methods. The name says which is meant, and a batch checks that the receiver has it.

use superstep_language::Operator;
use superstep_language::ast::{Arguments, Expr};

use super::ColumnCompiler;
use super::builtins::keywords;
use crate::tree::{ContainerChange, Primitive, Term, VertexMethod};

const VERTEX_METHODS: [(&str, VertexMethod, &[&str]); 7] = [
    ("send", VertexMethod::Send, &["target", "message"]),
    ("send_to_neighbors", VertexMethod::SendToNeighbors, &["message"]),
    ("vote_to_halt", VertexMethod::VoteToHalt, &[]),
    ("aggregate", VertexMethod::Aggregate, &["name", "x"]),
    ("aggregated", VertexMethod::Aggregated, &["name"]),
    ("random", VertexMethod::Random, &[]),
    ("work", VertexMethod::Work, &["units"]),
];

impl<'a> ColumnCompiler<'a> {
    pub(super) fn call_method(&mut self, receiver: &'a Expr, name: &str, arguments: &'a Arguments) -> Option<Term> {
        let mut all = vec![self.term(receiver)];
        if let Some((_, method, parameters)) = VERTEX_METHODS.iter().find(|it| it.0 == name) {
            let named = arguments.keywords.iter().map(|it| it.arg.as_deref());
            if !named.eq(parameters.get(arguments.args.len()..)?.iter().copied().map(Some)) {
                return None;
            }
            all.extend(
                arguments.args.iter().chain(arguments.keywords.iter().map(|it| &it.value)).map(|it| self.term(it)),
            );
            self.scope.side_effects += usize::from(*method != VertexMethod::Aggregated);
            return Some(Term::Vertex(*method, all));
        }
        if name == "sort" && arguments.args.is_empty() {
            let mut lines = Vec::new();
            let list = self.keep(all.pop()?, &mut lines);
            let list = self.read(list);
            let sorted = self.sorted(list.clone(), arguments)?;
            return Some(Term::After(lines, Box::new(self.primitive(Primitive::Refill, vec![list, sorted]))));
        }
        keywords(arguments, [])?;
        // A generator that is given to `extend` or `update` would see the container while it changes.
        let takes_iterable = ["union", "intersection", "difference"].contains(&name);
        all.extend(arguments.args.iter().map(|it| if takes_iterable { self.consumed(it) } else { self.term(it) }));
        let primitive = match (name, arguments.args.len()) {
            ("append" | "add", 1) => {
                let change = if name == "add" { ContainerChange::Add } else { ContainerChange::Append };
                let [container, item] = all.try_into().ok()?;
                self.scope.side_effects += 1;
                return Some(Term::Change(change, Box::new([container, Term::NONE, item, Term::NONE])));
            }
            ("get" | "setdefault", 1..=2) => {
                all.resize(3, Term::NONE);
                if name == "get" { Primitive::Get } else { Primitive::SetDefault }
            }
            ("keys", 0) => Primitive::Keys,
            ("values", 0) => Primitive::Values,
            ("items", 0) => Primitive::Items,
            ("count", 1) => Primitive::Count,
            ("index", 1) => Primitive::Position,
            ("copy", 0) => Primitive::Copy,
            ("most_common", 0..=1) => Primitive::MostCommon,
            ("union", 1) => Primitive::SetOperation(Operator::Or),
            ("intersection", 1) => Primitive::SetOperation(Operator::And),
            ("difference", 1) => Primitive::SetOperation(Operator::Sub),
            ("extend", 1) => Primitive::Extend,
            ("update", 1) => Primitive::Update,
            ("pop", 0..=2) => Primitive::Pop,
            ("discard", 1) => Primitive::Discard,
            ("remove", 1) => Primitive::Remove,
            _ => return None,
        };
        Some(self.primitive(primitive, all))
    }

    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: Vec<Term>) -> Term {
        self.scope.side_effects += usize::from(!primitive.is_pure());
        Term::Primitive(primitive, arguments)
    }
}
