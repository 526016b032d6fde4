//! Expressions.

use ruff_python_ast::{self as ast, Expr, Number, UnaryOp};
use ruff_text_size::Ranged;

use super::Compiler;
use super::scopes::ScopeKind;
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
