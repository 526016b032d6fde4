//! Edge lists, CSV and TSV, with one edge a row. The other layouts of rows and cells are told from them here.

pub mod adjacency_list;
mod columns;
mod comments;
mod doubts;
mod events;
mod header;
mod integers;
pub mod matrix;
mod preamble;
mod python_dict;
mod rows;
mod sides;
mod times;
mod tuples;
mod vertices;

use std::ops::ControlFlow;

use superstep_base::{Error, Remedy, Result, abridged, counted};

use self::columns::ColumnLayout;
use self::events::LastEvents;
use self::integers::{RowForm, ThirdCell};
use self::matrix::Likeness;
use self::preamble::Preamble;
use self::rows::{RowSplitter, SampleRow, Separator};
use super::attributes::{Attribute, AttributeState, AttributeType, is_two_way, other_weights_hint};
use super::collector::Collector;
use super::lines::lines;
use super::weights::WeightParser;
use crate::cells::{end_name, unguarded};
use crate::{Doubt, GraphFormat, ReadOptions};

pub use self::doubts::names as doubt_names;
pub use self::header::word;
pub use self::times::heads_times;
pub use self::vertices::{lists as lists_vertices, read as read_vertices};

struct TableReader {
    layout: ColumnLayout,
    bipartite: bool,
    /// Whether this is a graph as Superstep exports it, with guarded names and rows for vertices without edges.
    exported: bool,
    /// Whether a row may not be shorter than the first.
    must_be_full: bool,
    /// The columns that are attributes, each with its column among the edges' data.
    data: Vec<(usize, usize)>,
}

/// The first rows, or none if they cannot be read.
fn sample(text: &str, file_name: &str) -> (Separator, Vec<SampleRow>) {
    let separator = Separator::detect(text, file_name);
    (separator, RowSplitter::new(text, separator, true).and_then(RowSplitter::sample).unwrap_or_default())
}

/// The format of a text of rows and cells. A user who chooses columns means one edge a row.
pub fn format(text: &str, file_name: &str, options: &ReadOptions) -> GraphFormat {
    let ((separator, sample), ReadOptions { header, source, target, weight, .. }) = (sample(text, file_name), options);
    match () {
        () if header.is_some() || source.is_some() || target.is_some() || weight.is_some() => separator.format(),
        () if Preamble::is_konect(text) => separator.format(),
        () if adjacency_list::has_colons(text) => GraphFormat::AdjacencyList,
        () if matrix::likeness(&sample) == Likeness::Sure => GraphFormat::AdjacencyMatrix,
        () if header::find(&sample, &[], None).1 == 0 || adjacency_list::has_header(&sample) => {
            if adjacency_list::fits(&sample, separator) { GraphFormat::AdjacencyList } else { separator.format() }
        }
        () => separator.format(),
    }
}

/// From -2 to 2, for choosing among the sheets of a workbook.
pub fn likeness_to_edges(text: &str, file_name: &str) -> i32 {
    let sample = sample(text, file_name).1;
    let Some((_, first)) = sample.iter().find(|(_, row)| row.len() > 1) else { return -2 };
    let top = || sample.iter().take(10).map(|(_, row)| row);
    let sources: foldhash::HashSet<&String> = sample.iter().map(|(_, row)| &row[0]).collect();
    match () {
        () if top().any(|row| header::named_ends(row).is_some()) => 2,
        () if vertices::ID_WORDS.contains(&&*header::word(&first[0])) => -1,
        () => i32::from(sources.len() < sample.len()),
    }
}

pub fn read(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let (text, preamble) = (graph.text, Preamble::read(graph.text));
    let separator = Separator::of_format(graph.format, text, file_name);
    let exported = lines(text).take(10).any(|line| {
        (line.len() < 1000 || line.starts_with("source,target,")) && header::word(line).contains("sourcevalue")
    });
    let rows = RowSplitter::new(text, separator, !exported)?;
    let sample = rows.sample()?;
    let layout = ColumnLayout::find(&sample, &preamble, graph.options)?;
    let exported = exported && !layout.vertex_columns[0].is_empty();
    graph.weights = WeightParser::new(graph.options.decimal, separator == Separator::Byte(b';'));
    // Without a header, only a weight or KONECT's time may be left out. Other ragged rows are not edges.
    let must_be_full =
        separator == Separator::Spaces && layout.header.is_empty() && layout.weight.is_none() && !layout.dicts;
    graph.attribute_state = AttributeState::with_weight(layout.weight_attribute.clone());
    let mut events = preamble.dynamic.then(|| LastEvents::new(matches!(preamble.directed, Some((true, _)))));
    // A third column shows only at its end whether it holds weights or times.
    let mut first_weights = WeightParser::new(None, false);
    sample[layout.first_row..].iter().filter_map(|(_, row)| row.get(2)).for_each(|cell| _ = first_weights.parse(cell));
    let times = layout.weight.filter(|_| layout.weight_is_guessed && first_weights.are_unix_times());
    let names = header::column_names(&layout.header, layout.width);
    let data = layout
        .data_columns()
        .chain(times)
        .filter(|&column| events.is_none() && !(exported && is_note(&layout, column)));
    let data = data.filter_map(|column| Some((column, graph.builder.edge_data.column(&names[column])?))).collect();
    let (bipartite, must_be_full) = (preamble.bipartite || graph.options.bipartite, must_be_full && !preamble.konect);
    let table = TableReader { layout, bipartite, exported, must_be_full, data };
    table.summarise(&sample, preamble, separator, graph);

    let ColumnLayout { ends, weight, direction, width, first_row, .. } = table.layout;
    let mut from = sample.get(first_row).map_or(text.len(), |(at, _)| *at);
    let is_plain = direction.is_none() && !table.bipartite && events.is_none();
    let is_rest_from = |first: usize| table.data.iter().map(|(column, _)| *column).eq(first..width);
    let third = match (width, weight, &table.data[..]) {
        (3, Some(2), &[(_, column)]) => Some((ThirdCell::Either(column), 0)),
        (2.., None, data) if is_rest_from(2) && (width == 2 || !table.layout.dicts) => {
            Some((ThirdCell::Absent, data.len()))
        }
        (3.., Some(2), data) if is_rest_from(3) => Some((ThirdCell::Weight, data.len())),
        _ => None,
    };
    if let Some((third, count)) = third.filter(|(_, count)| is_plain && ends == [0, 1] && (*count == 0 || !exported)) {
        let rest: Vec<usize> = table.data.iter().take(count).map(|(_, place)| *place).collect();
        from = integers::read(from, RowForm { separator, third, rest: &rest }, graph)?;
    }
    let guessed = table.layout.header.is_empty() && graph.options.header.is_none();
    let first = sample.first().filter(|_| guessed).and_then(|(at, row)| Some((*at, row.get(..2)?)));
    // A list with spaces seldom has a header.
    let mut lone = first.filter(|_| separator != Separator::Spaces);
    // The first pass stops at the first row, and finds the comments above it.
    let above = rows.each(0, |_, _| Ok(ControlFlow::Break(())))?.filter(|_| table.layout.header.is_empty());
    let below = rows.each(from, |at, cells| {
        let repeats = |names: &[String]| names.iter().any(|name| cells.iter().take(2).any(|cell| cell == name));
        lone.take_if(|(first, names)| at > *first && repeats(names));
        table.row(at, cells, events.as_mut(), graph).map(ControlFlow::Continue)
    })?;
    graph.doubts.extend(above.or(below).map(doubts::comment));
    events.map_or(Ok(()), |events| events.finish(graph))?;
    table.check_for_times(graph);
    let (vertices, edges) = (graph.builder.num_vertices(), graph.builder.num_edges());
    graph.doubts.extend(first.and_then(|(_, names)| doubts::counts(names, vertices, edges)));
    graph.doubts.extend(lone.and_then(|(_, names)| doubts::header(names, edges)));
    graph.doubts.extend((!bipartite).then(|| sides::doubt(&table.layout, &sample, &graph.builder)).flatten());
    Ok(())
}

/// The last column of a saved graph may say that its run was cut off.
fn is_note(layout: &ColumnLayout, column: usize) -> bool {
    column + 1 == layout.width && layout.heading(column) == Some(crate::write::STATUS)
}

impl TableReader {
    /// Records the choice of columns in the summary.
    fn summarise(&self, sample: &[SampleRow], preamble: Preamble, separator: Separator, graph: &mut Collector<'_>) {
        let layout = &self.layout;
        graph.columns = layout.summary(sample);
        graph.weights_from = layout.weight.map(|column| layout.describe(column)).unwrap_or_default();
        if let Some((directed, part)) = preamble.directed {
            graph.declare_direction(directed, part);
        }
        if !layout.header.is_empty() || layout.ends != [0, 1] {
            let [source, target] = layout.ends.map(|column| layout.describe(column));
            graph.first_notes.push(format!("edges from {source} to {target}"));
        }
        if layout.header.is_empty() && separator != Separator::Spaces {
            graph.note("no header");
        }
        if self.bipartite {
            graph.note_sides();
        }
        graph.doubts.extend(doubts::titles(layout, sample));
        let is_guess = graph.options.format.is_none() && graph.options.header.is_none() && !preamble.konect;
        if graph.options.source.is_none() && graph.options.target.is_none() {
            if is_guess && matrix::likeness(sample) == Likeness::Possible {
                let text = "each row was read as one edge, but the table could be a matrix".to_owned();
                graph.doubts.push(Doubt::new(text, [GraphFormat::AdjacencyMatrix.remedy()]));
            }
            graph.doubts.extend(is_guess.then(|| doubts::neighbours(layout, sample)).flatten());
            graph.doubts.extend(doubts::unused_words(layout, sample, separator));
        }
        if layout.weight.is_none() && !layout.dicts && !graph.options.unweighted && !preamble.konect && !self.exported {
            graph.doubts.extend(doubts::unused_numbers(layout, sample));
        }
    }

    fn row(&self, at: usize, cells: &[&str], events: Option<&mut LastEvents>, graph: &mut Collector<'_>) -> Result<()> {
        let layout = &self.layout;
        // Files that were joined end to end repeat their header.
        if *cells == *layout.header {
            return Ok(());
        }
        let plain: Vec<String> =
            if self.exported { cells.iter().map(|cell| unguarded(cell)).collect() } else { vec![] };
        let cell = |column: usize| {
            plain.get(column).map(String::as_str).or(cells.get(column).copied()).filter(|cell| !cell.is_empty())
        };
        let vertex = |end: usize, name: &str, graph: &mut Collector<'_>| match &layout.vertex_columns[end][..] {
            [] => graph.end(end, name, self.bipartite),
            columns => {
                let filled = columns.iter().filter_map(|(name, column)| Some((name, cell(*column)?)));
                let attributes: Vec<_> =
                    filled.map(|(name, text)| Attribute::new(name, text, AttributeType::Untyped)).collect();
                let side = if self.bipartite { ["L", "R"][end] } else { "" };
                graph.describe_vertex(&[side, name].concat(), &attributes)
            }
        };
        let two_way = layout.direction.and_then(cell).map(is_two_way).transpose()?;
        let name = |column| cell(column).map(|name| if self.exported { end_name(name) } else { name });
        let (source, target) = match layout.ends.map(name) {
            [Some(source), Some(target)] => (source, target),
            [Some(alone), None] if self.exported && layout.weight.and_then(cell).is_none() => {
                two_way.into_iter().for_each(|two_way| graph.declare_direction(!two_way, "the column of types"));
                return vertex(0, alone, graph).map(drop);
            }
            _ => return Err(self.maybe_neighbours(no_edge(cells))),
        };
        if cells.len() > layout.width && events.is_none() || self.must_be_full && cells.len() < layout.width {
            return Err(self.maybe_neighbours(self.ragged(cells)));
        }
        let weight = match cell(2).filter(|_| layout.dicts) {
            Some(dict) => graph.describe_edge(at, &python_dict::attributes(dict)?)?,
            None => graph.weight(layout.weight.and_then(cell).unwrap_or_default()).map_err(|error| {
                if graph.options.weight.is_none() { other_weights_hint(error, &graph.weights_from) } else { error }
            })?,
        };
        let record = graph.builder.num_edges() as u32;
        // Short rows under a long header take no more memory than their text.
        for &(column, place) in self.data.iter().take_while(|(column, _)| *column < cells.len()) {
            graph.builder.edge_data.set(place, record, cell(column).unwrap_or_default(), AttributeType::Untyped);
        }
        let ends = [vertex(0, source, graph)?, vertex(1, target, graph)?];
        match events {
            Some(events) => events.add(at, ends, cells),
            None => graph.add_edge(at, ends, weight, two_way),
        }
    }

    /// A third column that was taken for weights shows only at its end whether it holds times.
    fn check_for_times(&self, graph: &mut Collector<'_>) {
        let column = graph.weights_from.clone();
        if self.layout.weight_is_guessed && graph.weights.are_unix_times() {
            graph.forget_weights();
            let text = format!("{column} holds only Unix times, so no weights were taken");
            return graph.doubts.push(Doubt::new(text, [doubts::as_weights(&self.layout, 2)]));
        }
        let weights = self.data.iter().filter(|(column, _)| Some(*column) == self.layout.weight);
        weights.for_each(|&(_, place)| graph.builder.edge_data.clear(place));
        if self.layout.weight_is_guessed && graph.weights.could_be_years() && self.layout.heading(2).is_none() {
            let text = format!("{column} was read as weights, but it could hold years");
            graph.doubts.push(Doubt::new(text, [Remedy::new("unweighted", None, "read no weights")]));
        }
    }

    fn maybe_neighbours(&self, error: Error) -> Error {
        if self.layout.header.is_empty() { error.remedy(GraphFormat::AdjacencyList.remedy()) } else { error }
    }

    fn ragged(&self, cells: &[&str]) -> Error {
        let above = if self.layout.header.is_empty() { "first row" } else { "header" };
        let (row, here) = (abridged(&cells.join(" | "), 60), counted(cells.len(), "column"));
        Error::input(format!("this row has {here} (`{row}`), but the {above} has {}", self.layout.width)).hint(
            "A row is one edge. Put quotes round a name that holds a space or a comma, and give the first row a \
             weight if others have one."
                .to_owned(),
        )
    }
}

fn no_edge(cells: &[&str]) -> Error {
    let row = abridged(cells.join(" ").trim(), 40);
    Error::input(format!("an edge needs a source and a target, but this row has only `{row}`"))
        .hint("Start a comment with `#`. Vertices without edges go in a file of their own.".to_owned())
}
