//! Collects vertices and edges by name, then puts them in vertex order.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use superstep_base::{Error, Result, Value};

use crate::graph::{Records, VertexAttributes};
use crate::labels::on_one_line;
use crate::numbering::Numbering;
use crate::points::UNPLACED;
use crate::{Attributes, CapturedCall, Graph, Labels, Limit, Point, points};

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
    /// By number.
    #[doc(hidden)]
    pub vertex_data: Attributes,
    /// By the edge's place in the order in which they are added.
    #[doc(hidden)]
    pub edge_data: Attributes,
    /// Whether ids are text even if every name is a whole number.
    #[doc(hidden)]
    pub text_ids: bool,
    #[doc(hidden)]
    pub call: Option<CapturedCall>,
    /// After [`Self::simplify`], the place that each edge had before.
    kept_edges: Option<Vec<u32>>,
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

    /// Gives a vertex, which is added if it is new, an item of its `data`.
    pub fn vertex_attribute(&mut self, vertex: &str, name: &str, value: Value) -> Result<()> {
        let number = self.number(vertex)?;
        set_attribute(&mut self.vertex_data, number, name, value)
    }

    /// Gives the edge that was added last an item of its `data`.
    pub fn edge_attribute(&mut self, name: &str, value: Value) -> Result<()> {
        let last = self.num_edges().checked_sub(1).ok_or_else(|| Error::input("no edge has been added yet"))?;
        set_attribute(&mut self.edge_data, last as u32, name, value)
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
        let Self {
            numbering,
            mut records,
            mut first_values,
            mut labels,
            points,
            vertex_data,
            edge_data,
            kept_edges,
            ..
        } = self;
        let (names, numbers) = numbering.sorted(self.text_ids);
        let mut positions = vec![0; numbers.len()];
        numbers.iter().zip(0..).for_each(|(&number, position)| positions[number as usize] = position);
        records.ends.as_flattened_mut().iter_mut().for_each(|end| *end = positions[*end as usize]);
        (records.directed, records.data) = (directed, edge_data.finished(kept_edges.as_deref()).into());
        let unless = |none: bool| numbers.iter().take(if none { 0 } else { numbers.len() });
        let points = unless(points.is_empty()).map(|&v| points.get(v as usize).copied().unwrap_or(UNPLACED));
        let attributes = VertexAttributes {
            first_values: unless(first_values.is_empty()).map(|v| first_values.remove(v).unwrap_or_default()).collect(),
            labels: Labels(unless(labels.is_empty()).map(|v| labels.remove(v)).collect()),
            points: points::drawing(points.collect()),
            data: vertex_data.finished(Some(&numbers)).into(),
            call: self.call.map(Arc::new),
        };
        Graph::new(names, records, attributes)
    }
}

fn set_attribute(data: &mut Attributes, row: u32, name: &str, value: Value) -> Result<()> {
    if data.column(name).is_none() {
        return Attributes::COLUMNS.check(u64::MAX);
    }
    data.set_pairs(row, &[(name.to_owned(), value)]);
    Ok(())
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

    /// The ends of each edge, by number.
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.records.ends
    }

    /// Drops loops, and each edge whose arcs earlier ones have. No edge is added after this.
    pub fn simplify(&mut self, directed: bool) {
        let (Records { ends, weights, two_way, .. }, mut seen) = (&mut self.records, HashSet::default());
        let mut kept = Vec::new();
        for record in 0..ends.len() {
            let ([a, b], is_two_way) = (ends[record], two_way.get(record) == Some(&true));
            let forth = a != b && seen.insert(if directed { [a, b] } else { [a.min(b), a.max(b)] });
            let back = a != b && directed && is_two_way && seen.insert([b, a]);
            // Of a two-way edge in a directed graph, one arc may be a repeat and the other not.
            if is_two_way && directed && forth != back {
                (ends[record], two_way[record]) = (if forth { [a, b] } else { [b, a] }, false);
            }
            kept.extend((forth || back).then_some(record as u32));
        }
        fn select<T: Copy>(all: &[T], kept: &[u32]) -> Vec<T> {
            kept.iter().map_while(|&record| all.get(record as usize).copied()).collect()
        }
        (*ends, *weights, *two_way) = (select(ends, &kept), select(weights, &kept), select(two_way, &kept));
        self.kept_edges = Some(kept);
    }

    pub fn forget_weights(&mut self) {
        self.records.weights = Vec::new();
    }
}
