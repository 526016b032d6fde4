//! Edge lists, CSV and TSV: one edge a row.

mod columns;
mod comments;
mod doubts;
mod events;
mod header;
mod integers;
mod preamble;
mod python_dict;
mod rows;
mod times;
mod vertices;

use std::ops::ControlFlow;

use superstep_base::{Error, Result, abridged, counted};

use self::columns::ColumnLayout;
use self::events::LastEvents;
use self::preamble::Preamble;
use self::rows::{RowSplitter, SampleRow};
use super::attributes::{Attribute, AttributeState, AttributeType, is_two_way, other_weights_hint};
use super::collector::Collector;
use super::lines::lines;
use super::weights::WeightParser;
use crate::cells::{end_name, unguarded};

pub use self::doubts::names as doubt_names;
pub use self::rows::Separator;
pub use self::vertices::read as read_vertices;

struct TableReader {
    layout: ColumnLayout,
    bipartite: bool,
    /// Whether this is a graph as Superstep exports it, with guarded names and rows for vertices without edges.
    exported: bool,
    /// Whether a row may not be shorter than the first.
    must_be_full: bool,
}

pub fn read(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let (text, preamble) = (graph.text, Preamble::read(graph.text));
    let separator = Separator::of_format(graph.format, text, file_name);
    let exported = lines(text).take(10).any(|line| line.len() < 1000 && header::word(line).contains("sourcevalue"));
    let rows = RowSplitter::new(text, separator, !exported)?;
    let sample = rows.sample()?;
    let layout = ColumnLayout::find(&sample, &preamble, graph.options)?;
    let exported = exported && !layout.vertex_columns[0].is_empty();
    graph.weights = WeightParser::new(separator == Separator::Byte(b';'));
    // Without a header, only a weight or KONECT's time may be left out. Other ragged rows are not edges.
    let must_be_full =
        separator == Separator::Spaces && layout.header.is_empty() && layout.weight.is_none() && !layout.dicts;
    graph.attribute_state = AttributeState::with_weight(layout.weight_attribute.clone());
    let mut events = preamble.dynamic.then(|| LastEvents::new(matches!(preamble.directed, Some((true, _)))));
    let table =
        TableReader { layout, bipartite: preamble.bipartite, exported, must_be_full: must_be_full && !preamble.konect };
    table.summarise(&sample, preamble, separator, graph);

    let ColumnLayout { ends, weight, direction, width, first_row, .. } = table.layout;
    let mut from = sample.get(first_row).map_or(text.len(), |(at, _)| *at);
    let is_plain = direction.is_none() && !table.bipartite && events.is_none();
    if is_plain && ends == [0, 1] && matches!((width, weight), (2, None) | (3, Some(2))) {
        from = integers::read(from, separator, weight.is_some(), graph)?;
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
    Ok(())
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
            graph.note("bipartite, with the two sides named L… and R…");
        }
        graph.doubts.extend(doubts::titles(layout, sample));
        if graph.options.source.is_none() && graph.options.target.is_none() {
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
            _ if self.bipartite => graph.builder.number(&format!("{}{name}", ["L", "R"][end])),
            [] => graph.builder.number(name),
            vertex_columns => {
                let attribute = |&(name, column)| Some(Attribute::new(name, cell(column)?, AttributeType::Untyped));
                graph.describe_vertex(name, &vertex_columns.iter().filter_map(attribute).collect::<Vec<_>>())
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
            _ => return Err(no_edge(cells)),
        };
        if cells.len() > layout.width && events.is_none() || self.must_be_full && cells.len() < layout.width {
            return Err(self.ragged(cells));
        }
        let weight = match cell(2).filter(|_| layout.dicts) {
            Some(dict) => graph.weight_among(at, &python_dict::attributes(dict)?)?,
            None => graph.weight(layout.weight.and_then(cell).unwrap_or_default()).map_err(|error| {
                if graph.options.weight.is_none() { other_weights_hint(error, &graph.weights_from) } else { error }
            })?,
        };
        let ends = [vertex(0, source, graph)?, vertex(1, target, graph)?];
        match events {
            Some(events) => events.add(at, ends, cells),
            None => graph.add_edge(at, ends, weight, two_way),
        }
    }

    /// A third column that was taken for weights shows only at its end whether it holds times.
    fn check_for_times(&self, graph: &mut Collector<'_>) {
        let (column, advice) = (graph.weights_from.clone(), "--weight 3 reads it as weights");
        if self.layout.weight_is_guessed && graph.weights.are_unix_times() {
            graph.forget_weights();
            graph.doubts.push(format!("{column} holds only Unix times, so no weights were taken; {advice}"));
        } else if self.layout.weight_is_guessed && graph.weights.could_be_years() && self.layout.heading(2).is_none() {
            graph.doubts.push(format!("{column} was read as weights, but it could hold years; --unweighted skips it"));
        }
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
