//! The operators of `operator`. They are native, so that a class can hold one without its becoming a method.

use crate::internal::*;

macro_rules! functions {
    ($($name:literal $own:literal $operator:ident)*; $($test:literal $relation:ident)*; $($other:expr,)*) => {
        &[
            $(
                Builtin::function(concat!($name, "(a, b)"), |m, a| m.binary(Operator::$operator, false, a[0], a[1])),
                Builtin::function(concat!($own, "(a, b)"), |m, a| m.binary(Operator::$operator, true, a[0], a[1])),
            )*
            $(Builtin::function(concat!($test, "(a, b)"), |m, a| m.compare(Relation::$relation, a[0], a[1])),)*
            $($other,)*
        ]
    };
}

pub static FUNCTIONS: &[Builtin] = functions! {
    "add" "iadd" Add "sub" "isub" Sub "mul" "imul" Mul "truediv" "itruediv" Div "floordiv" "ifloordiv" FloorDiv
    "mod" "imod" Mod "pow" "ipow" Pow "lshift" "ilshift" ShiftLeft "rshift" "irshift" ShiftRight
    "and_" "iand" And "or_" "ior" Or "xor" "ixor" Xor "matmul" "imatmul" MatMul "concat" "iconcat" Add;
    "lt" Lt "le" Le "eq" Eq "ne" Ne "gt" Gt "ge" Ge;
    Builtin::function("neg(a)", |m, a| m.unary(UnaryOperator::Neg, a[0])),
    Builtin::function("pos(a)", |m, a| m.unary(UnaryOperator::Pos, a[0])),
    Builtin::function("invert(a)", |m, a| m.unary(UnaryOperator::Invert, a[0])),
    Builtin::function("abs(a)", |m, a| m.unary(UnaryOperator::Abs, a[0])),
    Builtin::function("index(a)", |m, a| m.integer(a[0])),
    Builtin::function("truth(a)", |m, a| m.truth(a[0]).map(Object::from)),
    Builtin::function("not_(a)", |m, a| m.truth(a[0]).map(|truth| (!truth).into())),
    Builtin::function("is_(a, b)", |m, a| Ok(m.heap.is_identical(a[0], a[1]).into())),
    Builtin::function("is_not(a, b)", |m, a| Ok((!m.heap.is_identical(a[0], a[1])).into())),
    Builtin::function("contains(a, b)", |m, a| m.contains(a[0], a[1]).map(Object::from)),
    Builtin::function("getitem(a, b)", |m, a| m.item(a[0], a[1])),
    Builtin::function("setitem(a, b, c)", |m, a| m.set_item(a[0], a[1], a[2]).map(|()| Object::None)),
    Builtin::function("delitem(a, b)", |m, a| m.set_item(a[0], a[1], Missing).map(|()| Object::None)),
};
