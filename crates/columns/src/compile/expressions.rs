//! Expressions other than calls.

use superstep_language::ast::{self, BoolOp, CmpOp, Expr, ExprCompare, Number, UnaryOp};
use superstep_language::{Object, Operator, Relation};

use super::ColumnCompiler;
use super::loops::as_generator;
use crate::item::{Tag, Tagged};
use crate::tree::{AttributeName, ContainerChange, FoldStep, Part, Primitive, Spread, Term};

pub(super) fn operator(written: ast::Operator) -> Operator {
    Operator::ALL.into_iter().find(|known| known.symbol() == written.as_str()).unwrap_or(Operator::MatMul)
}

impl<'a> ColumnCompiler<'a> {
    pub(super) fn term(&mut self, expression: &'a Expr) -> Term {
        self.nested(|this| this.supported(expression)).unwrap_or(Term::Unsupported)
    }

    /// The frozen object that a global, or an attribute of a module or a class, stands for.
    pub(super) fn known_object(&mut self, expression: &Expr) -> Option<Object> {
        match expression {
            Expr::Name(name) if self.local(&name.id).is_none() => self.module.resolve(&name.id),
            Expr::Attribute(of) => {
                let owner = self.nested(|this| this.known_object(&of.value))?;
                let attribute = self.machine.static_attribute(owner, &of.attr)?;
                // Anything else has been worked out just now, and could differ the next time.
                let is_bare = matches!(attribute, Object::Builtin(_)) || Tagged::from_object(attribute).is_some();
                (is_bare || self.machine.is_frozen(attribute)).then_some(attribute)
            }
            _ => None,
        }
    }

    fn supported(&mut self, expression: &'a Expr) -> Option<Term> {
        Some(match expression {
            _ if let Some(object) = self.known_object(expression) => Term::Constant(self.constant(object)?),
            Expr::Name(name) => self.local(&name.id).map(|local| self.read(local))?,
            Expr::NoneLiteral(_) => Term::NONE,
            Expr::BooleanLiteral(it) => Term::Constant(it.value.into()),
            Expr::NumberLiteral(it) => match &it.value {
                Number::Int(int) => Term::int(int.as_i64()?),
                Number::Float(float) => Term::Constant((*float).into()),
                Number::Complex { .. } => return None,
            },
            Expr::StringLiteral(it) => {
                Term::Constant(Tagged { tag: Tag::Text, bits: self.codec.rank(it.value.to_str())? })
            }
            Expr::Attribute(of) => Term::Attribute(Box::new(self.term(&of.value)), AttributeName::new(&of.attr)),
            Expr::BinOp(it) => Term::step(FoldStep::Apply(operator(it.op)), self.term(&it.left), self.term(&it.right)),
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => Term::Not(Box::new(self.term(&it.operand))),
            Expr::UnaryOp(it) if it.op == UnaryOp::USub => Term::primitive(Primitive::Negate, [self.term(&it.operand)]),
            Expr::BoolOp(it) if it.values.len() <= 32 => {
                let terms: Vec<Term> = it.values.iter().map(|value| self.term(value)).collect();
                terms
                    .into_iter()
                    .rev()
                    .reduce(|rest, first| Term::Either(it.op == BoolOp::Or, Box::new([first, rest])))?
            }
            Expr::Compare(it) => self.comparisons(it)?,
            Expr::If(it) => Term::Choice(Box::new([self.term(&it.test), self.term(&it.body), self.term(&it.orelse)])),
            Expr::Named(it) => {
                let (value, local) = (self.term(&it.value), self.local(&it.target.as_name_expr()?.id)?);
                self.scope.side_effects += 1;
                Term::After(vec![self.assign(local, value)], Box::new(self.read(local)))
            }
            Expr::Subscript(of) => match &*of.slice {
                Expr::Slice(slice) if slice.step.is_none() => {
                    let sequence = self.term(&of.value);
                    let [start, stop] =
                        [&slice.lower, &slice.upper].map(|end| end.as_ref().map_or(Term::NONE, |end| self.term(end)));
                    Term::primitive(Primitive::Slice, [sequence, start, stop])
                }
                index => {
                    self.scope.side_effects += usize::from(self.survey.has_default_dicts);
                    Term::primitive(Primitive::Index, [self.term(&of.value), self.term(index)])
                }
            },
            Expr::Tuple(it) => Term::Build(Tag::Tuple, self.parts(&it.elts)),
            Expr::List(it) => Term::Build(Tag::List, self.parts(&it.elts)),
            Expr::Set(it) => Term::Build(Tag::Set, self.parts(&it.elts)),
            Expr::Dict(it) => {
                let pairs = it.iter().map(|item| Some([self.term(item.key.as_ref()?), self.term(&item.value)]));
                Term::Primitive(Primitive::NewDict, pairs.collect::<Option<Vec<_>>>()?.into_flattened())
            }
            Expr::ListComp(_) => self.consumed(expression),
            Expr::SetComp(it) => {
                self.filled((Term::Build(Tag::Set, Vec::new()), ContainerChange::Add), &it.generators, (None, &it.elt))
            }
            Expr::DictComp(it) => {
                let empty = (Term::primitive(Primitive::NewDict, []), ContainerChange::SetItem);
                self.filled(empty, &it.generators, (Some(it.key.as_deref()?), &it.value))
            }
            Expr::Call(call) => self.call(call, false)?,
            _ => return None,
        })
    }

    /// An expression that is only looped over, where a list can stand for a view or an iterator.
    pub(super) fn view(&mut self, expression: &'a Expr) -> Term {
        match expression {
            Expr::Call(call) => self.nested(|this| this.call(call, true)).unwrap_or(Term::Unsupported),
            _ => self.term(expression),
        }
    }

    /// The same, where all its items are taken at once. Then a list can stand for a generator too.
    pub(super) fn consumed(&mut self, expression: &'a Expr) -> Term {
        match as_generator(expression) {
            Some((item, generators)) => {
                self.filled((Term::Build(Tag::List, Vec::new()), ContainerChange::Append), generators, (None, item))
            }
            None => self.view(expression),
        }
    }

    pub(super) fn parts(&mut self, items: &'a [Expr]) -> Vec<Part> {
        let part = |item: &'a Expr| match item {
            Expr::Starred(it) => Part { term: self.consumed(&it.value), spread: Spread::Iterable },
            _ => self.term(item).into(),
        };
        items.iter().map(part).collect()
    }

    /// The items of an iterable that is consumed, without the lists that `[a, *b]` and `[a] + b` would make.
    pub(super) fn parts_of(&mut self, iterable: &'a Expr) -> Vec<Part> {
        match iterable {
            Expr::List(it) => self.parts(&it.elts),
            Expr::Tuple(it) => self.parts(&it.elts),
            Expr::BinOp(it) if it.op.is_add() && (it.left.is_list_expr() || it.right.is_list_expr()) => {
                let mut side = |side: &'a Expr| match side {
                    Expr::List(it) => self.parts(&it.elts),
                    _ => vec![Part { term: self.term(side), spread: Spread::List }],
                };
                [side(&it.left), side(&it.right)].concat()
            }
            _ => vec![Part { term: self.consumed(iterable), spread: Spread::Iterable }],
        }
    }

    fn comparisons(&mut self, it: &'a ExprCompare) -> Option<Term> {
        let left = self.term(&it.left);
        match (&it.ops[..], &it.comparators[..]) {
            ([op @ (CmpOp::In | CmpOp::NotIn)], [right]) => comparison(*op, left, self.view(right)),
            ([op], [right]) => comparison(*op, left, self.term(right)),
            ([first, second], [middle, right]) => {
                let (mut lines, middle) = (Vec::new(), self.term(middle));
                let [left, middle] = [left, middle].map(|term| self.keep(term, &mut lines));
                let both = [
                    comparison(*first, self.read(left), self.read(middle))?,
                    comparison(*second, self.read(middle), self.term(right))?,
                ];
                Some(Term::After(lines, Box::new(Term::Either(false, Box::new(both)))))
            }
            _ => None,
        }
    }
}

fn comparison(op: CmpOp, left: Term, right: Term) -> Option<Term> {
    let is_singleton =
        |term: &Term| matches!(term, Term::Constant(Tagged { tag: Tag::None | Tag::Bool | Tag::Member, .. }));
    let relation = match op {
        CmpOp::Eq => Relation::Eq,
        CmpOp::NotEq => Relation::Ne,
        CmpOp::Lt => Relation::Lt,
        CmpOp::LtE => Relation::Le,
        CmpOp::Gt => Relation::Gt,
        CmpOp::GtE => Relation::Ge,
        CmpOp::In => return Some(Term::primitive(Primitive::Contains, [left, right])),
        CmpOp::Is => {
            return (is_singleton(&left) || is_singleton(&right))
                .then(|| Term::primitive(Primitive::Is, [left, right]));
        }
        CmpOp::NotIn | CmpOp::IsNot => return Some(Term::Not(Box::new(comparison(op.negate(), left, right)?))),
    };
    Some(Term::Compare(relation, Box::new([left, right])))
}
