//! Refuses a text whose syntax tree would be deep enough to overflow the stack, by its tokens alone.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use super::SourceText;
use crate::failure::{Failure, FailureKind, Fallible};

const MAX_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 60;
/// Each operator of a chain is one more level of the tree.
const MAX_CHAIN: usize = 400;

pub fn check(source: &SourceText) -> Fallible<()> {
    let too_long = source.text.len() > MAX_BYTES;
    let Some(limit) = (if too_long { Some("1 MB".to_owned()) } else { passed_limit(&source.text) }) else {
        return Ok(());
    };
    let mut failure = Failure::new(FailureKind::TooLarge, format!("the program is past the limit of {limit}"));
    failure.file = Some(source.file.clone());
    if !too_long {
        // The lexer does not tell where it is.
        let lines: Vec<usize> = (1..=source.line_count()).collect();
        failure.line = Some(1 + lines.partition_point(|&line| passed_limit(source.through_line(line)).is_none()));
    }
    Err(failure)
}

fn passed_limit(text: &str) -> Option<String> {
    use TokenKind::*;
    // For each open bracket or block, the operators of its current item, and those that a comma does not end.
    let mut open = vec![(0, 0)];
    let mut tokens = lexer::lex(text, Mode::Module);
    loop {
        let (token, depth) = (tokens.next_token(), open.len());
        let top = open.last_mut()?;
        match token {
            EndOfFile => return Option::None,
            Lpar | Lsqb | Lbrace | Indent => {
                top.0 += usize::from(token != Lbrace);
                open.push((0, 0));
            }
            Rpar | Rsqb | Rbrace | Dedent if depth > 1 => drop(open.pop()),
            Comma => top.0 = 0,
            Newline | Semi => *top = (0, 0),
            Lambda => *top = (0, top.0 + top.1 + 1),
            For => top.1 += 2,
            Colon | Comment | NonLogicalNewline | Name | Int | Float | String | FStringStart | FStringMiddle
            | FStringEnd => {}
            _ => top.0 += 1,
        }
        if open.len() > MAX_NESTING {
            return Some(format!("{MAX_NESTING} levels of nesting"));
        }
        if open.iter().map(|(operators, lambdas)| operators + lambdas).sum::<usize>() > MAX_CHAIN {
            return Some(format!("{MAX_CHAIN} operators in one expression"));
        }
    }
}
