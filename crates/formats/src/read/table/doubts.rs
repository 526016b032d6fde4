//! Warnings for tables that are ambiguous.

use foldhash::{HashMap, HashSet};
use superstep_base::{Remedy, abridged, listed};
use superstep_graph::{Names, plain_integer};
use unicode_normalization::UnicodeNormalization;

use super::columns::ColumnLayout;
use super::header::word;
use super::rows::{SampleRow, Separator, looks_numeric};
use crate::{Doubt, GraphFormat};

/// Beyond this many vertices, names are not compared.
const MOST_NAMES_COMPARED: usize = 100_000;

fn shown(cells: &[String]) -> String {
    abridged(&cells.join(" "), 40)
}

/// A title as wide as the header could be an edge.
pub fn titles(layout: &ColumnLayout, sample: &[SampleRow]) -> Option<Doubt> {
    let (_, row) = sample[..layout.first_row.saturating_sub(1)].iter().find(|(_, row)| row.len() == layout.width)?;
    let text = format!("the row `{}` stands above the header, and was left out", shown(row));
    Some(Doubt::new(text, [Remedy::new("no-header", None, "read every row as an edge")]))
}

/// For a table from which no weights were taken.
pub fn unused_numbers(layout: &ColumnLayout, sample: &[SampleRow]) -> Option<Doubt> {
    let rows = &sample[layout.first_row..];
    let could_be_weights = |&column: &usize| {
        let numbers = rows.iter().filter(|(_, row)| row.get(column).is_some_and(|cell| looks_numeric(cell))).count();
        let is_id = layout.header.get(column).map(|cell| word(cell)).is_some_and(|w| w.is_empty() || w.ends_with("id"));
        numbers > 0
            && numbers * 2 >= rows.len()
            && !is_id
            && !layout.is_used(column)
            && !layout.holds_times(column, rows)
    };
    let columns: Vec<usize> = layout.data_columns().filter(could_be_weights).take(3).collect();
    let text = format!(
        "no weights were taken, though there are numbers in {}",
        listed(columns.iter().map(|&i| layout.describe(i)))
    );
    (!columns.is_empty()).then(|| Doubt::new(text, columns.iter().map(|&i| as_weights(layout, i)).collect::<Vec<_>>()))
}

pub fn as_weights(layout: &ColumnLayout, column: usize) -> Remedy {
    Remedy::new("weight", Some(&(column + 1).to_string()), &format!("take weights from {}", layout.describe(column)))
}

/// Rows of two and of three integers, one for each source, could be lists of neighbours.
pub fn neighbours(layout: &ColumnLayout, sample: &[SampleRow]) -> Option<Doubt> {
    let sources: HashSet<&String> = sample.iter().map(|(_, row)| &row[0]).collect();
    let are_names = sample.iter().flat_map(|(_, row)| row).all(|cell| plain_integer(cell).is_some());
    let fits = layout.weight_is_guessed && layout.weight.is_some() && are_names && sources.len() == sample.len();
    let text = "only some rows have a third number, which was read as a weight, but it could be a second neighbour";
    (fits && sample.iter().any(|(_, row)| row.len() == 2))
        .then(|| Doubt::new(text.into(), [GraphFormat::AdjacencyList.remedy()]))
}

/// Without a header, words after the two ends may be parts of names, or further neighbours.
pub fn unused_words(layout: &ColumnLayout, sample: &[SampleRow], separator: Separator) -> Option<Doubt> {
    let is_word = |(column, cell): (usize, &String)| {
        !layout.is_used(column)
            && !cell.is_empty()
            && !cell.starts_with(|c: char| c.is_ascii_digit())
            && !looks_numeric(cell)
    };
    let (_, row) = sample.iter().find(|(_, row)| layout.header.is_empty() && row.iter().enumerate().any(is_word))?;
    let unused: Vec<String> = (0..row.len()).filter(|&i| !layout.is_used(i)).map(|i| row[i].clone()).collect();
    let [source, target] = layout.ends.map(|end| abridged(row.get(end).map_or("", |cell| cell), 40));
    let advice = if separator == Separator::Spaces { "; put quotes round a name that holds a space" } else { "" };
    let formats = [GraphFormat::AdjacencyList, GraphFormat::Sif].into_iter();
    let remedies = formats.take(if matches!(separator, Separator::Spaces | Separator::Byte(b'\t')) { 2 } else { 1 });
    let (row, unused) = (shown(row), shown(&unused));
    let text = format!("`{row}` was read as an edge from `{source}` to `{target}`, with `{unused}` as data{advice}");
    Some(Doubt::new(text, remedies.map(GraphFormat::remedy).collect::<Vec<_>>()))
}

pub fn comment(line: &str) -> Doubt {
    let line = abridged(line, 40);
    format!("`{line}` was skipped as a comment, but it could be an edge; if it is, put quotes round its first name")
        .into()
}

/// Exercises often start with the numbers of vertices and edges. The counts here include that row.
pub fn counts(first: &[String], vertices: usize, edges: usize) -> Option<Doubt> {
    let (n, m) = (first[0].parse::<usize>().ok()?, first[1].parse::<usize>().ok()?);
    let fits = m > 2 && m == edges.saturating_sub(1) && (n..=n.saturating_add(2)).contains(&vertices);
    fits.then(|| first_row(first, "the numbers of vertices and edges"))
}

/// For a first row whose names are in no other row.
pub fn header(first: &[String], edges: usize) -> Option<Doubt> {
    let fits = edges > 2 && !first.iter().any(|name| looks_numeric(name));
    fits.then(|| first_row(first, "a header, since its names are in no other row"))
}

fn first_row(row: &[String], meaning: &str) -> Doubt {
    let text = format!("the first row, `{}`, was read as an edge, but it could be {meaning}", shown(row));
    Doubt::new(text, [Remedy::new("header", None, "take it as a header")])
}

/// A slip in typing makes a second vertex, and one odd cell among integers makes all ids text.
pub fn names(names: &Names) -> Option<String> {
    let Names::Texts(names) = names else { return None };
    let mut seen = HashMap::default();
    for name in names.iter().filter(|_| names.len() <= MOST_NAMES_COMPARED) {
        let plain = name.parse::<f64>().ok().filter(|number| number.abs() < 1e15).map(|number| number.to_string());
        let folded = || name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        if let Some(other) = seen.insert(plain.unwrap_or_else(folded), name) {
            return Some(format!("`{}` and `{}` are two vertices", abridged(other, 40), abridged(name, 40)));
        }
    }
    let odd = || names.iter().filter(|name| plain_integer(name).is_none());
    let stray = odd().count() * 3 <= names.len() || odd().all(|name| looks_numeric(name) && !name.starts_with('0'));
    let name = odd().next().filter(|_| stray)?;
    Some(format!("`{}` is not a plain whole number, so all ids are text, and are ordered as text", abridged(name, 40)))
}
