//! Adjacency matrices. Rows and columns are the same vertices in a square one, and two kinds in a two-mode one.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use superstep_base::{Error, Remedy, Result, abridged, counted};
use superstep_graph::{Limit, plain_integer};

use super::header::{named_ends, word};
use super::rows::{RowSplitter, SAMPLE_ROWS, SampleRow, Separator, looks_numeric};
use super::times::heads_times;
use crate::Doubt;
use crate::read::collector::Collector;
use crate::read::weights::{WEIGHT_NAMES, WeightParser};

/// How sure it is that a table is a matrix.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Unlike,
    Possible,
    Sure,
}

/// Where the labels stand.
struct MatrixLayout<'a> {
    /// Empty if the columns have none.
    columns: &'a [String],
    has_row_labels: bool,
    /// Whether the cell above the rows' labels is empty or missing.
    is_corner_blank: bool,
    rows: &'a [SampleRow],
}

fn is_gap(cell: &str) -> bool {
    ["", "-", "–", "NA", "NaN", "nan"].contains(&cell)
}

fn is_zero(cell: &str) -> bool {
    is_gap(cell) || cell.bytes().all(|byte| b"0.,".contains(&byte))
}

/// R turns a column's label `7` into `X7`, and `New York` into `New.York`.
fn is_same_label(row: &str, column: &str) -> bool {
    let (row_word, column_word) = (word(row), word(column));
    row == column || !row_word.is_empty() && (row_word == column_word || column.strip_prefix('X') == Some(row))
}

impl<'a> MatrixLayout<'a> {
    /// `header` is what the user says of the first row.
    fn find(sample: &'a [SampleRow], header: Option<bool>) -> Option<Self> {
        let titles = sample.iter().take_while(|(_, row)| row.len() < 2).count();
        let [(_, first), below @ ..] = &sample[titles..] else { return None };
        let width = below.iter().map(|(_, row)| row.len()).max().unwrap_or(0);
        let has_words = below.iter().any(|(_, row)| !looks_numeric(&row[0]) && !is_gap(&row[0]));
        let is_header = width > first.len() || first[0].is_empty() || !first.iter().all(|cell| looks_numeric(cell));
        if !header.unwrap_or(is_header) {
            let has_row_labels = has_words || !looks_numeric(&first[0]);
            return Some(Self { columns: &[], has_row_labels, is_corner_blank: false, rows: &sample[titles..] });
        }
        let is_short = width == first.len() + 1 && !first[0].is_empty();
        // Without labels on its rows, a square matrix has as many rows as headings.
        let has_row_labels = is_short
            || has_words
            || first[0].is_empty()
            || below.len() != first.len().min(SAMPLE_ROWS - titles - 1)
            || below.iter().zip(&first[1..]).all(|((_, row), label)| is_same_label(&row[0], label));
        let columns = &first[usize::from(has_row_labels && !is_short)..];
        Some(Self { columns, has_row_labels, is_corner_blank: is_short || first[0].is_empty(), rows: below })
    }

    fn cells(&self) -> impl Iterator<Item = &'a String> {
        self.rows.iter().flat_map(|(_, row)| &row[usize::from(self.has_row_labels)..])
    }
}

pub fn likeness(sample: &[SampleRow]) -> Likeness {
    let Some(layout) = MatrixLayout::find(sample, None) else { return Likeness::Unlike };
    let MatrixLayout { columns, has_row_labels, is_corner_blank, rows } = layout;
    let labels: HashSet<&String> = rows.iter().map(|(_, row)| &row[0]).collect();
    let is_narrow = |(_, row): &SampleRow| row.len() <= columns.len() + usize::from(has_row_labels);
    let are_numbers = layout.cells().all(|cell| is_gap(cell) || looks_numeric(cell));
    if columns.len() < 2 || rows.is_empty() || !are_numbers || !rows.iter().all(is_narrow) {
        return Likeness::Unlike;
    }
    let header = &sample[sample.len() - rows.len() - 1].1;
    let sure_if = |is_sure: bool| if is_sure { Likeness::Sure } else { Likeness::Unlike };
    if !has_row_labels {
        let is_hollow = rows.iter().enumerate().all(|(i, (_, row))| row.get(i).is_none_or(|cell| is_zero(cell)));
        return sure_if(is_hollow && columns.len() > 3 && named_ends(header).is_none());
    }
    let headings: HashSet<&String> = columns.iter().collect();
    let in_order = rows.iter().zip(columns).all(|((_, row), label)| is_same_label(&row[0], label));
    let is_whole = rows.len() == columns.len() || sample.len() == SAMPLE_ROWS && rows.len() < columns.len();
    let are_words = labels.iter().any(|label| !looks_numeric(label));
    if is_whole && (in_order || labels.len() == rows.len() && labels.is_subset(&headings)) {
        // `3 2` above two rows `3 1 5` and `2 1 4` is more often two counts and two edges.
        return sure_if(are_words || header[0].is_empty() || columns.len() > 3 || !looks_numeric(&header[0]));
    }
    let heads_edges = |cell: &String| WEIGHT_NAMES.contains(&&*word(cell)) || heads_times(cell);
    if labels.len() < rows.len() || named_ends(header).is_some() || header.iter().any(heads_edges) {
        return Likeness::Unlike;
    }
    let are_bits = layout.cells().all(|cell| is_zero(cell) || ["1", "1.0"].contains(&&**cell));
    let (size, filled) = (rows.len() * columns.len(), layout.cells().filter(|cell| !is_zero(cell)).count());
    let is_sparse = columns.len() > 3 && filled * 3 <= size * 2;
    let is_headed = header[0].is_empty() || header.iter().all(|cell| !looks_numeric(cell));
    match () {
        // pandas and R put row numbers before an edge list, under no heading.
        () if is_headed && (is_corner_blank && are_words || is_sparse) => Likeness::Sure,
        () if is_headed && are_bits && (are_words || columns.len() > 2) => Likeness::Sure,
        () if columns.len() > 2 && are_words || columns.len() > 3 && is_corner_blank => Likeness::Possible,
        () => Likeness::Unlike,
    }
}

/// A cell that is not zero: its row, its column and its number.
type MatrixEntry = (u32, u32, f64);

pub fn read(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let (text, separator) = (graph.text, Separator::detect(graph.text, file_name));
    let splitter = RowSplitter::new(text, separator, true)?;
    let sample = splitter.sample()?;
    let layout = MatrixLayout::find(&sample, graph.options.header).filter(|layout| !layout.rows.is_empty());
    let layout = layout.ok_or_else(|| Error::input("a matrix needs rows with two or more cells"))?;
    let skipped = usize::from(layout.has_row_labels);
    let widest = layout.rows.iter().map(|(_, row)| row.len() - skipped).max().unwrap_or(0);
    let width = if layout.columns.is_empty() { widest } else { layout.columns.len() };
    graph.weights = WeightParser::new(graph.options.decimal, separator == Separator::Byte(b';'));
    graph.weights_from = "the cells".into();

    let (mut rows, mut entries) = (Vec::new(), Vec::<MatrixEntry>::new());
    splitter.each(layout.rows[0].0, |_, cells| {
        let (label, cells) = cells.split_at(skipped);
        // Only a separator can stand for an empty cell.
        if cells.len() > width || cells.len() < width && separator == Separator::Spaces {
            return Err(Error::input(format!(
                "this row has {}, but the matrix has {}",
                counted(cells.len(), "cell"),
                counted(width, "column")
            )));
        }
        if label == [""] {
            return Err(Error::input("this row of the matrix has no label"));
        }
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !is_gap(cell)) {
            let number = graph.weights.parse(cell)?.filter(|&number| number != 0.0);
            entries.extend(number.map(|number| (rows.len() as u32, column as u32, number)));
        }
        Limit::EDGES.check(entries.len() as u64)?;
        rows.push(label.first().map(|label| label.to_string()));
        Ok(ControlFlow::Continue(()))
    })?;

    let labelled = |labels: &[String], count: usize| match labels.len() == count {
        true => labels.to_vec(),
        false => (1..=count).map(|number| number.to_string()).collect(),
    };
    let (count, rows) = (rows.len(), rows.into_iter().flatten().collect::<Vec<_>>());
    let mut labels = [labelled(if rows.is_empty() { layout.columns } else { &rows }, count), Vec::new()];
    let is_renamed = count == width && labels[0].iter().zip(layout.columns).all(|(row, it)| is_same_label(row, it));
    labels[1] = labelled(if is_renamed { &labels[0] } else { layout.columns }, width);
    add(&labels, &entries, graph)
}

/// `labels` are those of the rows, and of the columns.
fn add(labels: &[Vec<String>; 2], entries: &[MatrixEntry], graph: &mut Collector<'_>) -> Result<()> {
    let mut sets = [HashSet::default(), HashSet::default()];
    for (side, kind) in ["row", "column"].into_iter().enumerate() {
        match labels[side].iter().find(|label| label.is_empty() || !sets[side].insert(*label)) {
            Some(label) if label.is_empty() => {
                return Err(Error::input(format!("a {kind} of the matrix has no label")));
            }
            Some(label) => {
                return Err(Error::input(format!("two {kind}s of the matrix are labelled `{}`", abridged(label, 40))));
            }
            None => {}
        }
    }
    let (is_square, shared) = (sets[0] == sets[1], labels[0].iter().find(|label| sets[1].contains(label)));
    let are_numbers = labels.iter().flatten().all(|label| plain_integer(label).is_some());
    let bipartite = graph.options.bipartite || !is_square && shared.is_some() && are_numbers;
    let mut numbers = [Vec::new(), Vec::new()];
    for side in [0, 1] {
        numbers[side] = labels[side].iter().map(|label| graph.end(side, label, bipartite)).collect::<Result<_>>()?;
    }
    let arcs = || {
        entries.iter().map(|&(row, column, number)| ([numbers[0][row as usize], numbers[1][column as usize]], number))
    };
    let mut is_symmetric = false;
    match shared.filter(|_| !bipartite) {
        None => graph.declare_direction(false, "a two-mode matrix"),
        Some(_) if is_square => {
            let by_ends: HashMap<[u32; 2], f64> = arcs().collect();
            is_symmetric = arcs().all(|([a, b], number)| by_ends.get(&[b, a]) == Some(&number));
            graph.declare_direction(!is_symmetric, if is_symmetric { "its symmetry" } else { "its asymmetry" });
        }
        Some(label) => {
            let text = format!(
                "the rows and the columns have different labels, but those that they share, such as `{}`, were read as one vertex",
                abridged(label, 40)
            );
            graph.doubts.push(Doubt::new(text, [Remedy::new("bipartite", None, "keep rows and columns apart")]));
        }
    }
    if bipartite {
        graph.note_sides();
    }
    let (is_weighted, is_halved) =
        (arcs().any(|(_, number)| number != 1.0), is_symmetric && graph.options.directed != Some(true));
    let mut kept = arcs().filter(|([a, b], _)| !is_halved || a <= b);
    kept.try_for_each(|(ends, number)| graph.add_edge(graph.text.len(), ends, is_weighted.then_some(number), None))
}
