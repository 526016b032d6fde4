//! Making text, and new text from old.

use super::super::integers::itself;
use super::{is_space, part, rewrite};
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("str(object=)", |m, a| if a[0].is_missing() { Ok(m.heap.new_str("")) } else { m.str(a[0]) }),
    Builtin::function("chr(code)", character),
    Builtin::function("ord(character)", code),
    Builtin::method(class::STR, "__str__()", itself),
    Builtin::method(class::STR, "format(*arguments, **)", |m, a| m.fill_template(a[0], &a[2..], a[1])),
    Builtin::method(class::STR, "format_map(mapping)", |m, a| m.fill_template(a[0], &[], a[1])),
    Builtin::method(class::STR, "strip(characters?)", |m, a| strip(m, a, true, true)),
    Builtin::method(class::STR, "lstrip(characters?)", |m, a| strip(m, a, true, false)),
    Builtin::method(class::STR, "rstrip(characters?)", |m, a| strip(m, a, false, true)),
    Builtin::method(class::STR, "removeprefix(prefix)", |m, a| {
        m.text_of(a[1])
            .and_then(|prefix| rewrite(m, a[0], |text| text.strip_prefix(&prefix).unwrap_or(text).to_owned()))
    }),
    Builtin::method(class::STR, "removesuffix(suffix)", |m, a| {
        m.text_of(a[1])
            .and_then(|suffix| rewrite(m, a[0], |text| text.strip_suffix(&suffix).unwrap_or(text).to_owned()))
    }),
    Builtin::method(class::STR, "replace(old, new, count?)", replace),
    Builtin::method(class::STR, "ljust(width, fill?)", |m, a| pad(m, a, |_, _| 0)),
    Builtin::method(class::STR, "rjust(width, fill?)", |m, a| pad(m, a, |missing, _| missing)),
    Builtin::method(class::STR, "center(width, fill?)", |m, a| {
        pad(m, a, |missing, width| missing / 2 + (missing & width & 1))
    }),
];

fn character(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match m.small_integer(a[0])? {
        0xd800..0xe000 => Err(m.stop(crate::FailureKind::Unsupported, "half of a surrogate pair is not available", "")),
        code if let Some(char) = code.try_into().ok().and_then(char::from_u32) => Ok(m.heap.new_char(char)),
        code if i32::try_from(code).is_err() => throw!(m, OVERFLOW_ERROR, "Python int too large to convert to C int"),
        _ => throw!(m, VALUE_ERROR, "chr() arg not in range(0x110000)"),
    }
}

fn code(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let Str(at) = m.heap.plain(a[0]) else {
        throw!(m, TYPE_ERROR, "ord() expected string of length 1, but {} found", m.type_name(a[0]))
    };
    match (m.heap.str(at).chars().next(), m.heap.str_data(at).chars) {
        (Some(char), 1) => Ok(Int(u32::from(char).into())),
        (_, len) => throw!(m, TYPE_ERROR, "ord() expected a character, but string of length {len} found"),
    }
}

fn strip(m: &mut VirtualMachine, a: &[Object], from_start: bool, from_end: bool) -> Eval {
    let (chosen, at) = (a[1].some().map(|chosen| m.text_of(chosen)).transpose()?, m.text(a[0])?);
    m.spend(chosen.as_ref().map_or(0, String::len) as u64 * m.heap.str(at).len() as u64 / 256)?;
    let (text, goes) = (m.heap.str(at), |char| chosen.as_ref().map_or(is_space(char), |chosen| chosen.contains(char)));
    let end = if from_end { text.trim_end_matches(goes).len() } else { text.len() };
    let start = if from_start { end - text[..end].trim_start_matches(goes).len() } else { 0 };
    Ok(if end - start == text.len() { a[0] } else { part(m, a[0], start..end) })
}

fn replace(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let (old, new, most) = (m.text_of(a[1])?, m.text_of(a[2])?, m.small_integer_or(a[3], -1)?);
    let count = (m.heap.str(a[0].at()).matches(&old).count() as u64).min(most as u64);
    m.reserve(count * new.len() as u64)?;
    rewrite(m, a[0], |text| text.replacen(&old, &new, count as usize))
}

/// `before` says how many of the missing characters go first, for a width.
fn pad(m: &mut VirtualMachine, a: &[Object], before: fn(u64, u64) -> u64) -> Eval {
    let (width, fill) =
        (m.small_integer(a[1])?.max(0) as u64, a[2].given().map_or(Ok(" ".to_owned()), |fill| m.text_of(fill))?);
    if fill.chars().count() != 1 {
        throw!(m, TYPE_ERROR, "The fill character must be exactly one character long");
    }
    let missing = width.saturating_sub(m.heap.str_data(a[0].at()).chars as u64);
    m.reserve(missing.saturating_mul(fill.len() as u64))?;
    let before = before(missing, width);
    rewrite(m, a[0], |text| [&fill.repeat(before as usize), text, &fill.repeat((missing - before) as usize)].concat())
}
