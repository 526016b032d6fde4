//! The graph itself: its records, and the arcs that are built from them when first needed.

use std::sync::{Arc, OnceLock};

use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};

use crate::{Adjacency, Arcs, Id, Labels, Names, Point};

/// A graph, with its vertices in ascending order of id. Cheap to clone.
///
/// A vertex's *position* is its place in that order.
#[derive(Clone, Debug)]
pub struct Graph(Arc<GraphData>);

#[derive(Debug)]
pub(crate) struct GraphData {
    pub names: Names,
    pub records: Records,
    pub attributes: VertexAttributes,
    pub arcs: OnceLock<Arcs>,
    pub arcs_with_reverses: OnceLock<Arcs>,
}

/// What vertices have besides names, by position. Each is empty when no vertex has one.
#[derive(Clone, Debug)]
pub(crate) struct VertexAttributes {
    pub first_values: Vec<Value>,
    pub labels: Labels,
    pub points: Vec<Point>,
}

/// Edges in the order given. An undirected edge is one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub ends: Vec<[u32; 2]>,
    /// Empty when no record has one.
    pub weights: Vec<f64>,
    pub directed: bool,
    /// In a directed graph, the records that run both ways even so. May be shorter than `ends`.
    pub two_way: Vec<bool>,
}

/// A graph's size and kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphSummary {
    pub vertices: usize,
    /// Records, as loaded: an undirected edge counts once.
    pub edges: usize,
    pub directed: bool,
    pub weighted: bool,
}

/// What [`Graph::read`] can read. The readers lie above this crate, and implement it for `File` and `ReadOptions`.
pub trait ReadGraph<Options> {
    fn read_graph(self, options: &Options) -> Result<Graph>;
}

impl Graph {
    /// Reads a `File` in any `GraphFormat`, gzipped or not, as the `ReadOptions` say. Needs the feature `formats`.
    pub fn read<Options>(file: impl ReadGraph<Options>, options: &Options) -> Result<Self> {
        file.read_graph(options)
    }

    pub(crate) fn new(names: Names, records: Records, attributes: VertexAttributes) -> Self {
        Self(Arc::new(GraphData {
            names,
            records,
            attributes,
            arcs: OnceLock::new(),
            arcs_with_reverses: OnceLock::new(),
        }))
    }

    pub fn summary(&self) -> GraphSummary {
        let Records { ends, weights, directed, .. } = &self.0.records;
        GraphSummary {
            vertices: self.num_vertices(),
            edges: ends.len(),
            directed: *directed,
            weighted: !weights.is_empty(),
        }
    }

    pub fn num_vertices(&self) -> usize {
        self.0.names.count()
    }

    /// The id of the vertex at `position`.
    ///
    /// # Panics
    /// If `position` is not below [`Graph::num_vertices`].
    pub fn id(&self, position: usize) -> Id {
        self.0.names.id(position)
    }

    /// The position of the vertex with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.names.find(name)
    }

    /// The label that the graph's file gives the vertex at `position`, if it differs from the name.
    pub fn label(&self, position: usize) -> Option<&str> {
        self.labels().get(position)
    }

    /// `(source, target, weight)` for each edge record, with the ends as positions.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> + Clone + '_ {
        let Records { ends, weights, .. } = &self.0.records;
        ends.iter().enumerate().map(|(i, &[a, b])| (a as usize, b as usize, weights.get(i).copied().unwrap_or(1.0)))
    }

    /// The number of weakly connected components.
    pub fn components(&self) -> usize {
        let mut sets = UnionFind::<u32>::new(self.num_vertices());
        self.num_vertices() - self.0.records.ends.iter().filter(|&&[a, b]| sets.union(a, b)).count()
    }

    /// The same records, each running both ways.
    pub fn to_undirected(&self) -> Self {
        self.with_direction(false)
    }

    /// The same records, each running one way, or each both ways.
    #[doc(hidden)]
    pub fn with_direction(&self, directed: bool) -> Self {
        let GraphData { names, records, attributes, .. } = &*self.0;
        Self::new(names.clone(), Records { directed, two_way: Vec::new(), ..records.clone() }, attributes.clone())
    }

    /// Whether this edge record runs both ways. In a directed graph, only those of a file with both kinds do.
    #[doc(hidden)]
    pub fn is_two_way(&self, record: usize) -> bool {
        !self.0.records.directed || self.0.records.two_way.get(record) == Some(&true)
    }

    /// The position of the vertex with this name, or else with this label. See [`Labels::find`].
    #[doc(hidden)]
    pub fn find(&self, name_or_label: &str) -> Result<Option<usize>> {
        self.labels().find(self.names(), name_or_label)
    }

    #[doc(hidden)]
    pub fn labels(&self) -> &Labels {
        &self.0.attributes.labels
    }

    #[doc(hidden)]
    pub fn names(&self) -> &Names {
        &self.0.names
    }

    /// Where the graph's source puts each vertex in a drawing. Empty if it does not say.
    #[doc(hidden)]
    pub fn points(&self) -> &[[f32; 2]] {
        &self.0.attributes.points
    }

    #[doc(hidden)]
    pub fn first_value(&self, position: usize) -> &Value {
        self.0.attributes.first_values.get(position).unwrap_or(&Value::None)
    }

    /// Builds the adjacency arrays, which a run would otherwise do first.
    #[doc(hidden)]
    pub fn prepare(&self) {
        self.arcs(false);
    }

    /// The arcs that a program sees. `with_reverses` is its `UNDIRECTED`.
    #[doc(hidden)]
    pub fn arcs(&self, with_reverses: bool) -> &Arcs {
        let Records { directed, weights, .. } = &self.0.records;
        let (vertices, weighted) = (self.num_vertices(), !weights.is_empty());
        let own = self.edges().enumerate().flat_map(|(i, (a, b, weight))| {
            let both = a != b && self.is_two_way(i);
            [(a as u32, b as u32, weight), (b as u32, a as u32, weight)].into_iter().take(1 + usize::from(both))
        });
        if with_reverses && *directed {
            return self.0.arcs_with_reverses.get_or_init(|| {
                let reverses = own.clone().filter(|(a, b, _)| a != b).map(|(a, b, weight)| (b, a, weight));
                Arcs::symmetric(Adjacency::outgoing(vertices, weighted, own.chain(reverses)))
            });
        }
        self.0.arcs.get_or_init(|| {
            let outgoing = Adjacency::outgoing(vertices, weighted, own);
            if *directed { Arcs::directed(outgoing) } else { Arcs::symmetric(outgoing) }
        })
    }
}
