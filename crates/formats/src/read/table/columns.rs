//! Finds which column of a table holds what.

use superstep_base::{Error, Result, abridged, choices};

use super::header::{self, named_ends, word};
use super::preamble::Preamble;
use super::rows::{SAMPLE_ROWS, SampleRow, looks_numeric};
use super::times::{heads_times, is_date};
use crate::cells::unguarded;
use crate::read::attributes::{MOST_COLUMNS, SAMPLE_CELLS};
use crate::read::weights::WEIGHT_NAMES;
use crate::{Column, Columns, GraphFormat, ReadOptions};

/// Where the parts of an edge stand in a row.
#[derive(Debug, Default)]
pub struct ColumnLayout {
    /// Source and target.
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Whether the weight was taken only for being the third column.
    pub weight_is_guessed: bool,
    /// Whether the third column holds NetworkX's dicts of attributes.
    pub dicts: bool,
    /// The key in those dicts that the user chose for weights.
    pub weight_attribute: Option<String>,
    /// Gephi's `Type`.
    pub direction: Option<usize>,
    /// For each end, the columns such as `source_value` that describe its vertex, with the attribute's name.
    pub vertex_columns: [Vec<(String, usize)>; 2],
    pub width: usize,
    /// Empty without a header.
    pub header: Vec<String>,
    /// The place in the sample at which the edges start.
    pub first_row: usize,
}

impl ColumnLayout {
    pub fn find(sample: &[SampleRow], preamble: &Preamble, options: &ReadOptions) -> Result<Self> {
        let (header, first_row) = header::find(sample, &preamble.last_comment, options.header);
        let rows = &sample[first_row..];
        if header.is_empty() && options.source.is_none() && options.target.is_none() {
            refuse_other_layouts(rows)?;
        }
        let first = rows.first().map_or(&[][..], |(_, row)| row);
        let width = if header.is_empty() { first.len() } else { header.len() };
        let mut layout = Self { ends: [0, 1], width, header, first_row, ..Self::default() };
        let chosen = |choice: &Option<String>| choice.as_deref().map(|name| layout.chosen(name)).transpose();
        let has_dicts = width == 3 && first.get(2).is_some_and(|cell| cell.starts_with('{'));
        // With dicts, a name that is no column's is an attribute's.
        let weight = chosen(&options.weight).or_else(|error| if has_dicts { Ok(None) } else { Err(error) })?;
        let (source, target) = (chosen(&options.source)?, chosen(&options.target)?);
        let found = named_ends(&layout.header).or_else(|| layout.unnamed_ends(rows, weight)).unwrap_or([0, 1]);
        // A user who takes one end's column for the other means them swapped.
        let usual = |end: usize, other: Option<usize>| found[if other == Some(found[end]) { 1 - end } else { end }];
        layout.ends = [source.unwrap_or(usual(0, target)), target.unwrap_or(usual(1, source))];
        if layout.ends[0] == layout.ends[1] {
            return Err(Error::input(format!(
                "{} cannot hold both ends of the edges",
                layout.describe(layout.ends[0])
            )));
        }
        layout.dicts = has_dicts && !layout.ends.contains(&2) && weight.is_none_or(|column| column == 2);
        layout.weight_attribute = options.weight.clone().filter(|_| layout.dicts && weight.is_none());
        let is_free = |column: &usize| !layout.ends.contains(column);
        let named = WEIGHT_NAMES.iter().filter_map(|name| layout.called(name)).find(is_free);
        let third = match preamble.konect {
            true => width == 3 || width > 3 && preamble.third_is_weight,
            false => width == 3 && first.get(2).is_some_and(|cell| looks_numeric(cell)) && !layout.holds_times(2, rows),
        };
        let third = Some(2).filter(|column| third && is_free(column));
        layout.weight_is_guessed = weight.or(named).is_none() && !preamble.konect;
        layout.weight =
            weight.or(named).or(third).filter(|_| !options.unweighted && !layout.dicts && !preamble.dynamic);
        if preamble.dynamic && weight.is_some() {
            return Err(Error::input("a dynamic network has no weights: its rows add and remove edges"));
        }
        let holds_direction = |column: &usize| {
            rows.iter().any(|(_, row)| row.get(*column).is_some_and(|cell| word(cell).ends_with("directed")))
        };
        layout.direction = ["direction", "type"].iter().filter_map(|name| layout.called(name)).find(holds_direction);
        layout.vertex_columns = layout.ends.map(|end| {
            let column = |name| layout.called(&format!("{}_{name}", layout.header.get(end)?));
            // In a saved graph, the attributes of each end follow its value.
            let own = |column: usize| layout.header[column].strip_prefix(&layout.header[end])?.strip_prefix('_');
            let first = column("value").filter(|&first| own(first) == Some("value")).unwrap_or(width);
            let mut found: Vec<_> = (first..width).filter_map(|i| Some((unguarded(own(i)?), i))).collect();
            for name in ["value", "label", "x", "y"] {
                let new = column(name).filter(|column| found.iter().all(|(_, other)| other != column));
                found.extend(new.map(|column| (name.to_owned(), column)));
            }
            found
        });
        Ok(layout)
    }

    /// Whether the column's heading or its first cell shows that it holds points in time.
    pub fn holds_times(&self, column: usize, rows: &[SampleRow]) -> bool {
        let first = rows.first().and_then(|(_, row)| row.get(column));
        self.heading(column).is_some_and(heads_times) || first.is_some_and(|cell| is_date(cell))
    }

    /// Whether the column is an end, or the weight, or has any other use.
    pub fn is_used(&self, column: usize) -> bool {
        self.ends.contains(&column) || self.weight == Some(column) || self.dicts && column == 2
    }

    /// The other columns, which are the edges' attributes.
    pub fn data_columns(&self) -> impl Iterator<Item = usize> {
        let mut is_data: Vec<bool> = (0..self.width).map(|column| !self.is_used(column)).collect();
        let described = self.vertex_columns.iter().flatten().map(|(_, column)| *column);
        // pandas and R write the numbers of the rows under no heading.
        let row_numbers = self.header.first().filter(|heading| heading.is_empty()).map(|_| 0);
        described.chain(self.direction).chain(row_numbers).for_each(|column| is_data[column] = false);
        (0..self.width).filter(move |&column| is_data[column])
    }

    fn called(&self, name: &str) -> Option<usize> {
        let alike = || self.header.iter().position(|cell| word(cell) == word(name) && !word(name).is_empty());
        self.header.iter().position(|cell| cell == name).or_else(alike)
    }

    fn chosen(&self, name: &str) -> Result<usize> {
        let numbered = name.trim().parse().ok().filter(|n| (1..=self.width).contains(n)).map(|n: usize| n - 1);
        numbered.or_else(|| self.called(name)).ok_or_else(|| {
            let numbers = || format!("The file has no header, so give the column's number, from 1 to {}.", self.width);
            Error::input(format!("there is no column called `{name}`"))
                .hint(choices(name, &self.header).unwrap_or_else(numbers))
        })
    }

    /// The first two columns that hold neither weights, times nor row numbers, which pandas and R write under no name.
    fn unnamed_ends(&self, rows: &[SampleRow], weight: Option<usize>) -> Option<[usize; 2]> {
        let all = |column: usize, test: fn(&str) -> bool| {
            rows.iter().all(|(_, row)| row.get(column).is_some_and(|cell| test(cell)))
        };
        let texts = (0..self.width).filter(|&column| all(column, |cell| !looks_numeric(cell))).count();
        let may_be_end = |&column: &usize| {
            let heading = word(&self.header[column]);
            let is_number = ["id", "index", "row", "no", "edge", "edgeid"].contains(&&*heading)
                || WEIGHT_NAMES.contains(&&*heading)
                || heads_times(&self.header[column]);
            !heading.is_empty()
                && heading != "weight"
                && Some(column) != weight
                && !(is_number && texts >= 2 && all(column, looks_numeric))
        };
        let mut columns = (0..self.header.len()).filter(may_be_end);
        Some([columns.next()?, columns.next()?])
    }

    pub fn heading(&self, column: usize) -> Option<&str> {
        self.header.get(column).map(|name| name.trim_start_matches('#')).filter(|name| !name.is_empty())
    }

    /// `column “km”`, or `column 3`.
    pub fn describe(&self, column: usize) -> String {
        self.heading(column).map_or_else(|| format!("column {}", column + 1), |name| format!("column “{name}”"))
    }

    pub fn summary(&self, sample: &[SampleRow]) -> Columns {
        let column = |i: usize| {
            let cells =
                sample[self.first_row..].iter().take(SAMPLE_CELLS).map(|(_, row)| row.get(i).map_or("", |cell| cell));
            Column {
                title: self.heading(i).map_or_else(|| self.describe(i), |name| abridged(name, 60)),
                key: (i + 1).to_string(),
                samples: cells.map(|cell| abridged(cell, 40)).collect(),
            }
        };
        let found: Vec<Column> = (0..(self.width - usize::from(self.dicts)).min(MOST_COLUMNS)).map(column).collect();
        let [source, target, weight] =
            [Some(self.ends[0]), Some(self.ends[1]), self.weight].map(|taken| taken.filter(|&i| i < found.len()));
        Columns { found, header: !self.header.is_empty(), source, target, weight }
    }
}

/// Refuses layouts that would be misread as one edge a row.
fn refuse_other_layouts(rows: &[SampleRow]) -> Result<()> {
    let Some((_, first)) = rows.first() else { return Ok(()) };
    let is_bit = |cell: &String| ["0", "1", "0.0", "1.0"].contains(&cell.as_str());
    let layout = match &first[..] {
        [_, arrow, _, ..] if ["->", "-->", "--", "-", "<-", "<->", "=>", "→"].contains(&arrow.as_str()) => {
            format!("the rows have `{arrow}` between the names")
        }
        [row] if row.starts_with('(') && row.ends_with(')') => "the rows are in brackets".into(),
        [open, .., close] if open.starts_with('(') && !open.contains(')') && close.ends_with(')') => {
            "the rows are in brackets".into()
        }
        [_, _, _, _, ..]
            if first.len().min(SAMPLE_ROWS) == rows.len() && rows.iter().all(|(_, row)| row.iter().all(is_bit)) =>
        {
            let error = Error::input("this looks like an adjacency matrix without labels");
            return Err(error.remedy(GraphFormat::AdjacencyMatrix.remedy()));
        }
        _ => return Ok(()),
    };
    Err(Error::input(layout).hint("Write one edge a line: source, target and perhaps a weight.".to_owned()))
}
