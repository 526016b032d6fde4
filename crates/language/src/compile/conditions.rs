//! Comparisons, and expressions whose truth decides a jump.

use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprCompare};

use super::Compiler;
use super::builder::Label;
use crate::bytecode::{Op, Reg};
use crate::heap::Object;
use crate::operator::Relation;

fn comparison(op: CmpOp, to: Reg, a: Reg, b: Reg) -> Op {
    let relation = match op {
        CmpOp::Is | CmpOp::IsNot => return Op::Is { negated: op == CmpOp::IsNot, to, a, b },
        CmpOp::In | CmpOp::NotIn => return Op::In { negated: op == CmpOp::NotIn, to, item: a, container: b },
        CmpOp::Eq => Relation::Eq,
        CmpOp::NotEq => Relation::Ne,
        CmpOp::Lt => Relation::Lt,
        CmpOp::LtE => Relation::Le,
        CmpOp::Gt => Relation::Gt,
        CmpOp::GtE => Relation::Ge,
    };
    Op::Compare { relation, to, a, b }
}

impl Compiler<'_> {
    /// Jumps if the truth of `test` is `when`.
    pub fn jump_if(&mut self, test: &Expr, when: bool, target: Label) {
        self.at(test, |this| match test {
            Expr::UnaryOp(not) if not.op.is_not() => this.jump_if(&not.operand, !when, target),
            Expr::BoolOp(either) => {
                let (decides, past) = (either.op == BoolOp::Or, this.label());
                for (index, part) in either.values.iter().enumerate() {
                    if decides == when || index + 1 == either.values.len() {
                        this.jump_if(part, when, target);
                    } else {
                        this.jump_if(part, decides, past);
                    }
                }
                this.place(past);
            }
            Expr::Compare(compare) => {
                let (mut a, past) = (this.operand(&compare.left), this.label());
                for (index, (op, right)) in compare.ops.iter().zip(&compare.comparators).enumerate() {
                    let b = this.operand(right);
                    let goes_on = when && index + 1 < compare.ops.len();
                    this.jump_if_compared(*op, a, b, when && !goes_on, if goes_on { past } else { target });
                    a = b;
                }
                this.place(past);
            }
            _ => match this.literal(test) {
                Some(flag @ (Object::True | Object::False)) if flag == when.into() => this.emit(Op::Jump { target }),
                Some(Object::True | Object::False) => {}
                _ => {
                    let test = this.operand(test);
                    this.emit(Op::JumpIf { when, test, target });
                }
            },
        });
    }

    pub fn jump_if_compared(&mut self, op: CmpOp, a: Reg, b: Reg, when: bool, target: Label) {
        match comparison(op, 0, a, b) {
            Op::Compare { relation, .. } => self.emit(Op::JumpIfCompare { when, relation, a, b, target }),
            Op::Is { negated, .. } => self.emit(Op::JumpIfIs { when: when != negated, a, b, target }),
            _ => {
                let test = self.temporary();
                self.emit(comparison(op, test, a, b));
                self.emit(Op::JumpIf { when, test, target });
            }
        }
    }

    pub fn compare(&mut self, compare: &ExprCompare, to: Reg) {
        let (mut a, end) = (self.operand(&compare.left), self.label());
        let result = if compare.ops.len() == 1 { to } else { self.temporary() };
        for (index, (op, right)) in compare.ops.iter().zip(&compare.comparators).enumerate() {
            if index > 0 {
                self.emit(Op::JumpIf { when: false, test: result, target: end });
            }
            let b = self.operand(right);
            self.emit(comparison(*op, result, a, b));
            a = b;
        }
        self.place(end);
        self.copy(to, result);
    }
}
