//! METIS: after a header, line i lists the neighbours of vertex i. So a blank line is a vertex, and each edge is on
//! two lines.

use std::borrow::Cow;

use superstep_base::{Error, Result, counted};
use superstep_graph::{GraphBuilder, Limit};

use super::collector::{Collector, located};
use super::lines::{all_lines, count, count_mismatch, end, vertex};
use crate::{GraphFormat, ReadOptions};

/// Beyond this size, a file is not read twice to see whether it is METIS.
const MOST_BYTES_PROBED: usize = 2 << 20;

struct MetisHeader {
    vertices: u64,
    edges: u64,
    /// The size and the weights that start each vertex's line.
    skipped: u64,
    has_size: bool,
    weighted: bool,
}

/// An edge on one line: its lower end, its higher end, the bits of its weight, and the offset of the line.
type ListedEdge = (u32, u32, Option<u64>, usize);

fn rows(text: &str) -> impl Iterator<Item = &str> {
    all_lines(text).filter(|line| !line.starts_with('%')).skip_while(|line| line.is_empty())
}

/// METIS has no signature, but few edge lists have the right counts and list each edge on the lines of both its ends.
pub fn fits(text: &str) -> bool {
    let header =
        rows(text).next().filter(|_| text.len() <= MOST_BYTES_PROBED).and_then(|line| MetisHeader::read(line).ok());
    header.is_some_and(|header| header.edges > 0 && rows(text).count() as u64 > header.vertices)
        && read(&mut Collector::new(text, GraphFormat::Metis, &ReadOptions::default(), &mut |_| {})).is_ok()
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let hint = "This was read as METIS. If it is an edge list, choose that format.";
    read_rows(graph).map_err(|error| error.with(|fault| _ = fault.hint.get_or_insert(hint.into())))
}

fn read_rows(graph: &mut Collector<'_>) -> Result<()> {
    let text = graph.text;
    let mut rows = rows(text);
    let Some(first) = rows.next() else { return Ok(()) };
    let header = graph.at(graph.offset(first), |_| MetisHeader::read(first))?;
    graph.builder = GraphBuilder::named_from_one(header.vertices)?;
    graph.declare_direction(false, "the format");
    let mut listed = [Vec::new(), Vec::new()];
    for (line, own) in rows.zip(0u64..).filter(|(line, _)| !line.is_empty()) {
        graph.at(graph.offset(line), |graph| header.neighbours(line, own, &mut listed, graph))?;
    }
    let (found, named) = (graph.builder.num_edges() as u64, listed[0].len() as u64);
    // Writers disagree on whether a loop counts.
    if !(named..=found).contains(&header.edges) {
        return Err(located(count_mismatch(header.edges, found, "edge"), text, graph.offset(first)));
    }
    check_both_ways(listed, text)
}

impl MetisHeader {
    fn read(line: &str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let (vertices, edges) = (count(words.next(), "vertices")?, count(words.next(), "edges")?);
        Limit::VERTICES.check(vertices)?;
        Limit::EDGES.check(edges)?;
        let code = u8::from_str_radix(words.next().unwrap_or("0"), 2).ok().filter(|code| *code < 8);
        let code = code.ok_or_else(|| Error::input("the header's third number is up to three digits, each 0 or 1"))?;
        let constraints = count(words.next().or(Some("1")), "vertex weights")?;
        end(words.next())?;
        let skipped = u64::from(code >> 2).saturating_add(if code & 2 != 0 { constraints.max(1) } else { 0 });
        Ok(Self { vertices, edges, skipped, has_size: code & 4 != 0, weighted: code & 1 != 0 })
    }

    fn neighbours(
        &self,
        line: &str,
        own: u64,
        all: &mut [Vec<ListedEdge>; 2],
        graph: &mut Collector<'_>,
    ) -> Result<()> {
        if own >= self.vertices {
            return Err(Error::input(format!("the file goes on past its {}", counted(self.vertices, "vertex"))));
        }
        let (at, own, mut words) = (graph.offset(line), own as u32, line.split_whitespace());
        for place in 0..self.skipped {
            let word = words.next();
            count(word, "a vertex's weight")?;
            let name = match place + 1 - u64::from(self.has_size) {
                0 => "size".into(),
                1 => "weight".into(),
                nth => Cow::Owned(format!("weight {nth}")),
            };
            graph.vertex_attribute(own, &name, word.unwrap_or_default());
        }
        while let Some(word) = words.next() {
            let other = vertex(Some(word), self.vertices)?;
            let cell = if self.weighted { words.next() } else { Some("") };
            let weight = graph.weight(cell.ok_or_else(|| Error::input("the last neighbour has no weight"))?)?;
            if own <= other {
                graph.add_edge(at, [own, other], weight, None)?;
            }
            if own != other {
                all[usize::from(own > other)].push((own.min(other), own.max(other), weight.map(f64::to_bits), at));
            }
        }
        Ok(())
    }
}

fn check_both_ways([mut upward, mut downward]: [Vec<ListedEdge>; 2], text: &str) -> Result<()> {
    upward.sort_unstable();
    downward.sort_unstable();
    let edge = |edge: Option<&ListedEdge>| edge.map(|&(low, high, weight, _)| (low, high, weight));
    let mut pairs = (0..upward.len().max(downward.len())).map(|i| (upward.get(i), downward.get(i)));
    let lone =
        pairs.find(|(up, down)| edge(*up) != edge(*down)).and_then(|(up, down)| up.into_iter().chain(down).min());
    lone.map_or(Ok(()), |&(low, high, _, at)| {
        let message = format!("the lines of vertices {} and {} disagree on the edge between them", low + 1, high + 1);
        Err(located(Error::input(message), text, at))
    })
}
