//! Collects vertices and edges by name, then puts them in vertex order.

use std::sync::Arc;

use foldhash::HashMap;
use superstep_base::{Error, Result, Value};

use crate::graph::{Records, VertexAttributes};
use crate::labels::on_one_line;
use crate::numbering::Numbering;
use crate::points::UNPLACED;
use crate::{Graph, Labels, Limit, Point, points};

/// Builds a [`Graph`] from names.
///
/// ```
/// let mut builder = superstep_graph::GraphBuilder::new();
/// builder.edge("b", "a", Some(2.5))?;
/// builder.vertex("c", superstep_base::Value::Int(7))?;
/// let graph = builder.directed();
/// assert_eq!(graph.edges().collect::<Vec<_>>(), [(1, 0, 2.5)]);
/// # Ok::<(), superstep_base::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct GraphBuilder {
    numbering: Numbering,
    records: Records,
    // These three are by number.
    first_values: HashMap<u32, Value>,
    labels: HashMap<u32, Arc<str>>,
    pub(crate) points: Vec<Point>,
}

impl GraphBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex, if it is new, and gives it a first value unless that is [`Value::None`].
    pub fn vertex(&mut self, name: &str, first_value: Value) -> Result<()> {
        let number = self.number(name)?;
        if first_value == Value::None {
            return Ok(());
        }
        match self.first_values.insert(number, first_value.clone()) {
            Some(earlier) if earlier != first_value => {
                Err(Error::input(format!("vertex `{name}` is given two first values, {earlier} and {first_value}")))
            }
            _ => Ok(()),
        }
    }

    /// Adds an edge, and its ends if they are new. Without a weight, its value is 1.
    pub fn edge(&mut self, source: &str, target: &str, weight: Option<f64>) -> Result<()> {
        let ends = [self.number(source)?, self.number(target)?];
        self.edge_by_number(ends, weight)
    }

    /// The graph in which each edge runs from its source to its target.
    pub fn directed(self) -> Graph {
        self.build(true)
    }

    /// The graph in which each edge runs both ways.
    pub fn undirected(self) -> Graph {
        self.build(false)
    }

    #[doc(hidden)]
    pub fn has_vertex(&self, name: &str) -> bool {
        self.numbering.get(name).is_some()
    }

    /// The vertex's number, in order of first mention. It is added if it is new.
    #[doc(hidden)]
    pub fn number(&mut self, name: &str) -> Result<u32> {
        self.numbering.number(name)
    }

    /// A label that only repeats the name is not kept.
    #[doc(hidden)]
    pub fn set_label(&mut self, number: u32, label: &str) {
        let label = on_one_line(label);
        match label.is_empty() || self.numbering.get(&label) == Some(number) {
            true => self.labels.remove(&number),
            false => self.labels.insert(number, label.into()),
        };
    }

    #[doc(hidden)]
    pub fn set_point(&mut self, number: u32, point: Point) {
        self.points.resize(self.points.len().max(number as usize + 1), UNPLACED);
        self.points[number as usize] = point;
    }

    #[doc(hidden)]
    pub fn set_first_value(&mut self, number: u32, value: Value) {
        match value {
            Value::None => self.first_values.remove(&number),
            _ => self.first_values.insert(number, value),
        };
    }

    /// A builder whose vertices are named and numbered `0..vertices`.
    pub(crate) fn numbered(vertices: usize) -> Self {
        Self { numbering: Numbering::consecutive(0, vertices as u32), ..Self::default() }
    }

    /// Adds an edge between two numbers.
    #[inline]
    #[doc(hidden)]
    pub fn edge_by_number(&mut self, ends: [u32; 2], weight: Option<f64>) -> Result<()> {
        let Records { ends: all, weights, .. } = &mut self.records;
        Limit::EDGES.check(all.len() as u64 + 1)?;
        if weight.is_some() || !weights.is_empty() {
            weights.resize(all.len(), 1.0);
            weights.push(weight.unwrap_or(1.0));
        }
        all.push(ends);
        Ok(())
    }

    #[doc(hidden)]
    pub fn build(self, directed: bool) -> Graph {
        let Self { numbering, mut records, mut first_values, mut labels, points } = self;
        let (names, numbers) = numbering.sorted();
        let mut positions = vec![0; numbers.len()];
        numbers.iter().zip(0..).for_each(|(&number, position)| positions[number as usize] = position);
        records.ends.as_flattened_mut().iter_mut().for_each(|end| *end = positions[*end as usize]);
        records.directed = directed;
        let unless = |none: bool| numbers.iter().take(if none { 0 } else { numbers.len() });
        let points = unless(points.is_empty()).map(|&v| points.get(v as usize).copied().unwrap_or(UNPLACED));
        let attributes = VertexAttributes {
            first_values: unless(first_values.is_empty()).map(|v| first_values.remove(v).unwrap_or_default()).collect(),
            labels: Labels(unless(labels.is_empty()).map(|v| labels.remove(v)).collect()),
            points: points::drawing(points.collect()),
        };
        Graph::new(names, records, attributes)
    }
}

/// What only the readers of files need.
#[doc(hidden)]
impl GraphBuilder {
    /// For a file of this size, which bounds the table of its integer names.
    pub fn for_file(bytes: usize) -> Self {
        Self { numbering: Numbering::for_integers_below(bytes / 2), ..Self::default() }
    }

    /// A builder whose vertices are named `1..=vertices`, and numbered from 0.
    pub fn named_from_one(vertices: u64) -> Result<Self> {
        Limit::VERTICES.check(vertices)?;
        Ok(Self { numbering: Numbering::consecutive(1, vertices as u32), ..Self::default() })
    }

    pub fn num_vertices(&self) -> usize {
        self.numbering.count()
    }

    pub fn num_edges(&self) -> usize {
        self.records.ends.len()
    }

    pub fn reserve_edges(&mut self, more: usize) {
        self.records.ends.reserve(more.min(Limit::EDGES.most as usize));
    }

    /// A fast look-up that finds only small integer names.
    #[inline]
    pub fn known_integer(&self, name: i64) -> Option<u32> {
        self.numbering.small(name)
    }

    #[inline]
    pub fn integer(&mut self, name: i64) -> Result<u32> {
        self.numbering.integer(name)
    }

    /// Sets which edges run both ways in a directed graph. `two_way` may be shorter than the list of edges.
    pub fn set_two_way(&mut self, two_way: Vec<bool>) {
        self.records.two_way = two_way;
    }

    pub fn forget_weights(&mut self) {
        self.records.weights = Vec::new();
    }
}
