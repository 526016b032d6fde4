//! GML: keys, each with a number, a string, or a list of more keys in brackets.

use html_escape::decode_html_entities;
use superstep_base::{Error, Result};
use superstep_graph::Limit;
use winnow::Parser;
use winnow::combinator::{alt, delimited};
use winnow::token::{take_till, take_while};

use super::attributes::{Attribute, AttributeType, flag, named};
use super::collector::Collector;
use super::cursor::{TextCursor, TokenResult};

fn key<'a>(input: &mut &'a str) -> TokenResult<&'a str> {
    let word = take_while(1.., |c: char| c.is_alphanumeric() || c == '_');
    word.verify(|word: &str| !word.starts_with(|c: char| c.is_ascii_digit())).parse_next(input)
}

fn scalar<'a>(input: &mut &'a str) -> TokenResult<(&'a str, AttributeType)> {
    let string = delimited('"', take_till(0.., '"'), '"');
    let bare = take_till(1.., |c: char| c.is_whitespace() || "[]\"".contains(c));
    alt((string.map(|text| (text, AttributeType::Text)), bare.map(|text| (text, AttributeType::Untyped))))
        .parse_next(input)
}

/// Whether `graph [` comes after at most a few keys, such as `Creator`.
pub fn starts(text: &str) -> bool {
    let mut cursor = TextCursor::new(text);
    for _ in 0..8 {
        match cursor.take(key) {
            Some(key) if cursor.skip("[") => return key.eq_ignore_ascii_case("graph"),
            Some(_) if cursor.take(scalar).is_some() => {}
            _ => break,
        }
    }
    false
}

enum GmlEntry<'a> {
    Scalar(Attribute<'a>),
    /// The key of a list, whose `[` has been read.
    List(&'a str),
}

fn entry<'a>(cursor: &mut TextCursor<'a>) -> Result<GmlEntry<'a>> {
    let key = cursor.take(key).ok_or_else(|| cursor.expected("a key or `]`"))?;
    if cursor.skip("[") {
        return Ok(GmlEntry::List(key));
    }
    let (text, kind) = cursor.take(scalar).ok_or_else(|| cursor.expected(&format!("the value of `{key}`")))?;
    // NetworkX and igraph write the floats that are not finite as bare words.
    let is_float = ["nan", "inf"].iter().any(|word| text.trim_start_matches(['+', '-']).eq_ignore_ascii_case(word));
    let kind = if is_float && kind == AttributeType::Untyped { AttributeType::Float } else { kind };
    Ok(GmlEntry::Scalar(Attribute::new(key, decode_html_entities(text), kind)))
}

/// The scalars of the open list. Of the lists within, only a position and a label are kept.
fn list<'a>(cursor: &mut TextCursor<'a>, depth: u64) -> Result<Vec<Attribute<'a>>> {
    Limit::NESTING.check(depth).map_err(|error| cursor.locate(error))?;
    let (mut drawn, mut scalars) = (Vec::new(), Vec::new());
    while !cursor.skip("]") {
        match entry(cursor)? {
            GmlEntry::Scalar(attribute) => scalars.push(attribute),
            GmlEntry::List(key) => {
                let inner = list(cursor, depth + 1)?;
                match &*key.to_lowercase() {
                    "graphics" | "center" => drawn.extend(["x", "y"].iter().filter_map(|x| named(&inner, x)).cloned()),
                    "labelgraphics" => {
                        drawn.extend(
                            named(&inner, "text").map(|text| Attribute { name: "label".into(), ..text.clone() }),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
    Ok(drawn.into_iter().map(Attribute::drawn).chain(scalars).collect())
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let (mut cursor, mut graphs) = (TextCursor::new(graph.text), 0);
    graph.declare_direction(false, "GML's default");
    while !cursor.at_end() {
        match entry(&mut cursor)? {
            GmlEntry::List(key) if key.eq_ignore_ascii_case("graph") => {
                if graphs > 0 {
                    return Err(cursor.locate(Error::input("the file holds more than one graph")));
                }
                graphs += 1;
                while !cursor.skip("]") {
                    graph.at(cursor.at(), |graph| part(&mut cursor, graph))?;
                }
            }
            GmlEntry::List(_) => _ = list(&mut cursor, 1)?,
            GmlEntry::Scalar(_) => {}
        }
    }
    graph.warn_of_unlisted_vertices();
    if graphs == 0 { Err(cursor.expected("`graph [`")) } else { Ok(()) }
}

fn part(cursor: &mut TextCursor<'_>, graph: &mut Collector<'_>) -> Result<()> {
    let at = cursor.at();
    let key = match entry(cursor)? {
        GmlEntry::List(key) => key.to_lowercase(),
        GmlEntry::Scalar(Attribute { name, text, .. }) => {
            if name.eq_ignore_ascii_case("directed") {
                graph.declare_direction(flag(&text)?, format!("`directed {text}`"));
            }
            return Ok(());
        }
    };
    let mut attributes = list(cursor, 2)?;
    let mut take = |name: &str| {
        let index = attributes.iter().position(|attribute| attribute.name.eq_ignore_ascii_case(name));
        index
            .map(|index| attributes.remove(index).text)
            .ok_or_else(|| Error::input(format!("this {key} has no `{name}`")))
    };
    match &*key {
        "node" => {
            let id = take("id")?;
            graph.list_vertex(&id, &attributes).map(drop)
        }
        "edge" => {
            let (source, target) = (take("source")?, take("target")?);
            // Gephi writes this on each edge.
            let directed = take("directed").ok().map(|text| flag(&text)).transpose()?;
            graph.edge(at, [&source, &target], &attributes, directed.map(|directed| !directed))
        }
        _ => Ok(()),
    }
}
