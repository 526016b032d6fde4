//! Parses a column of weights, whose cells together show which mark is the decimal one.

use std::ops::RangeInclusive;

use superstep_base::{Error, Remedy, Result, abridged, line_at};
use superstep_graph::DecimalMark::{self, Comma, Point};
use superstep_graph::{ambiguous_weight, not_a_weight};

use crate::Doubt;

/// The columns and attributes that hold weights. The first that a file has is taken.
pub const WEIGHT_NAMES: [&str; 5] = ["weight", "value", "length", "distance", "cost"];

/// From 1980 to 2038.
const UNIX_SECONDS: RangeInclusive<f64> = 315_532_800.0..=2_147_483_647.0;
const YEARS: RangeInclusive<f64> = 1900.0..=2100.0;

pub struct WeightParser {
    /// The user's, or what a first reading has shown.
    given: Option<DecimalMark>,
    /// As in a file with semicolons between its cells.
    commas_are_usual: bool,
    /// The decimal mark, once it is known.
    mark: Option<DecimalMark>,
    /// Until then, for each mark, a weight such as `1,250` that was read with it. A round one is preferred.
    unclear: [Option<String>; 2],
    /// Whether a point or a comma was taken to group thousands.
    has_groups: bool,
    /// The least and the greatest weight.
    range: Option<[f64; 2]>,
}

fn remedy(mark: DecimalMark) -> Remedy {
    Remedy::new("decimal", Some(mark.name()), &format!("take the {} as the decimal mark", mark.name()))
}

fn refusal(cell: &str, text: &str) -> Error {
    let line = text.find(cell).map(|at| line_at(text, at));
    let error = ambiguous_weight(cell).with(|fault| (fault.line, fault.hint) = (line, None));
    error.remedy(remedy(Point)).remedy(remedy(Comma))
}

fn other(mark: DecimalMark) -> DecimalMark {
    if mark == Point { Comma } else { Point }
}

impl WeightParser {
    pub fn new(given: Option<DecimalMark>, commas_are_usual: bool) -> Self {
        Self { given, commas_are_usual, mark: given, unclear: [None, None], has_groups: false, range: None }
    }

    /// Forgets the weights so far.
    pub fn reset(&mut self) {
        *self = Self::new(self.given, self.commas_are_usual);
    }

    /// `None` for an empty cell.
    #[inline]
    pub fn parse(&mut self, cell: &str) -> Result<Option<f64>> {
        if cell.is_empty() {
            return Ok(None);
        }
        let digit = |sum: i64, byte: u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
        let whole = (cell.len() <= 18).then(|| cell.bytes().try_fold(0, digit)).flatten();
        let plain = || cell.parse().ok().filter(|number: &f64| number.is_finite());
        let number =
            match whole.map(|whole| whole as f64).or_else(|| self.mark.filter(|&it| it == Point).and_then(|_| plain()))
            {
                Some(number) => number,
                None => self.parse_marked(cell)?,
            };
        let [least, greatest] = self.range.unwrap_or([number; 2]);
        self.range = Some([least.min(number), greatest.max(number)]);
        Ok(Some(number))
    }

    fn parse_marked(&mut self, cell: &str) -> Result<f64> {
        let (mark, number) = match (self.mark, DecimalMark::ALL.map(|mark| mark.parse(cell))) {
            (_, [None, None]) => return Err(not_a_weight(cell)),
            (_, [Some(a), Some(b)]) if a == b => return Ok(a),
            (Some(mark), readings) => {
                let (cell, name) = (abridged(cell, 40), mark.name());
                let others = if self.given.is_some() { "the file" } else { "the weights above it" };
                let clash = || Error::input(format!("the weight `{cell}` does not fit the decimal {name} of {others}"));
                (mark, readings[mark as usize].ok_or_else(clash)?)
            }
            (None, [Some(a), Some(b)]) => {
                let (mark, number) = if cell.contains('.') { (Point, a) } else { (Comma, b) };
                let example = &mut self.unclear[mark as usize];
                if example.as_ref().is_none_or(|example| cell.ends_with("00") && !example.ends_with("00")) {
                    *example = Some(cell.to_owned());
                }
                return Ok(number);
            }
            (None, [Some(number), None]) => (Point, number),
            (None, [None, Some(number)]) => (Comma, number),
        };
        self.mark = Some(mark);
        self.has_groups |= cell.contains(if mark == Point { ',' } else { '.' });
        Ok(number)
    }

    /// The mark with which the file must be read again, if a later weight has shown that earlier ones were misread.
    pub fn correction(&self) -> Option<DecimalMark> {
        self.mark.filter(|&mark| self.unclear[other(mark) as usize].is_some())
    }

    /// The mark that the other numbers of the file are likely to have.
    pub fn likely_mark(&self) -> Option<DecimalMark> {
        self.mark.or(self.commas_are_usual.then_some(Comma))
    }

    /// At the end of `text`, refuses a weight such as `1,000` if no other has shown what the comma means.
    pub fn check(&self, text: &str) -> Result<()> {
        let is_refused = |cell: &&String| !self.commas_are_usual || cell.ends_with("00") || self.unclear[0].is_some();
        let refused = self.unclear[1].as_ref().filter(|_| self.mark.is_none()).filter(is_refused);
        refused.map_or(Ok(()), |cell| Err(refusal(cell, text)))
    }

    /// As [`Self::check`], for numbers that are not read again after a [`Self::correction`].
    pub fn check_first_reading(&self, text: &str) -> Result<()> {
        let misread = self.correction().and_then(|mark| self.unclear[other(mark) as usize].as_ref());
        misread.map_or_else(|| self.check(text), |cell| Err(refusal(cell, text)))
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let mut marks = DecimalMark::ALL.into_iter().filter(|_| self.mark.is_none() && self.commas_are_usual);
        let (mark, cell) = marks.find_map(|mark| Some((mark, self.unclear[mark as usize].as_ref()?)))?;
        let name = mark.name();
        let text = format!(
            "in weights such as `{cell}`, the {name} was read as a decimal {name}, but it could mark thousands"
        );
        Some(Doubt::new(text, [mark, other(mark)].map(remedy)))
    }

    pub fn note(&self) -> Option<String> {
        self.mark.filter(|_| self.has_groups).map(|mark| format!("{}s between thousands", other(mark).name()))
    }

    pub fn are_unix_times(&self) -> bool {
        self.range.is_some_and(are_unix_times)
    }

    pub fn could_be_years(&self) -> bool {
        self.mark == self.given && self.range.is_some_and(|range| range.iter().all(|year| YEARS.contains(year)))
    }
}

/// Whether the ends of `range` are Unix times, in seconds or in their thousandths, millionths or billionths.
pub fn are_unix_times(range: [f64; 2]) -> bool {
    [1.0, 1e3, 1e6, 1e9].into_iter().any(|unit| range.iter().all(|time| UNIX_SECONDS.contains(&(time / unit))))
}
