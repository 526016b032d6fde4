//! The dict of attributes that NetworkX writes after an edge's ends, as in `{'weight': 2, 'year': 1990}`.

use superstep_base::{Error, Result, abridged};

use crate::read::attributes::{Attribute, AttributeType};

/// The items of `cell`, less those whose value is `None`. A cell that is no dict is the weight.
pub fn attributes(cell: &str) -> Result<Vec<Attribute<'_>>> {
    let Some(rest) = cell.strip_prefix('{') else {
        return Ok(vec![Attribute::new("weight", cell, AttributeType::Untyped)]);
    };
    let malformed = || Error::input(format!("`{}` is not a dict of attributes", abridged(cell, 40)));
    let (mut rest, mut attributes) = (rest.trim_start(), Vec::new());
    while !rest.starts_with('}') {
        let (key, after) = split_outside(rest, b":").ok_or_else(malformed)?;
        let (value, after) = split_outside(&after[1..], b",}").ok_or_else(malformed)?;
        if !["None", "null"].contains(&value) {
            let kind = match plain(value) {
                _ if value.starts_with(['\'', '"']) => AttributeType::Text,
                "True" | "False" | "true" | "false" => AttributeType::Boolean,
                _ if value.starts_with(['[', '{']) => AttributeType::Json,
                _ => AttributeType::Untyped,
            };
            attributes.push(Attribute::new(plain(key), plain(value), kind));
        }
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    }
    let after = rest[1..].trim_start();
    if after.is_empty() || after.starts_with('#') { Ok(attributes) } else { Err(malformed()) }
}

/// Splits before the first of `marks` that is in no string and no brackets.
fn split_outside<'a>(text: &'a str, marks: &[u8]) -> Option<(&'a str, &'a str)> {
    let (mut bytes, mut quote, mut depth) = (text.bytes().enumerate(), None, 0usize);
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, _) if depth == 0 && marks.contains(&byte) => return Some((text[..at].trim(), &text[at..])),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// Without its quotes, and without a type round it as in `np.float64(2.0)` or `Decimal('2')`.
fn plain(literal: &str) -> &str {
    let call = literal.strip_suffix(')').filter(|_| literal.starts_with(char::is_alphabetic));
    let argument = call.and_then(|call| Some(call.split_once('(')?.1)).filter(|argument| !argument.contains(','));
    let literal = argument.unwrap_or(literal);
    ['\'', '"'].iter().find_map(|&quote| literal.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(literal)
}
