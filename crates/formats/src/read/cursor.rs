//! A position in DOT or GML text. Tokens are `winnow` parsers, and the readers write the error messages.

use superstep_base::{Error, Result, abridged};
use winnow::Parser;
use winnow::combinator::{alt, repeat};
use winnow::error::EmptyError;
use winnow::token::{take_till, take_until, take_while};

use super::collector::located;

pub type TokenResult<O> = Result<O, EmptyError>;

#[derive(Clone, Copy)]
pub struct TextCursor<'a> {
    text: &'a str,
    /// Never starts with white space or a comment.
    rest: &'a str,
}

fn blanks(input: &mut &str) -> TokenResult<()> {
    let line_comment = (alt(("//", "#")), take_till(0.., ['\n', '\r'])).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    repeat(0.., alt((take_while(1.., char::is_whitespace).void(), line_comment, block_comment))).parse_next(input)
}

impl<'a> TextCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut rest = text;
        blanks(&mut rest).ok();
        Self { text, rest }
    }

    pub fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Moves past `token`, if it comes next.
    pub fn take<O>(&mut self, mut token: impl Parser<&'a str, O, EmptyError>) -> Option<O> {
        let mut rest = self.rest;
        let taken = token.parse_next(&mut rest).ok()?;
        blanks(&mut rest).ok()?;
        self.rest = rest;
        Some(taken)
    }

    pub fn skip(&mut self, mark: &'static str) -> bool {
        self.take(mark).is_some()
    }

    pub fn need(&mut self, mark: &'static str) -> Result<()> {
        if self.skip(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    pub fn expected(&self, what: &str) -> Error {
        self.locate(Error::input(match self.rest.split_whitespace().next() {
            None => format!("the file is cut short: {what} should follow"),
            Some(word) if word.starts_with("/*") => "a comment is never closed".into(),
            Some(word) if word.starts_with('"') && !self.rest[1..].contains('"') => {
                "a quotation mark is never closed".into()
            }
            Some(word) => format!("{what} should stand here, not `{}`", abridged(word, 30)),
        }))
    }

    pub fn locate(&self, error: Error) -> Error {
        located(error, self.text, self.at())
    }
}
