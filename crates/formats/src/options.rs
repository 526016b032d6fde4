//! Options for reading a file.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, choices};

/// Overrides for what a file declares. The default overrides nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReadOptions {
    pub format: Option<GraphFormat>,
    /// Whether each edge runs one way, from its source to its target, or both ways.
    pub directed: Option<bool>,
    /// Whether a table's first row is a header.
    pub header: Option<bool>,
    /// A table's column of sources, by heading or by number from 1.
    pub source: Option<String>,
    /// Its column of targets.
    pub target: Option<String>,
    /// The column or attribute that holds the weights.
    pub weight: Option<String>,
    /// Read no weights.
    pub unweighted: bool,
}

/// A kind of graph file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GraphFormat {
    /// Cells parted by white space, as SNAP, KONECT and NetworkX write them.
    Edgelist,
    Csv,
    Tsv,
    Graphml,
    Gexf,
    Gml,
    Dot,
    Pajek,
    MatrixMarket,
    Metis,
    Dimacs,
    NodeLinkJson,
    CytoscapeJson,
    GiraphJson,
}

impl GraphFormat {
    pub const ALL: [Self; 14] = {
        use GraphFormat::*;
        [
            Edgelist,
            Csv,
            Tsv,
            Graphml,
            Gexf,
            Gml,
            Dot,
            Pajek,
            MatrixMarket,
            Metis,
            Dimacs,
            NodeLinkJson,
            CytoscapeJson,
            GiraphJson,
        ]
    };

    /// Its name, its title, and the file endings and other names that stand for it.
    fn names(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Edgelist => ("edgelist", "an edge list", &["edges", "edge-list", "el", "snap", "konect"]),
            Self::Csv => ("csv", "CSV", &[]),
            Self::Tsv => ("tsv", "TSV", &["tab"]),
            Self::Graphml => ("graphml", "GraphML", &["xml", "graphmlz"]),
            Self::Gexf => ("gexf", "GEXF", &[]),
            Self::Gml => ("gml", "GML", &[]),
            Self::Dot => ("dot", "DOT", &["gv", "graphviz"]),
            Self::Pajek => ("pajek", "Pajek", &["net", "paj"]),
            Self::MatrixMarket => ("matrix-market", "Matrix Market", &["mtx", "mm"]),
            Self::Metis => ("metis", "METIS", &["graph", "mgraph"]),
            Self::Dimacs => ("dimacs", "DIMACS", &["gr", "col", "clq"]),
            Self::NodeLinkJson => ("node-link-json", "node-link JSON", &["json", "node-link"]),
            Self::CytoscapeJson => ("cytoscape-json", "Cytoscape JSON", &["cyjs", "cytoscape"]),
            Self::GiraphJson => ("giraph-json", "Giraph's JSON lines", &["giraph"]),
        }
    }

    /// As `--format` takes it.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// As it ends the sentence "Read as …".
    #[doc(hidden)]
    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// Whether it has a header and columns of ends to choose.
    #[doc(hidden)]
    pub fn is_table(self) -> bool {
        matches!(self, Self::Edgelist | Self::Csv | Self::Tsv)
    }
}

impl FromStr for GraphFormat {
    type Err = Error;

    /// From a name, or a file's ending.
    fn from_str(name: &str) -> Result<Self, Error> {
        let lower = name.to_lowercase();
        Self::ALL.into_iter().find(|format| format.name() == lower || format.names().2.contains(&&*lower)).ok_or_else(
            || {
                Error::input(format!("there is no format called `{name}`"))
                    .hint(choices(name, &Self::ALL.map(Self::name)))
            },
        )
    }
}
