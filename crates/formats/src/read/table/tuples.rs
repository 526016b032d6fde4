//! Names such as `(0, 1)`, which NetworkX writes without quotes whatever the separator.

use std::borrow::Cow;

/// The search for a closing bracket stops after this many bytes.
const LONGEST: usize = 1000;

/// The length of the tuple that `text` starts with.
pub fn length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    text.starts_with('(').then(|| text.bytes().take(LONGEST).position(closes)).flatten().map(|last| last + 1)
}

/// `line` with a plain word for each name that is a tuple, so that its separator shows.
pub fn masked(line: &str) -> Cow<'_, str> {
    // A line that is one tuple is an edge in brackets.
    if !line.contains('(') || length(line) == Some(line.len()) {
        return line.into();
    }
    let (mut masked, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['(', '{', '"'])
        && (at == 0 || rest[..at].ends_with([' ', '\t', ',', ';', '|']))
        && let Some(length) = length(&rest[at..])
    {
        masked.extend([&rest[..at], "t"]);
        rest = &rest[at + length..];
    }
    (masked + rest).into()
}

/// Puts together the cells into which commas have cut tuples. `None` if there are no such cells.
pub fn rejoined(record: &csv::StringRecord) -> Option<csv::StringRecord> {
    let depth = |cell: &str| cell.matches('(').count() as isize - cell.matches(')').count() as isize;
    let opens = |cell: &str| cell.trim_start().starts_with('(') && depth(cell) > 0;
    record.iter().take(2).any(opens).then_some(())?;
    let (mut cells, mut open) = (Vec::<String>::new(), 0);
    for cell in record {
        match cells.last_mut().filter(|_| open > 0) {
            Some(last) => last.extend([",", cell]),
            None => cells.push(cell.to_owned()),
        }
        open = if open > 0 || opens(cell) { open + depth(cell) } else { 0 };
    }
    (open <= 0).then(|| cells.into())
}
