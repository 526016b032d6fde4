//! DOT's names, and the text that they stand for.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use winnow::Parser;
use winnow::combinator::{alt, delimited, not, opt, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take, take_till, take_while};

use crate::read::cursor::{TextCursor, TokenResult};

const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];

/// A name as it is written, less its quotes or its outer angle brackets.
pub enum DotId<'a> {
    Plain(Cow<'a, str>),
    Html(&'a str),
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.' || !c.is_ascii() && !c.is_whitespace()
}

pub fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, &'a str, EmptyError> {
    take_while(1.., in_word).verify(move |found: &str| found.eq_ignore_ascii_case(word))
}

/// Graphviz would cut `a-1` into two names, which nobody means.
fn bare<'a>(input: &mut &'a str) -> TokenResult<&'a str> {
    let word = terminated((opt('-'), take_while(1.., in_word)).take(), not(('-', one_of(in_word))));
    word.verify(|word: &str| !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))).parse_next(input)
}

fn quoted<'a>(input: &mut &'a str) -> TokenResult<&'a str> {
    let piece = alt((take_till(1.., ['"', '\\']).void(), ('\\', any).void()));
    delimited('"', repeat::<_, _, (), _, _>(0.., piece).take(), '"').parse_next(input)
}

fn html<'a>(input: &mut &'a str) -> TokenResult<&'a str> {
    '<'.parse_next(input)?;
    let mut depth = 1usize;
    let inner = input.chars().position(|c| {
        depth = depth + usize::from(c == '<') - usize::from(c == '>');
        depth == 0
    });
    terminated(take(inner.ok_or(EmptyError)?), '>').parse_next(input)
}

impl<'a> DotId<'a> {
    pub fn take(cursor: &mut TextCursor<'a>) -> Option<Self> {
        let Some(first) = cursor.take(quoted) else {
            return cursor.take(alt((bare.map(|word| Self::Plain(word.into())), html.map(Self::Html))));
        };
        let (mut text, mut ahead) = (Cow::Borrowed(first), *cursor);
        while let Some(more) = ahead.take('+').and_then(|_| ahead.take(quoted)) {
            text.to_mut().push_str(more);
            *cursor = ahead;
        }
        Some(Self::Plain(text))
    }

    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Plain(text) if text.contains('\\') => unescaped(&text, |_| None).into(),
            Self::Plain(text) => text,
            Self::Html(text) => text.into(),
        }
    }

    /// As it is drawn: without tags, and with its line breaks. `\N`, the vertex's name, stays as [`OWN_NAME`].
    pub fn label(self) -> Cow<'a, str> {
        match self {
            Self::Plain(text) => unescaped(&text, |c| match c {
                'n' | 'l' | 'r' => Some(' '),
                'N' => Some(NAME_PLACEHOLDER),
                '{' | '}' | '|' | '<' | '>' | ' ' => Some(c),
                _ => None,
            })
            .into(),
            Self::Html(text) => {
                let pieces = text.split('<').enumerate();
                let words =
                    pieces.map(|(i, piece)| if i == 0 { piece } else { piece.split_once('>').unwrap_or_default().1 });
                decode_html_entities(&words.collect::<Vec<_>>().join(" ")).into_owned().into()
            }
        }
    }
}

/// A character that no file's text holds.
pub const NAME_PLACEHOLDER: char = '\0';

/// Resolves `\"`, `\\`, a line that is continued, and what `more` knows. Any other backslash stays.
fn unescaped(text: &str, more: impl Fn(char) -> Option<char>) -> String {
    let (mut plain, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        match rest.next_if(|_| c == '\\') {
            None => plain.push(c),
            Some('\n') => {}
            Some('\r') => _ = rest.next_if_eq(&'\n'),
            Some(next @ ('"' | '\\')) => plain.push(next),
            Some(next) => match more(next) {
                Some(meant) => plain.push(meant),
                None => plain.extend([c, next]),
            },
        }
    }
    plain
}
