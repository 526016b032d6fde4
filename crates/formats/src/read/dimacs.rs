//! DIMACS: `p sp 3 2`, and then `a 1 2 7` for an arc or `e 1 2` for an edge.

use std::str::SplitWhitespace;

use superstep_base::{Error, Result, abridged};
use superstep_graph::{AttributeType, GraphBuilder, Limit};

use super::collector::{Collector, located};
use super::lines::{count, count_mismatch, end, lines, vertex};

fn records(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter(|line| !line.starts_with(['c', '%', '#']))
}

pub fn starts(text: &str) -> bool {
    // In the edge list `p q 1 2`, `q` is a vertex.
    let known = ["sp", "edge", "edges", "col", "clq", "max", "min", "asn", "mat", "tw", "td", "ds", "cep"];
    records(text)
        .next()
        .and_then(|line| DimacsProblem::read(line).ok())
        .is_some_and(|problem| known.contains(&problem.kind))
}

struct DimacsProblem<'a> {
    kind: &'a str,
    vertices: u64,
    edges: u64,
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let mut records = records(graph.text);
    let Some(first) = records.next() else { return Ok(()) };
    let problem = graph.at(graph.offset(first), |graph| {
        let problem = DimacsProblem::read(first)?;
        Limit::EDGES.check(problem.edges)?;
        graph.builder = GraphBuilder::named_from_one(problem.vertices)?;
        Ok(problem)
    })?;
    graph.declare_direction(
        ["sp", "max", "min", "asn"].contains(&problem.kind),
        format!("`p {}`", abridged(problem.kind, 20)),
    );
    graph.weights_from = if problem.kind == "min" { "the arcs' costs" } else { "the file" }.into();
    for line in records {
        graph.at(graph.offset(line), |graph| problem.record(line, graph))?;
    }
    // Many colouring files count each edge from both ends.
    let found = graph.builder.num_edges() as u64;
    match found == problem.edges || ["edge", "col"].contains(&problem.kind) && found * 2 == problem.edges {
        true => Ok(()),
        false => Err(located(count_mismatch(problem.edges, found, "edge"), graph.text, graph.offset(first))),
    }
}

impl<'a> DimacsProblem<'a> {
    fn read(line: &'a str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let (Some("p"), Some(kind)) = (words.next(), words.next()) else {
            return Err(Error::input("a DIMACS file starts with a line such as `p sp 3 2`"));
        };
        Ok(Self { kind, vertices: count(words.next(), "vertices")?, edges: count(words.next(), "edges")? })
    }

    fn record(&self, line: &str, graph: &mut Collector<'_>) -> Result<()> {
        let (at, mut words) = (graph.offset(line), line.split_whitespace());
        match words.next().unwrap_or_default() {
            "a" => self.edge(at, words, false, graph),
            "e" => self.edge(at, words, true, graph),
            // The PACE challenges leave the letter out.
            word if word.starts_with(|c: char| c.is_ascii_digit()) => {
                self.edge(at, line.split_whitespace(), true, graph)
            }
            kind @ ("n" | "v" | "d" | "x") => {
                match (kind, vertex(words.next(), self.vertices), self.kind) {
                    ("n", Ok(number), "max") => graph.vertex_attribute(number, "terminal", words.next().unwrap_or("")),
                    ("n", Ok(number), "min") => graph.vertex_attribute(number, "supply", words.next().unwrap_or("")),
                    ("n", Ok(number), "edge" | "edges" | "col" | "clq") => {
                        graph.vertex_attribute(number, "weight", words.next().unwrap_or(""));
                    }
                    _ => graph.note("lines on vertices left out"),
                }
                Ok(())
            }
            word => Err(Error::input(format!("a line starts with `a`, `e` or `c`, not `{}`", abridged(word, 40)))),
        }
    }

    fn edge(&self, at: usize, mut words: SplitWhitespace<'_>, two_way: bool, graph: &mut Collector<'_>) -> Result<()> {
        let ends = [vertex(words.next(), self.vertices)?, vertex(words.next(), self.vertices)?];
        // In a problem of minimum cost, two bounds on the flow come first.
        for name in ["low", "capacity"].into_iter().filter(|_| self.kind == "min") {
            graph.edge_attribute(name, words.next().unwrap_or_default(), AttributeType::Untyped);
        }
        let weight = graph.weight(words.next().unwrap_or_default())?;
        end(words.next())?;
        graph.add_edge(at, ends, weight, Some(two_way))
    }
}
