//! Numbers as people type them: with a decimal point or a decimal comma, and perhaps with grouped digits.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, abridged};

/// What parts a number's decimals from its units. The other mark then groups thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// These group digits whatever the decimal mark.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl DecimalMark {
    pub const ALL: [Self; 2] = [Self::Point, Self::Comma];

    /// As `--decimal` takes it.
    pub fn name(self) -> &'static str {
        ["point", "comma"][self as usize]
    }

    /// `text` with a decimal point and without groups. `None` if its marks do not fit this one.
    pub(crate) fn plain(self, text: &str) -> Option<Cow<'_, str>> {
        let (decimal, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let is_grouping = |c: char| c == other || GAPS.contains(&c);
        if !text.contains(|c| c == ',' || c == '−' || is_grouping(c)) {
            return Some(text.into());
        }
        let digits = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let (whole, fraction) = digits.split_at(digits.find(decimal).unwrap_or(digits.len()));
        if let Some(mark) = whole.chars().find(|&c| is_grouping(c)) {
            let groups: Vec<&str> = whole.split(mark).collect();
            let [first, middle @ .., last] = &groups[..] else { return None };
            // In India, the groups before the last have two digits.
            let all_have = |size: usize| middle.iter().all(|group| group.len() == size);
            let fits = (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3;
            let are_digits = groups.iter().all(|group| group.bytes().all(|b| b.is_ascii_digit()));
            (fits && are_digits && (all_have(3) || mark == ',' && all_have(2))).then_some(())?;
        }
        let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
        (!fraction.contains(is_grouping) && !digits.starts_with(['-', '+']))
            .then(|| [sign, &whole.replace(is_grouping, ""), &fraction.replace(',', ".")].concat().into())
    }

    /// The finite number that `text` is with this mark.
    #[doc(hidden)]
    pub fn parse(self, text: &str) -> Option<f64> {
        self.plain(text)?.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl std::str::FromStr for DecimalMark {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_lowercase() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Error::input(format!("the decimal mark is `point` or `comma`, not `{}`", abridged(name, 40)))),
        }
    }
}

pub fn not_a_weight(text: &str) -> Error {
    Error::input(format!("the weight `{}` is not a number", abridged(text, 40)))
}

/// Whether `text` is one number with a decimal point and another with a decimal comma, as `1,000` is.
pub fn has_two_readings(text: &str) -> bool {
    matches!(DecimalMark::ALL.map(|mark| mark.parse(text)), [Some(a), Some(b)] if a != b)
}

/// The error for a weight that has two readings.
pub fn ambiguous_weight(text: &str) -> Error {
    let mark = if text.contains(',') { ',' } else { '.' };
    Error::input(format!("in the weight `{}`, `{mark}` could mark decimals or thousands", abridged(text, 40)))
        .hint("Write numbers with a decimal point and without thousands marks.".to_owned())
}

/// Parses a single weight, which has no others to show what its comma means. Blank text is no weight.
pub(crate) fn typed_weight(text: &str) -> Result<Option<f64>> {
    match text.trim() {
        "" => Ok(None),
        text if text.contains(',') && has_two_readings(text) => Err(ambiguous_weight(text)),
        text => DecimalMark::ALL.iter().find_map(|mark| mark.parse(text)).map(Some).ok_or_else(|| not_a_weight(text)),
    }
}

#[test]
fn groups_must_be_whole() {
    for (text, readings) in [
        ("1,250.5", [Some(1250.5), None]),
        ("−1.250,5", [None, Some(-1250.5)]),
        ("1\u{202f}250,5", [None, Some(1250.5)]),
        ("1'250'000", [Some(1_250_000.0); 2]),
        ("12,34,567", [Some(1_234_567.0), None]),
        ("1,250", [Some(1250.0), Some(1.25)]),
        ("0,250", [None, Some(0.25)]),
        ("1,5e3", [None, Some(1500.0)]),
        ("1234.567", [Some(1234.567), None]),
    ] {
        assert_eq!(DecimalMark::ALL.map(|mark| mark.parse(text)), readings, "{text}");
    }
    for text in ["1,25.5", "1.2.3", "1 2", "1,250 000", "1,2,3", "05.01.2019", "1,e10.5", "+-1,5", "1.5,000", "inf"] {
        assert_eq!(DecimalMark::ALL.map(|mark| mark.parse(text)), [None; 2], "{text}");
    }
}
