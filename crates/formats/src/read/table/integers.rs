//! The fast path for what nearly all large files hold: rows of two plain integers, perhaps a third number, and
//! perhaps plain words.
//!
//! It stops at the first row of any other form, and the general reader goes on from there.

use superstep_base::Result;
use superstep_graph::AttributeType;

use super::rows::Separator;
use crate::read::collector::Collector;

/// Edges are parsed in batches and then numbered, so that the look-ups of a batch can wait for memory together.
const BATCH: usize = 256;

/// What follows the two integers.
#[derive(Clone, Copy, PartialEq)]
pub enum ThirdCell {
    Absent,
    Weight,
    /// It is read as a weight, and kept in this column of the edges' data in case it is none.
    Either(usize),
}

/// The cells of a row. Each of `rest` is a column among the edges' data.
#[derive(Clone, Copy)]
pub struct RowForm<'a> {
    pub separator: Separator,
    pub third: ThirdCell,
    pub rest: &'a [usize],
}

/// Reads rows from byte `at` on, and returns the byte at which it stopped.
pub fn read(mut at: usize, form: RowForm<'_>, graph: &mut Collector<'_>) -> Result<usize> {
    let (mut batch, mut known) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
    let mut cells = Vec::new();
    loop {
        let start = at;
        while let Some((ends, weight, next)) = (batch.len() < BATCH)
            .then(|| row(at, form, graph.builder.num_edges() + batch.len(), &mut cells, graph))
            .flatten()
        {
            batch.push((ends, weight));
            at = next;
        }
        if batch.len() == BATCH && graph.builder.num_edges() == 0 {
            graph.builder.reserve_edges((graph.text.len() - start) / ((at - start) / BATCH).max(8));
        }
        if batch.is_empty() {
            return Ok(at);
        }
        known.extend(batch.iter().map(|(names, _)| names.map(|name| graph.builder.known_integer(name))));
        graph.at(start, |graph| {
            batch.drain(..).zip(known.drain(..)).try_for_each(|((names, weight), known)| {
                let mut number = |end: usize| known[end].map_or_else(|| graph.builder.integer(names[end]), Ok);
                let ends = [number(0)?, number(1)?];
                graph.add_edge(start, ends, weight, None)
            })
        })?;
    }
}

/// The ends, the weight, and the next row's byte.
#[inline(always)]
fn row<'a>(
    at: usize,
    RowForm { separator, third, rest }: RowForm<'_>,
    record: usize,
    cells: &mut Vec<&'a str>,
    graph: &mut Collector<'a>,
) -> Option<([i64; 2], Option<f64>, usize)> {
    let (text, bytes) = (graph.text, graph.text.as_bytes());
    let past_separator = |at: usize| match (separator, *bytes.get(at)?) {
        (Separator::Spaces, b' ' | b'\t') => Some(at + 1),
        (Separator::Byte(wanted), found) if wanted == found => Some(at + 1),
        _ => None,
    };
    let (source, at) = integer(bytes, at)?;
    let (target, mut at) = integer(bytes, past_separator(at)?)?;
    let mut cell = "";
    if third != ThirdCell::Absent {
        let start = past_separator(at)?;
        at =
            start + bytes[start..].iter().position(|b| !matches!(b, b'0'..=b'9' | b'.' | b'e' | b'E' | b'-' | b'+'))?;
        cell = Some(&text[start..at]).filter(|cell| !cell.is_empty())?;
    }
    cells.clear();
    for _ in rest {
        let start = past_separator(at)?;
        let is_plain = |b: &u8| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'-' | b'+' | b'_' | b':' | b'/');
        at = start + bytes[start..].iter().position(|b| !is_plain(b))?;
        // Between spaces, there are no empty cells.
        cells.push(Some(&text[start..at]).filter(|cell| !cell.is_empty() || separator != Separator::Spaces)?);
    }
    let next = match bytes.get(at..)? {
        [b'\r', b'\n', ..] => at + 2,
        [b'\n' | b'\r', ..] => at + 1,
        _ => return None,
    };
    let weight = if third == ThirdCell::Absent { None } else { graph.weight(cell).ok()? };
    if let ThirdCell::Either(column) = third {
        graph.builder.edge_data.set(column, record as u32, cell, AttributeType::Untyped);
    }
    for (&column, cell) in rest.iter().zip(cells) {
        graph.builder.edge_data.set(column, record as u32, cell, AttributeType::Untyped);
    }
    Some(([source, target], weight, next))
}

/// The plain integer at `at`, and the byte after it. Its first eight digits are read at once, without a branch.
#[inline(always)]
fn integer(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?) ^ (EACH * u64::from(b'0'));
    // Adding 0x76 sets the top bit of a byte above 9.
    let digits = ((word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80)).trailing_zeros() as usize / 8;
    if digits == 0 || digits > 1 && word & 0xff == 0 {
        return None;
    }
    let ones = word << (64 - 8 * digits);
    let pairs = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let (mut value, mut end) = (((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff) as i64, at + digits);
    while let Some(digit) = bytes.get(end).filter(|byte| digits == 8 && byte.is_ascii_digit()) {
        (value, end) = (value.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?, end + 1);
    }
    Some((value, end))
}
