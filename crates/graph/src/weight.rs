//! Weights as people type them.

use superstep_base::{Error, Result, abridged};

/// Parses a finite number that has a decimal point or a decimal comma. The caller decides if a comma can be one.
#[inline]
pub fn parse_weight(text: &str) -> Result<f64> {
    let number = text.parse::<f64>().or_else(|_| text.replace(',', ".").replace('−', "-").parse());
    let not_a_number = || Error::input(format!("the weight `{}` is not a number", abridged(text, 40)));
    number.ok().filter(|number| number.is_finite()).ok_or_else(not_a_number)
}

/// Whether `mark` could group thousands in `text`, as in `1,000` but not in `0,125` or `1,5`.
pub fn could_group_thousands(text: &str, mark: char) -> bool {
    text.trim_start_matches(['-', '−', '+']).split_once(mark).is_some_and(|(before, after)| {
        let is_group = after.len() == 3 && after.bytes().all(|b| b.is_ascii_digit());
        is_group && (1..=3).contains(&before.len()) && !before.starts_with('0')
    })
}

/// The error for a weight whose `mark` has two readings.
pub fn ambiguous_weight(text: &str, mark: char) -> Error {
    Error::input(format!("in the weight `{}`, `{mark}` could mark decimals or thousands", abridged(text, 40)))
        .hint("Write numbers with a decimal point and without thousands marks.".to_owned())
}

/// Parses a single weight, which has no others to show what its comma means. Blank text is no weight.
pub(crate) fn typed_weight(text: &str) -> Result<Option<f64>> {
    match text.trim() {
        "" => Ok(None),
        text if could_group_thousands(text, ',') => Err(ambiguous_weight(text, ',')),
        text => parse_weight(text).map(Some),
    }
}
