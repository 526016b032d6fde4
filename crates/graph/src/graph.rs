//! The graph itself: its records, and the arcs that are built from them when first needed.

use std::sync::{Arc, OnceLock};

use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};

use crate::{Adjacency, Arcs, Attributes, CapturedCall, Id, Labels, Names, Point};

/// A graph, with its vertices in ascending order of id. Cheap to clone.
///
/// A vertex's *position* is its place in that order.
#[derive(Clone, Debug)]
pub struct Graph(Arc<GraphData>);

/// A graph for another process of the same release. Its form is not one to store.
#[derive(Serialize, Deserialize)]
pub struct PackedGraph(Arc<GraphData>);

impl PackedGraph {
    pub fn of(graph: &Graph) -> Self {
        Self(graph.0.clone())
    }

    pub fn unpacked(self) -> Graph {
        Graph(self.0)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GraphData {
    pub names: Names,
    pub records: Records,
    pub attributes: VertexAttributes,
    #[serde(skip)]
    pub arcs: OnceLock<Arcs>,
    #[serde(skip)]
    pub arcs_with_reverses: OnceLock<Arcs>,
    /// For each of those two, the record of each arc.
    #[serde(skip)]
    pub arc_records: [OnceLock<Vec<u32>>; 2],
}

/// What vertices have besides names, by position. Each is empty when no vertex has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VertexAttributes {
    pub first_values: Vec<Value>,
    pub labels: Labels,
    pub points: Vec<Point>,
    pub data: Arc<Attributes>,
    pub call: Option<Arc<CapturedCall>>,
}

/// Edges in the order given. An undirected edge is one record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Records {
    pub ends: Vec<[u32; 2]>,
    /// Empty when no record has one.
    pub weights: Vec<f64>,
    pub directed: bool,
    /// In a directed graph, the records that run both ways even so. May be shorter than `ends`.
    pub two_way: Vec<bool>,
    pub data: Arc<Attributes>,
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
    ///
    /// A pair of files is the edges and a table of the vertices. A slice of files is the parts of one.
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
            arc_records: Default::default(),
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

    /// The attributes of the vertex at `position`, as a [`Value::Dict`].
    pub fn vertex_data(&self, position: usize) -> Value {
        self.vertex_attributes().dict(position)
    }

    /// The attributes of an edge, as a [`Value::Dict`]. `record` is its place among [`Graph::edges`].
    pub fn edge_data(&self, record: usize) -> Value {
        self.edge_attributes().dict(record)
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

    /// By position.
    #[doc(hidden)]
    pub fn vertex_attributes(&self) -> &Attributes {
        &self.0.attributes.data
    }

    /// By record.
    #[doc(hidden)]
    pub fn edge_attributes(&self) -> &Attributes {
        &self.0.records.data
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

    /// The one call that a Pregel program is to make on this graph, if it was cut out of a larger run.
    #[doc(hidden)]
    pub fn captured_call(&self) -> Option<&Arc<CapturedCall>> {
        self.0.attributes.call.as_ref()
    }

    /// The edges of a captured call have their reverses already.
    fn adds_reverses(&self, with_reverses: bool) -> bool {
        with_reverses && self.0.records.directed && self.captured_call().is_none()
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
        let outgoing = || self.outgoing(with_reverses, !weights.is_empty(), |_, weight| weight);
        if self.adds_reverses(with_reverses) {
            return self.0.arcs_with_reverses.get_or_init(|| Arcs::symmetric(outgoing()));
        }
        self.0.arcs.get_or_init(|| if *directed { Arcs::directed(outgoing()) } else { Arcs::symmetric(outgoing()) })
    }

    /// The record that one of the outgoing [`Graph::arcs`] comes from.
    #[doc(hidden)]
    pub fn arc_record(&self, with_reverses: bool, arc: usize) -> Option<usize> {
        let records = self.0.arc_records[usize::from(with_reverses)].get_or_init(|| {
            self.outgoing(with_reverses, true, |record, _| record as f64).arcs().map(|arc| arc.2 as u32).collect()
        });
        records.get(arc).map(|&record| record as usize)
    }

    /// The attributes of one of the outgoing [`Graph::arcs`].
    #[doc(hidden)]
    pub fn arc_data(&self, with_reverses: bool, arc: usize) -> Value {
        let has_any = self.edge_attributes().names().len() > 0;
        self.edge_data(has_any.then(|| self.arc_record(with_reverses, arc)).flatten().unwrap_or(usize::MAX))
    }

    /// `value` makes an arc's weight from its record and that record's weight.
    fn outgoing(&self, with_reverses: bool, weighted: bool, value: impl Fn(usize, f64) -> f64 + Copy) -> Adjacency {
        let own = self.edges().enumerate().flat_map(|(i, (a, b, weight))| {
            let (both, weight) = (a != b && self.is_two_way(i), value(i, weight));
            [(a as u32, b as u32, weight), (b as u32, a as u32, weight)].into_iter().take(1 + usize::from(both))
        });
        if self.adds_reverses(with_reverses) {
            let reverses = own.clone().filter(|(a, b, _)| a != b).map(|(a, b, weight)| (b, a, weight));
            return Adjacency::outgoing(self.num_vertices(), weighted, own.chain(reverses));
        }
        Adjacency::outgoing(self.num_vertices(), weighted, own)
    }
}
