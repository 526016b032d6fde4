//! Python's operators.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    MatMul,
    DivMod,
}

impl Operator {
    pub const ALL: [Self; 14] = {
        use Operator::*;
        [Add, Sub, Mul, Div, FloorDiv, Mod, Pow, ShiftLeft, ShiftRight, And, Or, Xor, MatMul, DivMod]
    };

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@", "divmod()"][self as usize]
    }

    /// The name of its method, without the underscores.
    pub fn method(self) -> &'static str {
        const METHODS: [&str; 14] = [
            "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor", "matmul",
            "divmod",
        ];
        METHODS[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Neg,
    Pos,
    Invert,
    Abs,
}

/// A comparison, as the set of outcomes for which it is true: less 1, equal 2, greater 4 and unordered 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Relation {
    Lt = 1,
    Eq = 2,
    Le = 3,
    Gt = 4,
    Ge = 6,
    Ne = 13,
}

impl Relation {
    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        self as u8 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The same question, with the operands swapped.
    pub fn reflected(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            Self::Eq | Self::Ne => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}
