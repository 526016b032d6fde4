//! Lines and their words, for the formats that have one record a line.

use superstep_base::{Error, Result, abridged, counted, grouped};

/// The byte of `text` at which `part`, a slice of it, starts.
pub fn offset(text: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize)
}

/// The lines that hold anything, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// Every line, trimmed, whichever way it ends.
pub fn all_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).map(str::trim)
}

/// Parses a count in a header. An overflow gives `u64::MAX`, which every limit refuses.
pub fn count(word: Option<&str>, what: &str) -> Result<u64> {
    match word {
        Some(word) if word.bytes().all(|b| b.is_ascii_digit()) => Ok(word.parse().unwrap_or(u64::MAX)),
        Some(word) => Err(Error::input(format!("`{}` is not a number of {what}", abridged(word, 40)))),
        None => Err(Error::input(format!("the number of {what} is missing"))),
    }
}

/// From a vertex's name in `1..=vertices` to its number.
pub fn vertex(word: Option<&str>, vertices: u64) -> Result<u32> {
    let word = word.ok_or_else(|| Error::input("an edge needs a source and a target"))?;
    match word.parse::<u32>() {
        Ok(name @ 1..) if u64::from(name) <= vertices => Ok(name - 1),
        _ => Err(Error::input(format!(
            "`{}` is not a vertex: they are numbered from 1 to {}",
            abridged(word, 40),
            grouped(vertices)
        ))),
    }
}

/// Fails if the line has a further word.
pub fn end(word: Option<&str>) -> Result<()> {
    word.map_or(Ok(()), |word| Err(Error::input(format!("the line should end before `{}`", abridged(word, 40)))))
}

/// For a file whose records are not as many as its header says.
pub fn count_mismatch(promised: u64, found: u64, noun: &str) -> Error {
    let error = format!("the header promises {}, but the file has {}", counted(promised, noun), grouped(found));
    Error::input(error).hint((found < promised).then(|| "It may have been cut short.".to_owned()))
}
