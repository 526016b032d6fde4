//! Literals, read without running anything.

use num_bigint::BigInt;
use ruff_python_ast::{Expr, ExprStringLiteral, Int, Number, UnaryOp};
use ruff_text_size::Ranged;
use superstep_base::Value;

use super::{SyntaxTree, with_stack};
use crate::failure::{FailureKind, Fallible};

/// Reads `None`, a boolean, a number, `inf`, text, or a list, tuple, set or dict of those, as Python writes them.
pub fn read_literal(text: &str) -> Fallible<Value> {
    let tree = SyntaxTree::parse("", text.trim())?;
    with_stack(|| value_of(&tree, tree.expression()?))
}

fn value_of(tree: &SyntaxTree, expression: &Expr) -> Fallible<Value> {
    let refusal = || {
        let hint = expression.is_name_expr().then(|| "Put quotes around text.".to_owned());
        let message = format!("`{}` is not a literal", &tree.text()[expression.range()]);
        tree.source.refusal(expression.range(), FailureKind::Syntax, message).with_hint(hint)
    };
    let all = |items: &[Expr]| items.iter().map(|item| value_of(tree, item)).collect::<Fallible<_>>();
    Ok(match expression {
        Expr::NoneLiteral(_) => Value::None,
        Expr::BooleanLiteral(flag) => Value::Bool(flag.value),
        Expr::Name(name) if name.id == "inf" => Value::Float(f64::INFINITY),
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(int) => Value::from_big(&big_literal(int).ok_or_else(refusal)?),
            Number::Float(float) => Value::Float(*float),
            Number::Complex { .. } => return Err(refusal()),
        },
        Expr::UnaryOp(signed) => match (signed.op, value_of(tree, &signed.operand)?) {
            (UnaryOp::USub, Value::Float(float)) => Value::Float(-float),
            (UnaryOp::USub, int) => Value::from_big(&-int.as_big().ok_or_else(refusal)?),
            (UnaryOp::UAdd, number) if number.as_f64().is_some() => number,
            _ => return Err(refusal()),
        },
        Expr::StringLiteral(text) => text.value.to_str().into(),
        Expr::List(list) => Value::List(all(&list.elts)?),
        Expr::Tuple(tuple) => Value::Tuple(all(&tuple.elts)?),
        Expr::Set(set) => Value::Set(all(&set.elts)?),
        Expr::Dict(dict) => {
            let pairs = dict.items.iter().map(|item| {
                Ok((value_of(tree, item.key.as_ref().ok_or_else(refusal)?)?, value_of(tree, &item.value)?))
            });
            Value::Dict(pairs.collect::<Fallible<_>>()?)
        }
        _ => return Err(refusal()),
    })
}

/// `None` past CPython's limit of 4,300 decimal digits.
pub fn big_literal(int: &Int) -> Option<BigInt> {
    if let Some(small) = int.as_u64() {
        return Some(small.into());
    }
    let text = int.to_string().replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2)? {
        ("0x", digits) => (16, digits),
        ("0o", digits) => (8, digits),
        ("0b", digits) => (2, digits),
        _ => (10, Some(text.as_str()).filter(|text| text.len() <= 4300)?),
    };
    BigInt::parse_bytes(digits.as_bytes(), radix)
}

/// False if the parser has put U+FFFD in place of half of a surrogate pair.
pub fn check_text(literal: &ExprStringLiteral, text: &str) -> bool {
    let replaced = literal.value.to_str().matches('\u{fffd}').count();
    let written = || text[literal.range].to_ascii_lowercase();
    replaced == 0 || replaced <= written().matches("fffd").count() + written().matches('\u{fffd}').count()
}
