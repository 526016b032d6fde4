//! Parses a column of weights, whose cells together show whether a comma marks decimals.

use std::ops::RangeInclusive;

use superstep_base::Result;
use superstep_graph::{ambiguous_weight, could_group_thousands, parse_weight};

/// The columns and attributes that hold weights. The first that a file has is taken.
pub const WEIGHT_NAMES: [&str; 5] = ["weight", "value", "length", "distance", "cost"];

/// From 1980 to 2038.
const UNIX_SECONDS: RangeInclusive<f64> = 315_532_800.0..=2_147_483_647.0;
const YEARS: RangeInclusive<f64> = 1900.0..=2100.0;

#[derive(Default)]
pub struct WeightParser {
    /// As in a file with semicolons between its cells.
    commas_are_decimal: bool,
    /// The decimal mark of earlier weights.
    mark: Option<char>,
    /// While each mark so far could also group thousands, the weight that looks most as if it does.
    unclear: Option<String>,
    /// The least and the greatest weight.
    range: Option<[f64; 2]>,
}

impl WeightParser {
    pub fn new(commas_are_decimal: bool) -> Self {
        Self { commas_are_decimal, ..Self::default() }
    }

    /// Forgets the weights so far.
    pub fn reset(&mut self) {
        *self = Self::new(self.commas_are_decimal);
    }

    /// `None` for an empty cell.
    pub fn parse(&mut self, cell: &str) -> Result<Option<f64>> {
        if cell.is_empty() {
            return Ok(None);
        }
        let number = parse_weight(cell)?;
        let mark = cell.bytes().find(|b| matches!(b, b'.' | b',')).map(char::from);
        if let Some(mark) = mark.filter(|&mark| Some(mark) != self.mark || self.unclear.is_some()) {
            let could_group = could_group_thousands(cell, mark);
            let decimal = self.mark.unwrap_or(if self.commas_are_decimal { mark } else { '.' });
            if mark != decimal && (could_group || self.mark.is_some()) {
                return Err(ambiguous_weight(cell, mark));
            }
            let is_example = self.commas_are_decimal && (self.mark.is_none() || cell.ends_with("00"));
            self.unclear = is_example.then(|| cell.to_owned()).or(self.unclear.take()).filter(|_| could_group);
            self.mark = Some(mark);
        }
        let [least, greatest] = self.range.unwrap_or([number; 2]);
        self.range = Some([least.min(number), greatest.max(number)]);
        Ok(Some(number))
    }

    /// At the end of the column, refuses a weight such as `1,000` if no other has shown what the comma means.
    pub fn check(&self) -> Result<()> {
        let round = self.unclear.as_ref().filter(|cell| cell.contains(',') && cell.ends_with("00"));
        round.map_or(Ok(()), |cell| Err(ambiguous_weight(cell, ',')))
    }

    pub fn doubt(&self) -> Option<String> {
        let (cell, mark) = (self.unclear.as_ref()?, if self.mark == Some(',') { "comma" } else { "point" });
        Some(format!(
            "in weights such as `{cell}`, the {mark} was read as a decimal {mark}, but it could mark thousands"
        ))
    }

    /// Whether all weights are Unix times, in seconds or in their thousandths, millionths or billionths.
    pub fn are_unix_times(&self) -> bool {
        let fit = |range: [f64; 2], unit: f64| range.iter().all(|time| UNIX_SECONDS.contains(&(time / unit)));
        self.range.is_some_and(|range| [1.0, 1e3, 1e6, 1e9].into_iter().any(|unit| fit(range, unit)))
    }

    pub fn could_be_years(&self) -> bool {
        self.mark.is_none() && self.range.is_some_and(|range| range.iter().all(|year| YEARS.contains(year)))
    }
}
