//! Matrix Market: the entry in row i and column j is an edge from i to j.

use superstep_base::{Error, Result};
use superstep_graph::{GraphBuilder, Limit};

use super::collector::{Collector, located};
use super::lines::{count, count_mismatch, end, lines, vertex};

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct MatrixHeader {
    /// Whether every entry is written, column by column.
    dense: bool,
    pattern: bool,
    symmetry: Symmetry,
    rows: u64,
    columns: u64,
    entries: u64,
    bipartite: bool,
}

/// The words after `%%MatrixMarket`. Some collections write just one `%`.
pub fn banner(text: &str) -> Option<String> {
    let line = lines(text).next()?.strip_prefix('%')?.to_lowercase();
    Some(line.trim_start_matches(['%', ' ']).strip_prefix("matrixmarket")?.to_owned())
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let text = graph.text;
    let mut matrix = graph.at(0, |_| MatrixHeader::kind(text))?;
    graph.declare_direction(matrix.symmetry != Symmetry::Symmetric, "the banner");
    graph.weights_from = "the entries".into();
    let mut records = lines(text).filter(|line| !line.starts_with('%'));
    let size = records.next().unwrap_or(&text[text.len()..]);
    graph.at(graph.offset(size), |graph| matrix.start(size, graph))?;
    let (mut found, mut cell) = (0, [matrix.first_row(0), 0]);
    for line in records {
        let at = graph.offset(line);
        found += 1;
        graph.at(at, |graph| {
            let mut words = line.split_whitespace();
            let ends = match matrix.dense {
                true if found > matrix.entries => return Err(Error::input("the matrix is full before this entry")),
                true => matrix.advance(&mut cell),
                false => [vertex(words.next(), matrix.rows)?, vertex(words.next(), matrix.columns)?],
            };
            let weight = match words.next() {
                None if !matrix.pattern => return Err(Error::input("this entry has no value")),
                word => graph.weights.parse(word.unwrap_or_default())?,
            };
            end(words.next())?;
            if matrix.dense && weight == Some(0.0) { Ok(()) } else { matrix.add_edge(at, ends, weight, graph) }
        })?;
    }
    match found == matrix.entries {
        true => Ok(()),
        false => Err(located(count_mismatch(matrix.entries, found, "record"), text, graph.offset(size))),
    }
}

impl MatrixHeader {
    fn kind(text: &str) -> Result<Self> {
        let form = || "It should read like `%%MatrixMarket matrix coordinate real general`.".to_owned();
        let banner = banner(text).ok_or_else(|| Error::input("the first line is not a banner").hint(form()))?;
        let unknown = || Error::input("the banner names no kind of matrix that is read here").hint(form());
        let ["matrix", layout @ ("coordinate" | "array"), field, symmetry] =
            banner.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(unknown());
        };
        let symmetry = match (field, symmetry) {
            ("complex", _) => return Err(Error::input("a complex number cannot be a weight")),
            (_, "general") => Symmetry::General,
            (_, "symmetric" | "hermitian") => Symmetry::Symmetric,
            (_, "skew-symmetric") => Symmetry::Skew,
            _ => return Err(unknown()),
        };
        Ok(Self {
            dense: layout == "array",
            pattern: field == "pattern",
            symmetry,
            rows: 0,
            columns: 0,
            entries: 0,
            bipartite: false,
        })
    }

    /// Reads the line of sizes, and makes the vertices.
    fn start(&mut self, size: &str, graph: &mut Collector<'_>) -> Result<()> {
        let mut words = size.split_whitespace();
        let (rows, columns) = (count(words.next(), "rows")?, count(words.next(), "columns")?);
        self.bipartite = rows != columns || graph.options.bipartite;
        Limit::VERTICES.check(if self.bipartite { rows.saturating_add(columns) } else { rows })?;
        let entries = match self.symmetry {
            _ if !self.dense => count(words.next(), "entries")?,
            Symmetry::General => rows * columns,
            Symmetry::Symmetric => rows * (rows + 1) / 2,
            Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
        };
        end(words.next())?;
        Limit::EDGES.check(entries)?;
        (self.rows, self.columns, self.entries) = (rows, columns, entries);
        if !self.bipartite {
            graph.builder = GraphBuilder::named_from_one(rows)?;
            return Ok(());
        }
        if self.symmetry != Symmetry::General {
            return Err(Error::input("a symmetric matrix must be square, and cannot be bipartite"));
        }
        graph.note("bipartite, with the rows named L… and the columns R…");
        let mut names = (1..=rows).map(|i| format!("L{i}")).chain((1..=columns).map(|j| format!("R{j}")));
        names.try_for_each(|name| graph.builder.number(&name).map(drop))
    }

    fn first_row(&self, column: u32) -> u32 {
        match self.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        }
    }

    /// Returns a dense matrix's current cell, and moves on.
    fn advance(&self, cell: &mut [u32; 2]) -> [u32; 2] {
        let [row, column] = *cell;
        *cell =
            if u64::from(row) + 1 < self.rows { [row + 1, column] } else { [self.first_row(column + 1), column + 1] };
        [row, column]
    }

    fn add_edge(&self, at: usize, [i, j]: [u32; 2], weight: Option<f64>, graph: &mut Collector<'_>) -> Result<()> {
        let first_column = if self.bipartite { self.rows as u32 } else { 0 };
        graph.add_edge(at, [i, first_column + j], weight, None)?;
        if self.symmetry == Symmetry::Skew && i != j {
            graph.add_edge(at, [j, i], weight.map(|weight| -weight), None)?;
        }
        Ok(())
    }
}
