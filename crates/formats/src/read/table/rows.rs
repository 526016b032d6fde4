//! Cuts text into rows and cells, at white space or at a CSV separator.

use std::ops::ControlFlow;

use superstep_base::{Error, Result};
use superstep_graph::DecimalMark;

use super::comments::{CommentRules, LineKind, joins_hashtags};
use super::header::is_certain;
use super::tuples;
use crate::GraphFormat;
use crate::read::collector::located;
use crate::read::detect::by_name;
use crate::read::lines::{lines, offset};

/// How many rows are looked at to tell a file's dialect.
pub const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Spaces,
    Byte(u8),
}

/// A row's cells, and the byte at which it starts.
pub type SampleRow = (usize, Vec<String>);

const SEPARATORS: [u8; 4] = *b"\t;,|";

/// Splits a text into rows and cells.
#[derive(Clone, Copy)]
pub struct RowSplitter<'a> {
    pub text: &'a str,
    pub separator: Separator,
    comments: CommentRules,
    /// Whether any name could be a tuple.
    has_tuples: bool,
}

pub fn looks_numeric(cell: &str) -> bool {
    let grouped = cell.bytes().all(|b| b.is_ascii_digit() || b"+-.,eE".contains(&b));
    let starts = cell.trim_start_matches(['+', '-', '−', '.', ',']).starts_with(|c: char| c.is_ascii_digit());
    starts && (grouped || DecimalMark::ALL.iter().any(|mark| mark.parse(cell).is_some()))
}

impl Separator {
    /// The separator that splits most of the first rows.
    pub fn detect(text: &str, file_name: &str) -> Self {
        let uncommented = |line: &&str| !line.starts_with(['#', '%']);
        let mut sample: Vec<&str> = lines(text).filter(uncommented).take(SAMPLE_ROWS).collect();
        if sample.is_empty() {
            sample.extend(lines(text).filter(|line| joins_hashtags(line)).take(SAMPLE_ROWS));
        }
        let tabular = matches!(by_name(file_name), Some(GraphFormat::Csv | GraphFormat::Tsv));
        if let Some(separator) = sample.first().and_then(|line| Self::declared(line)) {
            return separator;
        }
        // Every row may start with a hashtag.
        let sample = if sample.is_empty() && tabular { lines(text).take(SAMPLE_ROWS).collect() } else { sample };
        // Where names are tuples, a line that is one tuple is a vertex, and its commas part nothing.
        let has_tuples = sample.iter().any(|line| tuples::masked(line) != *line);
        let telling = sample.into_iter().filter(|line| !has_tuples || tuples::length(line) != Some(line.len()));
        let masked: Vec<_> = telling.map(tuples::masked).collect();
        let sample: Vec<&str> = masked.iter().map(|line| &**line).collect();
        // `1 2 0,5` and `a b {'weight': 1, 'year': 2}` hold commas, and `1<tab>2 3` a tab, but spaces part their cells.
        let spaced = |line: &&str| match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ref cells if cells.iter().take(2).any(|name| name.contains([',', ';', '|'])) => false,
            [_, _, third, ..] if third.starts_with('{') => true,
            ref cells => {
                cells.iter().all(|cell| looks_numeric(cell)) || cells.len() <= 3 && !line.contains('\t') && !tabular
            }
        };
        let splits = |byte: u8| {
            let split = |line: &&&str| {
                let before_dict =
                    line.split_once('{').filter(|_| line.ends_with('}')).map_or(**line, |(start, _)| start);
                let cells = if before_dict.is_empty() { line } else { before_dict };
                cells.split('"').step_by(2).any(|unquoted| unquoted.contains(byte as char))
            };
            sample.iter().filter(split).count()
        };
        let separators = SEPARATORS.map(|byte| (byte, splits(byte)));
        let most = separators.iter().map(|(_, rows)| *rows).max().unwrap_or(0);
        let doubtful = |line: &&str| {
            line.contains([',', ';', '|']) && !line.split_ascii_whitespace().last().is_some_and(looks_numeric)
        };
        let all_spaced = sample.iter().all(|line| spaced(line) && (line.contains('{') || !doubtful(line)));
        // A title may stand above the rows, so a separator need not be in all of them.
        let best = separators.iter().find(|(_, rows)| rows * 3 >= most * 2 && rows * 3 >= sample.len() && *rows > 0);
        best.filter(|_| !all_spaced).map_or(Self::Spaces, |(byte, _)| Self::Byte(*byte))
    }

    /// What a first line leaves no doubt about: Excel's `sep=;`, or a header such as `source;target`.
    fn declared(line: &str) -> Option<Self> {
        let parts_header = |byte: u8| byte != b'\t' && is_certain(&line.split(char::from(byte)).collect::<Vec<_>>());
        let says = |byte: &u8| line.strip_prefix("sep=").map(str::as_bytes) == Some(&[*byte]) || parts_header(*byte);
        SEPARATORS.into_iter().find(says).map(Self::Byte)
    }

    /// The separator of a file that is known to have this format.
    pub fn of_format(format: GraphFormat, text: &str, file_name: &str) -> Self {
        match (format, Self::detect(text, file_name)) {
            (_, found) if found.format() == format => found,
            (GraphFormat::Csv, _) => Self::Byte(b','),
            (GraphFormat::Tsv, _) => Self::Byte(b'\t'),
            _ => Self::Spaces,
        }
    }

    pub fn format(self) -> GraphFormat {
        match self {
            Self::Spaces => GraphFormat::Edgelist,
            Self::Byte(b'\t') => GraphFormat::Tsv,
            Self::Byte(_) => GraphFormat::Csv,
        }
    }
}

impl<'a> RowSplitter<'a> {
    /// With `has_comments` false, every line is a row.
    pub fn new(text: &'a str, separator: Separator, has_comments: bool) -> Result<Self> {
        let mut rows = Self {
            text,
            separator,
            comments: CommentRules::default(),
            has_tuples: lines(text).take(SAMPLE_ROWS).any(|line| line.contains('(')),
        };
        rows.comments.none = !has_comments;
        Ok(Self { comments: rows.comments.learn(&rows.sample()?), ..rows })
    }

    /// Hands each row from byte `from` on to `visit`, with the byte at which it starts. Comments, empty rows, rules
    /// and empty last cells are left out. An error gets its line.
    ///
    /// Returns the first comment that could have been a row.
    pub fn each(
        self,
        from: usize,
        mut visit: impl FnMut(usize, &[&str]) -> Result<ControlFlow<()>>,
    ) -> Result<Option<&'a str>> {
        let located = |at: usize| move |error: Error| located(error, self.text, at);
        let mut ambiguous = None;
        let mut visit = |line: &'a str, cells: &[&str]| {
            let (at, kind) = (offset(self.text, line), self.comments.classify(line, cells, self.separator));
            if kind == LineKind::AmbiguousComment {
                ambiguous.get_or_insert(line.trim_end());
            }
            match kind == LineKind::Row && !cells.is_empty() && !is_rule(cells) {
                true => visit(at, cells).map_err(located(at)),
                false => Ok(ControlFlow::Continue(())),
            }
        };
        // The line break before the row keeps the CSV parser from taking a name's start for a byte-order mark.
        let text = &self.text[from - usize::from(self.text[..from].ends_with(['\n', '\r']))..];
        let Separator::Byte(separator) = self.separator else {
            let mut cells = Vec::new();
            for line in lines(text).filter(|line| !line.starts_with("//")) {
                match split_at_spaces(line, &mut cells) {
                    Err(_) if line.starts_with(['#', '%']) => continue,
                    split => split.map_err(located(offset(self.text, line)))?,
                }
                if visit(line, &cells)?.is_break() {
                    break;
                }
            }
            return Ok(ambiguous);
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut record, has_tuples) = (csv::StringRecord::new(), self.has_tuples);
        while reader.read_record(&mut record).map_err(|error| Error::input(error.to_string()))? {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let raw = text[start..reader.position().byte() as usize].trim_start_matches(['\r', '\n']);
            let at = offset(self.text, raw);
            let may_have_tuples = separator == b',' && has_tuples && raw.contains('(');
            let whole = (may_have_tuples && !raw.contains('"')).then(|| tuples::rejoined(&record)).flatten();
            let mut cells: Vec<&str> = whole.as_ref().unwrap_or(&record).iter().map(unquoted).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            // NetworkX writes its dict of attributes without quotes, whatever the separator.
            let rejoined: String;
            if matches!(cells[..], [_, _, first, .., last] if first.starts_with('{') && last.ends_with('}')) {
                // A spreadsheet that saves such a file puts quotes round each piece.
                rejoined = unquoted_dict(raw, separator).map_or_else(|| cells[2..].join(", "), str::to_owned);
                cells.splice(2.., [&*rejoined]);
            }
            // The parser knows no comments, so a quote in one would swallow the rows below.
            let is_comment = || self.comments.classify(raw, &cells, self.separator) != LineKind::Row;
            if raw.trim_end().contains(['\n', '\r']) && (is_comment() || raw.matches('"').count() % 2 == 1) {
                return Err(located(at)(Error::input("a quotation mark is never closed")));
            }
            if visit(raw, &cells)?.is_break() {
                break;
            }
        }
        Ok(ambiguous)
    }

    /// The first rows, with the byte at which each starts.
    pub fn sample(self) -> Result<Vec<SampleRow>> {
        let mut rows = Vec::new();
        self.each(0, |at, cells| {
            rows.push((at, cells.iter().map(|cell| cell.to_string()).collect()));
            Ok(if rows.len() < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(rows)
    }
}

/// `a, "b"` is not CSV, for the space hides the quotes from the parser, but people type it.
fn unquoted(cell: &str) -> &str {
    let inner = cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
    inner.unwrap_or(cell).trim()
}

/// A line of dashes, as under the header of a printed table. Excel's `sep=` is no row either.
fn is_rule(cells: &[&str]) -> bool {
    let drawn = |cell: &&str| cell.bytes().all(|b| b"-=:+_".contains(&b));
    cells.iter().all(drawn) && (cells.iter().any(|cell| cell.len() >= 3) || cells.starts_with(&["-", "-"]))
        || cells == ["sep="]
}

/// The `{…}` that ends a row, if it follows the separator without a quote.
fn unquoted_dict(row: &str, separator: u8) -> Option<&str> {
    let row = &row[..=row.rfind('}')?];
    let mut cells = row.match_indices(char::from(separator)).skip(1).map(|(at, _)| row[at + 1..].trim_start());
    cells.find(|rest| rest.starts_with('{'))
}

/// Quotes keep a name together, and so do NetworkX's tuples and the braces of its attributes.
/// After the two names, `#` starts a comment.
fn split_at_spaces<'a>(line: &'a str, cells: &mut Vec<&'a str>) -> Result<()> {
    cells.clear();
    let mut rest = line;
    while let Some(first) = rest.bytes().next() {
        let (cell, after) = match first {
            b'"' => rest[1..].split_once('"').ok_or_else(|| Error::input("a quotation mark is never closed"))?,
            b'(' if let Some(length) =
                tuples::length(rest).filter(|&at| !rest[at..].starts_with(|c: char| !c.is_whitespace())) =>
            {
                rest.split_at(length)
            }
            b'{' if cells.len() == 2 => (rest, ""),
            b'#' if cells.len() >= 2 => break,
            _ => rest.split_at(rest.bytes().position(|b| b.is_ascii_whitespace()).unwrap_or(rest.len())),
        };
        cells.push(cell);
        rest = after.trim_ascii_start();
    }
    Ok(())
}
