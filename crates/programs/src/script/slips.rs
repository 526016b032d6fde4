//! Code that Starlark would run without a word, but that cannot be what was meant.

use starlark::codemap::Span;
use starlark_syntax::syntax::ast::{AstExpr, AstStmt, BinOp, ExprP, StmtP};
use superstep_base::Error;
use superstep_catalogue::WORDS;

pub(super) type Slip = (Span, Error);

fn slip(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Option<Slip> {
    Some((span, Error::input(message).hint(hint.into())))
}

pub(super) fn in_statement(statement: &AstStmt) -> Option<Slip> {
    match &statement.node {
        StmtP::Expression(expression) => match &expression.node {
            ExprP::Dot(_, name) if WORDS.iter().any(|word| word.name() == name.node && word.usage.ends_with(')')) => {
                let name = &name.node;
                let hint = format!("Write `{name}()`, with the brackets.");
                slip(expression.span, format!("`{name}` is named here, but not called"), hint)
            }
            ExprP::Op(_, BinOp::Equal, _) => {
                slip(expression.span, "this compares, and throws the answer away", "To assign, write one `=`.")
            }
            _ => None,
        },
        StmtP::Def(def) if def.name.ident == "combine" && !returns_value(&def.body) => {
            slip(def.name.span, "combine returns nothing", "Return the merged message, as in `return min(a, b)`.")
        }
        StmtP::Def(def) => {
            let StmtP::Statements(body) = &def.body.node else { return None };
            // With nothing after it, an inner function cannot be a helper.
            let StmtP::Def(inner) = &body.last()?.node else { return None };
            let message = format!("`{}` is defined inside `{}`, and never called", inner.name.ident, def.name.ident);
            slip(inner.name.span, message, "Start its `def` at the left margin.")
        }
        _ => None,
    }
}

pub(super) fn returns_value(statement: &AstStmt) -> bool {
    let mut found = match &statement.node {
        StmtP::Return(value) => value.is_some(),
        StmtP::Expression(expression) => calls(expression, "fail"),
        _ => false,
    };
    statement.visit_stmt(|inner| found |= returns_value(inner));
    found
}

fn calls(expression: &AstExpr, function: &str) -> bool {
    matches!(&expression.node, ExprP::Call(callee, _) if name_of(callee) == Some(function))
}

fn name_of(expression: &AstExpr) -> Option<&str> {
    if let ExprP::Identifier(name) = &expression.node { Some(&name.ident) } else { None }
}

pub(super) fn in_expression(expression: &AstExpr) -> Option<Slip> {
    match &expression.node {
        ExprP::Op(left, BinOp::Equal | BinOp::NotEqual, right) if calls(left, "type") => {
            let kinds = ["bool", "int", "float", "str", "list", "tuple", "set", "dict"];
            let kind = name_of(right).filter(|name| kinds.contains(name))?;
            let hint = format!("Write `\"{}\"`, with the quotes.", kind.replace("str", "string"));
            slip(right.span, format!("`type` gives text here, which never equals `{kind}`"), hint)
        }
        ExprP::Op(left, BinOp::In | BinOp::NotIn, right)
            if matches!(&right.node, ExprP::Dot(_, name) if name.node == "edges")
                && !name_of(left).is_some_and(|name| name == "e" || name.contains("edge")) =>
        {
            let hint = "Write `x in [edge.target for edge in vertex.edges]`.";
            slip(expression.span, "`vertex.edges` holds edges, so no id is ever in it", hint)
        }
        _ => None,
    }
}
