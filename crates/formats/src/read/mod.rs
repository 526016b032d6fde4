//! From bytes to a graph: unpack, decode, detect the format, and let its reader fill a [`Collector`].

mod attributes;
mod both_ways;
mod collector;
mod contents;
mod cursor;
mod cytoscape;
mod decode;
mod detect;
mod dimacs;
mod dot;
mod gexf;
mod giraph;
mod gml;
mod graphml;
pub(super) mod json;
mod lines;
mod matrix_market;
mod metis;
mod node_link;
mod pajek;
mod sif;
mod table;
mod unpack;
mod weights;
mod xml;

use std::borrow::Cow;

use superstep_base::{Error, File, Remedy, Result, listed};
use superstep_graph::{Graph, ReadGraph};

use self::collector::Collector;
pub use self::contents::is_part;
use self::contents::{Contents, Member};
pub use self::decode::{Decoders, Sheets};
pub use self::table::heads_times;
pub(super) use self::table::word;
pub use self::weights::{WEIGHT_NAMES, are_unix_times};
use crate::{Doubt, GraphFormat, Loaded, ReadOptions, Reading};

/// A doubt offers this many other sheets.
const MOST_SHEETS_OFFERED: usize = 3;

type OnProgress<'a> = &'a mut dyn FnMut(f64);

impl ReadGraph<ReadOptions> for File<'_> {
    fn read_graph(self, options: &ReadOptions) -> Result<Graph> {
        load(self, options).map(|loaded| loaded.graph)
    }
}

/// The edges, and then the vertices.
impl ReadGraph<ReadOptions> for (File<'_>, File<'_>) {
    fn read_graph(self, options: &ReadOptions) -> Result<Graph> {
        read(self.0, Some(self.1), options, &mut |_| {}).map(|loaded| loaded.graph)
    }
}

/// The parts of one file, in order.
impl ReadGraph<ReadOptions> for &[File<'_>] {
    fn read_graph(self, options: &ReadOptions) -> Result<Graph> {
        read_parts(self, None, options, &mut |_| {}).map(|loaded| loaded.graph)
    }
}

/// Reads a file in any [`GraphFormat`], gzipped or not, or a workbook, or a tar archive.
pub fn load(file: File<'_>, options: &ReadOptions) -> Result<Loaded> {
    read(file, None, options, &mut |_| {})
}

/// Reads a graph, and perhaps a table of its vertices. `progress` gets the share of the file that has been read.
pub fn read(
    file: File<'_>,
    vertices: Option<File<'_>>,
    options: &ReadOptions,
    progress: OnProgress<'_>,
) -> Result<Loaded> {
    Decoders::LIBRARIES.read(file, vertices, options, progress)
}

/// As [`read`], for a file that is cut into parts.
pub fn read_parts(
    parts: &[File<'_>],
    vertices: Option<File<'_>>,
    options: &ReadOptions,
    progress: OnProgress<'_>,
) -> Result<Loaded> {
    let decoders = Decoders::LIBRARIES;
    decoders.read_contents(&Contents::of_parts(parts, options, decoders)?, vertices, options, progress)
}

/// The format and the columns of a file that [`read`] refuses, so that the user can choose others.
pub fn probe_format(file: File<'_>, options: &ReadOptions) -> Result<Reading> {
    Decoders::LIBRARIES.probe_format(file, options)
}

impl Decoders {
    /// [`read`], with these decoders.
    pub fn read(
        self,
        file: File<'_>,
        vertices: Option<File<'_>>,
        options: &ReadOptions,
        progress: OnProgress<'_>,
    ) -> Result<Loaded> {
        self.read_contents(&Contents::of_file(file, options, self)?, vertices, options, progress)
    }

    /// [`probe_format`], with these decoders.
    pub fn probe_format(self, file: File<'_>, options: &ReadOptions) -> Result<Reading> {
        let contents = Contents::of_file(file, options, self)?;
        let place = contents.edges(options).unwrap_or(0);
        let member = &contents.members[place];
        let (text, format) = with_format(member, options)?;
        let header = options.header.filter(|_| format.is_table());
        let (options, mut progress) = (ReadOptions { header, unweighted: true, ..ReadOptions::default() }, |_| {});
        let mut graph = Collector::new(&text, format, &options, &mut progress);
        collect(member.file_name(), &mut graph).ok();
        Ok(within(&contents, place, graph.reading()))
    }

    fn read_contents(
        self,
        contents: &Contents<'_>,
        vertices: Option<File<'_>>,
        options: &ReadOptions,
        progress: OnProgress<'_>,
    ) -> Result<Loaded> {
        let place = contents.edges(options)?;
        let member = &contents.members[place];
        let (text, format) = with_format(member, options).map_err(|error| member.blame(error))?;
        let mut graph = Collector::new(&text, format, options, progress);
        let collected = collect(member.file_name(), &mut graph);
        if let Some(mark) = graph.weights.correction() {
            drop(graph);
            return self.read_contents(
                contents,
                vertices,
                &ReadOptions { decimal: Some(mark), ..options.clone() },
                progress,
            );
        }
        collected.map_err(|error| member.blame(error))?;
        let mut others: Vec<&Member<'_>> =
            contents.members.iter().filter(|other| !std::ptr::eq(*other, member)).collect();
        let mut sources = contents.is_container.then(|| format!("from {}", member.title()));
        if let Some(file) = vertices {
            let tables = Contents::of_file(file, options, self)?;
            let by_name = |it: &Member<'_>| i32::from(it.is_named_for(false)) - i32::from(it.is_named_for(true));
            add_vertices(&tables.members[tables.best(by_name)], &mut graph)?;
        } else if let Some(table) = table_of_vertices(&others, &graph).map(|place| others.remove(place)) {
            add_vertices(table, &mut graph)?;
            sources = sources.map(|edges| format!("{edges} with the vertices of {}", table.title()));
        }
        graph.first_notes.splice(0..0, sources);
        if options.sheet.is_none() {
            graph.doubts.extend(left_out(&others));
        }
        let loaded = graph.finish().map_err(|error| member.blame(error))?;
        Ok(Loaded { reading: loaded.reading.map(|reading| within(contents, place, reading)), ..loaded })
    }
}

/// The text as its reader takes it, and its format.
fn with_format<'a>(member: &'a Member<'_>, options: &ReadOptions) -> Result<(Cow<'a, str>, GraphFormat)> {
    use GraphFormat::{CytoscapeJson, GiraphJson, NodeLinkJson};
    let text = member.text();
    Ok(match options.format.map_or_else(|| detect::format(text, member.file_name(), options), Ok)? {
        format @ (NodeLinkJson | CytoscapeJson | GiraphJson) => (json::standard(text), format),
        format => (text.into(), format),
    })
}

fn within(contents: &Contents<'_>, place: usize, reading: Reading) -> Reading {
    let sheets = contents.names();
    Reading { gzipped: contents.gzipped, sheet: sheets.get(place).cloned(), sheets, ..reading }
}

/// The place among `others` of the one that is named for vertices, or else of one that lists most of the graph's.
fn table_of_vertices(others: &[&Member<'_>], graph: &Collector<'_>) -> Option<usize> {
    let named = others.iter().position(|other| other.is_named_for(false) && !other.is_named_for(true));
    named.or_else(|| {
        others.iter().position(|other| table::lists_vertices(other.text(), other.file_name(), &graph.builder))
    })
}

fn add_vertices(table: &Member<'_>, graph: &mut Collector<'_>) -> Result<()> {
    table::read_vertices(table.text(), table.file_name(), graph).map_err(|error| table.blame(error))
}

fn left_out(others: &[&Member<'_>]) -> Option<Doubt> {
    let offered = || others.iter().take(MOST_SHEETS_OFFERED);
    let more =
        others.len().checked_sub(MOST_SHEETS_OFFERED).filter(|&more| more > 0).map(|more| format!("{more} more"));
    let titles = listed(offered().map(|other| other.title()).chain(more));
    let remedy = |other: &&Member<'_>| {
        Remedy::new("sheet", Some(&other.name), &format!("take the edges from {}", other.title()))
    };
    let verb = if others.len() == 1 { "was" } else { "were" };
    (!others.is_empty())
        .then(|| Doubt::new(format!("{titles} {verb} left out"), offered().map(remedy).collect::<Vec<_>>()))
}

fn collect(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let (ReadOptions { header, source, target, bipartite, .. }, title) = (graph.options, graph.format.title());
    let has_header = matches!(graph.format, GraphFormat::AdjacencyList | GraphFormat::AdjacencyMatrix);
    if !graph.format.is_table() && (header.is_some() && !has_header || source.is_some() || target.is_some()) {
        return Err(Error::input(format!("{title} has no header or columns of ends to choose")));
    }
    if *bipartite && !graph.format.can_be_bipartite() {
        return Err(Error::input(format!(
            "{title} gives each vertex an id of its own, so it has no sides to number apart"
        )));
    }
    match graph.format {
        GraphFormat::Edgelist | GraphFormat::Csv | GraphFormat::Tsv => table::read(file_name, graph),
        GraphFormat::AdjacencyList => table::adjacency_list::read(file_name, graph),
        GraphFormat::AdjacencyMatrix => table::matrix::read(file_name, graph),
        GraphFormat::Sif => sif::read(graph),
        GraphFormat::Graphml => graphml::read(graph),
        GraphFormat::Gexf => gexf::read(graph),
        GraphFormat::Gml => gml::read(graph),
        GraphFormat::Dot => dot::read(graph),
        GraphFormat::Pajek => pajek::read(graph),
        GraphFormat::MatrixMarket => matrix_market::read(graph),
        GraphFormat::Metis => metis::read(graph),
        GraphFormat::Dimacs => dimacs::read(graph),
        GraphFormat::NodeLinkJson => node_link::read(graph),
        GraphFormat::CytoscapeJson => cytoscape::read(graph),
        GraphFormat::GiraphJson => giraph::read(graph),
    }
}
