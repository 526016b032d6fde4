//! Adjacency lists: each row is a vertex, and then its neighbours.

use std::ops::ControlFlow;

use foldhash::HashSet;
use superstep_base::{Error, Remedy, Result};
use superstep_graph::plain_integer;

use super::header::{is_certain, word};
use super::rows::{RowSplitter, SampleRow, Separator, looks_numeric};
use crate::Doubt;
use crate::read::collector::Collector;
use crate::read::lines::lines;

fn rows_with_colons(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter(|line| !line.starts_with(['#', '%']))
}

/// The vertex and the rest of a row such as `a: b, c`.
fn at_colon(row: &str) -> Option<(&str, &str)> {
    let (name, rest) =
        row.split_once(": ").or_else(|| row.split_once(":\t")).or_else(|| Some((row.strip_suffix(':')?, "")))?;
    (!name.is_empty() && !name.contains([',', ';', '\t', '|', '{', '"']) && !rest.contains(": "))
        .then_some((name, rest))
}

pub fn has_colons(text: &str) -> bool {
    let mut rows = rows_with_colons(text).take(super::rows::SAMPLE_ROWS).peekable();
    rows.peek().is_some() && rows.all(|row| at_colon(row).is_some())
}

/// `node,neighbours`
fn is_header(row: &[impl AsRef<str>]) -> bool {
    let heads = |cell: &str| ["neighbo", "adjacen", "friends"].iter().any(|start| word(cell).starts_with(start));
    row.get(1).is_some_and(|cell| heads(cell.as_ref()))
}

pub fn has_header(sample: &[SampleRow]) -> bool {
    sample.first().is_some_and(|(_, row)| is_header(row))
}

/// Whether the rows differ in length as lists of neighbours do, and not as edges with an optional weight or word do.
pub fn fits(sample: &[SampleRow], separator: Separator) -> bool {
    let has_header = has_header(sample);
    let rows: Vec<&[String]> = sample[usize::from(has_header)..].iter().map(|(_, row)| &row[..]).collect();
    let widths: HashSet<usize> = rows.iter().map(|row| row.len()).collect();
    let widest = widths.iter().copied().max().unwrap_or(0);
    let cells = || rows.iter().copied().flatten();
    let numbered = cells().all(|cell| plain_integer(cell).is_some());
    let is_name = |cell: &String| !cell.is_empty() && !cell.starts_with('{') && (numbered || !looks_numeric(cell));
    let heads: HashSet<&String> = rows.iter().map(|row| &row[0]).collect();
    if widths.len() < 2 || widest < 3 || heads.len() < rows.len() || !cells().all(is_name) {
        return false;
    }
    if rows.iter().any(|row| is_certain(row)) || has_header && widest <= sample[0].1.len() {
        return false;
    }
    // Between spaces, a further word may be a part of a name.
    let spaced_words = separator == Separator::Spaces && !numbered;
    let seconds: HashSet<&String> = rows.iter().filter_map(|row| row.get(1)).filter(|_| !spaced_words).collect();
    let further = || rows.iter().flat_map(|row| row.iter().skip(2));
    let known = further().filter(|cell| heads.contains(cell) || seconds.contains(cell)).count();
    let could_be_weights = numbered && widest == 3 && !widths.contains(&1);
    let could_be_names = spaced_words && further().count() < 3 && !(known == further().count() && widths.contains(&1));
    has_header
        || known * 2 >= further().count() && !could_be_weights && !could_be_names
        || widest > 3 && widths.len() >= if spaced_words { 5 } else { 3 }
}

pub fn read(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let (text, bipartite) = (graph.text, graph.options.bipartite);
    if bipartite {
        graph.note_sides();
    }
    if has_colons(text) {
        return read_with_colons(graph);
    }
    let (separator, mut is_first, mut widest) = (Separator::detect(text, file_name), true, 0);
    let comment = RowSplitter::new(text, separator, true)?.each(0, |at, cells| {
        let is_first = std::mem::take(&mut is_first);
        if !(is_first && graph.options.header.unwrap_or_else(|| is_header(cells))) {
            widest = widest.max(cells.len());
            add_row(at, cells[0], &mut cells[1..].iter().copied(), graph)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    graph.doubts.extend(comment.map(super::doubts::comment));
    let is_guess = graph.options.format.is_none() && crate::read::detect::by_name(file_name) != Some(graph.format);
    if is_guess && widest == 3 {
        let text = "the rows differ in length, so each was read as a vertex and its neighbours, with no weights";
        graph.doubts.push(Doubt::new(
            text.into(),
            [Remedy { effect: "read one edge a row".into(), ..separator.format().remedy() }],
        ));
    }
    Ok(())
}

fn read_with_colons(graph: &mut Collector<'_>) -> Result<()> {
    let text = graph.text;
    let has_commas = rows_with_colons(text).any(|row| row.contains([',', ';']));
    for row in rows_with_colons(text) {
        let at = graph.offset(row);
        graph.at(at, |graph| {
            let (name, rest) = at_colon(row).ok_or_else(|| Error::input("this row has no `:` after its vertex"))?;
            let rest = rest.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(rest);
            let cells = rest.split(|c: char| if has_commas { c == ',' || c == ';' } else { c.is_whitespace() });
            add_row(at, name, &mut cells.map(|cell| unquoted(cell.trim())), graph)
        })?;
    }
    Ok(())
}

/// Python prints a list of names with quotes.
fn unquoted(cell: &str) -> &str {
    ['\'', '"'].iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(cell)
}

fn add_row(at: usize, name: &str, neighbours: &mut dyn Iterator<Item = &str>, graph: &mut Collector<'_>) -> Result<()> {
    if name.is_empty() {
        return Err(Error::input("this row has no vertex"));
    }
    let source = graph.end(0, name, graph.options.bipartite)?;
    for name in neighbours.filter(|name| !name.is_empty()) {
        if name.starts_with('{') {
            return Err(Error::input("an adjacency list holds only names, but this row has a dict"));
        }
        let target = graph.end(1, name, graph.options.bipartite)?;
        graph.add_edge(at, [source, target], None, None)?;
    }
    Ok(())
}
