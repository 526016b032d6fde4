//! Pajek: `*Vertices`, and then sections of arcs and edges as pairs, as lists or as a matrix.

use std::str::SplitWhitespace;

use superstep_base::{Error, Result, abridged};
use superstep_graph::{AttributeType, GraphBuilder};

use super::collector::{Collector, located};
use super::lines::{count, lines, vertex};

/// What may follow an edge's ends in place of a weight, to say how it is drawn.
const STYLE_KEYWORDS: [&str; 20] = [
    "w", "c", "p", "s", "a", "ap", "l", "lp", "lr", "lphi", "lc", "la", "fos", "font", "h1", "h2", "a1", "a2", "k1",
    "k2",
];

#[derive(Clone, Copy, PartialEq)]
enum PajekSection {
    Start,
    Vertices,
    Pairs {
        two_way: bool,
    },
    Lists {
        two_way: bool,
    },
    Matrix {
        cell: u64,
    },
    /// A partition or a vector, which has a number for each vertex. `next` is `None` until its own `*Vertices`.
    Column {
        next: Option<u32>,
    },
}

struct PajekReader {
    section: PajekSection,
    vertices: u64,
    /// In a two-mode network, how many vertices are on the first side.
    first_side: Option<u64>,
    /// A matrix of zeros and ones has no weights.
    weighted: bool,
    /// The name of the open partition or vector, or of the relation of the open edges.
    title: String,
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let mut network = PajekReader {
        section: PajekSection::Start,
        vertices: 0,
        first_side: None,
        weighted: false,
        title: String::new(),
    };
    for line in lines(graph.text).filter(|line| !line.starts_with(['%', '#'])) {
        let goes_on = graph.at(graph.offset(line), |graph| match line.strip_prefix('*') {
            Some(heading) => network.heading(heading, graph),
            None => network.record(line, graph).map(|()| true),
        })?;
        if !goes_on {
            graph.note("all after the first network left out");
            break;
        }
    }
    if !network.weighted {
        graph.forget_weights();
    }
    network.end_section().map_err(|error| located(error, graph.text, graph.text.len()))
}

impl PajekReader {
    /// Returns whether the first network goes on.
    fn heading(&mut self, heading: &str, graph: &mut Collector<'_>) -> Result<bool> {
        self.end_section()?;
        let mut words = heading.split_whitespace();
        let keyword = words.next().unwrap_or_default().to_lowercase();
        if keyword != "vertices" {
            let rest = first_word(heading.trim()).1;
            let title = rest.split('"').nth(1).unwrap_or(rest.trim_start_matches(':')).trim();
            let is_column = ["partition", "vector"].contains(&&*keyword);
            self.title = if title.is_empty() && is_column { keyword.clone() } else { title.to_owned() };
        }
        self.section = match (&*keyword, self.section) {
            ("network", PajekSection::Start) => PajekSection::Start,
            ("vertices", PajekSection::Start) => {
                self.vertices = count(words.next(), "vertices")?;
                self.first_side = words.next().and_then(|word| word.parse().ok()).filter(|&n| n < self.vertices);
                graph.builder = GraphBuilder::named_from_one(self.vertices)?;
                PajekSection::Vertices
            }
            (_, PajekSection::Start) => return Err(no_start()),
            ("arcs", _) => PajekSection::Pairs { two_way: false },
            ("edges", _) => PajekSection::Pairs { two_way: true },
            ("arcslist", _) => PajekSection::Lists { two_way: false },
            ("edgeslist", _) => PajekSection::Lists { two_way: true },
            ("matrix", _) => PajekSection::Matrix { cell: 0 },
            ("partition" | "vector", _) => PajekSection::Column { next: None },
            ("vertices", PajekSection::Column { next: None }) => {
                if count(words.next(), "vertices")? != self.vertices {
                    return Ok(false);
                }
                PajekSection::Column { next: Some(0) }
            }
            ("network" | "permutation" | "cluster" | "hierarchy", _) => return Ok(false),
            (word, _) => return Err(Error::input(format!("a section `*{}` cannot stand here", abridged(word, 40)))),
        };
        Ok(true)
    }

    /// A matrix's rows and columns, and the number of the first column's vertex.
    fn shape(&self) -> (u64, u64, u64) {
        self.first_side.map_or((self.vertices, self.vertices, 0), |rows| (rows, self.vertices - rows, rows))
    }

    fn end_section(&self) -> Result<()> {
        let (rows, columns, _) = self.shape();
        match self.section {
            PajekSection::Matrix { cell } if cell != rows * columns => {
                Err(Error::input(format!("the matrix has {cell} cells, not {rows} × {columns}")))
            }
            _ => Ok(()),
        }
    }

    fn record(&mut self, line: &str, graph: &mut Collector<'_>) -> Result<()> {
        let (at, mut words) = (graph.offset(line), line.split_whitespace());
        match self.section {
            PajekSection::Start => Err(no_start()),
            PajekSection::Vertices => self.vertex(line, &mut graph.builder),
            PajekSection::Pairs { two_way } => {
                // `2: 1 3` is an edge of the second relation.
                let relation = words.clone().next().and_then(|word| word.strip_suffix(':'));
                let mut words = words.skip_while(|word| word.ends_with(':'));
                let ends = [vertex(words.next(), self.vertices)?, vertex(words.next(), self.vertices)?];
                let cell = words
                    .next()
                    .filter(|word| !STYLE_KEYWORDS.contains(&&*word.to_lowercase()) && !word.starts_with('['));
                self.weighted |= cell.is_some();
                let weight = graph.weight(cell.unwrap_or_default())?;
                relation.into_iter().for_each(|it| graph.edge_attribute("relation", it, AttributeType::Untyped));
                self.add_edge(at, ends, weight, two_way, graph)
            }
            PajekSection::Lists { two_way } => {
                let source = vertex(words.next(), self.vertices)?;
                words.try_for_each(|word| {
                    self.add_edge(at, [source, vertex(Some(word), self.vertices)?], None, two_way, graph)
                })
            }
            PajekSection::Matrix { cell } => self.cells(at, cell, words, graph),
            PajekSection::Column { next } => {
                let next = next.filter(|&next| u64::from(next) < self.vertices);
                let next = next.ok_or_else(|| Error::input("this number belongs to no vertex"))?;
                graph.vertex_attribute(next, &self.title, line);
                self.section = PajekSection::Column { next: Some(next + 1) };
                Ok(())
            }
        }
    }

    fn add_edge(
        &self,
        at: usize,
        ends: [u32; 2],
        weight: Option<f64>,
        two_way: bool,
        graph: &mut Collector<'_>,
    ) -> Result<()> {
        if !self.title.is_empty() {
            graph.edge_attribute("relation", &self.title, AttributeType::Untyped);
        }
        graph.add_edge(at, ends, weight, Some(two_way))
    }

    fn cells(&mut self, at: usize, mut cell: u64, words: SplitWhitespace<'_>, graph: &mut Collector<'_>) -> Result<()> {
        let (rows, columns, first_column) = self.shape();
        for word in words {
            if cell == rows * columns {
                return Err(Error::input(format!("the matrix has more than {rows} × {columns} cells")));
            }
            let weight = graph.weights.parse(word)?;
            if weight != Some(0.0) {
                self.weighted |= weight != Some(1.0);
                let ends = [cell / columns, first_column + cell % columns].map(|end| end as u32);
                self.add_edge(at, ends, weight, self.first_side.is_some(), graph)?;
            }
            cell += 1;
        }
        self.section = PajekSection::Matrix { cell };
        Ok(())
    }

    /// `3 "a label" 0.2 0.7`, of which only the number must be there.
    fn vertex(&self, line: &str, builder: &mut GraphBuilder) -> Result<()> {
        let (name, rest) = first_word(line);
        let number = vertex(Some(name), self.vertices)?;
        let (label, rest) = match rest.strip_prefix('"') {
            Some(rest) => rest.split_once('"').ok_or_else(|| Error::input("a quotation mark is never closed"))?,
            None => first_word(rest),
        };
        builder.set_label(number, &html_escape::decode_html_entities(&label.replace("\\n", " ")));
        let mut coordinates = rest.split_whitespace().map_while(|word| word.parse().ok());
        if let (Some(x), Some(y)) = (coordinates.next(), coordinates.next()) {
            builder.set_point(number, [x, y]);
        }
        Ok(())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn no_start() -> Error {
    Error::input("a Pajek file starts with a line such as `*Vertices 5`")
}
