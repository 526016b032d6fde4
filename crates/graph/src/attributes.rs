//! What a file says of its vertices, or of its edges, by column.
//!
//! A load only appends each cell's text to its column. A column is sorted and typed when it is first read.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use superstep_base::Value;

use crate::{DecimalMark, Limit, from_exact_json, json_value, to_exact_json};

/// An attribute's type, as the file declares it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AttributeType {
    /// A number if all such cells of its column are numbers, and otherwise text.
    Untyped,
    Text,
    Boolean,
    Float,
    /// An integer or a float, as it is written.
    Number,
    Json,
    /// As [`to_exact_json`] writes it.
    ExactJson,
}

/// The attributes of all vertices, or of all edges. A row is one vertex or one edge record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attributes {
    columns: Vec<AttributeColumn>,
    by_name: HashMap<Arc<str>, usize>,
    /// The number under which each row was set. Empty if that is the row itself.
    numbers: Vec<u32>,
    /// The mark that is tried first for a number that has no plain reading.
    decimal: Option<DecimalMark>,
    is_past_limit: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct AttributeColumn {
    name: Arc<str>,
    /// All cells, in the order in which they were set, with the byte at which each ends.
    text: String,
    ends: Vec<usize>,
    /// Each cell's row. Empty while the cells are those of rows 0, 1, 2 and so on.
    rows: Vec<u32>,
    /// The first cell of each run of one type.
    types: Vec<(usize, AttributeType)>,
    #[serde(skip)]
    index: OnceLock<ColumnIndex>,
}

#[derive(Clone, Debug)]
struct ColumnIndex {
    /// The last cell of each row, by row. Empty if `rows` is.
    cells: Vec<usize>,
    /// The mark with which every untyped cell is a number.
    mark: Option<DecimalMark>,
}

impl Attributes {
    /// A row's dict is found by asking each column, so their number is limited.
    pub const COLUMNS: Limit = Limit::new(5_000, "attributes");

    /// The index of the column with this name, which is added if it is new. `None` past the limit.
    pub fn column(&mut self, name: &str) -> Option<usize> {
        if let Some(&known) = self.by_name.get(name) {
            return Some(known);
        }
        self.is_past_limit |= Self::COLUMNS.check(self.columns.len() as u64 + 1).is_err();
        (!self.is_past_limit).then(|| {
            let (name, text, index) = (Arc::<str>::from(name), String::new(), OnceLock::new());
            self.by_name.insert(name.clone(), self.columns.len());
            self.columns.push(AttributeColumn { name, text, ends: vec![], rows: vec![], types: vec![], index });
            self.columns.len() - 1
        })
    }

    /// Of two cells for one row, the later counts. An empty one gives the row no such attribute.
    #[inline]
    pub fn set(&mut self, column: usize, row: u32, text: &str, kind: AttributeType) {
        let column = &mut self.columns[column];
        let cell = column.ends.len();
        if !column.rows.is_empty() || row as usize != cell {
            column.rows.extend(column.rows.len() as u32..cell as u32);
            column.rows.push(row);
        }
        if column.types.last().is_none_or(|&(_, last)| last != kind) {
            column.types.push((cell, kind));
        }
        column.text.push_str(text);
        column.ends.push(column.text.len());
    }

    /// Sets a row from the pairs that [`Self::pairs`] gives.
    pub fn set_pairs(&mut self, row: u32, pairs: &[(String, Value)]) {
        for (name, value) in pairs {
            let Some(column) = self.column(name) else { break };
            match value {
                Value::Text(text) => self.set(column, row, text, AttributeType::Text),
                _ => {
                    let json = serde_json::to_string(&value.json()).unwrap_or_default();
                    self.set(column, row, &json, AttributeType::Json);
                }
            }
        }
    }

    /// Sets a cell to a value that comes from no file, and is to be read back as it is.
    pub fn set_value(&mut self, name: &str, row: u32, value: &Value) {
        let Some(column) = self.column(name).filter(|_| *value != Value::None) else { return };
        match value {
            Value::Text(text) => self.set(column, row, text, AttributeType::Text),
            Value::Int(int) => self.set(column, row, &int.to_string(), AttributeType::Number),
            Value::Float(float) => self.set(column, row, &format!("{float:?}"), AttributeType::Float),
            _ => self.set(column, row, &to_exact_json(value).to_string(), AttributeType::ExactJson),
        }
    }

    /// Empties a column, as when it turns out to hold the weights.
    pub fn clear(&mut self, column: usize) {
        let column = &mut self.columns[column];
        (column.text, column.ends, column.rows, column.types) = Default::default();
    }

    pub fn set_decimal(&mut self, mark: Option<DecimalMark>) {
        self.decimal = mark;
    }

    /// Whether some were left out, for being past [`Self::COLUMNS`].
    pub fn is_past_limit(&self) -> bool {
        self.is_past_limit
    }

    /// Makes row `i` of what was row `rows[i]`, and drops the columns that hold nothing. No cell is set after this.
    pub(crate) fn finished(mut self, rows: Option<&[u32]>) -> Self {
        self.columns.retain(|column| !column.text.is_empty());
        self.by_name = self.columns.iter().map(|column| column.name.clone()).zip(0..).collect();
        self.numbers = rows.filter(|_| !self.columns.is_empty()).unwrap_or_default().to_vec();
        self
    }

    /// In the order in which the file first has them.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| &*column.name)
    }

    pub fn name(&self, column: usize) -> &str {
        &self.columns[column].name
    }

    /// `column` is a place among [`Self::names`].
    pub fn get(&self, column: usize, row: usize) -> Option<Value> {
        let number = if self.numbers.is_empty() { u32::try_from(row).ok()? } else { *self.numbers.get(row)? };
        self.columns.get(column)?.get(number, self.decimal)
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (&Arc<str>, Value)> {
        self.columns.iter().enumerate().filter_map(move |(i, column)| Some((&column.name, self.get(i, row)?)))
    }

    pub fn pairs(&self, row: usize) -> Vec<(String, Value)> {
        self.row(row).map(|(name, value)| (name.to_string(), value)).collect()
    }

    pub(crate) fn dict(&self, row: usize) -> Value {
        Value::Dict(self.row(row).map(|(name, value)| (Value::Text(name.clone()), value)).collect())
    }
}

impl AttributeColumn {
    fn cell(&self, cell: usize) -> (&str, AttributeType) {
        let start = cell.checked_sub(1).map_or(0, |before| self.ends[before]);
        let run = self.types.partition_point(|&(first, _)| first <= cell) - 1;
        (&self.text[start..self.ends[cell]], self.types[run].1)
    }

    fn make_index(&self, decimal: Option<DecimalMark>) -> ColumnIndex {
        let mut cells: Vec<usize> = (0..self.rows.len()).rev().collect();
        cells.sort_by_key(|&cell| self.rows[cell]);
        cells.dedup_by_key(|cell| self.rows[*cell]);
        let untyped = || {
            let in_order = 0..if cells.is_empty() { self.ends.len() } else { 0 };
            let all = in_order.chain(cells.iter().copied()).map(|cell| self.cell(cell));
            all.filter(|(_, kind)| *kind == AttributeType::Untyped).map(|(text, _)| text.trim())
        };
        let fits = |mark: &DecimalMark| untyped().all(|text| text.is_empty() || number(text, *mark).is_some());
        let mark = decimal.into_iter().chain(DecimalMark::ALL).find(fits);
        ColumnIndex { cells, mark }
    }

    fn get(&self, row: u32, decimal: Option<DecimalMark>) -> Option<Value> {
        let ColumnIndex { cells, mark } = self.index.get_or_init(|| self.make_index(decimal));
        let cell = match self.rows.is_empty() {
            true => Some(row as usize).filter(|&cell| cell < self.ends.len())?,
            false => cells[cells.binary_search_by_key(&row, |&cell| self.rows[cell]).ok()?],
        };
        let (whole, kind) = self.cell(cell);
        let text = Some(whole.trim()).filter(|text| !text.is_empty())?;
        let value = match kind {
            AttributeType::Untyped => mark.and_then(|mark| number(text, mark)),
            AttributeType::Text => Some(whole.into()),
            AttributeType::Boolean => match &*text.to_lowercase() {
                "true" | "1" => Some(Value::Bool(true)),
                "false" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            AttributeType::Float => text.parse().ok().map(Value::Float),
            AttributeType::Number => number(text, DecimalMark::Point),
            AttributeType::Json => json_value(text),
            AttributeType::ExactJson => serde_json::from_str(text).ok().as_ref().and_then(from_exact_json),
        };
        let is_blank = |value: &Value| matches!(value, Value::Text(text) if text.trim().is_empty());
        Some(value.unwrap_or_else(|| text.into())).filter(|value| *value != Value::None && !is_blank(value))
    }
}

/// A whole number stays an integer. A code such as `007` is no number, since it would lose its zeros.
pub(crate) fn number(text: &str, mark: DecimalMark) -> Option<Value> {
    let text = mark.plain(text)?;
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    if !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()) {
        return Some(text.parse().map_or_else(|_| Value::BigInt(text.trim_start_matches('+').into()), Value::Int));
    }
    let is_word = ["inf", "Inf", "Infinity", "nan", "NaN"].contains(&digits);
    text.parse().ok().filter(|float: &f64| float.is_finite() || is_word).map(Value::Float)
}
