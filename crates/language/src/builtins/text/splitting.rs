//! Splitting and joining text.

use std::ops::Range;

use super::{is_space, part};
use crate::heap::OBJECT_BYTES;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::method(class::STR, "split(sep=, maxsplit=)", |m, a| split(m, a, false)),
    Builtin::method(class::STR, "rsplit(sep=, maxsplit=)", |m, a| split(m, a, true)),
    Builtin::method(class::STR, "splitlines(keepends=)", split_lines),
    Builtin::method(class::STR, "partition(separator)", |m, a| partition(m, a, false)),
    Builtin::method(class::STR, "rpartition(separator)", |m, a| partition(m, a, true)),
    Builtin::method(class::STR, "join(iterable)", join),
];

fn separator(m: &mut Machine, given: Object) -> Eval<String> {
    Some(m.text_of(given)?).filter(|text| !text.is_empty()).ok_or_else(|| m.raise(VALUE_ERROR, "empty separator"))
}

/// The first or the last separator, or else run of spaces.
fn next_gap(text: &str, separator: Option<&str>, from_end: bool) -> Option<Range<usize>> {
    match (separator, from_end) {
        (Some(separator), false) => text.find(separator).map(|at| at..at + separator.len()),
        (Some(separator), true) => text.rfind(separator).map(|at| at..at + separator.len()),
        (None, false) => text.find(is_space).map(|at| at..text.len() - text[at..].trim_start_matches(is_space).len()),
        (None, true) => {
            let before = Some(text.trim_end_matches(|char| !is_space(char))).filter(|before| !before.is_empty())?;
            Some(before.trim_end_matches(is_space).len()..before.len())
        }
    }
}

fn push_part(m: &mut Machine, parts: &mut Vec<Object>, receiver: Object, range: Range<usize>) -> Eval<()> {
    m.reserve(OBJECT_BYTES + range.len() as u64)?;
    parts.push(part(m, receiver, range));
    Ok(())
}

fn split(m: &mut Machine, a: &[Object], from_end: bool) -> Eval {
    let separator = a[1].some().map(|given| separator(m, given)).transpose()?;
    let (most, at) = (m.small_integer_or(a[2], -1)? as u64, m.text(a[0])?);
    let (mut rest, mut parts) = (0..m.heap.str(at).len(), Vec::with_capacity(4));
    loop {
        let gap = next_gap(&m.heap.str(at)[rest.clone()], separator.as_deref(), from_end);
        let Some(gap) = gap.map(|gap| rest.start + gap.start..rest.start + gap.end) else { break };
        let (before, after) = (rest.start..gap.start, gap.end..rest.end);
        let (piece, later) = if from_end { (after, before) } else { (before, after) };
        if separator.is_some() || !piece.is_empty() {
            if parts.len() as u64 == most {
                break;
            }
            push_part(m, &mut parts, a[0], piece)?;
        }
        rest = later;
    }
    if separator.is_some() || !rest.is_empty() {
        push_part(m, &mut parts, a[0], rest)?;
    }
    if from_end {
        parts.reverse();
    }
    Ok(m.heap.new_list(parts))
}

fn split_lines(m: &mut Machine, a: &[Object]) -> Eval {
    let is_break = |char| matches!(char, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (keeps_ends, at) = (m.small_integer_or(a[1], 0)? != 0, m.text(a[0])?);
    let (mut start, mut lines) = (0, Vec::new());
    while let Some(rest) = Some(&m.heap.str(at)[start..]).filter(|rest| !rest.is_empty()) {
        let (end, mark) = rest.match_indices(is_break).next().unwrap_or((rest.len(), ""));
        let next = start + end + mark.len() + usize::from(rest[end..].starts_with("\r\n"));
        push_part(m, &mut lines, a[0], start..if keeps_ends { next } else { start + end })?;
        start = next;
    }
    Ok(m.heap.new_list(lines))
}

fn partition(m: &mut Machine, a: &[Object], from_end: bool) -> Eval {
    let (separator, at) = (separator(m, a[1])?, m.text(a[0])?);
    let len = m.heap.str(at).len();
    let gap = next_gap(m.heap.str(at), Some(&separator), from_end).unwrap_or(if from_end { 0..0 } else { len..len });
    let parts = [0..gap.start, gap.clone(), gap.end..len].map(|range| part(m, a[0], range));
    Ok(m.heap.new_tuple(&parts))
}

fn join(m: &mut Machine, a: &[Object]) -> Eval {
    if !m.is_iterable(a[1]) {
        throw!(m, TYPE_ERROR, "can only join an iterable");
    }
    let (mut parts, separator) = (m.items_of(a[1])?, m.text_of(a[0])?);
    for (index, part) in parts.iter_mut().enumerate() {
        let text @ Str(_) = m.heap.plain(*part) else {
            throw!(m, TYPE_ERROR, "sequence item {index}: expected str instance, {} found", m.type_name(*part))
        };
        *part = text;
    }
    m.join_texts(&separator, &parts)
}
