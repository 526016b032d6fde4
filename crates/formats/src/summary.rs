//! What was read, and what was decided in reading it.

use std::fmt;

use serde::{Deserialize, Serialize};
use superstep_base::{Remedy, Value};
use superstep_graph::{Graph, GraphSummary};

use crate::GraphFormat;

/// A graph, and the choices that were made in reading it.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub graph: Graph,
    /// Short phrases, such as `weights from column “km”`.
    pub notes: Vec<String>,
    /// `None` for a graph that comes from no file.
    pub reading: Option<Reading>,
}

/// How a file was understood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub format: GraphFormat,
    pub gzipped: bool,
    /// The sheets of a workbook, or the files of an archive.
    pub sheets: Vec<String>,
    /// The one of those that holds the edges.
    pub sheet: Option<String>,
    pub direction: DirectionSource,
    pub columns: Columns,
    /// The user should see these.
    pub doubts: Vec<Doubt>,
}

/// Where a file could also mean something else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    pub text: String,
    /// Empty if only a change to the file can settle it.
    pub remedies: Vec<Remedy>,
}

impl Doubt {
    pub fn new(text: String, remedies: impl Into<Vec<Remedy>>) -> Self {
        Self { text, remedies: remedies.into() }
    }
}

impl From<String> for Doubt {
    fn from(text: String) -> Self {
        Self::new(text, [])
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.remedies.iter().try_for_each(|remedy| write!(f, "\n  {remedy}"))
    }
}

/// Why a graph is directed, or is not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DirectionSource {
    Asked,
    /// With the part of the file that says it.
    Said(String),
    /// The file has edges of both kinds.
    Mixed,
    Unsaid,
}

impl DirectionSource {
    /// To follow the word "directed" or "undirected".
    pub fn phrase(&self) -> String {
        match self {
            Self::Asked => "as asked".into(),
            Self::Said(part) => format!("as {part} says"),
            Self::Mixed => "since the file has edges of both kinds".into(),
            Self::Unsaid => "since the file does not say".into(),
        }
    }
}

/// A table's columns, or the attributes of a file's edges. Those that were taken are indices into `found`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    pub found: Vec<Column>,
    pub header: bool,
    pub source: Option<usize>,
    pub target: Option<usize>,
    pub weight: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its heading, or `column 3`.
    pub title: String,
    /// What picks it in [`ReadOptions`](super::ReadOptions).
    pub key: String,
    /// Its first few cells, abridged.
    pub samples: Vec<String>,
}

/// The counts, notes and choices of a load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadSummary {
    pub graph: GraphSummary,
    pub loops: usize,
    /// Records with the ends of an earlier one.
    pub repeated: usize,
    /// How many vertices have one.
    pub labels: usize,
    pub first_values: usize,
    /// Whether the vertices have positions.
    pub positions: bool,
    /// The names in `vertex.data`, and in `edge.data`.
    pub vertex_attributes: Vec<String>,
    pub edge_attributes: Vec<String>,
    pub notes: Vec<String>,
    pub reading: Option<Reading>,
}

impl From<Graph> for Loaded {
    fn from(graph: Graph) -> Self {
        Self { graph, notes: Vec::new(), reading: None }
    }
}

impl Loaded {
    /// Sorts the edges to count the repeated ones, which is why a load does not do this by itself.
    pub fn summary(&self) -> LoadSummary {
        let graph = &self.graph;
        let key = |(record, (a, b, _)): (usize, (usize, usize, f64))| match graph.is_two_way(record) {
            true => 1 << 63 | (a.min(b) as u64) << 32 | a.max(b) as u64,
            false => (a as u64) << 32 | b as u64,
        };
        let mut keys: Vec<u64> = graph.edges().enumerate().map(key).collect();
        keys.sort_unstable();
        LoadSummary {
            graph: graph.summary(),
            loops: graph.edges().filter(|(a, b, _)| a == b).count(),
            repeated: keys.windows(2).filter(|pair| pair[0] == pair[1]).count(),
            labels: graph.labels().count(),
            first_values: (0..graph.num_vertices()).filter(|&v| *graph.first_value(v) != Value::None).count(),
            positions: !graph.points().is_empty(),
            vertex_attributes: graph.vertex_attributes().names().map(str::to_owned).collect(),
            edge_attributes: graph.edge_attributes().names().map(str::to_owned).collect(),
            notes: self.notes.clone(),
            reading: self.reading.clone(),
        }
    }
}
