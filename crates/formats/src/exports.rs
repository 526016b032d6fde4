//! The kinds of export and their formats. They are apart from the writers, which the page's main thread does not link.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Table {
    Values,
    Graph,
    Aggregates,
    Costs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Csv,
    Json,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Csv, Self::Json];

    pub fn extension(self) -> &'static str {
        ["csv", "json"][self as usize]
    }
}

impl Table {
    pub const ALL: [Self; 4] = [Self::Values, Self::Graph, Self::Aggregates, Self::Costs];

    pub fn name(self) -> &'static str {
        ["values", "graph", "aggregates", "costs"][self as usize]
    }
}

/// A format for the graph with its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphExport {
    Graphml,
    Dot,
    Json,
    Csv,
}

impl GraphExport {
    pub const ALL: [Self; 4] = [Self::Graphml, Self::Dot, Self::Json, Self::Csv];

    pub fn extension(self) -> &'static str {
        ["graphml", "dot", "json", "csv"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["GraphML", "DOT", "JSON", "CSV"][self as usize]
    }
}

/// A format for the table of values by superstep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorksheetExport {
    Csv,
    Markdown,
    Latex,
}

impl WorksheetExport {
    pub const ALL: [Self; 3] = [Self::Csv, Self::Markdown, Self::Latex];

    pub fn extension(self) -> &'static str {
        ["csv", "md", "tex"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["CSV", "Markdown", "LaTeX"][self as usize]
    }
}
