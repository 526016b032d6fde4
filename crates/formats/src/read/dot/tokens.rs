//! DOT's names, and the text that they stand for.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use superstep_base::abridged;
use winnow::Parser;
use winnow::combinator::{alt, delimited, not, opt, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take, take_till, take_while};

use crate::read::cursor::{TextCursor, TokenResult};

const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];

/// A name as it is written, less its quotes or its outer angle brackets.
pub enum DotId<'a> {
    Bare(&'a str),
    /// With its escapes resolved, as Graphviz's scanner leaves it.
    Quoted(Cow<'a, str>),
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
        let string = || alt((quoted.map(|text| Self::Quoted(scanned(text))), html.map(Self::Html)));
        let Some(mut id) = cursor.take(string()) else { return cursor.take(bare).map(Self::Bare) };
        let mut ahead = *cursor;
        while let Some(more) = ahead.take('+').and_then(|_| ahead.take(string())) {
            id = Self::Quoted((id.name().into_owned() + &more.name()).into());
            *cursor = ahead;
        }
        Some(id)
    }

    /// The word, if it starts as a number and goes on as something else, as `2nd` and `10.0.0.1` do.
    pub fn ambiguous_word(&self) -> Option<&'a str> {
        let Self::Bare(word) = *self else { return None };
        let unsigned = word.trim_start_matches('-');
        let is_number = unsigned.replacen('.', "", 1).bytes().all(|b| b.is_ascii_digit());
        (unsigned.starts_with(|c: char| c.is_ascii_digit()) && !is_number).then_some(word)
    }

    /// As Graphviz compares it: `"a\\b"` and `"a\b"` are two names.
    pub fn name(self) -> Cow<'a, str> {
        match self {
            Self::Bare(text) | Self::Html(text) => text.into(),
            Self::Quoted(text) => text,
        }
    }

    /// As an attribute's value, in which `\\` is one backslash.
    pub fn value(self) -> Cow<'a, str> {
        match self {
            Self::Quoted(text) if text.contains('\\') => text.replace(r"\\", r"\").into(),
            other => other.name(),
        }
    }

    /// As it is drawn, on one line and without tags. `\N`, the vertex's name, becomes [`NAME_PLACEHOLDER`].
    pub fn label(self, graph_name: &str) -> Cow<'a, str> {
        let text = match self {
            Self::Bare(text) => return text.into(),
            Self::Quoted(text) => replace_escapes(&text, |c, label| match c {
                'n' | 'l' | 'r' => label.push(' '),
                'N' => label.push(NAME_PLACEHOLDER),
                'G' => label.push_str(&abridged(graph_name, 200)),
                _ => label.push(c),
            }),
            Self::Html(text) => {
                let pieces = text.split('<').enumerate();
                let words =
                    pieces.map(|(i, piece)| if i == 0 { piece } else { piece.split_once('>').unwrap_or_default().1 });
                words.collect::<Vec<_>>().join(" ")
            }
        };
        decode_html_entities(&text).into_owned().into()
    }
}

/// A character that no file's text holds.
pub const NAME_PLACEHOLDER: char = '\0';

/// Resolves `\"`, and joins a line that ends in a backslash to the next. Every other backslash stays.
fn scanned(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        match rest.next_if(|_| c == '\\') {
            None => plain.push(c),
            Some('\n') => {}
            Some('\r') => _ = rest.next_if_eq(&'\n'),
            Some('"') => plain.push('"'),
            Some(next) => plain.extend([c, next]),
        }
    }
    plain.into()
}

/// Calls `replace` with the character after each backslash, and with the text so far.
fn replace_escapes(text: &str, replace: impl Fn(char, &mut String)) -> String {
    let (mut plain, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        match rest.next_if(|_| c == '\\') {
            Some(escaped) => replace(escaped, &mut plain),
            None => plain.push(c),
        }
    }
    plain
}
