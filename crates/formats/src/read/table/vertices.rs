//! The vertices in a file of their own: a table with a header, or one a line, each perhaps with its first value.

use std::ops::ControlFlow;

use foldhash::HashSet;
use superstep_base::{Error, Result, Value, abridged, counted};
use superstep_graph::{DecimalMark, GraphBuilder};

use super::header::{column_names, is_category_word, is_certain, word};
use super::rows::{RowSplitter, SampleRow, Separator, looks_numeric};
use crate::cells::{cell_text, unguarded, value_of};
use crate::read::attributes::{Attribute, AttributeType};
use crate::read::collector::Collector;
use crate::read::weights::WeightParser;
use crate::write::STATUS;

/// The headings of a column of ids, the likeliest first.
pub const ID_WORDS: [&str; 6] = ["id", "vertex", "node", "nodeid", "vertexid", "name"];

struct VertexHeader {
    /// Its place in the sample.
    place: usize,
    id: usize,
}

impl VertexHeader {
    fn find(sample: &[SampleRow], builder: &GraphBuilder) -> Option<Self> {
        let is_title = |(_, row): &&SampleRow| row.len() < 2 && !builder.has_vertex(&row[0]);
        let titles = sample.iter().take_while(is_title).count();
        (0..=titles.min(1)).rev().find_map(|skips| Self::at(sample, titles * skips, builder))
    }

    fn at(sample: &[SampleRow], place: usize, builder: &GraphBuilder) -> Option<Self> {
        let [(_, row), below @ ..] = sample.get(place..)? else { return None };
        let cells = |column: usize| below.iter().filter_map(move |(_, row)| row.get(column));
        let known = |column: usize| cells(column).filter(|cell| builder.has_vertex(cell)).collect::<HashSet<_>>().len();
        let named = ID_WORDS.iter().find_map(|id| row.iter().position(|cell| word(cell) == *id));
        let best = (0..row.len()).rev().max_by_key(|&column| known(column)).filter(|&column| known(column) > 0);
        let first = row.iter().position(|cell| !cell.is_empty());
        // pandas writes the ids under no heading, but also the numbers of the rows.
        let id = named.filter(|&column| known(column) > 0).or(best).or(named).or(first)?;
        let has_numbers = |column: usize| cells(column).count() > 0 && cells(column).all(|cell| looks_numeric(cell));
        let is_header = named.is_some()
            || row.len() > 1 && (row[0].is_empty() || is_category_word(&row[id]) || (0..row.len()).any(has_numbers))
            || row.len() > 2
            || row.iter().skip(1).any(|cell| ["label", "value"].contains(&&*word(cell)));
        let is_vertex = builder.has_vertex(&row[id]) && !row[id].is_empty() || builder.has_vertex(&row.join(" "));
        let has_words = !looks_numeric(&row[id])
            && (row.len() > 2 && named.is_some() || !row.iter().any(|cell| looks_numeric(cell)));
        (is_header && has_words && !is_vertex).then_some(Self { place, id })
    }
}

/// Whether a table that came with the edges has one row for each vertex, and so is no other list of edges.
pub fn lists(text: &str, file_name: &str, builder: &GraphBuilder) -> bool {
    let sample = super::sample(text, file_name).1;
    let header = VertexHeader::find(&sample, builder);
    if header.as_ref().map_or(sample.iter().any(|(_, row)| row.len() > 2), |header| is_certain(&sample[header.place].1))
    {
        return false;
    }
    let (rows, id) = header.as_ref().map_or((&sample[..], 0), |header| (&sample[header.place + 1..], header.id));
    let ids: HashSet<&String> = rows.iter().filter_map(|(_, row)| row.get(id)).collect();
    let known = ids.iter().filter(|id| builder.has_vertex(id)).count();
    // Without a header, a second column of vertices is more likely their targets.
    let has_targets =
        header.is_none() && rows.iter().all(|(_, row)| row.get(1).is_some_and(|cell| builder.has_vertex(cell)));
    ids.len() == rows.len() && known > 0 && known * 2 >= rows.len().min(builder.num_vertices()) && !has_targets
}

pub fn read(text: &str, file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let separator = Separator::detect(text, file_name);
    let mut numbers = WeightParser::new(graph.options.decimal, separator == Separator::Byte(b';'));
    let rows = RowSplitter::new(text, separator, true)?;
    let (sample, before) = (rows.sample()?, graph.builder.num_vertices());
    graph.builder.vertex_data.set_decimal(numbers.likely_mark());
    let Some(header) = VertexHeader::find(&sample, &graph.builder) else {
        rows.each(0, |_, cells| plain_row(cells, &mut numbers, &mut graph.builder).map(ControlFlow::Continue))?;
        return numbers.check_first_reading(text).map_err(of_a_value);
    };
    let (headings, mut listed) = (&sample[header.place].1, HashSet::default());
    let mut names: Vec<Option<String>> = column_names(headings, headings.len()).into_iter().map(Some).collect();
    names[header.id] = None;
    names[0].take_if(|_| headings[0].is_empty());
    // The saved values of a run that was cut off have a last column that says so.
    let is_note = |(_, row): &SampleRow| row.last().is_some_and(|cell| cell.starts_with("unfinished run"));
    if headings.last().is_some_and(|last| last == STATUS) && sample.get(header.place + 1).is_some_and(is_note) {
        names[headings.len() - 1] = None;
    }
    rows.each(sample.get(header.place + 1).map_or(text.len(), |(at, _)| *at), |_, cells| {
        if cells.len() > headings.len() {
            let found = counted(cells.len(), "column");
            return Err(Error::input(format!("this row has {found}, but the header has {}", headings.len()))
                .hint("Put quotes round a cell that holds a space or a comma.".to_owned()));
        }
        if *cells == **headings {
            return Ok(ControlFlow::Continue(()));
        }
        let name = name_in(cells.get(header.id).copied().unwrap_or_default(), &graph.builder)?;
        let mut attributes = Vec::new();
        for (heading, cell) in names.iter().zip(cells).filter_map(|(name, cell)| Some((name.as_deref()?, *cell))) {
            let text = if heading.eq_ignore_ascii_case("value") {
                cell_text(&first_value(cell, &mut numbers)?)
            } else {
                unguarded(cell)
            };
            attributes.extend((!text.is_empty()).then(|| Attribute::new(heading, text, AttributeType::Untyped)));
        }
        match listed.insert(graph.describe_vertex(&name, &attributes)?) {
            true => Ok(ControlFlow::Continue(())),
            false => Err(Error::input(format!("the vertex `{}` has two rows", abridged(&name, 40)))),
        }
    })?;
    let unlisted = before - listed.iter().filter(|&&number| (number as usize) < before).count();
    if unlisted > 0 && headings.len() > 1 {
        let (count, id) = (counted(unlisted, "vertex"), abridged(&headings[header.id], 40));
        graph.doubt(format!("the table of vertices has no row, by its column “{id}”, for {count} of the edges"));
    }
    numbers.check_first_reading(text).map_err(of_a_value)
}

/// Saved values have an apostrophe before a name that a spreadsheet would run.
fn name_in(cell: &str, builder: &GraphBuilder) -> Result<String> {
    match unguarded(cell) {
        plain if builder.has_vertex(&plain) => Ok(plain),
        _ if cell.is_empty() => Err(Error::input("this row has no vertex")),
        _ => Ok(cell.to_owned()),
    }
}

fn first_value(cell: &str, numbers: &mut WeightParser) -> Result<Value> {
    match cell.contains(',') && DecimalMark::ALL.iter().any(|mark| mark.parse(cell).is_some()) {
        true => Ok(numbers.parse(cell).map_err(of_a_value)?.map_or(Value::None, Value::Float)),
        false => Ok(value_of(&unguarded(cell))),
    }
}

fn plain_row(cells: &[&str], numbers: &mut WeightParser, builder: &mut GraphBuilder) -> Result<()> {
    let name = name_in(cells[0], builder)?;
    match cells[1..] {
        [] => builder.vertex(&name, Value::None),
        // `New York` is one name, if the edges know it.
        _ if builder.has_vertex(&cells.join(" ")) => Ok(()),
        [digits] if looks_numeric(digits) && cuts_a_number(&name, builder) => {
            Err(Error::input(format!("the comma in `{name},{digits}` could be part of a number"))
                .hint("Write numbers with a decimal point and without thousands marks.".to_owned()))
        }
        [value] => builder.vertex(&name, first_value(value, numbers)?),
        _ => {
            let found = counted(cells.len(), "column");
            Err(Error::input(format!("a row holds a vertex and perhaps its first value, but this one has {found}"))
                .hint("For more columns, start the file with a header such as `Id,Label,Kind`.".to_owned()))
        }
    }
}

fn of_a_value(error: Error) -> Error {
    error.with(|fault| fault.message = fault.message.replace("weight", "value"))
}

/// `a 0,5` would give the value 5 to a new vertex called `a 0`.
fn cuts_a_number(name: &str, builder: &GraphBuilder) -> bool {
    let known_then_digits = |(start, end)| builder.has_vertex(start) && looks_numeric(end);
    !builder.has_vertex(name) && name.rsplit_once(' ').is_some_and(known_then_digits)
}
