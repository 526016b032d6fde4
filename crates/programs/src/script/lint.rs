//! Refuses text that would overflow the parser's stack, and slips that would otherwise pass in silence.

use std::collections::BTreeSet;

use starlark::codemap::CodeMap;
use starlark::syntax::AstModule;
use starlark_syntax::lexer::{Lexer, Token};
use starlark_syntax::syntax::ast::{AssignTargetP, AstNoPayload, ExprP, StmtP};
use starlark_syntax::syntax::top_level_stmts::top_level_stmts;
use starlark_syntax::syntax::uniplate::Visit;
use superstep_base::{Error, Result, suggestion};
use superstep_catalogue::names;
use superstep_model::{Function, Model};

use super::draft::DIALECT;
use super::edgewise::declared::signatures;
use super::slips::{self, Slip};
use super::teach::Text;

const MAX_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 40;
/// Each operator of a chain, and each `elif`, is one more level of the syntax tree.
const MAX_CHAIN: usize = 400;

pub(super) fn check_size(text: &Text) -> Result<()> {
    if text.code.len() > MAX_BYTES {
        return Err(Error::input("the program is past the limit of 1 MB").in_file(&text.file));
    }
    // For each open bracket or block, the tokens of its current item, and its `elif`s so far.
    let mut open = vec![(0, 0)];
    let mut tokens = Lexer::new(&text.code, &DIALECT, CodeMap::new(text.file.clone(), text.code.clone()));
    while let Some(Ok((at, token, _))) = tokens.next() {
        match (token, open.len(), open.last_mut()) {
            (
                Token::OpeningRound
                | Token::OpeningSquare
                | Token::OpeningCurly
                | Token::FStringExprStart
                | Token::Indent,
                _,
                Some(top),
            ) => {
                top.0 += 1;
                open.push((0, 0));
            }
            (
                Token::ClosingRound
                | Token::ClosingSquare
                | Token::ClosingCurly
                | Token::FStringExprEnd
                | Token::Dedent,
                2..,
                _,
            ) => {
                open.pop();
            }
            (Token::Comment(_), ..) | (_, _, None) => {}
            (Token::Comma | Token::Newline | Token::Semicolon, _, Some(top)) => top.0 = 0,
            (Token::Elif | Token::Lambda, _, Some(top)) => top.1 += 2,
            (_, _, Some(top)) => top.0 += 1,
        }
        let limit = match open.iter().map(|(tokens, elifs)| tokens + elifs).sum::<usize>() {
            _ if open.len() > MAX_NESTING => format!("{MAX_NESTING} levels of nesting"),
            chain if chain > MAX_CHAIN => format!("{MAX_CHAIN} parts in one expression or chain of elifs"),
            _ => continue,
        };
        let line = 1 + text.code[..at].matches('\n').count();
        return Err(Error::input(format!("the program is past the limit of {limit}"))
            .in_file(&text.file)
            .on_line(line));
    }
    Ok(())
}

/// Returns every attribute and variable that the program reads.
pub(super) fn check_names(text: &Text, ast: &AstModule) -> Result<BTreeSet<String>> {
    let (mut read, mut slip) = (BTreeSet::new(), None);
    walk(Visit::Stmt(ast.statement()), &mut read, &mut slip);
    if let Some((span, error)) = slip {
        return Err(text.at_span(error, &ast.file_span(span)));
    }
    let defined: Vec<_> = top_level_stmts(ast.statement())
        .into_iter()
        .filter_map(|statement| match &statement.node {
            StmtP::Def(def) => Some(&def.name),
            StmtP::Assign(assign) => match &assign.lhs.node {
                AssignTargetP::Identifier(name) => Some(name),
                _ => None,
            },
            _ => None,
        })
        .collect();
    let absent = || names("file").filter(|word| defined.iter().all(|name| name.ident != *word));
    for name in
        defined.iter().filter(|name| !read.contains(&name.ident) && names("file").all(|word| word != name.ident))
    {
        let longhand = ["initialize", "initialise", "initial_value", "setup"].contains(&name.ident.as_str());
        if let Some(hint) = suggestion(if longhand { "init" } else { &name.ident }, absent()) {
            let error =
                Error::input(format!("`{}` is never used, and means nothing to Superstep", name.ident)).hint(hint);
            return Err(text.at_span(error, &ast.file_span(name.span)));
        }
    }
    Ok(read)
}

/// The functions at the top of the file. Refuses one that must return a value, and never does.
pub(super) fn functions(text: &Text, ast: &AstModule, model: Model) -> Result<Vec<Function>> {
    let mut functions = Vec::new();
    for statement in top_level_stmts(ast.statement()) {
        let StmtP::Def(def) = &statement.node else { continue };
        let (name, span) = (def.name.ident.clone(), ast.file_span(statement.span));
        if let Some((.., Some(example))) = signatures(model).iter().find(|known| known.0 == name)
            && !slips::returns_value(&def.body)
        {
            let error =
                Error::input(format!("{name} returns nothing")).hint(format!("End it like `return {example}`."));
            return Err(text.at_span(error, &ast.file_span(def.name.span)));
        }
        // The span runs on over the blank lines and comments that follow.
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let length = span.source_span().lines().enumerate().filter(|(_, line)| is_code(line)).last();
        let first = span.resolve_span().begin.line + 1;
        functions.push(Function { name, first, last: first + length.map_or(0, |(below, _)| below) });
    }
    Ok(functions)
}

pub(super) fn statement_lines(ast: &AstModule) -> Vec<usize> {
    let (mut lines, mut open) = (BTreeSet::new(), vec![(ast.statement(), false)]);
    while let Some((statement, is_in_function)) = open.pop() {
        let runs = match &statement.node {
            StmtP::Statements(_) => false,
            StmtP::Expression(expression) => !matches!(expression.node, ExprP::Literal(_)),
            _ => true,
        };
        lines.extend((runs && is_in_function).then(|| ast.file_span(statement.span).resolve_span().begin.line + 1));
        statement.visit_stmt(|inner| open.push((inner, is_in_function || matches!(statement.node, StmtP::Def(_)))));
    }
    lines.into_iter().collect()
}

fn walk(node: Visit<'_, AstNoPayload>, read: &mut BTreeSet<String>, first_slip: &mut Option<Slip>) {
    let slip = match &node {
        Visit::Stmt(statement) => slips::in_statement(statement),
        Visit::Expr(expression) => {
            match &expression.node {
                ExprP::Dot(_, name) => drop(read.insert(name.node.clone())),
                ExprP::Identifier(name) => drop(read.insert(name.ident.clone())),
                _ => {}
            }
            slips::in_expression(expression)
        }
    };
    *first_slip = first_slip.take().or(slip);
    node.visit_children(|child| walk(child, read, first_slip));
}
