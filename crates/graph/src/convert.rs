//! Conversions to and from petgraph.

use std::fmt::Display;

use petgraph::EdgeType;
use petgraph::graph::{DiGraph, IndexType, NodeIndex};
use petgraph::visit::EdgeRef;
use superstep_base::{Error, Result, Value};

use crate::{Graph, GraphBuilder, Id};

impl Graph {
    /// Converts a petgraph graph. `name` must give each node a name of its own; `weight` gives each edge's value.
    ///
    /// ```
    /// let roads = petgraph::graph::UnGraph::<(), f64>::from_edges([(0, 1, 2.5), (1, 2, 4.0)]);
    /// let graph = superstep_graph::Graph::from_petgraph(&roads, |node, _| node.index(), |km| Some(*km))?;
    /// assert_eq!(graph.to_petgraph().edge_count(), 4);
    /// # Ok::<(), superstep_base::Error>(())
    /// ```
    pub fn from_petgraph<N, E, Ty: EdgeType, Ix: IndexType, Name: Display>(
        graph: &petgraph::Graph<N, E, Ty, Ix>,
        mut name: impl FnMut(NodeIndex<Ix>, &N) -> Name,
        mut weight: impl FnMut(&E) -> Option<f64>,
    ) -> Result<Self> {
        let mut builder = GraphBuilder::new();
        for node in graph.node_indices() {
            let name = name(node, &graph[node]).to_string();
            if builder.has_vertex(name.trim()) {
                return Err(Error::input(format!("two nodes are both named `{name}`")));
            }
            builder.vertex(&name, Value::None)?;
        }
        for edge in graph.edge_references() {
            builder
                .edge_by_number([edge.source().index() as u32, edge.target().index() as u32], weight(edge.weight()))?;
        }
        Ok(builder.build(graph.is_directed()))
    }

    /// The graph's arcs, so an undirected edge is one each way. A node's index is its vertex's position.
    pub fn to_petgraph(&self) -> DiGraph<Id, f64> {
        let mut graph = DiGraph::new();
        for position in 0..self.num_vertices() {
            graph.add_node(self.id(position));
        }
        for (source, target, weight) in self.arcs(false).outgoing.arcs() {
            graph.add_edge(source.into(), target.into(), weight);
        }
        graph
    }
}
