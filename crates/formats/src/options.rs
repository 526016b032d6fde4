//! Options for reading a file.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Remedy, choices};
use superstep_graph::DecimalMark;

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
    /// Sources and targets are numbered apart, so they are named `L1`, `R1` and so on.
    pub bipartite: bool,
    /// Merge repeated edges into the first, and drop loops.
    pub simple: bool,
    /// A label of the Encoding Standard, such as `windows-1252`. Without one, the text is UTF-8.
    pub encoding: Option<String>,
    /// The mark before a number's decimals. The other one then groups thousands.
    pub decimal: Option<DecimalMark>,
    /// The sheet of a workbook, or the file of an archive, that holds the edges.
    pub sheet: Option<String>,
}

/// The encodings that the page offers, each with its label and what it is usually for.
pub const ENCODINGS: [(&str, &str); 16] = [
    ("windows-1252", "Western"),
    ("macintosh", "Western, on a Mac"),
    ("windows-1250", "Central European"),
    ("iso-8859-2", "Central European"),
    ("windows-1257", "Baltic"),
    ("windows-1251", "Cyrillic"),
    ("koi8-r", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("shift_jis", "Japanese"),
    ("gb18030", "Simplified Chinese"),
    ("big5", "Traditional Chinese"),
    ("euc-kr", "Korean"),
    ("utf-16le", "Unicode"),
];

impl ReadOptions {
    /// Does what the remedy's flag does.
    #[doc(hidden)]
    pub fn apply(&mut self, Remedy { flag, value, .. }: &Remedy) {
        match (&**flag, value.clone()) {
            ("format", Some(name)) => {
                (self.format, self.source, self.target, self.weight) = (name.parse().ok(), None, None, None);
                self.header = None;
            }
            ("sheet", sheet) => {
                (self.sheet, self.source, self.target, self.weight) = (sheet, None, None, None);
                (self.header, self.format) = (None, None);
            }
            ("weight", weight) => (self.weight, self.unweighted) = (weight, false),
            ("unweighted", _) => (self.weight, self.unweighted) = (None, true),
            ("decimal", Some(mark)) => self.decimal = mark.parse().ok(),
            ("encoding", label) => self.encoding = label,
            ("header", _) => self.header = Some(true),
            ("no-header", _) => self.header = Some(false),
            ("bipartite", _) => self.bipartite = true,
            ("simple", _) => self.simple = true,
            _ => {}
        }
    }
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
    /// A row for each vertex: its name, and then its neighbours.
    AdjacencyList,
    /// A row and a column for each vertex, or a row for each of one kind and a column for each of another.
    AdjacencyMatrix,
    /// Cytoscape's simple interaction format.
    Sif,
}

impl GraphFormat {
    pub const ALL: [Self; 17] = {
        use GraphFormat::*;
        [
            Edgelist,
            Csv,
            Tsv,
            AdjacencyList,
            AdjacencyMatrix,
            Sif,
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
            Self::AdjacencyList => ("adjacency-list", "an adjacency list", &["adjlist", "adj"]),
            Self::AdjacencyMatrix => ("adjacency-matrix", "an adjacency matrix", &["matrix"]),
            Self::Sif => ("sif", "SIF", &[]),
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

    /// Whether its sources and its targets can be numbered apart.
    #[doc(hidden)]
    pub fn can_be_bipartite(self) -> bool {
        self.is_table() || matches!(self, Self::AdjacencyList | Self::AdjacencyMatrix | Self::Sif | Self::MatrixMarket)
    }

    #[doc(hidden)]
    pub fn remedy(self) -> Remedy {
        Remedy::new("format", Some(self.name()), &format!("read it as {}", self.title()))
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
