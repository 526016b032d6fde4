//! Expressions.

use ruff_python_ast::{self as ast, Expr, FStringPart, InterpolatedStringElement, Number, UnaryOp};
use ruff_text_size::Ranged;

use super::Compiler;
use super::scopes::ScopeKind;
use super::statements::MAX_ROW;
use crate::bytecode::{BuildKind, Op, Reg};
use crate::heap::Object;
use crate::operator::{Operator, UnaryOperator};
use crate::syntax::big_literal;

pub fn operator_of(op: ast::Operator) -> Operator {
    match op {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Sub,
        ast::Operator::Mult => Operator::Mul,
        ast::Operator::MatMult => Operator::MatMul,
        ast::Operator::Div => Operator::Div,
        ast::Operator::Mod => Operator::Mod,
        ast::Operator::Pow => Operator::Pow,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitOr => Operator::Or,
        ast::Operator::BitXor => Operator::Xor,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::FloorDiv => Operator::FloorDiv,
    }
}

impl Compiler<'_> {
    /// The value of an expression that needs no instruction.
    pub fn literal(&mut self, expression: &Expr) -> Option<Object> {
        Some(match expression {
            Expr::NoneLiteral(_) => Object::None,
            Expr::EllipsisLiteral(_) => Object::Ellipsis,
            Expr::BooleanLiteral(flag) => flag.value.into(),
            Expr::StringLiteral(text) => self.text(text.value.to_str()),
            Expr::NumberLiteral(number) => match &number.value {
                Number::Int(int) => self.target.heap.new_int(big_literal(int)?),
                Number::Float(float) => (*float).into(),
                Number::Complex { .. } => return None,
            },
            Expr::UnaryOp(minus) if minus.op == UnaryOp::USub && !minus.operand.is_unary_op_expr() => {
                match self.literal(&minus.operand)? {
                    Object::Int(int) => int.checked_neg()?.into(),
                    Object::Float(float) => (-float.get()).into(),
                    _ => return None,
                }
            }
            Expr::Tuple(tuple) => {
                let items: Option<Vec<Object>> = tuple.iter().map(|item| self.literal(item)).collect();
                self.target.heap.new_tuple(&items?)
            }
            Expr::Name(name) => self.builtin(&name.id)?,
            Expr::Attribute(dot) => {
                let module = self.module_of(&dot.value)?;
                self.module_member(module, &dot.attr)
            }
            _ => return None,
        })
    }

    /// A register that holds the expression's value, and must not be written.
    pub fn operand(&mut self, expression: &Expr) -> Reg {
        if let Some(constant) = self.literal(expression) {
            return self.constant(constant);
        }
        let mut variable = None;
        if let Expr::Name(name) = expression {
            self.at(name, |this| variable = this.steady_register(&name.id));
        }
        variable.unwrap_or_else(|| self.computed(expression))
    }

    /// A new register that holds the expression's value.
    pub fn computed(&mut self, expression: &Expr) -> Reg {
        let to = self.temporary();
        self.expression(expression, to);
        to
    }

    /// Computes expressions into new registers in a row, and returns the first.
    pub fn row<'t>(&mut self, expressions: impl IntoIterator<Item = &'t Expr>) -> Reg {
        let first = self.temporaries(0);
        for expression in expressions {
            self.computed(expression);
        }
        first
    }

    pub fn expression(&mut self, expression: &Expr, to: Reg) {
        self.at(expression, |this| match this.literal(expression) {
            Some(constant) => this.load_constant(to, constant),
            None => this.compute(expression, to),
        });
    }

    fn compute(&mut self, expression: &Expr, to: Reg) {
        match expression {
            Expr::Name(name) => self.load_variable(name, to),
            Expr::Attribute(dot) => {
                let (object, name) = (self.operand(&dot.value), self.mangled(&dot.attr));
                self.at(&dot.attr, |this| this.emit(Op::GetAttr { to, object, name }));
            }
            Expr::Subscript(item) => {
                let (object, key) = (self.operand(&item.value), self.operand(&item.slice));
                self.emit(Op::GetItem { to, object, key });
            }
            Expr::BinOp(binary) => {
                let (a, b) = (self.operand(&binary.left), self.operand(&binary.right));
                self.emit(Op::Binary { operator: operator_of(binary.op), in_place: false, to, a, b });
            }
            Expr::UnaryOp(unary) => {
                let from = self.operand(&unary.operand);
                self.emit(match unary.op {
                    UnaryOp::Not => Op::Not { to, from },
                    UnaryOp::USub => Op::Unary { operator: UnaryOperator::Neg, to, from },
                    UnaryOp::UAdd => Op::Unary { operator: UnaryOperator::Pos, to, from },
                    UnaryOp::Invert => Op::Unary { operator: UnaryOperator::Invert, to, from },
                });
            }
            Expr::BoolOp(either) => self.first_deciding(either, to),
            Expr::Compare(compare) => self.compare(compare, to),
            Expr::If(choice) => {
                let [otherwise, end] = [(); 2].map(|()| self.label());
                self.jump_if(&choice.test, false, otherwise);
                self.expression(&choice.body, to);
                self.emit(Op::Jump { target: end });
                self.place(otherwise);
                self.expression(&choice.orelse, to);
                self.place(end);
            }
            Expr::Named(walrus) => {
                let from = self.computed(&walrus.value);
                self.store(&walrus.target, from);
                self.copy(to, from);
            }
            Expr::Call(call) => self.call(call, to),
            Expr::Lambda(lambda) => self.lambda(lambda, to),
            Expr::Tuple(tuple) => self.display(BuildKind::Tuple, &tuple.elts, to),
            Expr::List(list) => self.display(BuildKind::List, &list.elts, to),
            Expr::Set(set) => self.display(BuildKind::Set, &set.elts, to),
            Expr::Dict(dict) => self.dict_display(dict, to),
            Expr::Slice(slice) => {
                let first = self.temporaries(3);
                for (to, part) in (first..).zip([&slice.lower, &slice.upper, &slice.step]) {
                    match part {
                        Some(part) => self.expression(part, to),
                        None => self.load_constant(to, Object::None),
                    }
                }
                self.emit(Op::Build { kind: BuildKind::Slice, to, first, count: 3 });
            }
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) => self.comprehension(expression, to),
            Expr::Generator(each) => self.generator_expression(each, to),
            Expr::FString(text) => self.formatted_text(text, to),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.give(expression, to),
            Expr::Starred(_) => self.syntax_error(expression.range(), "can't use starred expression here"),
            Expr::NumberLiteral(_) => self.syntax_error(expression.range(), "this integer has more than 4,300 digits"),
            _ => self.syntax_error(expression.range(), "invalid syntax"),
        }
    }

    fn first_deciding(&mut self, either: &ast::ExprBoolOp, to: Reg) {
        let (result, end) = (self.temporary(), self.label());
        for (index, part) in either.values.iter().enumerate() {
            if index > 0 {
                self.emit(Op::JumpIf { when: either.op.is_or(), test: result, target: end });
            }
            self.expression(part, result);
        }
        self.place(end);
        self.copy(to, result);
    }

    pub fn display(&mut self, kind: BuildKind, items: &[Expr], to: Reg) {
        if items.len() <= MAX_ROW && !items.iter().any(Expr::is_starred_expr) {
            let first = self.row(items);
            return self.emit(Op::Build { kind, to, first, count: items.len() as u16 });
        }
        let container = self.temporary();
        let growing = if kind == BuildKind::Set { kind } else { BuildKind::List };
        self.emit(Op::Build { kind: growing, to: container, first: 0, count: 0 });
        for item in items {
            self.at(item, |this| match item {
                Expr::Starred(star) => {
                    let more = this.computed(&star.value);
                    this.call_intrinsic("_extend", &[container, more], more);
                }
                _ => {
                    let item = this.operand(item);
                    this.emit(Op::Append { container, item });
                }
            });
        }
        if kind == BuildKind::Tuple { self.call_intrinsic("tuple", &[container], to) } else { self.copy(to, container) }
    }

    fn dict_display(&mut self, dict: &ast::ExprDict, to: Reg) {
        if 2 * dict.len() <= MAX_ROW && dict.iter_keys().all(|key| key.is_some()) {
            let first = self.row(dict.iter().flat_map(|item| item.key.iter().chain([&item.value])));
            return self.emit(Op::Build { kind: BuildKind::Dict, to, first, count: 2 * dict.len() as u16 });
        }
        let object = self.temporary();
        self.emit(Op::Build { kind: BuildKind::Dict, to: object, first: 0, count: 0 });
        for item in dict {
            self.at(item, |this| match (item.key.as_ref().map(|key| this.operand(key)), this.computed(&item.value)) {
                (Some(key), from) => this.emit(Op::SetItem { from, object, key }),
                (None, more) => this.call_intrinsic("_merge", &[object, more], more),
            });
        }
        self.copy(to, object);
    }

    fn formatted_text(&mut self, text: &ast::ExprFString, to: Reg) {
        let first = self.temporaries(0);
        for part in &text.value {
            match part {
                FStringPart::Literal(literal) => self.text_piece(&literal.value),
                FStringPart::FString(inner) => self.text_pieces(&inner.elements),
            }
        }
        self.join_pieces(first, to);
    }

    fn join_pieces(&mut self, first: Reg, to: Reg) {
        let count = self.temporaries(0) - first;
        if count == 1 { self.copy(to, first) } else { self.emit(Op::Build { kind: BuildKind::Text, to, first, count }) }
    }

    fn text_piece(&mut self, text: &str) {
        let text = self.text(text);
        self.scratch_constant(text);
    }

    /// Computes each piece into the next register.
    fn text_pieces(&mut self, pieces: &[InterpolatedStringElement]) {
        for piece in pieces {
            let field = match piece {
                InterpolatedStringElement::Literal(literal) => {
                    self.text_piece(&literal.value);
                    continue;
                }
                InterpolatedStringElement::Interpolation(field) => field,
            };
            let mut conversion = field.conversion.to_byte().unwrap_or(0);
            if let Some(debug) = &field.debug_text {
                self.text_piece(debug.as_str());
                if conversion == 0 && field.format_spec.is_none() {
                    conversion = b'r';
                }
            }
            let to = self.temporary();
            self.at(field, |this| {
                let (from, spec) = (this.operand(&field.expression), this.temporary());
                match &field.format_spec {
                    Some(written) => {
                        this.text_pieces(&written.elements);
                        this.join_pieces(spec + 1, spec);
                    }
                    None => this.load_constant(spec, Object::None),
                }
                this.emit(Op::Format { conversion, to, from, spec });
            });
        }
    }

    fn give(&mut self, expression: &Expr, to: Reg) {
        match self.scopes.all[self.frame.scope].kind {
            ScopeKind::Function => {}
            ScopeKind::Inline | ScopeKind::Generator => {
                self.syntax_error(expression.range(), "'yield' inside a comprehension")
            }
            _ => self.syntax_error(expression.range(), "'yield' outside function"),
        }
        if let Expr::YieldFrom(inner) = expression {
            let (value, [again, end]) = (self.temporaries(2), [(); 2].map(|()| self.label()));
            self.expression(&inner.value, value + 1);
            self.call_intrinsic("iter", &[value + 1], value + 1);
            self.load_constant(value, Object::None);
            self.place(again);
            self.emit(Op::Send { value, target: end });
            self.emit(Op::Yield { delegated: true, to: value, from: value });
            self.emit(Op::Jump { target: again });
            self.place(end);
            return self.copy(to, value);
        }
        let from = match expression.as_yield_expr().and_then(|give| give.value.as_ref()) {
            Some(value) => self.operand(value),
            None => self.scratch_constant(Object::None),
        };
        self.emit(Op::Yield { delegated: false, to, from });
    }
}
