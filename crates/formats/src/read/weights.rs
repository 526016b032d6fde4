//! Reads weights with a decimal point or a decimal comma, and refuses or warns where the mark could group thousands.

use superstep_base::{Error, Result, abridged};

#[derive(Default)]
pub struct WeightParser {
    /// As in a file with semicolons between its cells.
    commas_are_decimal: bool,
    /// The decimal mark of earlier weights.
    mark: Option<char>,
    /// The first weight with a mark, while each mark so far could also part thousands.
    unclear: Option<String>,
}

impl WeightParser {
    pub fn new(commas_are_decimal: bool) -> Self {
        Self { commas_are_decimal, ..Self::default() }
    }

    /// `None` for an empty cell.
    pub fn parse(&mut self, cell: &str) -> Result<Option<f64>> {
        if cell.is_empty() {
            return Ok(None);
        }
        let mark = cell.bytes().find(|b| matches!(b, b'.' | b',')).map(char::from);
        let number = cell.parse::<f64>().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
        let Some(number) = number.ok().filter(|number| number.is_finite()) else {
            return Err(Error::input(format!("the weight `{}` is not a number", abridged(cell, 40))));
        };
        if let Some(mark) = mark.filter(|&mark| Some(mark) != self.mark || self.unclear.is_some()) {
            let could_group = cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(a, b)| {
                b.len() == 3
                    && b.bytes().all(|b| b.is_ascii_digit())
                    && (1..=3).contains(&a.len())
                    && !a.starts_with('0')
            });
            let decimal = self.mark.unwrap_or(if self.commas_are_decimal { mark } else { '.' });
            if mark != decimal && (could_group || self.mark.is_some()) {
                return Err(Error::input(format!("in the weight `{cell}`, `{mark}` could mark decimals or thousands"))
                    .hint("Write all weights with a decimal point and without thousands marks.".to_owned()));
            }
            let first = (self.mark.is_none() && self.commas_are_decimal && mark == '.').then(|| cell.to_owned());
            self.unclear = self.unclear.take().or(first).filter(|_| could_group);
            self.mark = Some(mark);
        }
        Ok(Some(number))
    }

    pub fn doubt(&self) -> Option<String> {
        let cell = self.unclear.as_ref()?;
        Some(format!("in weights such as `{cell}`, the point was read as a decimal point, but it could mark thousands"))
    }
}
