//! From bytes to a graph: unpack, decode, detect the format, and let its reader fill a [`Collector`].

mod attributes;
mod collector;
mod cursor;
mod cytoscape;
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
mod table;
mod unpack;
mod weights;
mod xml;

use superstep_base::{Error, File, Result};
use superstep_graph::{Graph, Limit, ReadGraph};

use self::collector::Collector;
use crate::{GraphFormat, Loaded, ReadOptions, Reading};

impl ReadGraph<ReadOptions> for File<'_> {
    fn read_graph(self, options: &ReadOptions) -> Result<Graph> {
        load(self, options).map(|loaded| loaded.graph)
    }
}

/// Reads a file in any [`GraphFormat`], gzipped or not.
pub fn load(file: File<'_>, options: &ReadOptions) -> Result<Loaded> {
    read(file, None, options, &mut |_| {})
}

/// Reads a graph, and perhaps a list of its vertices. `progress` gets the share of the file that has been read.
pub fn read(
    file: File<'_>,
    vertices: Option<File<'_>>,
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Loaded> {
    with_format(file, options, |text, format, gzipped| {
        let mut graph = Collector::new(text, format, options, progress);
        collect(file.name, &mut graph)?;
        if let Some(list) = vertices {
            with_text(list, |text, _| table::read_vertices(text, list.name, &mut graph.builder))?;
        }
        graph.finish(gzipped)
    })
}

/// The format and the columns of a file that [`read`] refuses, so that the user can choose others.
pub fn probe_format(file: File<'_>, options: &ReadOptions) -> Result<Reading> {
    with_format(file, options, |text, format, gzipped| {
        let header = options.header.filter(|_| format.is_table());
        let (options, mut progress) = (ReadOptions { header, unweighted: true, ..ReadOptions::default() }, |_| {});
        let mut graph = Collector::new(text, format, &options, &mut progress);
        collect(file.name, &mut graph).ok();
        Ok(graph.reading(gzipped))
    })
}

/// Calls `work` with the text, its format, and whether it was gzipped.
fn with_format<R>(
    file: File<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&str, GraphFormat, bool) -> Result<R>,
) -> Result<R> {
    with_text(file, |text, gzipped| {
        use GraphFormat::{CytoscapeJson, GiraphJson, NodeLinkJson};
        match options.format.map_or_else(|| detect::format(text, file.name), Ok)? {
            format @ (NodeLinkJson | CytoscapeJson | GiraphJson) => work(&json::standard(text), format, gzipped),
            format => work(text, format, gzipped),
        }
    })
}

fn with_text<R>(file: File<'_>, work: impl FnOnce(&str, bool) -> Result<R>) -> Result<R> {
    let attempt = || {
        let (bytes, gzipped) = unpack::unpacked(file.bytes, Limit::BYTES)?;
        work(without_code_fence(&File { bytes: &bytes, ..file }.text()?), gzipped)
    };
    attempt().map_err(|error| if error.fault().file.is_some() { error } else { file.blame(error) })
}

/// Text that is copied from Markdown comes with its fence. The lines keep their numbers.
fn without_code_fence(text: &str) -> &str {
    let inner = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inner.map_or(text, |inner| inner.trim_start_matches(|c| c != '\n' && c != '\r'))
}

fn collect(file_name: &str, graph: &mut Collector<'_>) -> Result<()> {
    let ReadOptions { header, source, target, .. } = graph.options;
    if !graph.format.is_table() && (header.is_some() || source.is_some() || target.is_some()) {
        return Err(Error::input(format!("{} has no header or columns of ends to choose", graph.format.title())));
    }
    match graph.format {
        GraphFormat::Edgelist | GraphFormat::Csv | GraphFormat::Tsv => table::read(file_name, graph),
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
